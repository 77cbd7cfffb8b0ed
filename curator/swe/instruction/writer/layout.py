"""Lays out an instruction. It is handed a brief, and so never the fix."""

import re

from curator.swe.instruction.writer.brief import Brief, Listing, NeededName, ShownCase, Words
from curator.swe.verifier.reach import RULE

UNTITLED = "Change the behaviour described below"
CASES = (
    "## Cases to get right\n\n"
    "These examples are written like the project's tests, and use their helpers. They are a "
    "sample: the same behaviour may be checked with other values."
)
NAMES = "## Interface\n\nThe tests rely on these, which the code does not offer in this form yet:"
TEXTS = "## Wording\n\nThe tests look for these in results, output or errors, where `…` varies:"
TASK = (
    "## Your task\n\n"
    "The repository in your working directory does not behave as described above yet, even where "
    "the text speaks as if it did. Change its source code so that it does."
)
KEEP_PASSING = (
    "Tests that you cannot see judge the result. The project's existing tests must keep passing, "
    "except where a case above replaces one, so keep all other behaviour as it is."
)
WHAT_IS_TAKEN = (
    "Only your changes to source files are taken. Changes to tests, test data, test settings, "
    "installed packages and build files are discarded"
)
REPLACES = "This replaces the older form in"
FAILS = "Today it ends in:"
HOLDS = "This holds today, and has to stay so."
DATA = "With this in"
GRADING_RULES = (KEEP_PASSING, WHAT_IS_TAKEN, RULE)

_OWN_LINE = re.compile(rf"^({REPLACES}|{FAILS}|{HOLDS}|{DATA}).*", re.M)
_OWN_SECTION = re.compile(r"^## (Cases to get right|Interface|Wording|Your task)\n", re.M)


def instruction(brief: Brief) -> str:
    opened = ", ".join(map(_code, brief.open_build_files))
    taken = WHAT_IS_TAKEN + (f", except those to {opened}." if opened else ".")
    rules = [KEEP_PASSING, taken, RULE, *brief.notes]
    return "\n\n".join([statement(brief), TASK, _bullets(rules)]) + "\n"


def statement(brief: Brief) -> str:
    """All of an instruction but the rules that every task has."""
    needs = brief.needs
    problem = "\n\n".join([f"# {brief.title or UNTITLED}", *brief.passages])
    wording = dict.fromkeys([*needs.errors, *(text.template for text in needs.texts)])
    sections = {
        CASES: "\n\n".join(_case(number, case) for number, case in enumerate(brief.cases, 1)),
        NAMES: _bullets(list(map(_describe, needs.names))),
        TEXTS: _bullets(list(map(_code, wording))),
    }
    parts = [re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", problem)]
    return "\n\n".join(parts + [f"{head}\n\n{body}" for head, body in sections.items() if body])


def problem_of(text: str) -> str:
    """An instruction without what `instruction` adds to any problem."""
    text = _OWN_LINE.sub("", text.replace(UNTITLED, "").replace(CASES, ""))
    first, *rest = _OWN_SECTION.split(text)
    own = (NAMES, TEXTS.partition(", where")[0], TASK.partition(", even")[0])
    sections = zip(rest[::2], rest[1::2], strict=True)
    others = [body for name, body in sections if not f"## {name}\n{body}".startswith(own)]
    return "\n".join([first, *others])


def words_of(text: str) -> Words:
    """The authors' words in an instruction that was written earlier, to write it again."""
    title, _, body = _OWN_SECTION.split(text.replace("\r\n", "\n"))[0].strip().partition("\n")
    return Words(title.removeprefix("# ").replace(UNTITLED, ""), body.strip())


def _case(number: int, case: ShownCase) -> str:
    parts = [
        f"### {number}. {case.title}",
        case.remark,
        f"{REPLACES} {_code(case.replaces)}." if case.replaces else "",
        HOLDS if case.holds_today else "",
        *map(_listing, case.listings),
        # As a listing, since its values are a test's own and may be varied, unlike those of prose.
        f"{FAILS}\n\n{_listing(Listing(case.failure, 'text'))}" if case.failure else "",
    ]
    return "\n\n".join(filter(None, parts))


def _listing(listing: Listing) -> str:
    fence = "`" * max(3, _longest_ticks(listing.text) + 1)
    lead = f"{DATA} {_code(listing.data_path)}:\n\n" if listing.data_path else ""
    return f"{lead}{fence}{listing.language}\n{listing.text}\n{fence}"


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _describe(name: NeededName) -> str:
    if not name.signature:
        return f"a new file, {_code(name.path)}"
    owner = f" of {_code(name.owner)}" if name.owner else ""
    return f"{_code(name.signature)}{owner}, in {_code(name.path)}"


def _code(text: str) -> str:
    fence = "`" * (_longest_ticks(text) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
