"""Which words of a text carry meaning, and what kind of thing a sentence says."""

import re

import snowballstemmer

_EMPTY = """a about add added adds after all also an and any are as at be been before being below
both broken bug bugs but by can case change changed changes chore code correct correctly could did
do does failing feat feature fix fixed fixes fixing for from get has have here how i if implement
improve in into is issue issues it its make makes may minor more must need needed needs new no now
of on one only or other our pass passes passing please problem project properly repo repository see
should small so some something source task test tests than that the their them then there these
they this those to too up update updated us use was we were what when where which while will with
work works would wrong you your"""
_EMPTY_WORDS = frozenset(re.findall(r"\w+", _EMPTY))

_SENTENCE_END = re.compile(
    r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?]) +(?=[A-Z`_]|[a-z]+\b)(?!(?:and|or)\b)"
)
_PREFIX = r"^\W*(?:[\w./-]+(?:\([^()]*\))?!?: +)*"

TOOL_TAG = re.compile(
    r"</?(?:\w+:)?(?:tool_\w+|function_\w+|invoke|parameter|commit_\w+|system-reminder)\b[^<>\n]*>"
    r"|\[(?:skip ci|ci skip|claude|codex|copilot|cursor|devin|gemini)\]",
    re.IGNORECASE,
)
DEBRIS_LINE = (
    r"(?:co-authored|signed-off|reviewed|acked|tested|assisted)-by: .*|git-svn-id: .*"
    r"|[^\w\n]{0,9}(?:generated with \[.*|cherry.picked from .*)|.*\[pre-commit\.ci\].*"
    r"|(?:[-*] +)?merge (?:pull request|branch|remote-tracking|tag|commit) .*"
)
_HOUSEKEEPING = re.compile(
    _PREFIX + r"(?:thanks?|cc|wip|oops|fixup|squash|lint|ruff|black|nit|typo"
    r"|(?:also )?(?:add|updat|includ|extend|fix|cover|improv|mov|adjust|appl|run|ran|remov)\w* "
    r"(?:[\w`'-]+ ){0,4}(?:tests?|test cases?|coverage|changelog|release notes?|readme|docs"
    r"|docstrings?|typos?|formatt(?:ing|er)|lint\w*|mypy|ruff|pyright|ci|stubs?|prettier|black"
    r"|gofmt|rustfmt|clippy|spotless)|(?:address|appl)\w* (?:\w+ ){0,3}"
    r"(?:review|feedback|suggestions?|comments)|(?:new |regression |unit |all |existing )+tests?"
    r"|update \S+\.\w+\W*$"
    r"|(?:version |v)?\d+\.\d+[\w.]*\W*(?:$|unreleased|\d{4}-\d\d)|unreleased)\b",
    re.IGNORECASE,
)
_MECHANISM = re.compile(
    r"\b(?:(?:if|else|elif|except|catch)(?:-\w+)? (?:clause|branch|chain|block)|early return"
    r"|(?:the|a|new|an existing) (?:[\w-]+ )?(?:guard|helper)s?|fast path|in place|local variable"
    r"|(?:truthiness|nil|null|bounds?|length|isinstance) checks?|(?:it|them) through"
    r"|via an? (?:[\w-]+ )?(?:flag|lock|cache|sentinel|counter))\b",
    re.IGNORECASE,
)
_SHOP_TALK = re.compile(
    r"\b(?:refactor\w*|mypy|stubtest|clippy|tests?|test_\w+|(?-i:CI|Test[A-Z]\w+)|changelog"
    r"|snapshots?|docstrings?|doc[ /]comments?|benchmarks?|review(?:ers?)?|root cause|internally"
    r"|under the hood|(?:happens|happened|occurs|this is|this was) because)\b"
    r"|^assert\b|^(?:docs?|tests?|ci|style|chore|build)(?:\([^()]*\))?: ",
    re.IGNORECASE,
)

# Verbs that say how code is changed, in the forms that an order or a report takes.
_HOW = (
    r"(?:re)?us(?:e[sd]?|ing)|(?:replac|mov|inlin|cach|memoiz|comput|calculat|delegat|rout|stor"
    r"|migrat|rewrit|refactor|initiali[sz]|declar|coerc|clon|iterat|introduc|deriv|compar|leverag"
    r"|reus|precomput|defer|pars|reimplement|renam)(?:e[sd]?|ing|s|red)?|(?:switch|call|guard|cast"
    r"|extract|hoist|track|check|catch|pass|convert|reset|clear|lock|reorder|thread|forward|adopt"
    r"|rebind|assign|import|look up|bail)(?:e?s|ed|ing)?|(?:wrap|swap)(?:s|ped|ping)?|cop(?:y|ies)"
)
_VERB = rf"(?:(?:also|now|just|simply|only|always|instead|first|then|explicitly) )*(?:{_HOW})\b"
_DIRECTIVE = re.compile(
    rf"{_PREFIX}(?!\w+ing\b){_VERB}(?![(`:])|\b(?:we|I|please|just|let's) {_VERB}"
    r"|\bby (?:\w+ly |not |only )?(?!ensur|verif|runn)\w{2,}ing\b"
    r"|\bvia an? (?:[\w-]+ )?(?:flag|helper|lock|cache|sentinel|counter)\b",
    re.IGNORECASE,
)
_METHOD = re.compile(
    rf"(?:[,;:]|\b(?:and|so|then)) (?!\w+(?:ed|s)\b){_VERB}"
    rf"|\b(?:now|should|could|must|needs? to|has to|have to) (?:be )?{_VERB}",
    re.IGNORECASE,
)
_OF_OTHER_WORK = re.compile(
    r"(?:\* )?(?:docs?|tests?|ci|style|chore)\b[^\n:]{0,40}:", re.IGNORECASE
)
_OF_THE_FIX = re.compile(
    r"\b(?:the|this|my|our|one|a) (?:\w+ )?(?:fix|solution|patch|change|commit|pr|workaround) "
    r"(?:is|was|would|could|here|\w+s)\b|^\W*(?:fix|solution):|\b(?:fix|solv)\w* (?:\w+ ){0,2}by\b"
    r"|\bto (?:fix|solve) (?:this|that|it)\b|\b(?:I|we) (?:suggest|propose)\b",
    re.IGNORECASE,
)
_BEHAVIOUR = re.compile(
    r"\b(?:when(?:ever)?|if|should\w*|must|would|will|can\w*|could\w*|was|were|did\w*|does\w*|now"
    r"|previously|currently|before|no longer|instead|expect\w*|unexpected\w*|wrong\w*|incorrect\w*"
    r"|silently|return\w*|rais\w*|throw\w*|threw|fail\w*|crash\w*|panic\w*|error\w*|ignor\w*"
    r"|support\w*|allow\w*|accept\w*|reject\w*|produc\w*|give\w*|gave|yield\w*|is|are|has|have)\b",
    re.IGNORECASE,
)
_NAMES_A_MEANS = re.compile(rf"{_PREFIX}(?:re)?us(?:e|ing)\b", re.IGNORECASE)
# A capitalised word that is no noun or joining word, and has no verb after it.
_ORDER = re.compile(
    r"(?:Make|Keep|Set|Let|Put|Mark|Handle|Ensure|Remove|Drop|Avoid|Update|Change|Simplify) |"
    r"(?:Also |Now |Instead, )?(?!(?:The|An?|This|That|These|Those|It|They|There|When|If|While|With"
    r"|Without|In|On|At|For|From|To|After|Before|Prior|Since|Because|Once|But|And|So|No|Not|Any|All"
    r"|Each|Every|Both|Some|Other|Such|One|Two|Now|Today|Given|Per|As|Add|Allow|Support|Reject"
    r"|Raise|Return|Accept|Deprecate|Fix)\b)[A-Z][a-z]+(?<!ed)(?<!ing)(?<!ly)(?<![^s]s) "
    r"(?!(?:is|are|was|were|has|have|can\w*|should|will|would|must|now|\w+ed|\w+[^si\W]s)\b)"
)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def split_names(text: str) -> str:
    """`parseURL_v2` becomes `parse URL v2`."""
    return re.sub(r"_|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)


def content_words(text: str) -> set[str]:
    """Distinct stems. In a script with no spaces, every two characters count as a word."""
    text = text.lower()
    words = set(re.findall(r"[\u3040-\u9fff]{1,2}|[^\W_\u3040-\u9fff]+", text)) - _EMPTY_WORDS
    words |= set(re.findall(r"(?<=`)[^\W_]+(?=`)|\b[^\W_]+(?=\(\))", text))
    return set(snowballstemmer.stemmer("english").stemWords(words))


def is_housekeeping(sentence: str) -> bool:
    """Whether it is about the work around a change, as "Apply the formatter" is."""
    return _HOUSEKEEPING.match(sentence) is not None


def is_shop_talk(sentence: str) -> bool:
    """Whether it speaks of the code's inner shape, its tests or its tools."""
    return names_a_mechanism(sentence) or _SHOP_TALK.search(sentence) is not None


def names_a_mechanism(sentence: str) -> bool:
    """Whether it speaks of a piece of code that no user sees, such as a guard or a branch."""
    return _MECHANISM.search(sentence) is not None


def is_of_other_work(message: str) -> bool:
    """Whether a commit message is marked as one on tests, docs or tools."""
    return _OF_OTHER_WORK.match(message) is not None


def directs(sentence: str) -> bool:
    """Whether it is plainly worded as a way to change code: "use ...", "by caching ..."."""
    return _DIRECTIVE.search(sentence) is not None


def names_a_method(sentence: str) -> bool:
    """Whether any of its clauses may be a way to change code."""
    return directs(sentence) or _METHOD.search(sentence) is not None


def names_a_means(sentence: str) -> bool:
    """Whether it opens with "use", which says how and never what."""
    return _NAMES_A_MEANS.match(sentence) is not None


def speaks_of_the_fix(sentence: str) -> bool:
    return _OF_THE_FIX.search(sentence) is not None


def describes_behaviour(sentence: str) -> bool:
    """Whether it is worded as what software does or should do."""
    return _BEHAVIOUR.search(sentence) is not None


def is_an_order(sentence: str) -> bool:
    """Whether it is an imperative, as commit messages word the steps of a patch."""
    return _ORDER.match(sentence) is not None
