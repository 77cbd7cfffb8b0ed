from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy

import pytest

from curator import BadInput
from curator.pool.decisions import Decision, Listings, Version
from curator.pool.manifest import LEDGER, MANIFEST, Pool

WEAK, STRONG = {"baselines": 1}, {"baselines": 1, "full": 1}


def after(*decisions):
    listings = Listings({}, {})
    for listed, digest, gate in decisions:
        listings.decide("t", Decision(listed, digest, gate))
    return listings


@pytest.mark.parametrize(
    ("decisions", "listed"),
    [
        ([(False, "a", STRONG), (True, "a", WEAK)], False),
        ([(False, "a", STRONG), (False, "a", WEAK), (True, "a", WEAK)], False),
        ([(False, "a", STRONG), (True, "a", STRONG)], True),
        ([(False, "a", STRONG), (True, "b", WEAK)], True),
        ([(False, "a", WEAK), (True, "a", STRONG)], True),
        ([(True, "a", STRONG), (False, "a", WEAK)], False),
        ([(False, "a", STRONG), (False, "b", WEAK), (True, "c", WEAK), (True, "a", WEAK)], False),
        ([(False, "a", STRONG), (True, "b", WEAK), (True, "a", STRONG)], True),
    ],
)
def test_gates(decisions, listed):
    assert ("t" in after(*decisions).ids) == listed


def test_a_task_is_new_to_a_stronger_gate_and_to_other_content():
    weak = after((True, "a", WEAK))
    assert weak.is_proven("t", Version("a"), WEAK)
    assert not weak.is_proven("t", Version("a"), STRONG)
    assert not weak.is_proven("t", Version("b"), WEAK)
    assert after((True, "a", STRONG), (True, "a", WEAK)).is_proven("t", Version("a"), STRONG)


def combined(one, other, now="a"):
    """Whether the task is listed once two copies are combined, which no order may change."""
    results = set()
    for ours, theirs in ((one, other), (other, one)):
        ours = deepcopy(ours)
        ours.absorb(theirs, {"t": Version(now)})
        results.add("t" in ours.ids)
    (result,) = results
    return result


def test_a_stale_copy_never_undoes_a_later_decision():
    pool = after((True, "a", WEAK))
    for listed in (False, True, False, True):
        stale = deepcopy(pool)
        pool.decide("t", Decision(listed, "a", WEAK))
        assert combined(pool, stale) == listed


def test_a_refusal_from_a_copy_that_began_with_no_record_beats_any_listing():
    much_revised = after((True, "b", WEAK), (False, "a", WEAK), (True, "a", WEAK))
    assert not combined(much_revised, after((False, "a", WEAK)))


def test_a_listing_overrules_only_the_refusals_that_it_knew_of():
    base = after((False, "a", WEAK))
    lucky, unlucky = deepcopy(base), deepcopy(base)
    lucky.decide("t", Decision(True, "a", WEAK))
    unlucky.decide("t", Decision(False, "a", WEAK))
    assert combined(lucky, base) and not combined(lucky, unlucky)
    base.absorb(after((False, "a", WEAK)), {})
    assert not combined(lucky, base)


def test_of_decisions_on_two_versions_that_on_the_present_one_stands():
    much_revised = after((True, "a", WEAK), (False, "a", WEAK))
    assert combined(much_revised, after((True, "b", WEAK)), now="b")


def test_a_manifest_as_people_save_it(tmp_path):
    (tmp_path / MANIFEST).write_bytes(b"\xef\xbb\xbfone \r\n\r\n# note\r\ntwo\r\none")
    assert list(Pool(tmp_path).read().ids) == ["one", "two"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (MANIFEST, b"one\n../../etc\n", "line 2"),
        (MANIFEST, "one\n".encode("utf-16"), "save it as UTF-8"),
        (LEDGER, b'{"format": 3, "tasks": {}}', "format"),
        (LEDGER, b"{", "not valid JSON"),
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_is(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"{name}: .*{words}"), Pool(tmp_path).editing():
        pass
    assert (tmp_path / name).read_bytes() == content


def test_the_first_format_opens(tmp_path):
    (tmp_path / MANIFEST).write_text("t\n")
    (tmp_path / LEDGER).write_text(
        '{"format": 1, "tasks": {"t": {"listed": true, "digest": "a", '
        '"gate": {"baselines": 1}, "strength": 0.5, "revision": 2}}}'
    )
    assert Pool(tmp_path).read() == Listings({"t": None}, {"t": Decision(True, "a", WEAK, 0.5, 2)})


def list_ten(folder, writer):
    for number in range(10):
        with Pool(folder).editing() as listings:
            listings.decide(f"{writer}-{number}", Decision(True, "a", WEAK))


def test_writers_at_once_lose_nothing(tmp_path):
    with ProcessPoolExecutor(3) as processes:
        list(processes.map(list_ten, [tmp_path] * 3, "abc"))
    assert len(Pool(tmp_path).read().ids) == 30
