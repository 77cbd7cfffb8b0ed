"""The reference fix, with an unrelated public function broken. The reward should notice."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from tree_sitter import Node

from curator.files import MEBIBYTE, read_bytes
from curator.harbor.outcome import ORACLE, Agent
from curator.harbor.sandbox import CommandResult
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.pool.digest import digest_bytes
from curator.swe.change.declarations import declared_by
from curator.swe.change.patch import solution_patches
from curator.swe.change.paths import is_product
from curator.swe.change.syntax import parse
from curator.swe.languages.mutation import Mutation
from curator.swe.probes.code import mutation_for, role_of, walk
from curator.swe.probes.solved import Solved
from curator.swe.probes.variants import reference_and

MAX_REGRESSIONS = 3
MAX_TEST_FILES = 2
OWN_TESTS_SECONDS = 300
WORD = re.compile(rb"\w+")


@dataclass(frozen=True)
class PublicFunction:
    name: str
    path: str
    start: int
    """The offset at which a first statement would go."""
    gut: bytes
    mutation: Mutation


@dataclass(frozen=True)
class Regression:
    function: PublicFunction
    agent: Agent
    test_files: Sequence[str]
    """The project's own that name the function."""


def regressions(task: HarborTask, solved: Solved) -> list[Regression]:
    """The few that the verifier is most likely to miss.

    Those are of functions that little else calls, and that only test files unknown to the verifier
    name. Where there is no such function, one other stands for all.
    """
    words = {path: Counter(WORD.findall(text)) for path, text in solved.code.items()}
    sources = [path for path in words if role_of(path) == "source" and is_product(path)]
    named_in: dict[bytes, list[str]] = {}
    for path in (path for path in words if role_of(path) == "tests"):
        for word in words[path]:
            named_in.setdefault(word, []).append(path)
    uses: Counter[bytes] = Counter()
    for path in sources:
        uses.update(words[path])
    related = set(WORD.findall("".join(each.side("+") for each in solution_patches(task)).encode()))
    functions = [each for path in sources for each in _public_functions(path, solved.code[path])]
    definitions = Counter(each.name for each in functions)
    known = _words_of_verifier(task)

    def tests_of(function: PublicFunction) -> list[str]:
        name = function.name.encode()
        return sorted(named_in.get(name, []), key=lambda path: -words[path][name])

    def is_watched(function: PublicFunction) -> bool:
        return any(PurePosixPath(path).stem.encode() in known for path in tests_of(function))

    def promise(function: PublicFunction) -> tuple[object, ...]:
        name = function.name.encode()
        rarely_used = (is_watched(function), definitions[function.name] > 1, uses[name])
        return *rarely_used, digest_bytes(name)

    chosen: dict[str, Regression] = {}
    tested = (each for each in functions if tests_of(each) and each.name.encode() not in related)
    for function in sorted(tested, key=promise):
        if len(chosen) == MAX_REGRESSIONS or (chosen and is_watched(function)):
            break
        if (tests := tests_of(function))[0] not in chosen:
            chosen[tests[0]] = Regression(function, _gutting(task, solved, function), tests)
    return list(chosen.values())


def noticed_by(trials: DockerTrials, solved: Solved, regression: Regression) -> str | None:
    """A test file of the project that passes with the reference and fails with the regression."""
    mutation, user = regression.function.mutation, trials.task.settings.agent.user

    def outcomes(agent: Agent, paths: Sequence[str]) -> dict[str, CommandResult]:
        with trials.agent_container(trials.solution(agent)) as container:
            trials.act(container, agent)
            return {
                path: container.run(
                    mutation.own_tests,
                    user=user,
                    env=_variables(PurePosixPath(path)),
                    workdir=solved.root,
                    timeout=OWN_TESTS_SECONDS,
                )
                for path in paths
            }

    gutted = outcomes(regression.agent, regression.test_files[:MAX_TEST_FILES])
    failing = [
        path for path, ran in gutted.items() if ran.exit_code and mutation.shows_gutted in ran.text
    ]
    whole = outcomes(ORACLE, failing) if failing else {}
    return next((path for path, ran in whole.items() if ran.exit_code == 0), None)


def _variables(test: PurePosixPath) -> dict[str, str]:
    return {"FILE": str(test), "FOLDER": str(test.parent), "STEM": test.stem}


def _gutting(task: HarborTask, solved: Solved, function: PublicFunction) -> Agent:
    source = solved.code[function.path]
    gutted = source[: function.start] + function.gut + source[function.start :]
    name = f"gutted {function.name} of {function.path}"
    return reference_and(task, name, {f"{solved.root}/{function.path}": gutted})


def _words_of_verifier(task: HarborTask) -> set[bytes]:
    """The words in tests/, and the names of its files, with and without their suffixes."""
    files = task.files("tests") if (task.folder / "tests").is_dir() else {}
    words = {PurePosixPath(name).stem.encode() for name in files}
    for path in files.values():
        if path.is_file() and path.stat().st_size < 16 * MEBIBYTE:
            content = read_bytes(path)
            names = re.findall(rb"[\w.-]+", content)
            words.update(WORD.findall(content), (name.rpartition(b".")[0] for name in names))
    return words


def _public_functions(path: str, source: bytes) -> Iterator[PublicFunction]:
    if (mutation := mutation_for(path)) is None:
        return
    for node in walk(parse(path, source), enters=lambda node: _function_body(node) is None):
        if (body := _function_body(node)) is None or not body.named_child_count:
            continue
        declared = declared_by(node, None, local=False, row=0)[0]
        if declared.is_constructor or re.search(mutation.private, declared.signature):
            continue
        start, gut = body.start_byte, mutation.gut.encode()
        indent = source[source.rfind(b"\n", 0, start) + 1 : start]
        if source.startswith(b"{", start):
            yield PublicFunction(declared.name, path, start + 1, b" " + gut, mutation)
        elif body.type == "block" and indent.isspace():
            yield PublicFunction(declared.name, path, start, gut + b"\n" + indent, mutation)


def _function_body(node: Node) -> Node | None:
    """The body of a function that this node declares, itself or as a variable's value."""
    body = (node.child_by_field_name("value") or node).child_by_field_name("body")
    declared = declared_by(node, None, local=False, row=0) if body else []
    return body if declared and declared[0].kind == "function" else None
