"""Finding the test runner, and what it is given, in a package's scripts."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise

MANAGERS = ("npm", "yarn", "pnpm")
SEQUENCERS = ("run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently")
PROGRAM = re.compile(r"(?:.*/)?_?(jest|vitest|mocha)(?:\.[cm]?js)?")
VARIABLE = re.compile(r"[A-Za-z_]\w*=.*")
BUILD_SCRIPT = re.compile(r"(build|compile|bundle|generate)\b.*")
BUILD_PROGRAMS = ("tsc", "babel", "rollup", "tsup", "tsdown", "unbuild", "webpack")
MOST_SCRIPTS = 200

NODE_VALUED = ("--require", "-r", "--import", "--loader", "--experimental-loader", "--conditions")
# Options that decide how tests are loaded. Reporters, filters, coverage and paths are left out.
VALUED = {
    "jest": ("--config", "-c", "--env", "--rootDir", "--testTimeout", "--preset"),
    "vitest": ("--config", "-c", "--root", "-r", "--dir", "--environment", "--pool", "--mode"),
    "mocha": (
        *NODE_VALUED,
        *("--config", "--opts", "--ui", "-u", "--timeout", "-t", "--file", "--compilers"),
        *("--extension", "--node-option", "-n"),
    ),
    "node": (*NODE_VALUED, "--env-file", "--test-timeout"),
}
SWITCH = re.compile(
    r"--(experimental-(?!test-coverage|loader$).*|expose[-_]gc|harmony.*|no-warnings|dom"
    r"|test-force-exit)"
)


@dataclass(frozen=True)
class Invocation:
    runner: str
    options: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    """Each is NAME=value."""
    paths: tuple[str, ...] = ()
    builds: tuple[tuple[str, ...], ...] = ()
    """The commands that the script builds with before it runs the tests."""

    def covers(self, path: str) -> bool:
        stems = (re.split(r"[*{]", each)[0].removeprefix("./") for each in self.paths)
        return not self.paths or path.startswith(tuple(stems))


def invocations(scripts: Mapping[str, str]) -> Iterator[Invocation]:
    """Each run of a test runner, those of the `test` script first."""
    names = [name for name in scripts if re.match(r"test|unit|spec|jest|mocha|vitest", name)]
    for name in sorted(names, key=lambda name: name != "test"):
        builds: list[tuple[str, ...]] = []
        for words in steps(scripts, name, [], []):
            if found := invocation(words, tuple(builds)):
                yield found
            elif is_build(words):
                builds.append(tuple(words))


def steps(
    scripts: Mapping[str, str], name: str, variables: list[str], visited: list[str]
) -> Iterator[list[str]]:
    """A script's simple commands in order, with those of the scripts that it calls."""
    if name not in scripts or name in visited or len(visited) > MOST_SCRIPTS:
        return
    visited.append(name)
    if BUILD_SCRIPT.fullmatch(name):
        yield ["npm", "run", name]
        return
    yield from steps(scripts, f"pre{name}", variables, visited)
    for words in simple_commands(scripts[name]):
        called = called_scripts(words, scripts)
        if not called:
            yield variables + words
        for each in called:
            yield from steps(scripts, each, variables + assignments(words), visited)


def simple_commands(script: str) -> list[list[str]]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars="&|;()")
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip("&|;()"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:  # An unclosed quote, which the shell would refuse too.
        return []
    return [command for command in commands if command]


def assignments(words: Sequence[str]) -> list[str]:
    return [word for word in words if VARIABLE.fullmatch(word)]


def called_scripts(words: Sequence[str], scripts: Mapping[str, str]) -> list[str]:
    for place, word in enumerate(words):
        arguments = [each for each in words[place + 1 :] if not each.startswith("-")]
        if word in SEQUENCERS:
            patterns = [re.sub(r"^(npm|yarn|pnpm)(:| run | )", "", each) for each in arguments]
            return [name for each in patterns for name in scripts if fnmatchcase(name, each)]
        if word in MANAGERS or (word == "node" and "--run" in words):
            name = next((each for each in arguments if each not in ("run", "run-script")), "")
            return [name] if name in scripts else []
    return []


def is_build(words: Sequence[str]) -> bool:
    if words[:2] == ["npm", "run"]:
        return bool(BUILD_SCRIPT.fullmatch(words[-1]))
    return words[0] in BUILD_PROGRAMS and "--noEmit" not in words


def invocation(words: list[str], builds: tuple[tuple[str, ...], ...]) -> Invocation | None:
    for place, word in enumerate(words):
        before, after = words[:place], words[place + 1 :]
        variables = assignments(before)
        if program := PROGRAM.fullmatch(word):
            runner = program[1]
            if "node" in before and (flags := kept(before[before.index("node") :], "node")):
                variables.append(f"NODE_OPTIONS={shlex.join(flags)}")
        elif word == "borp" or (posixpath.basename(word) in ("node", "tsx") and "--test" in after):
            runner = "node"
            after = ["--import", "tsx", *after] if word == "tsx" else after
        else:
            continue
        return Invocation(runner, kept(after, runner), tuple(variables), paths(after), builds)
    return None


def kept(arguments: Sequence[str], runner: str) -> tuple[str, ...]:
    options: list[str] = []
    for word, following in pairwise([*arguments, ""]):
        if word in VALUED[runner]:
            options += [word, following]
        elif (
            word.split("=")[0] in VALUED[runner]
            or SWITCH.fullmatch(word)
            or (runner, word) == ("vitest", "--globals")
        ):
            options.append(word)
    return tuple(options)


def paths(arguments: Sequence[str]) -> tuple[str, ...]:
    """Words that are surely paths. One that follows an option may be its value."""
    return tuple(
        word
        for previous, word in pairwise(["", *arguments])
        if re.match(r"[^-].*[/.]", word) and (previous == "--test" or not previous.startswith("-"))
    )
