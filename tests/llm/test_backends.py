import json

import pytest

from curator.chat.tools import tool_specs
from curator.contract import BadInput, CouldNotRun
from curator.llm import ContextFull, Prompt, Settings, ToolResult, complete, connect
from curator.llm.text import NativeOrText
from tests.llm.providers import KEY, PROVIDERS, anthropic, ollama, openai

TOOLS = tool_specs()
OPENING = [Prompt("system", "Be brief."), Prompt("user", "Read finance and hr.")]
TWO_CALLS = [("read_channel", {"channel": "finance"}), ("read_channel", {"channel": "hr"})]

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


def two_turns(provider, result="{}"):
    backend = connect(f"{provider}:model:7b")
    first = backend.reply(OPENING, TOOLS)
    results = [ToolResult(call, result) for call in first.calls]
    return first, backend.reply([*OPENING, first, *results], TOOLS)


@each_provider
def test_calls_and_token_counts_are_read(server, provider):
    server.script(PROVIDERS[provider]("Looking.", TWO_CALLS))
    reply, _ = two_turns(provider)
    assert [(call.name, call.arguments) for call in reply.calls] == TWO_CALLS
    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("Looking.", 10, 3)
    assert server.requests[0]["model"] == "model:7b"
    assert KEY in str(server.last_headers)


def test_ollama_is_told_not_to_truncate(server):
    server.script(ollama(calls=TWO_CALLS))
    two_turns("ollama")
    request = server.requests[1]
    assert server.last_path == "/api/chat"
    assert (request["truncate"], request["shift"], request["stream"]) == (False, False, False)
    assert request["options"] == {"num_ctx": 16384, "num_predict": 4096}
    assert request["messages"][2]["tool_calls"][0]["function"]["arguments"] == TWO_CALLS[0][1]
    assert request["messages"][3]["tool_name"] == "read_channel"


def test_openai_gets_a_result_for_each_call(server):
    server.script(openai(calls=TWO_CALLS))
    two_turns("openai")
    *_, turn, first, second = server.requests[1]["messages"]
    assert json.loads(turn["tool_calls"][1]["function"]["arguments"]) == {"channel": "hr"}
    assert (first["tool_call_id"], second["tool_call_id"]) == ("id0", "id1")


def test_anthropic_gets_its_blocks_back_and_all_results_in_one_message(server):
    answer = anthropic(calls=TWO_CALLS)
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    answer["content"].insert(0, thinking)
    server.script(answer)
    two_turns("anthropic")
    request = server.requests[1]
    _, turn, results = request["messages"]
    assert server.last_path == "/v1/messages"
    assert request["system"] == [{"type": "text", "text": "Be brief."}]
    assert request["tools"][1]["input_schema"]["required"] == ["channel"]
    assert "temperature" not in request
    assert turn["content"] == [thinking, *answer["content"][2:]]
    assert [block["tool_use_id"] for block in results["content"]] == ["id0", "id1"]


def test_broken_arguments_are_the_models_mistake_and_are_not_sent_back(server):
    server.script(openai(calls=[("read_channel", '{"channel": ')]))
    reply, _ = two_turns("openai")
    assert "not valid JSON" in reply.calls[0].fault
    assert server.requests[1]["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("ollama", (500, {"error": "error parsing tool call: raw='{'"})),
        ("openai", (400, {"error": {"code": "tool_use_failed"}})),
    ],
)
def test_a_server_error_about_a_broken_call_is_the_models_mistake(server, provider, answer):
    server.script(answer)
    assert connect(f"{provider}:m").reply(OPENING, TOOLS).calls[0].fault


@each_provider
def test_a_busy_server_is_asked_again(server, provider):
    server.script((429, {"error": "busy"}), PROVIDERS[provider]("Hello."))
    assert complete(connect(f"{provider}:m"), "Hi.") == "Hello."


@each_provider
@pytest.mark.parametrize(
    "answer", [(401, {"error": f"bad key {KEY}"}), (500, "down"), "<html>", {}, []], ids=str
)
def test_a_failure_could_not_be_run_and_shows_no_key(server, provider, answer):
    server.script(answer)
    with pytest.raises(CouldNotRun) as raised:
        complete(connect(f"{provider}:m"), "Hi.")
    assert KEY not in str(raised.value)


@each_provider
def test_an_answer_cut_short_is_no_completion(server, provider):
    server.script(PROVIDERS[provider]("Half of", cut=True))
    with pytest.raises(CouldNotRun, match="cut short"):
        complete(connect(f"{provider}:m"), "Hi.")


@pytest.mark.parametrize(
    ("provider", "answer"),
    [
        ("ollama", (400, {"error": "the input length exceeds the context length"})),
        ("ollama", ollama("Half", cut=True, tokens=509)),
        ("openai", (400, {"error": {"message": "request exceeds the available context size"}})),
        ("anthropic", (400, {"error": {"message": "prompt is too long: 9 tokens > 8 maximum"}})),
        ("anthropic", anthropic() | {"stop_reason": "model_context_window_exceeded"}),
    ],
)
def test_a_full_context_is_named(server, provider, answer):
    server.script(answer)
    with pytest.raises(ContextFull):
        connect(f"{provider}:m", Settings(context=512)).reply(OPENING, TOOLS)


def test_silent_truncation_shows_in_the_token_counts(server):
    page = "a long post " * 400
    server.script(openai(calls=TWO_CALLS, tokens=1500), openai("Done.", tokens=4000))
    assert two_turns("openai", page)[1].text == "Done."
    server.script(openai(calls=TWO_CALLS, tokens=1500), openai("Done.", tokens=2040))
    with pytest.raises(ContextFull, match="read only 2040"):
        two_turns("openai", page)


@pytest.mark.parametrize(
    ("provider", "refusal"),
    [
        ("ollama", (400, {"error": "model does not support tools"})),
        ("openai", (400, {"error": {"message": "model does not support tools"}})),
        ("openai", openai("What tools?", tokens=25)),
    ],
)
def test_a_model_without_tools_gets_the_text_protocol(server, provider, refusal):
    server.script(refusal, PROVIDERS[provider]('{"name": "list_channels", "arguments": {}}'))
    backend = NativeOrText(connect(f"{provider}:m"))
    reply = backend.reply(OPENING, TOOLS)
    backend.reply([*OPENING, reply, ToolResult(reply.calls[0], "[]")], TOOLS)
    assert reply.calls[0].name == "list_channels"
    assert [bool(request.get("tools")) for request in server.requests] == [True, False, False]
    messages = server.requests[-1]["messages"]
    assert "- read_channel(channel" in messages[0]["content"]
    assert messages[-1] == {"role": "user", "content": "Result: []"}


@pytest.mark.parametrize(
    ("name", "message"), [("olama:m", "did you mean 'ollama'"), ("ollama", "name a model")]
)
def test_a_bad_name_is_explained(name, message):
    with pytest.raises(BadInput, match=message):
        connect(name)
