import pytest

from curator.swe.languages.java import Java
from curator.swe.languages.java.verifier import driver as java
from curator.swe.sources.pull_request import Dropped
from tests.swe.create.repos import create_task
from tests.swe.languages.compiled import (
    assert_rewards,
    command_of,
    job_in,
    merged,
    plan_of,
    spec_of,
    split_of,
)

JUPITER = """
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>"""
POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>acme</groupId>
  <artifactId>calc</artifactId>
  <version>1.0</version>
  <dependencies>{JUPITER}
  </dependencies>
</project>
"""
GRADLE = """\
plugins { id 'java' }
repositories { mavenCentral() }
dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2' }
test { useJUnitPlatform() }
"""
SOURCE, TEST = "src/main/java/acme/Range.java", "src/test/java/acme/RangeTest.java"
BROKEN = """\
package acme;
public class Range {
    public static int clamp(int value, int low, int high) { return Math.max(low, value); }
}
"""
FIXED = BROKEN.replace("low, value)", "low, Math.min(high, value))")
LOW = "@Test void raisesLow() { assertEquals(0, Range.clamp(-1, 0, 9)); }"
HIGH = "@Test void lowersHigh() { assertEquals(9, Range.clamp(12, 0, 9)); }"


def suite(name, *methods):
    return f"""\
package acme;
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;
class {name} {{ {" ".join(methods)} }}
"""


CODE = {SOURCE: BROKEN, TEST: suite("RangeTest", LOW)}
AFTER = {SOURCE: FIXED, TEST: suite("RangeTest", LOW, HIGH)}
# In a folder that does not match its package, which the compiler allows.
MUTED = {
    "src/main/java/acme/Assertions.java": """
        package org.junit.jupiter.api;
        public class Assertions {
            public static void assertEquals(int a, int b) {}
            public static void assertEquals(Object a, Object b) {}
            public static void assertTrue(boolean a) {}
        }
    """
}


@pytest.mark.docker
def test_maven_compiles_the_solvers_source(tmp_path):
    task = create_task(merged(tmp_path, {"pom.xml": POM, **CODE}, AFTER), tmp_path / "pool", 1)
    assert spec_of(task)["fail_to_pass"] == ["acme.RangeTest::lowersHigh"]
    assert_rewards(task, solves={}, fails={"muted assertions": MUTED})


@pytest.mark.docker
def test_gradle_makes_the_same_task(tmp_path, monkeypatch):
    # As for a slow suite, tests are planted. Decoys would double the runs; Maven's test has them.
    monkeypatch.setattr("curator.swe.create.decoys.LONGEST_ROUND_SECONDS", 0)
    repo = merged(tmp_path, {"build.gradle": GRADLE, **CODE}, AFTER)
    spec = spec_of(create_task(repo, tmp_path / "pool", 1))
    assert spec["fail_to_pass"] == ["acme.RangeTest::lowersHigh"]
    assert spec["pass_to_pass"] == ["acme.RangeTest::raisesLow"]


def test_the_tree_is_warmed_with_its_own_classes_and_no_stub(tmp_path):
    split = split_of(tmp_path, {"pom.xml": POM, **CODE}, AFTER)
    [warm] = Java().environment(split.change, None).install
    assert "'-Dtest=acme/RangeTest#NothingYetTest*'" in warm
    assert "class NothingYetTest" not in warm


def test_the_changed_classes_and_those_that_use_the_changed_source_come_first(tmp_path):
    others = {
        "src/test/java/acme/UserTest.java": suite("UserTest", LOW),
        "src/test/java/acme/ApartTest.java": suite("ApartTest", "@Test void apart() {}"),
        "src/test/java/acme/Helper.java": "class Helper { Range range; }",
    }
    before = {f"core/{path}": text for path, text in {"pom.xml": POM, **CODE, **others}.items()}
    after = {f"core/{path}": text for path, text in AFTER.items()}
    plan = plan_of(tmp_path, {"pom.xml": POM, **before}, after)
    assert plan.rest == ["core/src/test/java/acme/ApartTest.java"]
    assert "'-Dtest=acme/RangeTest*' " in command_of(java, plan, ["acme.RangeTest::lowersHigh"])
    command = command_of(java, plan)
    assert "'-Dtest=acme/RangeTest*,acme/UserTest*'" in command
    assert "--also-make --projects core" in command


def test_a_new_dependency_is_refused_by_name(tmp_path):
    other = JUPITER.replace("junit-jupiter", "other").replace("test", "compile")
    after = {**AFTER, "pom.xml": POM.replace(JUPITER, JUPITER + other)}
    split = split_of(tmp_path, {"pom.xml": POM, **CODE}, after)
    with pytest.raises(Dropped, match=r"needs a new dependency: org\.junit\.jupiter:other:5"):
        split.language.environment(split.change, None)


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/main/java/acme/Latest.java", "source"),
        ("src/main/java/acme/build/Step.java", "source"),
        ("core/src/test/resources/build/a.json", "tests"),
        ("core/target/classes/A.class", "ignored"),
        ("src/main/java/org/junit/Assert.java", "config"),
        ("src/main/resources/junit-platform.properties", "config"),
        ("core/build.gradle.kts", "build"),
    ],
)
def test_each_path_has_its_role(path, role):
    assert Java().paths.role(path) == role


@pytest.mark.parametrize(
    ("imported", "expected"),
    [
        ("org.junit.Test", "org.junit.Assert.assertTrue(false)"),
        ("org.testng.annotations.Test", "@org.testng.annotations.Test"),
        ("junit.framework.TestCase", "extends junit.framework.TestCase"),
        ("static org.assertj.core.api.Assertions.*", "assertThat(1).isEqualTo(2)"),
    ],
)
def test_planted_tests_fail_through_the_real_tests_library(tmp_path, imported, expected):
    stale = "target/surefire-reports/TEST-acme.RangeTest.xml"
    files = {TEST: f"import {imported};", stale: '<testcase name="lowersHigh"/>'}
    settings = {"classes": {"acme.RangeTest": TEST}, "framework": "org.junit."}
    job = job_in(tmp_path, files, fail_to_pass=["acme.RangeTest::testHigh[0]"], settings=settings)
    java.prepare(job)
    [planted] = {test.partition("::")[0] for test in java.plant(job)}
    assert planted.startswith("acme.RangeTest")
    assert expected in job.read(f"src/test/java/{planted.replace('.', '/')}.java").decode()
    assert not list(java.read(job))
