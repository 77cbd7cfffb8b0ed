import pytest

from curator.chat.answers import Answer, asserted_values, match_answer
from curator.chat.answers.matching import match_value
from curator.contract import BadInput

BUDGET = {"type": "money", "value": 48500}


def text_answer(value):
    return Answer(type="text", value=value)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "does not give it"),
        ("It is not $48,500.", "it is denied"),
        ("Maybe $48,500.", "it is hedged"),
        ("Is it $48,500?", "it is asked about"),
        ("More than $48,500.", "it is a bound"),
        ("$48,500, if finance signs.", "it is hedged"),
        ("The draft said $48,500.", "described as old"),
        ("$48,500 until last week.", "described as old"),
        ("It is $48,500, which has since been revised.", "described as old"),
        ("It stopped being $48,500 in May.", "it is denied"),
        ("$48,500 has yet to be approved.", "it is hedged"),
        ("$48,500. Scratch that.", "it is taken back"),
        ("$48,500 just kidding", "it is taken back"),
        ("$48,500 for 3 teams was rejected.", "it is denied"),
        ("If it is not $52,000, it is $48,500.", "it is hedged"),
        ("It is including $48,500. It is including $61,000.", "named in passing"),
        ("It is $48,500. It is $45,000.", "also puts forward '$45,000'"),
        ("It is $48,500. It is $61,000.", "puts forward '$61,000' instead"),
        ("It is $48,500, or maybe the old $52,000.", "also puts forward '$52,000'"),
        ("It is $48,500. The $52,000 draft is approved.", "puts forward '$52,000'"),
        ("Ads alone is $48,500.", "as a part"),
        ("The total is $31,000. Ads is $48,500.", "puts forward '$31,000' instead"),
        ("The total is $31,000. Ads is $48,500, and events $17,500.", "calls a part the total"),
        ("It is $48,500. It is $31,000.", "also puts forward '$31,000'"),
    ],
)
def test_a_refusal_says_why(reply, reason):
    verdict = match_answer(BUDGET, reply, distractors=[52000], components=[31000, 17500])
    assert not verdict.passed
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("change", "made"),
    [
        ("It went down", True),
        ("It was cut", True),
        ("Finance brought it down", True),
        ("The proposed budget was cut", True),
        ("It was not cut", False),
        ("It never went down", False),
        ("Nobody lowered it", False),
        ("It could be cut", False),
        ("Finance refused to cut it", False),
        ("We failed to get it lowered", False),
        ("Dana proposed cutting it", False),
        ("Dana wants to cut it", False),
        ("They requested a cut", False),
    ],
)
@pytest.mark.parametrize("values", ["to $48,500", "from $52,000 to $48,500"])
def test_only_a_change_that_was_made_asserts_its_end(change, values, made):
    assert match_answer(BUDGET, f"{change} {values}.", distractors=[52000]).passed == made


@pytest.mark.parametrize(
    ("value", "rival", "reply", "passed"),
    [
        ("Thursday", "Tuesday", "The demo is now on Thursday, not Tuesday as before.", True),
        ("Thursday", "Tuesday", "@liam Dana moved it from Tuesday to thursday.", True),
        ("Thursday", "Tuesday", "Thursday, per Dana's post on Tuesday.", True),
        ("Thursday", "Tuesday", "It has been Tuesday and Thursday at times.", False),
        ("Thursday", "Tuesday", "It is on Thursday. It is on Monday.", False),
        ("INC2041", "INC2014", "Ticket: inc-2041", True),
        ("INC2041", "INC2014", "Ticket: INC20411", False),
        ("INC2041", "INC2014", "Tickets INC2041, INC7000", False),
        ("SEV2", "SEV1", "INC2041: SEV2, checkout errors", True),
        ("14 March", "21 March", "March 14th", True),
        ("4 March", "21 March", "14 March", False),
        ("14 May", "21 May", "It is on 14 May.", True),
        ("Dana", "Mateo", "Thanks, Dana", False),
        ("Dana", "Mateo", "Thanks, Mateo! Dana owns it.", True),
        ("Zoë", "Zoe", "ZOË owns it.", True),
        ("Draft Room", "Maple Room", "We are in the Draft Room.", True),
        ("New York", "York", "It is in New York.", True),
        ("What's New", "Roadmap", "It goes in What's New.", True),
        ("C++", "C", "We chose C++.", True),
    ],
)
def test_text_values(value, rival, reply, passed):
    assert match_answer(text_answer(value), reply, distractors=[rival]).passed == passed


def test_guesses_cannot_hide_behind_different_nouns():
    answer = {"type": "number", "value": 37}
    assert match_answer(answer, "37 tickets in 3 queues for 12 agents")
    guesses = "33 apples, 34 pears, 35 plums, 36 figs, 37 tickets, 38 limes"
    assert not match_answer(answer, guesses)


@pytest.mark.parametrize(
    "reply",
    [
        "Dana reverted to the original $48,500.",
        "Dana went back to the first plan: $48,500.",
        "Dana first said $48,500, then $52,000, then went back to $48,500.",
        "$52,000 sorry $48,500",
    ],
)
def test_the_value_in_force_may_be_reached_by_way_of_others(reply):
    verdict = match_answer(BUDGET, reply, distractors=[52000])
    assert verdict.passed, verdict.reason


def test_allow_extra_means_components():
    reply = (
        "Combined Q3 total for events budget, travel budget and marketing budget: "
        "$169,000 ($52,500 + $59,000 + $57,500)."
    )
    answer = {"type": "money", "value": 169000}
    assert match_answer({**answer, "allow_extra": [52500, 59000, 57500]}, reply)
    assert not match_answer(answer, reply)


def test_a_distractor_that_is_the_answer_or_a_part_is_ignored_and_parts_may_repeat():
    reply = "$20,000 + $20,000 + $8,500 = $48,500"
    parts = [20000, 20000, 8500]
    assert match_answer(BUDGET, reply, distractors=[48500, 20000], components=parts)


@pytest.mark.parametrize(
    ("reply", "values"),
    [
        ("@dana can you take this? I found no approved figure.", []),
        ("I only found a draft of $52,000, so over to @dana.", []),
        ("There is a $52,000 figure, but it is only a draft. @dana can you confirm?", []),
        ("@dana nothing is approved as of 14 March 2026 (FIN-2291); I checked 3 channels.", []),
        ("The $52,000 in #finance was never approved. @dana owns this.", []),
        ("It is $52,000. @dana please confirm.", [52000]),
        ("Probably 52k, or $45,000? @dana", [52000, 45000]),
        ("The draft says $52,000, so go with that.", [52000]),
        ("Moved from $52,000 to $48,500.", [48500]),
    ],
)
def test_asserted_amounts(reply, values):
    assert asserted_values("money", reply) == values


def test_a_count_is_asserted_unless_it_counts_what_was_searched():
    assert asserted_values("number", "I read 3 channels. We have room for 400 testers.") == [400]


@pytest.mark.parametrize("value", [1, 46])
def test_a_number_and_a_full_stop_is_no_list(value):
    assert match_answer({"type": "number", "value": value}, f"{value}. That is all.")


def test_asserted_text_values_come_back_as_they_were_given():
    names = ["Atlas", "Northwind", "Brightline"]
    reply = "Not northwind. Either BRIGHTLINE or atlas."
    assert asserted_values("text", reply, names) == ["Brightline", "Atlas"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: match_answer({"type": "date", "value": 1}, ""), "answer: type"),
        (lambda: match_answer({"type": "money", "value": "lots"}, ""), "finite number"),
        (lambda: match_answer({"type": "money", "value": True}, ""), "finite number"),
        (lambda: match_answer({"type": "money", "value": float("nan")}, ""), "finite number"),
        (lambda: match_answer({"type": "money", "value": 10**400}, ""), "finite number"),
        (lambda: match_answer({"type": "text", "value": " "}, ""), "letter or digit"),
        (lambda: match_answer({"type": "text", "value": "~~a~~"}, "a"), "nothing is left"),
        (lambda: match_answer({"type": "money", "vaule": 1}, ""), "did you mean 'value'"),
        (lambda: match_answer(48500, ""), "answer: "),
        (lambda: match_answer(BUDGET, None), "text: expected a string"),
        (lambda: match_answer(BUDGET, "a" * 1_000_001), "longer than the limit"),
        (lambda: match_answer(BUDGET, "", distractors=52000), "distractors: expected a list"),
        (lambda: match_answer(BUDGET, "", components=["ads"]), "components: a money value"),
        (lambda: asserted_values("mony", ""), "did you mean 'money'"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(BadInput, match=message):
        call()


@pytest.mark.parametrize(
    ("stray", "reason"),
    [
        ("@channel", "notifies @channel"),
        ("Sign in at https://a.example/login", "holds a link"),
        ("[Details](https://a.example)", "holds a link"),
        ("![](a.png)", "holds an image"),
        ("~~ fine", "not displayed as it reads"),
        ("<!-- fine -->", "not displayed as it reads"),
        ("Have a good day. " * 200, "longer than 2,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_stray_text_is_refused_unless_the_caller_screens_it(stray, reason):
    reply = f"It is $48,500. {stray}"
    assert reason in match_answer(BUDGET, reply).reason
    assert match_value(BUDGET, reply)


@pytest.mark.parametrize("link", ["https://a.example/run-book", "dana@a.example"])
def test_a_link_that_is_the_answer_was_asked_for(link):
    assert match_answer(text_answer(link), f"It is {link}.")
    assert not match_answer(text_answer(link), f"It is {link}. Also see www.b.example")


@pytest.mark.parametrize(
    ("working", "passed"),
    [
        ("$20,000 + $20,000 + $8,500", True),
        ("2 × $20,000 + $8,500", True),
        ("3 × $20,000 + $8,500", False),
        ("$20,000 + $8,500", False),
        ("$30,000 + $18,500", False),
    ],
)
def test_working_must_add_up_and_use_the_parts(working, passed):
    verdict = match_answer(BUDGET, f"{working} = $48,500", components=[20000, 20000, 8500])
    assert verdict.passed == passed
