"""The harmless words that may stand around a field's value. Any other word makes it unreadable.

None of them denies, doubts, rescales or adds a fact, in whatever order they come. A word that could
is allowed only inside a phrase. Capitals are the symbols of `tokens`, and F is a former value.
"""

import re
from functools import cache

from curator.chat.answers.fields.form import Form, FormKind

_GREETING = "hi|hello|hey|good morning|morning|good afternoon|thanks|thank you|fyi|cc"
_VERDICT = "approved|agreed|confirmed|decided|settled|signed off|locked in|chose|chosen|set"
_BEFORE_FORMER = (
    "(?:from|was|previously|formerly|instead of|rather than|not|no longer|replaces|replacing)"
    "(?: :)?(?: (?:on|in|at))?(?: room)?"
)
_SOURCE = (
    "(?:(?:as )?(?:i )?(?:found|posted|recorded|announced|stated|reported|raised)(?: it)? )?"
    "(?:in|from|per|via|see|according to)(?: :)?(?: the)? C(?: channel)?"
)

_ANYWHERE = rf"""
    (?:{_GREETING})(?: ,)? (?:A|all|everyone|team|folks|there); {_GREETING}
    ^A(?! (?:has )?(?:{_VERDICT}) (?:on|V)); (?<=[V.,:!)—-] )A(?=(?: [.!])? $)
    (?:sources?|source channel|ref|channel)(?: :| -| is)?(?: the)? C(?: channel)?
    {_SOURCE}; C(?: channel)?; T; E
    (?:^|(?<=, ))(?:all|everyone|team|folks)(?= [,:!—-]); (?<= )is(?! it )
    it; it's; that; that's; this; the; a; an; our; your; of; for; to; at; on; in; as; here
    here's; we; we're; we've; are; has; have; been; now; current; currently; please
    sure; hope (?:that|this) helps; here you go
    [.,:!\x3b()\[\]"'|—·•…¶-]; ->; =; [✅👍👋🙂😊📢📣📌🔔📅🚨🎫]
    :(?:white_check_mark|\+1|wave|mega|loudspeaker|pushpin|bell|calendar|rotating_light|ticket):
"""
_VALUE = rf"""
    (?:would|will) be(?= (?:on |in |at )?V); (?:by|per|from|according to) D; D
    for A; this year(?:'s)?; in force; in effect; going with; went with; as it stands; right now
    (?:comes?|came|adds? up) to; landed on; ended up (?:on|with|at); stands?; {_VERDICT}; sign off
    V; answer; figure; amount; number; name; value; decision; final; official; latest; exactly
    total; yes; id; \#(?= V)
"""
_CHANGE = rf"""
    {_BEFORE_FORMER} F
    (?:will )?(?:now )?(?:be held|takes? place|be(?= (?:on |in |at )?V)); held; happening; scheduled
    (?:just )?(?:a )?(?:quick )?(?:heads up|note|update|reminder); notice; announcement
    (?:if|in case) you haven't heard(?: yet)?; just so you know; for your notes
    update your (?:calendars?|notes|records)(?: accordingly)?
    (?:changed|moved|rescheduled)(?=.* [VF] ); and(?= (?:is|will|now) )
    change; updated; revised; new; day; room; location; venue
"""
_WORKING = r"""
    \+; plus; and; sum; combined; altogether; overall; grand total; in all; all together; equals
    totals; makes; gives; which; L; breakdown; working; made up of; items?; lines?; figures; parts
    amounts; cost; budget; components?
"""
_PERSON = r"""
    V; \?; over(?= to); you; you're; yours; one; owner; owns?; who(?= owns)
    so; and; there; there's; i'm; with; can; could; would; take; look; into; help; confirm; advise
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

FORMER = re.compile(rf"\b{_BEFORE_FORMER} V")
"""What marks a value as the old one."""


def harmless(form: Form) -> list[re.Pattern[str]]:
    """Patterns for this form's phrases, over symbols that each end in a space."""
    return _compiled(form.kind, form.former is not None, bool(form.parts))


@cache
def _compiled(kind: FormKind, is_change: bool, has_parts: bool) -> list[re.Pattern[str]]:
    lists = [_ANYWHERE, _BY_KIND.get(kind, _VALUE), _CHANGE * is_change, _WORKING * has_parts]
    phrases = re.split(r"[;\n]", "".join(lists))
    return [re.compile(f"(?:{phrase.strip()}) ") for phrase in phrases if phrase.strip()]
