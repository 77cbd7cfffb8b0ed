import pytest
import tomlkit

from curator.swe.change.patch import parse
from curator.swe.languages import languages
from curator.swe.licences import licence_of
from curator.swe.scoring import describe_task, difficulty

MIT = "Permission is hereby granted, free of charge, to any person\nobtaining a copy of this"
BSD = "Redistribution and use in source and binary forms, with or without modification"
GPL = (
    "GNU GENERAL PUBLIC LICENSE\n Version 3" + " terms" * 200 + " GNU Affero General Public License"
)


def hunk(start, lines):
    return f"@@ -{start},0 +{start},{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)


def test_the_formula_gives_the_worked_example():
    first = hunk(1, ["def f():", "  if a:", "  for b in c:", *["x"] * 7]) + hunk(50, ["x"] * 10)
    patch = f"--- a/src/a.py\n+++ b/src/a.py\n{first}--- a/b.py\n+++ b/b.py\n{hunk(1, ['x'] * 10)}"
    scores = difficulty(list(parse(patch.encode())), [80], 900)
    assert list(scores.values()) == [5.6, "medium", 3.61, 3.54, 3.13, 3.8, 1.0]


def test_scores_run_from_1_to_9_point_2():
    assert list(difficulty([], [], 0).values())[:2] == [1.0, "easy"]
    huge = "".join(f"--- a/{n}/a\n+++ b/{n}/a\n{hunk(1, ['x'] * 50)}" for n in range(9))
    assert list(difficulty(list(parse(huge.encode())), [999], 99999).values())[:2] == [9.2, "hard"]


@pytest.mark.parametrize(
    ("title", "category", "kind"),
    [
        ("Reject an invalid range", "bugfix", "incomplete-validation"),
        ("Add support for open ranges", "feature", "missing-feature"),
        ("Make the slider behave", "bugfix", "unknown-defect"),
    ],
)
def test_a_task_is_described_in_plain_toml(title, category, kind):
    patch = list(parse(f"--- a/calc.py\n+++ b/calc.py\n{hunk(1, ['x'])}".encode()))
    tests, tree = {"test_calc.py": b"x\n"}, {"LICENSE.txt": MIT.encode()}
    described = describe_task(languages()["python"], f"# {title}\n", patch, tests, tree)
    described = tomlkit.loads(tomlkit.dumps(described))
    assert described["tags"] == ["python", "library", "calc", kind]
    assert (described["category"], described["license"]) == (category, "MIT")
    assert described["difficulty"] == described["scoring"]["difficulty_label"] == "easy"


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ({"LICENSE": BSD}, "BSD-2-Clause"),
        ({"licence.rst": f"{BSD} may be used to endorse or promote"}, "BSD-3-Clause"),
        ({"COPYING": GPL}, "GPL-3.0"),
        ({"LICENSE-MIT": MIT, "LICENSE-APACHE": "Apache License\nVersion 2.0"}, "Apache-2.0, MIT"),
        ({"LICENSE": "All rights reserved."}, "NOASSERTION"),
        ({"vendor/LICENSE": MIT}, "NONE"),
    ],
)
def test_a_licence_is_named_only_when_it_is_recognised(tree, expected):
    assert licence_of(tree) == expected
