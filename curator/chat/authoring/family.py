"""What a family of tasks provides. One file holds one family, and gives it its name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from curator.chat.audit import Audit
from curator.chat.authoring.scene import Line, Scene
from curator.chat.tasks.steps import Step
from curator.chat.tasks.task import Level, Task

P = TypeVar("P", bound=BaseModel)
T = TypeVar("T")


class Knob(NamedTuple):
    """A whole number that makes tasks harder as it rises."""

    low: int
    default: int
    hard: int
    high: int
    help: str


HISTORY = Knob(0, 40, 200, 2000, "posts of small talk, most of them burying the task's own")


@dataclass
class Case:
    """One prompt about a world, and what solves it."""

    prompt: str
    params: BaseModel
    solution: Sequence[Step]
    """The oracle's writes. It first opens the thread of each post in `evidence`."""
    evidence: Sequence[Line] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    computed: bool = False
    """The answer is in no post, and is not just the sum of its `components`."""
    reads: Sequence[Step] | None = None
    """How the oracle finds its evidence, going only by the prompt and by what it has read.

    With None, it pages through the channel of each post.
    """


class Mutant(NamedTuple):
    """A near miss, which must earn 0 by breaking the requirement that it names."""

    name: str
    breaks: str
    steps: Sequence[Step]


class Variant(NamedTuple):
    """Another right way, which must earn 1."""

    name: str
    steps: Sequence[Step]
    failed_calls: int = 0


class Family(ABC, Generic[P, T]):
    """Generates and grades one kind of task.

    `P` models the grader's parameters. `T` is whatever `build` hands to `ask`.
    """

    params_model: type[P]
    levels: ClassVar[Sequence[Level]]
    category: ClassVar[str] = "general"
    failure_mode: ClassVar[str] = ""
    knobs: ClassVar[Mapping[str, Knob]] = {"history": HISTORY}

    def __init__(self, file: Path) -> None:
        self.file = file
        self.name = file.stem

    @abstractmethod
    def build(self, scene: Scene) -> Sequence[T]:
        """Write the world, and return all that a prompt could ask for in it.

        One target is drawn afterwards, so the world cannot give it away. Others become its twins,
        so no two may share a solution.
        """

    @abstractmethod
    def ask(self, scene: Scene, target: T) -> Case:
        """The prompt, grader parameters and solution for one target."""

    @abstractmethod
    def grade(self, params: P, audit: Audit) -> None:
        """Claim the changes that were asked for, and state the requirements."""

    @abstractmethod
    def mutants(self, task: Task, params: P) -> Iterable[Mutant]:
        """Near misses, at least three. Dropped and stray writes and stray text are added."""

    def variants(self, task: Task, params: P) -> Iterable[Variant]:
        """Other right ways. Harmless reads, and a retry after a failed call, are added."""
        return ()
