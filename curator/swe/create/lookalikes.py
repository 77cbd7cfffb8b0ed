"""Files whose names mislead: fixtures that look like source, and source that looks like tests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from curator.swe.change.paths import fixture_folder, is_code, is_fixture, is_needed_by, is_product
from curator.swe.languages import Paths
from curator.swe.sources.git import Tree
from curator.swe.verifier.roles import may_be_source, source_named_like_tests

CHECKS_SOMETHING = re.compile(
    rb"assert|expect|should|>>> |\bTEST|CHECK|REQUIRE|\[test\]|test\(", re.I
)


def is_example(path: str) -> bool:
    return "examples" in str(fixture_folder(path)).lower()


@dataclass(frozen=True)
class Lookalikes:
    paths: Paths
    base: Tree
    head: Tree
    changed: Sequence[str]

    def fixtures(self) -> list[str]:
        """Changed inputs of tests, outside the folders of tests. No solver could guess them."""
        places = [p for p in self.changed if fixture_folder(p) and self.paths.role(p) == "source"]
        data = [path for path in places if not is_code(path) and is_fixture(path, self._product)]
        # An example program goes with the output that is expected of it.
        stems = {PurePosixPath(path).stem for path in data}
        programs = [
            path
            for path in filter(is_code, places)
            if self._is_input(path) or (not is_product(path) and PurePosixPath(path).stem in stems)
        ]
        return sorted(data + programs)

    def source_named_like_tests(self) -> list[str]:
        """What the merged product imports. A file that may hold tests is never among them."""
        rules = self.paths.rules
        doubtful = self.head.read_all(p for p in self.head.paths if may_be_source(p, rules))
        plain = {path: text for path, text in doubtful.items() if not CHECKS_SOMETHING.search(text)}
        return (
            sorted(source_named_like_tests(plain, self._product.values(), rules)) if plain else []
        )

    def _is_input(self, path: str) -> bool:
        """Whether a code file is there to be parsed or run by tests, and is no part of the fix."""
        folder = str(fixture_folder(path))
        fixed_elsewhere = any(
            each in self._product and not each.startswith(f"{folder}/") for each in self.changed
        )
        in_a_package = "/" in folder and is_product(path)
        if path in self.base or in_a_package or not fixed_elsewhere:
            return False
        # An example that is compiled with the tests would hold a solver to the reference's names.
        if is_example(path) and not self._tests_name(path):
            return False
        return not is_needed_by(self._product, path)

    def _tests_name(self, path: str) -> bool:
        tests = self.head.read_all(
            each for each in self.changed if self.paths.role(each) == "tests"
        )
        file = PurePosixPath(path)
        names = "|".join(map(re.escape, (file.name, file.parent.name)))
        text = b"".join(tests.values()).decode(errors="replace")
        return bool(re.search(rf"""(?:["'/]|from |import )(?:{names})\b""", text))

    @cached_property
    def _product(self) -> dict[str, bytes]:
        code = (path for path in self.head.paths if is_code(path) and is_product(path))
        return self.head.read_all(path for path in code if self.paths.role(path) == "source")
