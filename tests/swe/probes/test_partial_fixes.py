"""Which hunks are left out of a fix, and how."""

import subprocess
import textwrap

import pytest

from curator.harbor.task import HarborTask
from curator.swe.change.patch import Hunk, parse
from curator.swe.probes.inert import is_inert
from curator.swe.probes.partial import MAX_PARTIAL_FIXES, partial_fixes
from tests.harbor.tasks import patch_between, write_code_task, write_task

INERT = [
    ("README.md", "-old\n+new"),
    ("docs/conf.py", "+x = 1"),
    ("a.pyi", "+def f() -> int: ..."),
    ("a.py", "-x = 1  # old\n+x = 1  # new"),
    ("a.py", ' def f():\n-    """Old."""\n+    """New\n+\n+    words."""\n     return 1'),
    ("a.py", '     :param x: the size\n+    :param y: other\n     """\n     return x'),
    ("a.py", "     some words here\n+    .. versionchanged:: 2\n     and more words"),
    ("a.py", "-def f(a, b=1):\n+def f(\n+    a: int | None,\n+    b: t.List[str] = 1,\n+) -> str:"),
    ("a.py", "-from typing import Any\n+from typing import Any, cast\n import os"),
    ("a.py", " import os\n+if TYPE_CHECKING:\n+    from b import C\n+\n x = 1"),
    ("a.go", "-// Old.\n+// New.\n func F() {"),
    ("A.java", "  * Words.\n+ * @since 2\n  */\n int f() {"),
    ("a.rs", "+/// Words.\n fn f() {"),
    ("a.ts", "-function f(a: string) {\n+function f(a: string | number): void {"),
    ("a.ts", "   name: string;\n+  size?: number;\n }"),
    ("setup.cfg", "+# Words.\n [a]"),
]
WORKING = [
    ("a.py", "-x = a < b\n+x = a <= b"),
    ("a.py", '-x = "# old"\n+x = "# new"'),
    ("a.py", " if a:\n     b()\n-c()\n+    c()"),
    ("a.py", '     words of prose\n     """\n-    return 1\n+    return 2'),
    ("a.py", ' def f():\n     """Words."""\n+    check()\n     return 1'),
    ("a.py", ' query = """\n-    SELECT a\n+    SELECT b\n """'),
    ("a.py", " class A:\n+    size: int"),
    ("a.py", "-def f(a: int = 1):\n+def f(a: int = 2):"),
    ("a.py", '-x = {"a": None}\n+x = {"a": True}'),
    ("a.py", "-x = {key: None}\n+x = {key: True}"),
    ("a.py", "-f(lambda x: Old, 1)\n+f(lambda x: New, 1)"),
    ("a.py", "-x = (1)\n+x = (1,)"),
    ("a.js", '-get("http://old")\n+get("http://new")'),
    ("a.c", "-*p = 1;\n+*p = 2;"),
    ("a.c", "  * Words.\n  */\n-int x = 1;\n+int x = 2;"),
    ("a.go", "+//go:build linux\n package a"),
    ("a.ts", "-const a = {b: 1};\n+const a = {b: 2};"),
    ("CMakeLists.txt", "+add_library(a a.c)"),
    ("src/history/store.py", "+x = 1"),
]


@pytest.mark.parametrize(("path", "lines"), INERT + WORKING)
def test_hunks_of_comments_docs_or_types_are_told_from_the_rest(path, lines):
    assert is_inert(path, Hunk(range(0), 1, lines.split("\n"))) == ((path, lines) in INERT)


def spaced(*values):
    return "".join(f"value = {value}\n" + "pass\n" * 8 for value in values)


def test_each_partial_fix_applies_and_lacks_one_hunk(tmp_path):
    tree = {"a.py": spaced(1, 2), "README.md": "old\n"}
    fix = {"a.py": spaced("(\n3)", 4), "new.py": "x = 5\n", "README.md": "new\n"}
    task = HarborTask.load(write_code_task(tmp_path, tree, fix, test="true"))
    found = {}
    for agent in partial_fixes(task):
        copy = write_code_task(tmp_path / agent.name, tree, fix, test="true") / "environment/app"
        subprocess.run(["git", "apply"], input=agent.replaced["fix.patch"], cwd=copy, check=True)
        found[agent.name] = ((copy / "a.py").read_text(), (copy / "new.py").exists())
    assert found == {
        "a.py@1": (spaced(1, 4), True),
        "a.py@7": (spaced("(\n3)", 2), True),
        "new.py@0": (fix["a.py"], False),
    }


def test_the_number_is_capped_and_the_choice_is_fixed(tmp_path):
    tree, fix = {"a.py": spaced(*range(20))}, {"a.py": spaced(*range(100, 120))}
    one, other = (
        partial_fixes(HarborTask.load(write_code_task(tmp_path / name, tree, fix, test="true")))
        for name in "ab"
    )
    assert len(one) == MAX_PARTIAL_FIXES
    assert one == other


def test_a_patch_inside_the_script_is_found(tmp_path):
    patch = patch_between({"a.py": "x = 1\n"}, {"a.py": "x = 2\n", "b.py": "y = 1\n"})
    task = HarborTask.load(write_task(tmp_path, solve=f"git apply <<'END'\n{patch}END"))
    script = partial_fixes(task)[1].replaced["solve.sh"].decode()
    assert script.endswith("+x = 2\nEND\n")


def test_a_solution_with_no_patch_has_no_known_partial_fixes(tmp_path):
    assert partial_fixes(HarborTask.load(write_task(tmp_path))) is None


def test_odd_names_and_lines_that_look_like_headers():
    patch = r"""
        --- "a/caf\303\251.sql"
        +++ "b/caf\303\251.sql"
        @@ -1 +1 @@
        --- old comment
        \ No newline at end of file
        +++ new
        --- a/gone file.py
        +++ /dev/null
        @@ -1 +0,0 @@
        -x
    """
    files = list(parse(textwrap.dedent(patch).encode()))
    assert [(each.path, each.start) for each in files] == [("café.sql", 1), ("gone file.py", 7)]
