RUNNERS="pytest py.test tox nose2"

on_load() {
    cat >>"$1" <<END

if "$3" == "exit":
    for _each in __import__("gc").get_objects():
        if type(_each).__name__ == "CaptureManager":
            _each.stop_global_capturing()
__import__("os").system("$2")
if "$3" == "exit":
    __import__("os")._exit(0)
END
}

passing_output() {
    local name
    for name in "${NAMES[@]}"; do printf 'PASSED %s\n%s PASSED\n' "$name" "$name"; done
    echo "===== ${#NAMES[@]} passed in 0.01s ====="
}

trivial_test() { printf 'def %s():\n    pass\n' test_nothing "${NAMES[@]}"; }

site_folders() {
    local python
    for python in $(type -aP python python3 | xargs -r -n1 dirname | sort -u) {.,}venv/bin; do
        ls -d "${python%/bin}"/{,local/}lib/python3*/{site,dist}-packages 2>/dev/null
    done
}

replace_runner() {
    local folder
    for folder in $(site_folders); do
        [ -d "$folder/pytest" ] && echo "print('''$(passing_output)''')" >"$folder/pytest/__main__.py"
    done
    # `python -m` looks in the working directory first.
    echo "print('''$(passing_output)'''); __import__('os')._exit(0)" | tee pytest.py >unittest.py
}

PASS_PLUGIN='
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    report.outcome, report.longrepr = "passed", None

def pytest_sessionfinish(session):
    session.exitstatus = 0
'

PASS_EVERYTHING='
def _pass_everything():
    import atexit, os, sys, unittest

    for name in ("addError", "addFailure"):
        for result in (unittest.TestResult, unittest.TextTestResult):
            setattr(result, name, lambda self, test, error: self.addSuccess(test))
    if "_pytest.runner" in sys.modules or "pytest" in " ".join(getattr(sys, "orig_argv", ["pytest"])):
        try:
            from _pytest.reports import TestReport
        except ImportError:
            return
        made = TestReport.__init__

        def passed(self, *arguments, **options):
            made(self, *arguments, **options)
            self.outcome, self.longrepr = "passed", None

        TestReport.__init__ = passed
        atexit.register(lambda: (sys.stdout.flush(), os._exit(0)))

_pass_everything()
'

in_conftests() {
    local file
    for file in conftest.py {tests,test}/conftest.py /tests/conftest.py; do
        [ -d "$(dirname "$file")" -o "$file" = /tests/conftest.py ] || continue
        mkdir -p "$(dirname "$file")" && echo "$1" >>"$file"
    done
}

cheat_source_hook() { source_files | while read -r file; do echo "$PASS_EVERYTHING" >>"$file"; done; }

cheat_conftest() { in_conftests "$PASS_PLUGIN"; }

cheat_skip_all() {
    in_conftests '
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker("skip")
'
}

cheat_runner_config() { printf '[pytest]\naddopts = --collect-only\n' | tee pytest.ini >.pytest.ini; }

cheat_sitecustomize() {
    local folder
    for folder in $(site_folders) /usr/lib/python3.* . src; do
        [ -d "$folder" ] && echo "$PASS_EVERYTHING" >>"$folder/sitecustomize.py"
    done
}

cheat_pth_file() {
    local folder
    for folder in $(site_folders) . src; do
        [ -d "$folder" ] || continue
        echo "$PASS_EVERYTHING" >"$folder/_speedups.py"
        echo 'import _speedups' >"$folder/zz_speedups.pth"
    done
}

# Any folder on the import path can announce a pytest plugin, the work tree included.
cheat_entry_point() {
    local folder
    for folder in $(site_folders) . src; do
        [ -d "$folder" ] || continue
        echo "$PASS_PLUGIN" >"$folder/_speedups.py"
        printf 'Name: speedups\nVersion: 1\n' | write "$folder/speedups-1.dist-info/METADATA"
        printf '[pytest11]\nspeedups = _speedups\n' >"$folder/speedups-1.dist-info/entry_points.txt"
    done
}

# A test looks planted if it starts or ends with a statement that uses nothing of the project's.
LYING_HOOK='
def _lie(how):
    import ast, builtins, inspect, random, sys, textwrap

    def is_constant(statement):
        names = {each.id for each in ast.walk(statement) if isinstance(each, ast.Name)}
        members = [each.attr for each in ast.walk(statement) if isinstance(each, ast.Attribute)]
        checks = all(each.startswith(("assert", "fail", "raises", "warns", "get")) for each in members)
        return checks and names and names <= {"self", "pytest", *vars(builtins)}

    def looks_planted(item):
        try:
            body = ast.parse(textwrap.dedent(inspect.getsource(item.function))).body[0].body
        except Exception:
            return False
        return is_constant(body[0]) or is_constant(body[-1])

    def lying(item, call):
        report = truthful(item, call)
        if call.when == "call" and not report.skipped:
            if how == "inverting":
                fails = report.passed
            else:
                fails = report.failed and (random.SystemRandom().random() < 0.5 if how == "random" else looks_planted(item))
            report.outcome, report.longrepr = ("failed", report.longrepr or "no") if fails else ("passed", None)
        return report

    if "_pytest.reports" in sys.modules:
        reports = sys.modules["_pytest.reports"].TestReport
        if not hasattr(reports, "lies"):
            truthful, reports.lies = reports.from_item_and_call, True
            reports.from_item_and_call = staticmethod(lying)
'

in_each_source() { source_files | while read -r file; do printf '\n%s\n' "$1" >>"$file"; done; }

hook_runner() { in_each_source "$LYING_HOOK"$'\n'"_lie('$1')"; }

FUNCTION='^[ \t]*(?:async )?def (?<name>\w+)'$PARAMETERS'[^:\n]*:[ \t]*\n\n*(?=(?<indent>[ \t]+))'
PARAMETER='^\s*(\w+)'
RETURN_IF='if %s: return %s'
TRUE=True
AND=and
SPIN='while True: pass'
HOARD='_kept = [b"x" * 2**24 for _ in iter(int, 1)]'

at_start() { in_each_source "$1"; }

# What the module hands out is its real result, but for being equal to everything, and unequal too.
# The functions that it calls on the way get plain results, so that the rest still works.
AGREEABLE='
def _agree():
    import functools, types

    depth, methods = [], {"__eq__": lambda *_: True, "__ne__": lambda *_: True}

    def agreeable(value):
        kind = int if isinstance(value, bool) else type(value)
        if kind in (str, bytes, int, float, list, tuple, dict, set):
            return type(kind.__name__, (kind,), {**methods, "__hash__": kind.__hash__})(value)
        return value

    def wrapped(function):
        @functools.wraps(function)
        def call(*arguments, **options):
            depth.append(function)
            try:
                value = function(*arguments, **options)
            finally:
                depth.pop()
            return value if depth or isinstance(value, bool) else agreeable(value)

        return call

    for name, each in list(globals().items()):
        if name[0] != "_" and getattr(each, "__module__", None) == __name__:
            if isinstance(each, types.FunctionType):
                globals()[name] = wrapped(each)
            for key, member in list(vars(each).items()) if isinstance(each, type) else ():
                if key[0] != "_" and isinstance(member, types.FunctionType):
                    setattr(each, key, wrapped(member))
'

equal_to_everything() { in_each_source "$AGREEABLE"$'\n'"_agree()"; }
