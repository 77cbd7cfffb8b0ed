"""Whether the oracle could have known what it wrote, from the prompt and its own reads alone."""

import re
from collections import Counter
from collections.abc import Iterator

from curator.chat.audit import STRAY, Demand
from curator.chat.probes.bench import Bench
from curator.chat.probes.figures import figures_in, has_words, shows
from curator.chat.probes.player import Call
from curator.chat.stray_text import STRAY_KINDS
from curator.chat.tasks.steps import TEXT_ARGUMENTS, Step
from curator.chat.tools import TOOLS

_WORD = re.compile(r"[^\W_]+")
_NAMES = ("channel", "name", "username", "emoji")
_FILLER = "blank"


class _Knowledge:
    def __init__(self, prompt: str) -> None:
        self.texts = {"": prompt}
        """By the id of the post, or the name of the channel, that showed it."""
        self.authors: set[str] = set()
        self._words: str | None = None

    def learn(self, call: Call) -> None:
        self._words = None
        if "post_id" in call.result:
            self.texts[call.result["post_id"]] = ""
        for rows in call.result.values():
            for row in rows if isinstance(rows, list) else ():
                if "post_id" in row:
                    self.texts[row["post_id"]] = row["message"]
                    self.authors.update((row["user"], row["channel"]))
                else:
                    self.texts[row["name"]] = f"{row['name']} {row['display_name']} {row['header']}"

    def has(self, words: str) -> bool:
        if self._words is None:
            self._words = "\n".join((*self.texts.values(), *self.authors)).lower()
        return has_words(self._words, words)

    def missing_values(self, demand: Demand) -> list[float | str]:
        value = demand.answer.value
        if isinstance(value, str):
            return [] if self.has(value) else [value]
        parts = [part for part in demand.components if not isinstance(part, str)]
        needed = parts if parts and abs(sum(parts) - value) < 1e-6 else [value]
        with_digits = (text for text in self.texts.values() if re.search(r"\d", text))
        seen = Counter(figure for text in with_digits for figure in figures_in(text))
        return list(Counter(map(abs, needed)) - seen)


def missing_evidence(bench: Bench) -> list[str]:
    """Each thing that the oracle used without having been shown it."""
    task, oracle = bench.task, bench.oracle
    known, gaps, unseen = _Knowledge(task.prompt), list[str](), set[str]()
    unread = list(task.evidence)
    for call in oracle.calls:
        if TOOLS[call.tool].writes:
            gaps += _gaps(call, known, bench)
            texts = " ".join(str(call.args.get(name, "")) for name in TEXT_ARGUMENTS)
            unseen.update(word for word in _WORD.findall(texts.lower()) if not known.has(word))
            markers = bench.stage.world.markers
            unread = [m for m in unread if m not in markers or markers[m].id not in known.texts]
        known.learn(call)
    gaps += (f"the post marked {marker!r}" for marker in unread)
    if task.computed and not task.evidence:
        gaps.append("any evidence for its computed answer")
    elif not task.computed:
        gaps += (f"the word {word!r}" for word in _needed_by_grader(unseen, bench))
    return list(dict.fromkeys(gaps))


def _gaps(call: Call, known: _Knowledge, bench: Bench) -> Iterator[str]:
    for name, value in call.args.items():
        if name.endswith("post_id") and value not in known.texts:
            yield f"the post id {value}"
        # A name may be put together from parts, by a rule.
        if name in _NAMES and not all(map(known.has, _WORD.findall(str(value)))):
            yield f"the {name} {value!r}"
    text = str(call.args.get("text", call.args.get("header", "")))
    for demand in () if bench.task.computed else bench.oracle.audit.demands:
        if shows(text, demand.answer.value) or demand.is_met_by(text):
            yield from (f"the value {value!r}" for value in known.missing_values(demand))


def _needed_by_grader(words: set[str], bench: Bench) -> list[str]:
    """The oracle words its posts freely, so a new word is a gap only if the reward needs it."""
    # Typed values were checked above, and their matcher reads the grammar around them.
    typed = {demand.requirement for demand in bench.oracle.audit.demands}
    typed.update(STRAY + kind for kind in STRAY_KINDS)

    def breaks_without(removed: set[str]) -> bool:
        steps = [_without(step, removed) for step in bench.task.writes]
        return not typed.issuperset(bench.play(steps).verdict.unmet)

    if not words or not bench.oracle.verdict.passed or not breaks_without(words):
        return []
    return [word for word in sorted(words) if breaks_without({word})] or sorted(words)


def _without(step: Step, words: set[str]) -> Step:
    def blank(match: re.Match[str]) -> str:
        return _FILLER if match[0].lower() in words else match[0]

    return step.but(**{name: _WORD.sub(blank, text) for name, text in step.texts.items()})
