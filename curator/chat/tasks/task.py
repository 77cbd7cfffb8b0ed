"""A chat task file."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from curator.chat.stray_text import Asked
from curator.chat.tasks.setup import PostMessage, Setup
from curator.chat.tasks.steps import Step
from curator.contract import BadInput
from curator.files import Strict

Level = Literal["L1", "L2", "L3", "L4"]
Script = Annotated[list[Step], Field(max_length=1_000)]


class Grader(Strict):
    module: str = Field(description="A family's name, bare or after `graders.families.`.")
    params: dict[str, Any]

    @property
    def family(self) -> str:
        return self.module.removeprefix("graders.families.")


class Twin(Strict):
    """Another prompt about the same world, and the writes that solve it."""

    prompt: str
    solution: Script


@dataclass(frozen=True)
class Origin:
    """Where a task that was read from a pool finds its grader. It is no part of the content."""

    project: str | None = field(default=None, compare=False)
    grader: dict[str, str] | None = field(default=None, compare=False)
    """The fingerprint that it was proven with. No other grader may play it."""


class Task(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    format: Literal[1] = 1
    task_id: str = Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$", max_length=200)
    template_id: str
    seed: int
    difficulty: Level
    category: str
    failure_mode: str = ""
    knobs: dict[str, int] | None = Field(None, description="Set when a family generated the task.")
    prompt: str = Field(pattern=r"\S")
    setup: Setup
    grader: Grader
    oracle_solution: Script
    own_reads: bool | None = Field(
        None, description="The family wrote the oracle's reads, which must earn each channel."
    )
    evidence: list[str] = Field([], description="Markers of the posts that the oracle must read.")
    computed: bool = Field(False, description="The answer is worked out from that evidence.")
    twins: list[Twin] = Field([], max_length=20)
    meta: dict[str, Any] = Field({}, description="For mutants and variants, never the grader.")
    _origin: Origin = PrivateAttr(default_factory=Origin)

    @property
    def origin(self) -> Origin:
        return self._origin

    def set_origin(self, origin: Origin) -> None:
        self._origin = origin

    @property
    def writes(self) -> list[Step]:
        """The oracle's steps that change something."""
        return [step for step in self.oracle_solution if step.writes]

    @property
    def asked(self) -> Asked:
        """The text that the task itself asks for, which is therefore not stray."""
        return Asked(self.prompt, [text for step in self.writes for text in step.texts.values()])

    def post(self, marker: str) -> PostMessage:
        for overlay in self.setup.overlays:
            if isinstance(overlay, PostMessage) and overlay.marker == marker:
                return overlay
        raise BadInput(f"setup.overlays: no post has the marker {marker!r}")

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, exclude_none=True) + "\n"
