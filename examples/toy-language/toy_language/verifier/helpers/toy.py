"""Toy's test runner: toy.py REPORT TEST_FILE..."""

import sys
import traceback
from pathlib import Path
from xml.etree import ElementTree


def same(actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"{actual!r} is not {expected!r}")


def main(report: str, *files: str) -> None:
    suite = ElementTree.Element("testsuite")
    for file in files:
        names: dict = {"same": same}
        for path in (*sorted(Path().glob("*.toy")), Path(file)):
            exec(compile(path.read_text(), path, "exec"), names)
        for name in [each for each in names if each.startswith("check")]:
            case = ElementTree.SubElement(suite, "testcase", classname=file, name=name)
            try:
                names[name]()
            except Exception as error:
                failure = ElementTree.SubElement(case, "failure", message=str(error))
                failure.text = traceback.format_exc()
    ElementTree.ElementTree(suite).write(report)


main(*sys.argv[1:])
