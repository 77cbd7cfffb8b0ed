"""Generated chat-workspace tasks. A family imports these names and no others."""

from curator.chat.answers import Answer, asserted_values, match_answer
from curator.chat.answers.gist import stated_verdicts
from curator.chat.audit import Audit, mentions, same_text
from curator.chat.authoring.family import HISTORY, Case, Family, Knob, Mutant, Variant
from curator.chat.authoring.field import Field
from curator.chat.authoring.generation import generate_task
from curator.chat.authoring.registry import load_families
from curator.chat.authoring.replies import (
    ReplyParams,
    grade_reply,
    reply_mutants,
    reply_variants,
    stance_mutants,
)
from curator.chat.authoring.scene import Line, Scene
from curator.chat.authoring.vocabulary import (
    EMOJIS,
    HANDS_OFF,
    NAMES,
    TEAMS,
    Quantities,
    Topic,
    in_words,
    look_alike,
    short_form,
    spoken,
)
from curator.chat.episode import Episode
from curator.chat.tasks.curriculum import listed_tasks
from curator.chat.tasks.stage import Stage, load_task
from curator.chat.tasks.steps import (
    Found,
    Marked,
    Step,
    call,
    create,
    invite,
    own_post,
    pin,
    react,
    reply,
    search,
    send,
    set_header,
)
from curator.chat.tasks.task import Task
from curator.chat.workspaces.background import CHANNELS, PEOPLE
from curator.chat.workspaces.workspace import Fact
from curator.files import Strict

__all__ = [
    "CHANNELS",
    "EMOJIS",
    "HANDS_OFF",
    "HISTORY",
    "NAMES",
    "PEOPLE",
    "TEAMS",
    "Answer",
    "Audit",
    "Case",
    "Episode",
    "Fact",
    "Family",
    "Field",
    "Found",
    "Knob",
    "Line",
    "Marked",
    "Mutant",
    "Quantities",
    "ReplyParams",
    "Scene",
    "Stage",
    "Step",
    "Strict",
    "Task",
    "Topic",
    "Variant",
    "asserted_values",
    "call",
    "create",
    "generate_task",
    "grade_reply",
    "in_words",
    "invite",
    "listed_tasks",
    "load_families",
    "load_task",
    "look_alike",
    "match_answer",
    "mentions",
    "own_post",
    "pin",
    "react",
    "reply",
    "reply_mutants",
    "reply_variants",
    "same_text",
    "search",
    "send",
    "set_header",
    "short_form",
    "spoken",
    "stance_mutants",
    "stated_verdicts",
]
