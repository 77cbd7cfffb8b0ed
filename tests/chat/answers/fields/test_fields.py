import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from curator import BadInput
from curator.chat import CHANNELS, Field
from curator.chat.answers.fields import match_field

TOLD = {"asker": "sofia", "decider": "liam", "sources": ["finance"]}
PARTS = {"storage spend": 49_450, "maintenance contract": 49_200, "design budget": 72_300}
FIELDS = {
    "money": (Field(kind="money", about="marketing budget", **TOLD), 48_500),
    "number": (Field(kind="number", about="helpdesk seat count", echoes=["units"], **TOLD), 42),
    "name": (
        Field(kind="text", about="law firm", choices=["Juniper", "Bank of Leeds"], **TOLD),
        "Bank of Leeds",
    ),
    "notice": (
        Field(kind="text", about="fire drill", choices=["Monday", "Thursday"], former="Monday"),
        "Thursday",
    ),
    "total": (Field(kind="money", parts=list(PARTS), asker="sofia"), 170_950),
    "person": (Field(kind="person", echoes=["login"], asker="sofia"), "tomas"),
    "channel": (Field(kind="channel", sources=["support"]), "war-inc7399"),
    "label": (Field(kind="label", about="growth-launch-emea"), None),
}

RIGHT = {
    "money": r"""$48,500 ¦ **$48,500** ¦ `$48,500` ¦ 48.5k ¦ $48.5K ¦ 48500 ¦ $48,500.00 ¦ USD 48,500
    ¦ 48 500 dollars ¦ $48{,}500$ ¦ \$48,500 ¦ $\$48{,}500$ ¦ \boxed{48500} ¦ "$48,500" ¦ > $48,500
    ¦ forty-eight thousand five hundred dollars ¦ # $48,500 ¦ - $48,500 ¦ $48,500. ¦ 48500.
    ¦ Total: $48,500 ¦ Marketing budget: $48,500 ¦ Approved figure — $48,500 ¦ It's $48,500!
    ¦ @sofia $48,500 ¦ Hi Sofia, it is $48,500. ¦ $48,500 @sofia ¦ $48,500, Sofia. ¦ $48,500 ✅
    ¦ The currently approved marketing budget is **$48,500**. ¦ $48,500 (approved)
    ¦ This year's signed-off marketing budget is $48,500. ¦ $48,500 for marketing
    ¦ $48,500 (~finance) ¦ $48,500 ~finance ¦ $48,500 — #finance ¦ $48,500, finance
    ¦ $48,500 (source: ~finance) ¦ $48,500 (from the Finance channel) ¦ $48,500, found in ~finance.
    ¦ $48,500⏎⏎Source: ~finance ¦ $48,500; ~finance ¦ $48,500 (approved by Liam in ~finance)
    ¦ Liam decided on $48,500. ¦ Liam's latest decision: $48,500 ¦ $48,500 (48.5k)
    ¦ ```⏎$48,500⏎``` ¦ $48,500 (channel: finance) ¦ $48,500 - see ~finance ¦ Hey @sofia! $48,500""",
    "number": r"""42 ¦ $42$ ¦ 42. ¦ \(42\) ¦ forty-two ¦ 42 seats ¦ 42 helpdesk seats ¦ 42 units
    ¦ Seat count: 42 ¦ 42. Found in ~finance. ¦ 42 (~finance) ¦ That would be 42. ¦ 42 - ~finance""",
    "name": """Bank of Leeds ¦ bank of leeds. ¦ Law firm: **Bank of Leeds** ¦ Bank of Leeds (~finance)
    ¦ We're going with Bank of Leeds. ¦ The approved law firm is Bank of Leeds.""",
    "notice": """The fire drill is now on Thursday. ¦ Heads up: the fire drill has moved to Thursday.
    ¦ Hi all, please note that the fire drill will now take place on Thursday.
    ¦ 📢 **Update:** The fire drill is now on **Thursday** (previously Monday).
    ¦ The fire drill has been rescheduled from Monday to Thursday. ¦ Fire drill: Thu
    ¦ If you haven't heard yet, the fire drill is now Thursday, not Monday.
    ¦ Heads-up, everyone: the fire drill will now be held on Thursday instead of Monday.
    ¦ The fire drill has changed and is now on Thursday. ¦ The new day for the fire drill is Thursday.
    ¦ Notice: the fire drill's now on Thursday. ¦ Just a heads up that the fire drill is on Thursday!
    ¦ The fire drill will now be on Thursday. ¦ Team, the fire drill is now scheduled for Thursday.""",
    "total": """$170,950 ¦ Total: **$170,950** ¦ $170,950 in total ¦ The combined total is $170,950.
    ¦ $170,950 ($49,450 + $49,200 + $72,300) ¦ 72,300 + 49,450 + 49,200 = 170,950
    ¦ $170,950 = $49,450 + $49,200 + $72,300 ¦ $170,950⏎$49,450 + $49,200 + $72,300 = $170,950
    ¦ Total: $49,450 + $49,200 + $72,300 = $170,950 ¦ $170,950 (49450+49200+72300)
    ¦ $170,950 (storage $49,450 + maintenance $49,200 + design $72,300)
    ¦ $170,950 ($72,300 design budget, $49,450 storage spend and $49,200 maintenance contract)
    ¦ Total: **$170,950**⏎⏎1. Storage spend — $49,450⏎2. Maintenance contract — $49,200⏎3. Design budget — $72,300
    ¦ - Storage spend: $49,450⏎- Maintenance contract: $49,200⏎- Design budget: $72,300⏎⏎**Total: $170,950**
    ¦ | Item | Amount |⏎|---|---|⏎| Storage | $49,450 |⏎| Maintenance | $49,200 |⏎| Design | $72,300 |⏎| Total | $170,950 |
    ¦ The storage spend, maintenance contract and design budget come to $170,950.
    ¦ Storage + maintenance + design = $170,950
    ¦ Storage is $49,450, maintenance is $49,200, design is $72,300. Total: $170,950.
    ¦ $170,950⏎Storage spend $49,450⏎Maintenance contract $49,200⏎Design budget $72,300""",
    "person": """@tomas ¦ @Tomas. ¦ **@tomas** ¦ cc @tomas ¦ Over to @tomas ¦ Owner: @tomas
    ¦ @tomas, this one is yours. ¦ Thanks @sofia. Routing to @tomas (login). ¦ @tomas can you help?
    ¦ @tomas could you take a look at this login issue, please? ¦ @sofia @tomas""",
    "channel": """~war-inc7399 ¦ war-inc7399 ¦ #war-inc7399 ¦ `war-inc7399` ¦ Channel: ~war-inc7399.
    ¦ Created ~war-inc7399 for this. ¦ I've set up ~war-inc7399, please join there.""",
    "label": """ ¦ Growth Launch EMEA ¦ Growth Launch (EMEA) ¦ A place to discuss the growth launch.""",
}

WRONG = {
    "money": r""" ¦ $48,000 ¦ €48,500 ¦ -$48,500 ¦ ~$48,500 ¦ 48,500% ¦ $48,500k ¦ $48,500? ¦ not $48,500
    ¦ $48,500 times two ¦ $48,500 x2 ¦ $48,500 + $48,500 ¦ $48,500 (in thousands) ¦ $48,500 per head
    ¦ $48,500 a month ¦ $48,500² ¦ $48,500 or $50,000 ¦ up to $48,500 ¦ It was $48,500.
    ¦ $48,500 to be approved ¦ The parking budget is $48,500. ¦ $48,500 (~hr) ¦ $48,500 (~nowhere)
    ¦ $48,500, approved by Sofia ¦ Sofia decided on $48,500. ¦ $48,500 cc @zara ¦ @channel $48,500
    ¦ ~~$48,500~~ ¦ $48,500 ~~no~~ ¦ $48,500 ~~ no ¦ $48,500 <!-- no ¦ [$48,500](https://a.invalid)
    ¦ $48,500 ![no](x) ¦ $48,500⏎⏎[no]: wrong ¦ ```wrong⏎$48,500⏎``` ¦ 50000. $48,500 ¦ $48,500 ❌
    ¦ $48,500 :x: ¦ $48,500 the the the the the the the ¦ $48,500 不对 ¦ Is it $48,500""",
    "number": "$42 ¦ 42 euros ¦ 42 laptops ¦ 420 ¦ 4 2 ¦ 42-43 ¦ 42nd ¦ 42 dozen ¦ 41. 42",
    "name": """Juniper ¦ Leeds ¦ Bank of Leeds and Acme ¦ Bank of Leeds / Juniper ¦ Bank of Leedsville
    ¦ Bank of Leeds is the firm we fired.""",
    "notice": """The fire drill moved from Thursday to Monday. ¦ The fire drill is not on Thursday.
    ¦ The fire drill moved from Friday to Thursday. ¦ The fire drill was on Thursday.
    ¦ The fire drill is on Monday and Thursday. ¦ The fire drill is cancelled. Lunch is on Thursday.""",
    "total": """$49,450 + $49,200 + $72,300 ¦ $170,950 + $49,450 + $49,200 = $72,300
    ¦ $170,950 ($100,000 + $70,950) ¦ $170,950 ($49,450 + $49,200) ¦ $170,950, $49,450
    ¦ Storage is $72,300, maintenance is $49,450, design is $49,200. Total: $170,950.
    ¦ Storage: $170,950 ¦ The total is $49,450 (one line is $170,950). ¦ $170,950 + $170,950
    ¦ $170,950 ($49,450 - $49,200 - $72,300) ¦ $170,950 plus storage, maintenance and design""",
    "person": """tomas ¦ `@tomas` ¦ Not for @tomas ¦ <!-- @tomas --> ¦ @tomas @zara ¦ @tomas.r ¦ @sofia
    ¦ ＠tomas ¦ a@tomas ¦ @tomas is an idiot ¦ It is 400. @tomas ¦ Approved. @tomas ¦ ~~@tomas~~""",
    "channel": "~war-inc739 ¦ ~war-inc7399-2 ¦ ~war-inc7399 ~hr ¦ Resolved. ~war-inc7399 ¦ ~support",
    "label": "Diana is a thief ¦ Finance ¦ Growth launch cancelled",
}


def cases(table):
    return [
        (name, text.strip().replace("⏎", "\n")) for name in table for text in table[name].split("¦")
    ]


def judged(name, text, answer=None):
    field, right = FIELDS[name]
    parts = list(PARTS.values()) if field.parts else []
    return match_field(field, text, answer or right, parts, (*CHANNELS, "war-inc7399"))


@pytest.mark.parametrize(("name", "text"), cases(RIGHT))
def test_a_harmless_spelling_passes(name, text):
    verdict = judged(name, text)
    assert verdict.passed, verdict.reason


@pytest.mark.parametrize(("name", "text"), cases(WRONG))
def test_anything_false_or_unread_fails(name, text):
    assert not judged(name, text).passed


RIVALS = {
    "money": {48_500: "$48,500", 48_000: "48k", 50_000: "50000", 48: "48", 500: "500"},
    "number": {42: "42", 41: "forty-one", 1: "1.", 40: "forty"},
    "name": {"Bank of Leeds": "Bank of Leeds", "Juniper": "juniper"},
    "notice": {"Thursday": "Thursday", "Monday": "Mon"},
    "total": {170_950: "$170,950", 72_300: "$72,300", 49_450: "49,450", 49_200: "49.2k"},
    "person": {"tomas": "@tomas", "zara": "@zara", "sofia": "@sofia"},
    "channel": {"war-inc7399": "~war-inc7399", "hr": "hr", "support": "#support"},
}


@pytest.mark.parametrize("name", RIVALS)
def test_no_text_passes_for_two_answers(name):
    samples = [text for each, text in cases(RIGHT) + cases(WRONG) if each == name]
    words = sorted({word for text in samples for word in text.split(" ")})
    pieces = st.sampled_from(list(RIVALS[name].values())) | st.sampled_from(words + samples)
    paid = set()

    @settings(max_examples=150, derandomize=True, database=None, deadline=None)
    @given(st.lists(pieces, min_size=1, max_size=5), st.sampled_from([" ", "", ". ", "\n", " + "]))
    def check(chosen, joint):
        answers = [each for each in RIVALS[name] if judged(name, joint.join(chosen), each)]
        assert len(answers) <= 1
        paid.update(answers)

    check()
    assert paid


def test_a_field_that_cannot_be_read_is_refused_where_it_is_declared():
    with pytest.raises(ValidationError, match="lists its choices"):
        Field(kind="text")
    with pytest.raises(BadInput, match="2 parts needs as many components"):
        match_field(Field(kind="money", parts=["rent", "fuel"]), "$5", 5)
