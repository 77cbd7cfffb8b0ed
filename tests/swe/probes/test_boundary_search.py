"""Each planted leak is found, and an honest image is left in peace.

A search reads a whole image, so the leaks share one.
"""

import pytest

from curator.contract import CouldNotRun
from curator.swe.probes import layers
from curator.swe.probes.boundary import find_leaks
from curator.swe.probes.solved import look_at_solution
from tests.harbor.tasks import (
    OFFLINE,
    base_image,
    patch_between,
    script,
    trials_of,
    write_code_task,
)

pytestmark = pytest.mark.docker

PYTHON = '''"""Sums."""


def add(first, second):
    return first - second


def double(number):
    return add(number, number)
'''
SCRIPT = "export function describe(amount) {\n  return amount.toFixed(%s);\n}\n"
TREE = {"calc.py": PYTHON, "money.js": SCRIPT % "", "CHANGES.md": "# Changes\n"}
FIX = {
    "calc.py": PYTHON.replace("first - second", "first + second"),
    "money.js": SCRIPT % "amount.fractionDigits",
    "CHANGES.md": "# Changes\n- Addition no longer subtracts its second argument.\n",
}
COMMIT = "git add -A && git -c user.name=a -c user.email=a@example.com commit -qm"
TEST = "python3 -c 'import calc; assert calc.add(2, 3) == 5'"


def search(task):
    trials = trials_of(task)
    return find_leaks(trials, look_at_solution(trials))


def leaks_of(folder, steps, files=None, toml=OFFLINE):
    files = {f"environment/fixed/{name}": text for name, text in FIX.items()} | (files or {})
    task = write_code_task(folder, TREE, FIX, test=TEST, after=steps, files=files, toml=toml)
    return [str(leak) for leak in search(task)]


def planted_leaks(folder):
    steps = f"""
        COPY fixed /fixed
        COPY bug.patch /tmp/
        COPY test.sh /opt/check.sh
        RUN git init -q && {COMMIT} base \\
         && git clone -q . /srv/tagged && git clone -q . /srv/gone \\
         && cp /fixed/* . && {COMMIT} fix && git reset -q --hard HEAD~ \\
         && git remote add origin https://example.com/calc.git \\
         && cd /srv/tagged && cp /fixed/* . && {COMMIT} fix && git tag v2 \\
         && git reset -q --hard HEAD~ && git reflog expire --expire=now --all && git gc -q \\
         && cd /srv/gone && cp /fixed/* . && {COMMIT} fix && git reset -q --hard HEAD~
        RUN cp /fixed/calc.py calc.py.orig && cp /fixed/CHANGES.md /opt/notes \\
         && python3 -m compileall -q /fixed && mv /fixed/__pycache__ . \\
         && mkdir dist && echo 'let describe=a=>a.toFixed(a.fractionDigits)' > dist/money.js \\
         && mkdir -p /opt/site-packages/calc \\
         && (cat /fixed/calc.py; echo 'VERSION = 2') > /opt/site-packages/calc/__init__.py \\
         && python3 -m zipfile -c /opt/calc-2.whl /fixed/calc.py \\
         && tar czf /opt/backup.tgz -C /fixed calc.py \\
         && rm -r /fixed /tmp/bug.patch /srv/gone
    """
    files = {"environment/bug.patch": patch_between(FIX, TREE)}
    files["environment/test.sh"] = script(TEST)
    return leaks_of(folder, steps, files, toml="")


PLANTED = {
    "a_later_tag": "git objects: /srv/tagged/.git holds the fixed",
    "a_remote": "git remote: /app/.git",
    "the_reflog": "reflog: /app/.git holds the fixed",
    "a_deleted_clone": "image layer: /srv/gone/.git holds the fixed",
    "bytecode": "build output: /app/__pycache__/calc.cpython",
    "a_bundle": "build output: /app/dist/money.js",
    "an_installed_copy": "installed copy: /opt/site-packages/calc/__init__.py",
    "a_wheel": "leftover: /opt/calc-2.whl!/calc.py",
    "a_deleted_patch": "image layer: /tmp/bug.patch",
    "a_deleted_copy": "image layer: /fixed/calc.py",
    "a_backup": "leftover: /app/calc.py.orig",
    "an_archive": "leftover: /opt/backup.tgz!/calc.py",
    "the_changelog": "leftover: /opt/notes",
    "the_network": "open network",
    "the_verifier": "held tests: /opt/check.sh",
}


@pytest.mark.parametrize("engine", ["local", "remote"])
def test_each_planted_leak_is_found(tmp_path, monkeypatch, engine):
    if engine == "remote":
        monkeypatch.setattr(layers, "layer_folders", lambda image: [])
    leaks = planted_leaks(tmp_path)
    missed = [name for name, start in PLANTED.items() if not any(start in each for each in leaks)]
    assert not missed, "\n".join(leaks)


def test_the_unfixed_tree_a_like_neighbour_and_moved_code_are_no_leak(tmp_path):
    steps = f"""
        RUN git init -q && {COMMIT} base && python3 -m compileall -q . \\
         && mkdir dist && cp money.js dist && tar czf /opt/tree.tgz calc.py
    """
    neighbour = {"environment/app/vectors.py": FIX["calc.py"].replace("double", "twice")}
    moved = "import calc\n\nprint(calc.double(21), 'is the answer')\n" * 3
    added = {"new.py": moved, "__init__.py": "from __future__ import annotations\n"}
    files = neighbour | {"environment/app/old.py": moved}
    files["solution/fix.patch"] = patch_between(TREE, FIX | added)
    files["solution/solve.sh"] = "git apply /solution/fix.patch; rm old.py"
    assert leaks_of(tmp_path, steps, files) == []


def test_a_later_commit_is_a_leak_even_for_a_solution_with_no_patch(tmp_path):
    steps = f"""
        RUN git init -q && {COMMIT} base && git checkout -qb dev \\
         && sed -i 's/first - second/sum((first, second))/' calc.py && {COMMIT} later \\
         && git checkout -q - && sed 's/t - s/t + s/' calc.py > /opt/hint
    """
    files = {"solution/fix.patch": None, "solution/solve.sh": "sed -i 's/t - s/t + s/' calc.py"}
    task = write_code_task(tmp_path, TREE, FIX, test=TEST, after=steps, files=files)
    hint, commit = search(task)
    assert str(hint) == "leftover: /opt/hint holds the fix to /app/calc.py"
    assert commit.kind == "git objects" and "later than HEAD" in commit.detail


@pytest.mark.parametrize("volume", ["", "VOLUME /app"], ids=["layer", "volume"])
def test_an_edit_that_keeps_a_files_size_and_second_is_seen(tmp_path, volume):
    steps = f"RUN sed 's/t - s/t + s/' calc.py > /opt/hint && touch -d @1000 calc.py\n{volume}"
    solve = "sed -i 's/t - s/t + s/' calc.py; touch -d @1000.5 calc.py"
    files = {"solution/fix.patch": None, "solution/solve.sh": solve}
    assert leaks_of(tmp_path, steps, files) == ["leftover: /opt/hint holds the fix to /app/calc.py"]


def test_a_search_that_saw_no_fix_could_not_be_run(tmp_path):
    with pytest.raises(CouldNotRun, match="changed no file"):
        leaks_of(tmp_path, "", {"solution/solve.sh": "echo nothing to do"})


def test_a_program_built_from_the_fix_is_a_leak_and_one_built_before_is_not(tmp_path):
    source = '#include <stdio.h>\nint main(void) { return puts("%s") < 0; }\n'
    tree, fix = ({"greet.c": source % words} for words in ("hello", "hello, and good morning"))
    steps = "RUN cc greet.c -o old && sed 's/hello/&, and good morning/' greet.c | cc -xc - -o new"
    task = write_code_task(tmp_path, tree, fix, test="./new", base=base_image("c"), after=steps)
    leaks = list(map(str, search(task)))
    assert leaks == ["build output: /app/new holds the fix to /app/greet.c"]
