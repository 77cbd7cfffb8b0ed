from pathlib import Path

import pytest

from curator.contract import BadInput
from curator.swe.sources.github.candidates import (
    BadLine,
    PullId,
    read_candidates,
    repository_named,
)

BOTH = [PullId("Acme/my.calc", 7), PullId("acme/x-2", 81)]


def read(content):
    Path("ids.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_candidates(Path("ids.txt")))


@pytest.mark.parametrize(
    "content",
    [
        "Acme/my.calc:pr-7\nacme/x-2:pr-81\n",
        "\ufeffAcme/my.calc:pr-7\r\n\r\n  acme/x-2:PR-81  ",
        "Acme/my.calc:pr-7\r\ufeffacme/x-2:pr-81\r",
        "# mine\nAcme/my.calc:pr-7  # good one\n#acme/off:pr-1\nacme/x-2#81\nACME/X-2:pr-81\n",
        '"Acme/my.calc:pr-7",\n"acme/x-2:pr-81",\n',
        "Acme/my.calc:pr-7; acme/x-2:pr-81",
        "https://github.com/Acme/my.calc/pull/7/files#diff-1\ngithub.com/acme/x-2/pull/81?w=1",
        "Acme__my.calc-7\nacme__x-2-81\n",
    ],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(content):
    assert read(content) == BOTH


@pytest.mark.parametrize(
    "line", ["acme/calc", "acme/calc:pr-0", "acme/..:pr-1", "https://github.com/a/b/issues/3"]
)
def test_a_bad_line_is_named_and_the_rest_is_read(line):
    bad, good = read(f"\n{line}\na/b:pr-1")
    assert isinstance(bad, BadLine)
    assert bad.place == "ids.txt: line 2"
    assert good == PullId("a/b", 1)


def test_utf_16_is_refused_with_the_cause():
    with pytest.raises(BadInput, match="save it as UTF-8"):
        read("a/b:pr-1".encode("utf-16"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a/b", "a/b"), ("https://github.com/a/b.git", "a/b"), ("../b", None), ("a/b/c", None)],
)
def test_a_repository_is_named_plainly_or_by_its_url(text, expected):
    assert repository_named(text) == expected
