"""The grammar of stances, as ordered tables of patterns over tags. The first match decides.

Each rule carries an example, in which `$5` gets the rule's stance. The tests run them.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Stance(StrEnum):
    STATED = "stated"
    ASIDE = "named in passing"
    UNCLEAR = "not clearly affirmed"
    HEDGED = "hedged"
    ASKED = "asked about"
    BOUND = "a bound"
    RESCALED = "rescaled"
    DENIED = "denied"
    OLD = "described as old"
    TAKEN_BACK = "taken back"


DISMISSED = frozenset({Stance.DENIED, Stance.OLD, Stance.TAKEN_BACK})


class Rule(NamedTuple):
    stance: Stance
    example: str
    pattern: re.Pattern[str]


def pattern(written: str) -> re.Pattern[str]:
    """A regular expression over tags. `…` is any words but a value, and `word` an unknown one."""
    # The boundary before a tag is checked after it, so that `re` can skip straight to the tag.
    written = re.sub(r"[A-Z]{2,}", r"\g<0>(?<!\\w\g<0>)\\b", written)
    return re.compile(written.replace("word", r"[a-z][\w-]*\b").replace("…", "[^#:@]*"))


@dataclass(frozen=True, eq=False)
class Table:
    rules: list[Rule]


@lru_cache(maxsize=8192)
def first_match(table: Table, tags: str) -> Stance | None:
    for stance, _, rule in table.rules:
        if rule.search(tags):
            return stance
    return None


def _table(text: str) -> Table:
    rows = (re.split(" {2,}", line) for line in text.strip().splitlines())
    return Table([Rule(Stance[name], example, pattern(rule)) for name, example, rule in rows])


# Matched against a value's context, `lead : opener before @ after`. Another value is `#`, or `N`
# if it is minor. A value that no rule matches is stated.
IN_ITS_CLAUSE = _table(r"""
RESCALED    Twice $5                     SCALE (AT |THE )*@
RESCALED    $5 times two                 @ (word )?(SCALE|x\d|AT SCALE|N$)
TAKEN_BACK  $5 just kidding              @…RETRACT
OLD         $5 was a guess               @…WAS…DOUBT
HEDGED      I can't confirm $5           NOT…KNOW[^:]*@
HEDGED      My guess is $5               DOUBT.*@|@…DOUBT
HEDGED      It is $5 if Dana signs       IF[^:]*@|@…IF
HEDGED      It is $5 or $6               @ (word )?OR \S
HEDGED      It is $6 or $5               (?:[#N]( word)?|STOP|DASH) OR (?!REDO)…@
DENIED      $6 rather than $5            : INSTEAD…@
DENIED      We chose $6 over $5          (?:#…|TRUE )OVER (THE )?@
ASIDE       Below the old $5             (?:BOUND|than) THE (\w+ )?@(?!…TRUE)
ASIDE       That is $5 more              @ (DELTA|BOUND THE)
BOUND       More than $5                 (?:BOUND|OVER|UNTIL) (AT )?@|: BECAUSE @$
BOUND       Up to $5                     : (?!.*(CHANGE|FROM)).* up TO @
BOUND       From $4 to $5                (?:BOUND|STOP|IS) FROM # (up )?TO @
BOUND       $5 or so                     LOOSE[^:]*@|@…LOOSE
BOUND       $5 at most                   @ (word )?(AT THE )?(BOUND|PLUS)( word)?$
HEDGED      Maybe $5                     MAYBE([^:]*@|( \w+)? :)
HEDGED      $5 seems right               @(?<!THE @)…MAYBE
DENIED      We never cut it to $5        (?:NOT|WRONG TO)[^:]*CHANGE[^:]*TO @
OLD         Dana proposed a cut to $5    OLD (THE |TO )?CHANGE[^:]*TO @
STATED      We reverted to the old $5    CHANGE[^:]*TO (THE (OLD )?(…: COLON )?)?@(?!…(WRONG|NOT))
DENIED      It is not $5                 NOT…@
DENIED      Dana rejected $5             WRONG( TO|(?!…(TRUE|NOW)))…@
DENIED      Rejected: $5                 ^(\w+ )?WRONG( [A-Z]+)? : (?!COMMA)
DENIED      $5 is not right              @(…(IS|WAS|DO)( \w+)?)? NOT(?! CHANGE)
DENIED      $5 was rejected              @…WRONG(?!…#)|@ (IS|WAS) WRONG
STATED      The $5 draft is approved     @…(IS|WAS) (TRUE|NOW|THE TRUE \w+)$
OLD         It was cut from $5           FROM (THE )?@(?! PLUS)
OLD         It was $5 until June         @…(UNTIL(?! N)|(IS|WAS) CHANGE(?! FROM))
OLD         The draft said $5            OLD(?!…(TRUE|NOW|CHANGE)[^:]*@)[^#@]*@
OLD         We had a $5 draft            @( word|…(IS|WAS)(?!…TRUE)…)? OLD
OLD         $5 dates from last year      : \w+ (THE |IT )?@(?!…TRUE)…(OLD|AGO)
OLD         It was $5 yesterday          ^(?!.*(TRUE|STATE|NOW|IS))(.*AGO|.*UNTIL…WAS…@)
ASIDE       I will ask $5                (?:GREET|SOURCE|POST (AT|FROM)) (THE )?@
ASIDE       Per Dana $5                  : \w+ SOURCE(?!…IS)…@
ASIDE       Thanks, $5                   GREET[^:]*: COMMA @$
ASIDE       Including $5                 AMONG(?!…(IS|WAS|TOTAL))…@|@ SHARE \w|SHARE (word )?@
ASIDE       It is down $5                (?:up|down|DELTA AT|CHANGE BY) @
ASIDE       The $5 in the deck           (?<!IS )(?<!TRUE )(?<!STATE )THE @(?!…(TRUE|STATE))
ASIDE       $5 was mentioned             @ (IS|WAS) SAID(?!…TRUE)
UNCLEAR     I sought $5                  ME word (AT |THE |TO |word )*@
UNCLEAR     You have to confirm $5       TO KNOW @
UNCLEAR     Dana pondered $5             : (?!.*(IS|WAS) \w+ (AT|BY) )…ed (AT |THE )*@
UNCLEAR     $5 flopped                   : \w+ @ (\w+ed\b|CHANGE(?!…TO)|THE word|word (IT$|WHO))
UNCLEAR     $5 is bunk                   : \w+ (IT )?@ (\w+ )?(IS|WAS) (ONLY (?!TRUE)|word$)
UNCLEAR     The other budget is $5       OTHER[^@#]*@|@ (IS|WAS)…OTHER
""")

# Matched against `opener tags` of a later clause that has no value of its own.
IN_A_REMARK = _table(r"""
RESCALED    $5 (in thousands)         ^\w+ ((THE|AT) )*SCALE|(IT|FIGURE)…SCALE|SCALE (BY )?(IT|N)
BOUND       $5, give or take          ^(COMMA|DASH|BUT|AND) (\w+ )?(LOOSE|BOUND$|PLUS)
HEDGED      $5. Or is it?             ^\w+ OR
HEDGED      $5. I think.              ^\w+ ((THE|ONLY|IS|ME) )*MAYBE( DELTA| NOT|$)
HEDGED      $5, if Dana signs         ^(COMMA|DASH|COLON|BUT|AND) (ONLY )?(IF|MAYBE)
HEDGED      $5. That may be off.      ^\w+ (IT…MAYBE(?!…(STATE|TO))|ME MAYBE IS WRONG)|IT AT MAYBE
HEDGED      $5, but ask Dana          ^BUT (ME (MAYBE|DO) )?(SOURCE|KNOW)
TAKEN_BACK  $5. That is wrong.        (?:IT|THE FIGURE)(?!…(NOT|OTHER|OLD))…WRONG|WRONG IT
TAKEN_BACK  $5. I misread.            ME ((IS |WAS |DO )?WRONG(?!…(OLD|OTHER))|…THE WRONG)
TAKEN_BACK  $5 (rejected)             ^\w+ ((THE|ONLY|IS|WAS|DO|NOW) )*WRONG(?! (word|THE|OTHER))
TAKEN_BACK  $5, never approved        ^\w+ (NOT (WAS )?TRUE|TRUE NOT$|DO NOT STATE IT( FIGURE)?$)
TAKEN_BACK  $5. It is not right.      IT ((IS|WAS|DO) NOT( (THE |IS )?(TRUE|IT)|$)|WAS$)|NOT TRUE IT
OLD         $5. That was a draft.     ^\w+ IT (?!…(NOT|FROM))(FIGURE|IS|WAS|DO)…(OLD|UNTIL|CHANGE$)
OLD         $5, but that was a guess  IT WAS…DOUBT
OLD         $5 (last year)            ^(COMMA|DASH|COLON|BUT) (?!NOT|PART)(\w+ ){0,2}OLD( [A-Z]+)?$
OLD         $5, since revised         ^(?!STOP)\w+ (DO )?(IS |WAS )?CHANGE( up| down| IT)?$
OLD         $5, but Dana cut it       ^BUT \w+ CHANGE IT$
UNCLEAR     $5 and Acme               ^AND word$
STATED      The old $5. Go with it.   ^\w+ (TRUE IT|IT IS (THE )?TRUE( TRUE| FIGURE)?)$
""")

# A doubt reaches every value before it, and the rest of its own sentence.
DOUBT = pattern(
    r"^(?!.*(OTHER|WRONG|OLD|NOT|IT WAS)…DOUBT).*DOUBT"
    r"|NOT (\w+ )?KNOW(?! (WHO|THE word|AT THE OTHER))|NOT FIND (IT(?!…CHANGE)|THE FIND$)"
)
# After this, the next value that is stated replaces the earlier ones. If none is, they lapse.
SECOND_THOUGHT = pattern(r"^\w+ (OR )?(SLIP|REDO|(NOT|SORRY)$)|SLIP|(REDO|SORRY) [#N]|ME WAS WRONG")
# A bare "sorry" or "oh" makes them lapse only if this follows.
FINDS_FAULT = pattern(r"SLIP|REDO|NOT|WAS|WRONG|OLD|OTHER|CHANGE|IT IS THE")
# After this, "that" and "they" no longer point to the last value.
NEW_SUBJECT = pattern(r"OLD|OTHER")

CALLED_TOTAL = pattern(r"TOTAL[^#@]*@(?! PLUS)|@ (word )?(AT |IS THE )?TOTAL(?!…#)")
CALLED_PART = pattern(r"PART[^#]*@|@…(PART|ONLY$)|@ PLUS|ONLY AT…@")
CALLED_TRUE = pattern(r"(TRUE|NOW)[^#@]*@|@…(TRUE|NOW)|: (NEXT|SO)…@|CHANGE.*TO (THE )?@")
ARRIVED_AT = pattern(r"NOW[^#@]*@|@ (word )?NOW|: NEXT…@|CHANGE…TO (THE )?@")
