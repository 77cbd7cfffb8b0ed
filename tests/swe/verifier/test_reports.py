from curator.swe.verifier.reports import FAILED, SKIPPED, read_junit, worst_of_each


def test_the_worst_of_duplicates_wins():
    report = b"""<testsuite>
        <testcase classname="c" name="a"/><testcase classname="c" name="a"><error/></testcase>
        <testcase classname="c" name="a"/><testcase name="b"><skipped/></testcase></testsuite>"""
    results = worst_of_each(read_junit(report))
    assert {test: each.status for test, each in results.items()} == {"c::a": FAILED, "b": SKIPPED}
