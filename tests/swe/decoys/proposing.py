"""Proposals for a file that is given as text."""

import random
from importlib import import_module
from textwrap import dedent

from curator.swe.decoys.files import HeldFile, LocatedTarget
from curator.swe.decoys.proposals import propose

PACKAGES = {"py": "python", "js": "node", "ts": "node", "rs": "rust", "c": "native", "cc": "native"}


def held(path, text, before=""):
    suffix = path.rpartition(".")[2]
    package = PACKAGES.get(suffix, suffix if suffix in ("go", "java") else "python")
    style = import_module(f"curator.swe.languages.{package}.expectations").STYLE
    return HeldFile(path, dedent(text).encode(), dedent(before).encode(), style)


def proposed(path, text, failure=None, before="", seed=0):
    """The old and the new text of each proposal, the best first."""
    file = held(path, text, before)
    tests = [LocatedTarget(file, test, frozenset(["target"])) for test in file.tests]
    changes = [p.change for p in propose([file], tests, {"target": failure}, random.Random(seed))]
    return [(file.content[each.start : each.end].decode(), each.text) for each in changes]
