import pytest

from curator.chat.answers.markdown import render
from curator.chat.answers.prose import rules
from curator.chat.answers.prose.reader import read


@pytest.mark.parametrize("table", ["IN_ITS_CLAUSE", "IN_A_REMARK"])
def test_each_rule_gives_its_example_its_stance_and_no_other_rule_does(table, monkeypatch):
    def stance(example):
        claims = read("money", render(example)).claims
        return next(claim.stance for claim in claims if claim.found.value == 5)

    whole = getattr(rules, table).rules
    assert [rule.example for rule in whole if stance(rule.example) != rule.stance] == []
    needless = []
    for rule in whole:
        others = rules.Table([each for each in whole if each is not rule])
        monkeypatch.setattr(rules, table, others)
        needless += [rule.example] * (stance(rule.example) == rule.stance)
    assert needless == []
