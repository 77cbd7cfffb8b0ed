"""The command lines of Maven and Gradle."""

import re
import shlex
from collections.abc import Sequence
from typing import Protocol

from curator.swe.languages.java.verifier.driver import selection
from curator.swe.languages.protocol import Layer
from curator.swe.sources.git import Tree

# Checks and reports that a build may run beside its tests. None of them judges behaviour.
SKIPPED_PLUGINS = (
    "animal.sniffer", "checkstyle", "cpd", "enforcer", "formatter", "jacoco", "license",
    "maven.gitcommitid", "maven.javadoc", "pmd", "rat", "spotbugs", "spotless.check",
    "spotless.apply",
)  # fmt: skip
GRADLE_SETTINGS = b"""\
allprojects {
    tasks.withType(Test).configureEach {
        ignoreFailures = true
        filter.failOnNoMatchingTests = false
        outputs.upToDateWhen { false }
        outputs.cacheIf { false }
    }
}
"""


class BuildTool(Protocol):
    name: str
    image: str
    setup: Sequence[Layer]

    def describes_build(self, path: str) -> bool:
        """Whether the tool needs this file to work out the dependencies."""

    def dependencies(self, text: str) -> set[str]:
        """Those that a build file names, with their versions."""

    def test(self, tree: Tree, classes: Sequence[str], online: bool) -> str:
        """The command that runs the classes whose names start with one of `classes`, if given."""


class Maven:
    name = "maven"
    image = "maven:3.9-eclipse-temurin-21"
    setup: Sequence[Layer] = ()

    def describes_build(self, path: str) -> bool:
        return path.rpartition("/")[2] == "pom.xml" or path.startswith(".mvn/")

    def dependencies(self, text: str) -> set[str]:
        properties = dict(re.findall(r"<([\w.-]+)>([^<>]*)</\1>", text))
        found = set()
        for block in re.findall(r"(?s)<dependency>(.*?)</dependency>", text):
            fields = dict(reversed(re.findall(r"<(\w+)>\s*([^<>\s]*)\s*</\1>", block)))
            name = ":".join(fields.get(key, "") for key in ("groupId", "artifactId", "version"))
            if "${project." not in name and "SNAPSHOT" not in name:
                found.add(re.sub(r"\$\{(.*?)\}", lambda key: properties.get(key[1], ""), name))
        return found

    def test(self, tree: Tree, classes: Sequence[str], online: bool) -> str:
        words = ["mvn", "--batch-mode", "--no-transfer-progress", "test"]
        words += ["--fail-never"] if online else ["--offline"]
        words += selection(self.name, classes)
        words += ["-Dmaven.test.failure.ignore", "-DfailIfNoTests=false"]
        words += ["-Dsurefire.failIfNoSpecifiedTests=false"]
        return shlex.join([*words, *(f"-D{plugin}.skip" for plugin in SKIPPED_PLUGINS)])


class Gradle:
    name = "gradle"
    image = "gradle:8-jdk21"
    setup: Sequence[Layer] = (Layer("true", {"init.gradle": GRADLE_SETTINGS}, "/opt/env/gradle"),)

    def describes_build(self, path: str) -> bool:
        names = (".gradle", ".gradle.kts", "gradle.properties", "gradle.lockfile", "gradlew")
        return path.endswith(names) or path.startswith(("gradle/", "buildSrc/", "build-logic/"))

    def dependencies(self, text: str) -> set[str]:
        return set(re.findall(r"""["']([\w.-]+:[\w.-]+:\d[\w.-]*)["']""", text))

    def test(self, tree: Tree, classes: Sequence[str], online: bool) -> str:
        words = ["--no-daemon", "--continue", "--init-script", "/opt/env/gradle/init.gradle"]
        words += ["test", *selection(self.name, classes)]
        arguments = shlex.join(words if online else [*words, "--offline"])
        if "gradlew" not in tree:
            return f"gradle {arguments}"
        # The repository's own version of Gradle, unless the image's build could not fetch it.
        fetch = "sh gradlew --version && touch /opt/env/gradle/wrapped; " if online else ""
        program = "$(test -e /opt/env/gradle/wrapped && echo sh gradlew || echo gradle)"
        return f"{fetch}{program} {arguments}"
