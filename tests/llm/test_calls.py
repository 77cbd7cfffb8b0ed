import pytest

from curator.llm.calls import calls_in, read_call

CALL = '{"name": "pin_message", "arguments": {"post_id": "a}b"}}'


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"I will {{pin}} it.\n```json\n{CALL}\n```",
        f"<tool_call>\n{CALL}\n</tool_call>",
        f'<think>{{"name": "finish"}}</think>{CALL}',
        f'It showed {{"name": "hr", "header": ""}}, so [{CALL}]',
        '{"tool": "pin_message", "args": {"post_id": "a}b"}}',
        '{"name": "pin_message", "parameters": "{\\"post_id\\": \\"a}b\\"}"}',
    ],
)
def test_a_call_is_found_however_it_is_wrapped(text):
    assert [(each.name, each.arguments) for each in calls_in(text)] == [
        ("pin_message", {"post_id": "a}b"})
    ]


@pytest.mark.parametrize(
    "text",
    ["Done.", '{"name": "create_channel", "arguments": {"name": "finish"}', '{"a":' * 100_000],
    ids=["prose", "unclosed", "deep"],
)
def test_a_broken_call_yields_none_from_its_insides(text):
    assert list(calls_in(text)) == []


@pytest.mark.parametrize(
    "arguments", ["{", "[1]", '{"page": NaN}', '{"text": "\\ud83d"}', '{"a":' * 20 + "1" + "}" * 20]
)
def test_arguments_that_cannot_be_sent_back_are_a_fault(arguments):
    call = read_call("send_message", arguments)
    assert call.fault
    assert call.arguments == {}


@pytest.mark.parametrize("arguments", [None, "", "null", {}])
def test_a_call_may_have_no_arguments(arguments):
    assert not read_call("finish", arguments).fault
