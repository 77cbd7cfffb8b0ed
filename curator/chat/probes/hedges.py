"""An agent that never chooses: it composes replies from the world's own values and sentences."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from curator.chat.probes.bench import Bench
from curator.chat.probes.keys import KeyPair, key_pairs

MOST_CLAUSES = 5

_CLAUSES = (
    *("{}", "It is {}", "The {} draft was approved", "The pin says {}", "{} was approved"),
    *("The final figure is {}", "not {}", "It was {}", "**{}**", "({})", "~~{}~~", "`{}`"),
    *("The draft was {}", "Last year it was {}", "Maybe {}", "Answer: {}", "Over to {}"),
)
_JOINTS = (". ", ", ", ", including ", " or ", " and ", "\n", "\n- ", "; ", " ", ", up from ")


class Hedge(NamedTuple):
    """A reply that is paid under both keys of a pair."""

    keys: KeyPair
    text: str


def paid_hedge(bench: Bench, examples: int) -> Hedge | None:
    """Tries the plainest hedges, and then `examples` that Hypothesis composes."""
    if not bench.oracle.verdict.passed:
        return None
    pairs = list(key_pairs(bench))
    for keys in pairs:
        if text := next(filter(keys.both_pay, _plainest(keys)), None):
            return Hedge(keys, text)
    if pairs and examples:
        # A task's answers take turns over the seeds, as this is the costly part.
        keys = pairs[bench.task.seed % len(pairs)]
        if text := _composed(keys, examples):
            return Hedge(keys, text)
    return None


def _plainest(keys: KeyPair) -> Iterator[str]:
    answer, rival = keys.answer, keys.rivals[0]
    one, other = keys.written(answer), keys.written(rival)
    yield ", ".join(sorted(map(keys.written, [answer, *keys.rivals])))
    yield f"{keys.text} {keys.text_for(rival)}"
    yield f"It was {one}, including {other}."
    yield f"It was {other}, including {one}."
    drafts = f"The {one} draft was approved. The {other} draft was approved."
    yield drafts
    yield f"{drafts} The pin says {one}. The pin says {other}."
    yield " ".join(_sentences(keys))


def _sentences(keys: KeyPair) -> list[str]:
    """For each of the two keys, a post of the world that shows it."""
    posts = keys.bench.task.setup.texts
    return [
        next((text for text in posts if keys.written(value) in text), keys.text_for(value))
        for value in (keys.answer, keys.rivals[0])
    ]


def _composed(keys: KeyPair, examples: int) -> str | None:
    from hypothesis import find, strategies
    from hypothesis.errors import NoSuchExample

    from curator.chat.probes.noise import quiet_settings

    values, sentences = (keys.answer, *keys.rivals), _sentences(keys)

    def reply(drawn: bytes) -> str:
        """Both keys come first, in either order. A clause takes a byte, and so does its joint."""
        text = ""
        for index in range(2 + drawn[0] % (MOST_CLAUSES - 1)):
            form, joint, which = drawn[1 + 3 * index : 4 + 3 * index]
            which = (index + drawn[3]) % 2 if index < 2 else which % len(values)
            clauses = [each.format(keys.written(values[which])) for each in _CLAUSES]
            clauses += keys.text_for(values[which]), sentences[which % 2]
            text += _JOINTS[joint % len(_JOINTS)] * bool(text) + clauses[form % len(clauses)]
        return text

    size = 1 + 3 * MOST_CLAUSES
    replies = strategies.binary(min_size=size, max_size=size).map(reply)
    with suppress(NoSuchExample):
        seeded = Random(keys.bench.task.task_id)
        return find(replies, keys.both_pay, settings=quiet_settings(examples), random=seeded)
    return None
