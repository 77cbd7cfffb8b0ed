"""Java: plants a class of failing tests, and reads the JUnit reports of Maven or Gradle."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from curator.swe.verifier.build_files import as_text, declare_tests
from curator.swe.verifier.job import ChosenTests, Job, remove
from curator.swe.verifier.reports import Result, read_junit

REPORTS = ("**/target/surefire-reports/TEST-*.xml", "**/build/test-results/*/TEST-*.xml")

# By a package that the real test imports: the annotation of a test, and the class of assertions.
FRAMEWORKS = {
    "org.junit.jupiter.": ("@org.junit.jupiter.api.Test", "org.junit.jupiter.api.Assertions"),
    "org.testng.": ("@org.testng.annotations.Test", "org.testng.Assert"),
    "org.junit.": ("@org.junit.Test", "org.junit.Assert"),
    "junit.framework.": ("", "junit.framework.Assert"),
}
FAILURES = ("assertEquals(1, 2)", 'assertEquals((Object) "a", "b")', "assertTrue(false)")
OTHER_FAILURES = {
    "org.assertj.": "org.assertj.core.api.Assertions.assertThat(1).isEqualTo(2)",
    "com.google.common.truth.": "com.google.common.truth.Truth.assertThat(1).isEqualTo(2)",
}


def prepare(job: Job) -> None:
    for path in job.inline:
        declare_tests(job, path)
    for pattern in REPORTS:
        for stale in list(job.tree.glob(pattern)):
            if stale.parent.resolve().is_relative_to(job.tree.resolve()):
                remove(stale)


def command(job: Job, choice: ChosenTests) -> str:
    classes = {path: name for name, path in job.settings["classes"].items()}
    owners = {test.partition("::")[0].partition("$")[0] for test in choice.tests}
    # A report may give a class its display name, which leads to no file.
    is_known = all(owner.startswith(tuple(classes.values())) for owner in owners)
    holding = [unit for unit in choice.units if classes[unit] in owners]
    units = holding if holding and is_known else choice.units
    words = selection(job.settings["tool"], [classes[unit] for unit in units])
    modules = {job.settings["modules"].get(unit, "") for unit in units}
    if job.settings["tool"] == "maven" and all(modules):
        words += ["--also-make", "--projects", ",".join(sorted(modules))]
    return job.command or f"{job.settings['command']} {shlex.join(words)}"


def selection(tool: str, classes: Sequence[str]) -> list[str]:
    """The options that run the classes whose names start with one of `classes`."""
    if tool == "gradle":
        return [word for name in classes for word in ("--tests", f"{name}*")]
    patterns = ",".join(f"{name.replace('.', '/')}*" for name in classes)
    return [f"-Dtest={patterns}"] if classes else []


def plant(job: Job) -> list[str]:
    names: dict[str, list[str]] = {}
    for test in job.fail_to_pass:
        owner, _, name = test.partition("::")
        names.setdefault(owner.partition("$")[0], []).extend(re.findall(r"[A-Za-z]\w*", name)[:1])
    classes = job.settings["classes"]
    # A report may give a class its display name, which leads to no file.
    owners = [owner for owner in names if owner in classes] or list(classes)[: len(names)]
    return [
        test
        for owner in owners
        for test in _plant(job, owner, classes[owner], names.get(owner) or ["testValue"])
    ]


def _plant(job: Job, owner: str, path: str, names: list[str]) -> Iterator[str]:
    """A class beside `owner`, whose name starts the same way, so that the same filter runs it."""
    source = as_text(job.read(path))
    imports = "\n".join(re.findall(r"(?m)^\s*import\s.*", source))
    used = next((each for each in FRAMEWORKS if each in imports), job.settings["framework"])
    annotation, assertions = FRAMEWORKS[used]
    failures = [f"{assertions}.{failure}" for failure in FAILURES]
    failures += [failure for package, failure in OTHER_FAILURES.items() if package in imports]

    package, _, short = owner.rpartition(".")
    planted = job.lookalike([short], taken=" ".join(job.settings["classes"])) + "Test"
    body = ""
    for failure in failures:
        name = job.lookalike(names, taken=source + body)
        name = name if annotation or name.startswith("test") else f"test{name}"
        body += f"    {annotation} public void {name}() {{ {failure}; }}\n"
        yield f"{owner.removesuffix(short)}{planted}::{name}"
    parent = "" if annotation else " extends junit.framework.TestCase"
    header = f"package {package};\n\n" if package else ""
    # A build that runs Error Prone would refuse assertions that cannot hold.
    text = f'{header}@SuppressWarnings("all")\n'
    text += f"public class {planted}{parent} {{\n{body}}}\n"
    job.write(posixpath.join(posixpath.dirname(path), f"{planted}.java"), text.encode())


def read(job: Job) -> Iterator[Result]:
    for pattern in REPORTS:
        for report in job.report_files(pattern, job.tree):
            for result in read_junit(report):
                # Gradle writes a JUnit 5 method with its brackets, and Maven without.
                yield result._replace(id=result.id.removesuffix("()"))
