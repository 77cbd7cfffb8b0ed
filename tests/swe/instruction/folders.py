"""Task folders with just what instructions are made from. No git and no container."""

import difflib
import io
import tarfile
from textwrap import dedent

from curator.swe.instruction import TargetTest, Words, read_evidence, write_instruction

CALC = {"calc.py": "def clamp(value, low, high):\n    return value if value < high else low\n"}
FIX = {
    "calc.py": """
        def _is_inside(value, high):
            return value <= high


        def clamp(value, low, high):
            inner_value = max(low, value)
            return inner_value if _is_inside(value, high) else high
    """
}
TESTS = {"tests/test_calc.py": "import calc\n\ndef test_top():\n    assert calc.clamp(9, 0, 9)\n"}
PROBLEM = "`clamp` gives the lower bound for a value at the top of the range."


def tidy(files):
    return {path: dedent(text).lstrip("\n").rstrip(" ") for path, text in files.items()}


def diff(old, new):
    lines = []
    for path in sorted(old | new):
        names = [
            f"{side}/{path}" if path in tree else "/dev/null"
            for side, tree in (("a", old), ("b", new))
        ]
        texts = (tree.get(path, "").splitlines(keepends=True) for tree in (old, new))
        lines += difflib.unified_diff(*texts, *names)
    return "".join(lines)


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return folder


def task(folder, base=CALC, fix=FIX, tests=TESTS, *, archive=True):
    base = tidy(base)
    fixed = base | tidy(fix)
    patches = {
        "solution/fix.patch": diff(base, fixed),
        "environment/bug.patch": diff(fixed | tidy(tests), base),
    }
    write(folder, patches)
    if archive:
        with tarfile.open(folder / "environment/tree.tar.gz", "w:gz") as tar:
            for path, text in base.items():
                member = tarfile.TarInfo(path)
                member.size = len(text.encode())
                tar.addfile(member, io.BytesIO(text.encode()))
    return folder


def written(
    folder,
    title=PROBLEM,
    backend=None,
    targets=("all",),
    failure="",
    opened=(),
    passing=(),
    **words,
):
    """With one id for all the tests, as some runners have, every changed test is a target."""
    tests = [TargetTest(each, failure) for each in targets]
    text = write_instruction(
        read_evidence(folder), Words(title, **words), tests, (), backend, opened, passing
    )
    write(folder, {"instruction.md": text})
    return text


def problem(text):
    """The title and the paragraphs above the first section."""
    return text.partition("\n\n## ")[0].split("\n\n")
