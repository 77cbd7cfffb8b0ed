"""Whether a task that grades a field tells the agent to keep to one."""

import re

from curator.chat.authoring.field import Field
from curator.chat.authoring.vocabulary import HANDS_OFF
from curator.chat.probes.bench import Bench

# Generous, so that no paraphrase is refused: any way of saying "and no more" has one of these.
_LIMITING = re.compile(
    r"""\b(?:just|only|alone|sole(?:ly)?|bare|plain|mere(?:ly)?|pure(?:ly)?|simply|strictly
    |(?<!channel\ )itself|own|exact(?:ly)?|precisely|verbatim|nothing|none|no|without
    |don['’]t|do\ not|must\ not|never\ add|not\ (?:a\ |one\ )?word|avoid|omit|skip|leave\ out
    |(?:limit|restrict|confine)\w*|keep|stick|terse|brief|short|minimal|whole|entire|form(?:at)?
    |(?:single|one)[-\ ](?:word|number|figure)|anything\ but|else|extra|more)\b""",
    re.VERBOSE,
)


def unasked_forms(bench: Bench) -> list[str]:
    """The requirements that read a field, though nothing limits what the agent may write."""
    task, markers = bench.task, bench.stage.world.markers
    prompt = task.prompt
    for sentence in HANDS_OFF:
        prompt = prompt.replace(sentence, "")
    if _LIMITING.search(prompt.lower()):
        return []
    # The form may stand in a post that the prompt points to, such as a runbook.
    posts = [markers[marker].text.lower() for marker in task.evidence if marker in markers]
    rules = [text for text in posts if _LIMITING.search(text) and not text.endswith("?")]
    fields = {each.requirement: each.field for each in bench.oracle.audit.demands if each.field}
    return [
        name
        for name, field in fields.items()
        if not (isinstance(field, Field) and any(f"the {field.called}" in text for text in rules))
    ]
