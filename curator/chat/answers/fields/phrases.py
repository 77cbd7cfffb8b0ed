"""The harmless words that may stand around a field's value. Any other word makes it unreadable.

A word that could deny, doubt, rescale or add a fact is allowed only inside a phrase, and the orders
in which the others would mislead are refused. Capitals are the symbols of `tokens`, and F is a
former value.
"""

import re
from functools import cache, lru_cache

from curator.chat.answers.fields.form import Form, FormKind

_GREETING = "hi|hello|hey|good morning|morning|good (?:afternoon|evening)|thanks|thank you|fyi|cc"
_VERDICT = "approved|agreed|confirmed|decided|settled|signed off|locked in|chose|chosen|set"
_MOVED = "changed|moved|rescheduled|switched|relocated"
_BEFORE_FORMER = (
    "(?:from|was|previously|formerly|instead of|rather than|not|no longer|replaces|replacing)"
    "(?: :)?(?: (?:on|in|at))?(?: room)?"
)
_SOURCE = (
    "(?:(?:as )?(?:i )?"
    "(?:found|posted|recorded|announced|stated|reported|raised|taken|sourced|noted)"
    "(?: it| this)? )?"
    "(?:in|from|per|via|see|according to)(?: :)?(?: the)? C(?: channel)?"
)

_ANYWHERE = rf"""
    (?:{_GREETING})(?: ,)? (?:A|all|everyone|team|folks|there); {_GREETING}
    ^A; (?<=[V.,!)—-] )A(?=(?: [.!])? $); S
    (?:sources?|source channel|ref|channel)(?: :| -| is)?(?: the)? C(?: channel)?
    {_SOURCE}; C(?: channel)?; /(?= C); T; E; B
    (?:^|(?<=, ))(?:all|everyone|team|folks)(?= [,:!—-]); (?<= )is(?! it )
    it; it's; that; that's; this; the; a; an; our; your; of; for; to; at; on; in; as; here
    here's; we; we're; we've; are; has; have; been; now; current; currently; please
    sure; certainly; of course; thanks for asking; hope (?:that|this) helps; here you go
    [.,:!\x3b()\[\]"'|—·•…¶-]; ->; =; [✅👍👋🙂😊📢📣📌🔔📅🚨🎫🎉]
    :(?:white_check_mark|\+1|wave|mega|loudspeaker|pushpin|bell|calendar|rotating_light|ticket):
"""
_VALUE = rf"""
    (?:would|will) be(?= (?:on |in |at )?V); (?:by|per|from|according to) D; D
    for A; this year(?:'s)?; in force; in effect; going with; went with; as it stands; right now
    (?:comes?|came|adds? up) to; landed on; ended up (?:on|with|at); stands?; {_VERDICT}; sign off
    V; answer; figure; amount; number; name; value; decision; final; official; latest; exactly
    total; yes; id; \#(?= V); correct; finali[sz]ed; most recent; was (?:{_VERDICT})
    you (?:asked (?:for|about)|need|wanted); (?:to answer|re|regarding) your question
    final call; up to date; still; result; quantity; count; choice; picked; selected; they; they're
"""
_CHANGE = rf"""
    {_BEFORE_FORMER} F
    (?:will )?(?:now )?(?:be held|takes? (?:now )?place|be(?= (?:on |in |at )?V)); held; happening
    (?:will )?(?:now )?(?:meet|happen|run|occur|gather|fall|move|amount|total)s?(?=.* V )
    scheduled; located; meeting; its; from now on; going forward
    (?:just )?(?:a )?(?:quick )?(?:heads up|note|update|reminder); notice; announcement
    (?:if|in case) you haven't heard(?: yet)?; just so you know; for your notes
    update your (?:calendars?|notes|records)(?: accordingly)?
    (?:was )?(?:{_MOVED}|moving)(?=.* [VF] ); F(?= -> V); taking place; attention; schedule
    be (?:advised|aware); (?:just )?(?:letting|to let) (?:you(?: all)?|everyone) know
    and(?= (?:is|will|now) )
    change; updated; revised; new; day; room; location; venue
"""
_WORKING = r"""
    \+; plus; and; sum; combined; altogether; overall; grand total; in all; all together; equals
    totals; makes; gives; which; L; breakdown; working; made up of; items?; lines?; figures; parts
    amounts; across; together; cost; budget; components?
"""
_PERSON = r"""
    V; \?; over(?= to); you; you're; yours; one; owner; owns?; who(?= owns)
    so; and; there; there's; i'm; with; can; could; would; will
    ask(?= V); help A; confirm(?: this| it)? for A; take; look; into; help; confirm; advise
    rout(?:ing|ed); assign(?:ing|ed|ee); hand(?:ing|ed)(?: off)?; passing; escalat(?:ing|ed)
    looping; tagging; flagging; forwarding; sending; request; question; ticket; case; open
    (?:this|E|this E) issue; handle; pick(?: this| it)? up
    check; review; weigh in; follow up; heads up; per the routing
"""
_CHANNEL = r"""
    V; i; i've; new; channel; name; created; opened; set up; moved; moving; continuing; continue
    continues; join; follow along; follow up; see; there; discussion; updates
"""
_LABEL = r"""
    public; channel; space; place; room; home; team; work; workstream; project; about; and; all
    discuss; discussing; discussions?; coordinate; coordinating; coordination; updates; dedicated
    somewhere; related; [/&_]
"""
_BY_KIND = {"person": _PERSON, "channel": _CHANNEL, "label": _LABEL, "text": f"{_VALUE}; /"}

_IS = "(?:is|are|has|have|was)"
_BUT_NO_VALUE = r"(?:(?!V )\S+ )*?"
_TAKE_ON = "owns?|yours|take|handle|pick|look|help|check|review|confirm|advise|weigh|follow"
# What harmless words can be made to say. Each pattern starts at a symbol, and the text at a ¶.
_MISLEADING = {
    "leaves its value open": r"""
        for now; (?:for|to|please) sign off; (?:has|have|is|are) to; please (?:set|change)
        [.!,¶] (?:sign off|set) (?:V|on|the|it); at the latest
    """,
    "makes its value a rate, a share or a change": r"""
        V (?:for )?an?(?! (?:\S+ )?total); V of; (?:[:=]|is) - V; change of V; V -> V
        an? (?:component|item|line); V and (?:the )?(?:T|budget|cost|items?|lines?)
    """,
    "says something of a person that is not known": rf"""
        (?<!for )[AB] {_IS}; [AB] (?:{_VERDICT}) (?:on|V|the|it|this|that|our); is B
        A (?:decided|chose|picked)
        S (?:\S+ )?(?:decision|sign off); (?:{_VERDICT}|decision) [—-] A; V (?:is|for|to) D
    """,
    "says that the matter is over": rf"""
        E (?:is|has been) settled; V (?:T )*{_IS} (?:been )?(?:{_MOVED})
    """,
}
_ASKING = {
    "asks, and does not tell": rf"""
        (?:[.!:\x3b(—¶-]|(?:{_GREETING})(?: \S+)?(?: ,)?|A ,) {_IS}; , {_IS} (?:it|that|this|we)
    """,
}
_MISDIRECTING = {
    "hands the work to someone else": rf"""
        A {_BUT_NO_VALUE}(?:{_TAKE_ON}|to you|you're) {_BUT_NO_VALUE}(?:[.!?\x3b¶]|cc|fyi)
        A \W owner [^:]
        (?:owner|assignee|(?:over|this|it|\w+ing|\w+ed) to(?: you)?|looping in)(?: is| \W)? A
        (?:i'm|we|we're)(?: (?:can|could|would|will|are|the|an?))* (?:{_TAKE_ON}|owner|on it)
    """,
    "doubts or mocks its person": r"is V \?; V (?:, )?(?:is|you're|you are) an?",
}

FORMER = re.compile(rf"\b(?:{_BEFORE_FORMER} V|V(?= -> V))")
"""What marks a value as the old one."""


def misleading(form: Form, symbols: str) -> str:
    """What the order of a text's harmless words makes it do, worded to follow "The text"."""
    orders = _misleading_orders(form.kind == "person").items()
    return next((effect for effect, order in orders if order.search(f" ¶ {symbols}¶ ")), "")


@cache
def _misleading_orders(is_person: bool) -> dict[str, re.Pattern[str]]:
    orders = _MISLEADING | (_MISDIRECTING if is_person else _ASKING)
    return {
        effect: re.compile(f" (?:{'|'.join(_phrases(each))}) ") for effect, each in orders.items()
    }


def first_other_word(form: Form, symbols: str) -> int | None:
    """The index of the first symbol that begins no harmless phrase. Each ends in a space."""
    return _first_other_word(form.kind, form.former is not None, bool(form.parts), symbols)


@lru_cache(maxsize=4096)
def _first_other_word(kind: FormKind, is_change: bool, has_parts: bool, symbols: str) -> int | None:
    """Takes the longest harmless phrase at each point, until none is left."""
    phrases, done = _compiled(kind, is_change, has_parts), 0
    while done < len(symbols):
        ends = [found.end() for each in phrases if (found := each.match(symbols, done))]
        if not ends:
            return symbols.count(" ", 0, done)
        done = max(ends)
    return None


@cache
def _compiled(kind: FormKind, is_change: bool, has_parts: bool) -> list[re.Pattern[str]]:
    lists = [_ANYWHERE, _BY_KIND.get(kind, _VALUE), _CHANGE * is_change, _WORKING * has_parts]
    return [re.compile(f"(?:{phrase}) ") for phrase in _phrases("".join(lists))]


def _phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in re.split(r"[;\n]", listed) if phrase.strip()]
