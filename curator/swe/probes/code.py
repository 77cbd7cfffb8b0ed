"""Finding one's way in a file of a task's project."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import PurePosixPath

from tree_sitter import Node

from curator.harbor.task import HarborTask
from curator.swe.change.patch import solution_patches
from curator.swe.languages import Language, languages
from curator.swe.languages.mutation import Mutation


def language_of(path: str) -> Language | None:
    suffix = PurePosixPath(path).suffix.lower()
    return next((each for each in languages().values() if suffix in each.grammars), None)


def mutation_for(path: str) -> Mutation | None:
    """How to alter a file, if it is in a language that we know."""
    language = language_of(path)
    return import_module(f"{language.package}.mutation").MUTATION if language else None


def clock_can_shift(task: HarborTask) -> bool:
    """Whether a shifted clock reaches programs in each language of the task's fix."""
    mutations = (mutation_for(patch.path) for patch in solution_patches(task))
    return all(each.clock_can_shift for each in mutations if each)


def role_of(path: str) -> str | None:
    """The part that a code file plays in its language's projects, such as source or tests."""
    language = language_of(path)
    return language.paths.role(path) if language else None


def walk(root: Node, enters: Callable[[Node], bool]) -> Iterator[Node]:
    """The nodes in the order of the text. Those inside a node come only if it is entered."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        if enters(node):
            stack += reversed(node.named_children)
