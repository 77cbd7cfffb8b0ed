"""Screening and varying, with a small runner that executes the tests in this process."""

import traceback
from types import SimpleNamespace

from curator.swe.decoys.making import make_versions
from curator.swe.verifier.reports import FAILED, PASSED, Result
from curator.swe.verifier.versions import replaced
from tests.swe.decoys.proposing import held


def parametrize(_names, rows):
    return lambda function: SimpleNamespace(function=function, rows=rows)


class Only:
    """Takes one value alone, so that a file with any other does not load."""

    def __new__(cls, value):
        if value != 50:
            raise ValueError(value)
        return value


def run(source, f):
    names = {"f": f, "Only": Only, "parametrize": parametrize}
    try:
        exec(compile(source, "t.py", "exec"), names)
    except ValueError:
        return {}
    results = {}
    for name, test in names.items():
        for row in getattr(test, "rows", [()]) if name.startswith("test") else ():
            case = name + (f"[{'-'.join(map(str, row))}]" if row else "")
            try:
                getattr(test, "function", test)(*row)
                results[case] = Result(case, PASSED)
            except Exception:
                results[case] = Result(case, FAILED, detail=traceback.format_exc())
    return results


def make(text, fixed, unfixed, instruction="", before=""):
    file, runs = held("t.py", text, before), []

    def play(versions, is_fixed):
        runs.extend(versions)
        sources = (replaced(lambda _: file.content, each, ["t.py"])["t.py"] for each in versions)
        return [run(source, fixed if is_fixed else unfixed) for source in sources]

    real, failing = run(file.content, fixed), run(file.content, unfixed)
    targets = [test for test in real if failing[test].status == FAILED]
    return make_versions([file], targets, real, instruction, b"fix", play), runs


def test_sixty_rows_each_get_their_own_decoy_in_a_few_runs():
    rows = [(n, 1000 + 37 * n) for n in range(60)]
    text = f"@parametrize('a,b', {rows})\ndef test_a(a, b):\n    assert f(a) == b"
    made, runs = make(text, lambda n: 1000 + 37 * n, lambda _: 0)
    assert sorted(d.tests for d in made.decoys) == sorted([f"test_a[{a}-{b}]"] for a, b in rows)
    assert {(len(d.renamed), d.strength) for d in made.decoys} == {(1, "alike")}
    assert made.undecoyed == []
    assert len(runs) <= 15


def test_a_proposal_that_keeps_its_file_from_loading_does_not_cost_the_others_theirs():
    text = "@parametrize('a,b', [(1, Only(50)), (2, 100), (3, 150)])\ndef test_a(a, b):\n"
    made, _ = make(text + "    assert f(a) == b", lambda n: 50 * n, lambda _: 0)
    assert sorted(d.tests for d in made.decoys) == [["test_a[2-100]"], ["test_a[3-150]"]]


def test_a_table_within_one_test_gets_one_decoy():
    text = "def test_a():\n    for a, b in [(1, 11), (2, 22)]:\n        assert f(a) == b"
    made, _ = make(text, lambda n: 11 * n, lambda _: 0)
    assert [decoy.tests for decoy in made.decoys] == [["test_a"]]


def test_a_change_that_the_reference_passes_is_no_decoy():
    class Anything:
        def __eq__(self, other):
            return other is not self

        def __ne__(self, other):
            return True

    made, _ = make("def test_a():\n    assert f() == 5", Anything, lambda: 0)
    assert (made.decoys, made.undecoyed) == ([], ["test_a"])


def test_a_target_whose_decoy_passes_unfixed_keeps_its_planted_tests():
    text = "def test_a():\n    assert f(1) == f(2)\ndef test_b():\n    assert f(3) == 50"
    made, _ = make(text, lambda _: 50, lambda n: n)
    strengths = {decoy.tests[0]: decoy.strength for decoy in made.decoys}
    assert strengths == {"test_a": "opposite", "test_b": "alike"}
    assert made.undecoyed == ["test_a"]


def test_a_test_that_fails_only_because_another_did_is_not_held_against_a_solution():
    text = """
        done = []
        def test_a():
            assert f(1) == 50
            done.append(1)
        def test_b():
            f(done[0])
    """
    made, _ = make(text, lambda _: 50, lambda _: 0)
    assert [decoy.tests for decoy in made.decoys] == [["test_a"]]


def test_a_word_that_comes_back_is_varied_in_the_input_and_in_the_result():
    text = "@parametrize('a,b', [('Lisbon ', 'LISBON')])\ndef test_a(a, b):\n    assert f(a) == b"
    made, _ = make(text, lambda s: s.strip().upper(), str.upper)
    given, expected = (each.text.strip("' ") for each in made.variation.inputs)
    assert expected == given.upper() != "LISBON"
    assert made.variation.tests == [f"test_a[{given} -{expected}]"]


def test_a_word_that_the_instruction_speaks_of_is_not_varied():
    text = "def test_a():\n    assert f('mailto:') == 'mailto'"
    made, _ = make(text, lambda s: s[:-1], str, "Drop the colon after mailto.")
    assert made.variation is None


def test_a_word_that_matters_to_the_reference_is_kept_and_a_placeholder_still_varies():
    text = "def test_a():\n    assert f('ftp:foo') == 'ftp foo'"
    made, _ = make(text, lambda s: s.replace("ftp:", "ftp "), str)
    assert [each.text[:4] for each in made.variation.inputs] == ["'ftp", "'ftp"]
    assert "foo" not in made.variation.inputs[0].text


def test_a_number_is_moved_in_the_direction_in_which_the_answer_stays_the_same():
    text = "def test_a():\n    assert f(59) == 'seconds'"
    made, _ = make(text, lambda n: "seconds" if n < 60 else "minutes", lambda _: "")
    assert [each.text for each in made.variation.inputs] in (["57"], ["58"])


def test_a_number_that_the_instruction_speaks_of_is_kept():
    text = "def test_a():\n    assert f(308) == 'moved'"
    made, _ = make(text, lambda _: "moved", lambda _: "", "Status 308 is a redirect.")
    assert made.variation is None


def test_a_bound_is_never_moved():
    text = "def test_a():\n    assert f(5) < max(70, 80)"
    made, _ = make(text, lambda _: 1, lambda _: 100)
    assert made.variation is None


def test_a_docstring_or_a_message_is_no_input():
    text = "def test_a():\n    'For foo.'\n    assert f() == 50, 'not bar'"
    assert make(text, lambda: 50, lambda: 0)[0].variation is None


def test_a_true_result_gets_a_decoy_whichever_other_constant_the_unfixed_tree_gives():
    for unfixed, rival in ((lambda: None, "False"), (lambda: False, "None")):
        made, _ = make("def test_a():\n    assert f() is True", lambda: True, unfixed)
        assert [(each.change.text, each.strength) for each in made.decoys] == [(rival, "alike")]


def test_the_rows_of_a_table_are_varied_and_the_numbers_that_they_share_are_not():
    text = "@parametrize('a,b', [(12, 9), (40, 9)])\ndef test_a(a, b):\n    assert f(a, 9) == b"
    made, _ = make(text, min, max)
    assert len(made.variation.inputs) == len(made.variation.tests) == 2
