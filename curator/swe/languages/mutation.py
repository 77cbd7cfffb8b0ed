"""What the gate has to know of a language to alter a reference fix on purpose."""

from collections.abc import Callable
from dataclasses import dataclass

GUTTED = "gutted-on-purpose"
"""What a gutted function says as it fails. The source has it in parts, as linters quote code."""


@dataclass(frozen=True)
class Companion:
    """A harmless new source file whose name a careless verifier takes for a test's."""

    name: str
    content: str
    use: str
    """A line that, at the end of a file beside it, makes that file depend on it."""
    needs: str
    """A file that the folder must have for that line to work."""


@dataclass(frozen=True)
class Mutation:
    """Each language's `mutation.py` sets `MUTATION` to one of these.

    In a template, `{}` stands for the old code. That is kept, so that no name becomes unused.
    """

    never: str
    """A template for a condition that cannot hold."""
    always: str
    skipped: str
    """A template for a statement that is not run."""
    statements: tuple[str, ...]
    """The node types of the statements that may be skipped."""
    not_built: str
    """An expression for what a log shows when code does not compile or load."""
    gut: str
    """A statement that fails whenever it is reached."""
    private: str
    """An expression that finds, in a function's signature, that it is not public."""
    own_tests: str
    """A command that runs the project's test file $FILE, of $FOLDER and $STEM, from the root."""
    shows_gutted: str = GUTTED
    """What that command prints when a test reaches `gut`."""
    inert: str = ""
    """An expression for code that is never run, or whose change no test could be asked to see."""
    running_code: Callable[[str, str], object] = lambda path, text: text.split()
    """Of a file's path and a fragment of it: a value that comments and layout do not change."""
    companion: Companion | None = None
    clock_can_shift: bool = True
    """Whether its programs take the time from glibc."""
