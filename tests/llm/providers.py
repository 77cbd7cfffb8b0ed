"""A loopback server that answers as each provider's API does."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789"


def ollama(text="", calls=(), *, cut=False, tokens=10):
    calls = [{"function": {"name": name, "arguments": args}} for name, args in calls]
    return {
        "message": {"role": "assistant", "content": text, "tool_calls": calls},
        "done": True,
        "done_reason": "length" if cut else "stop",
        "prompt_eval_count": tokens,
        "eval_count": 3,
    }


def openai(text="", calls=(), *, cut=False, tokens=10):
    calls = [
        {
            "id": f"id{number}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": args if isinstance(args, str) else json.dumps(args),
            },
        }
        for number, (name, args) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text or None, "tool_calls": calls or None}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 3},
    }


def anthropic(text="", calls=(), *, cut=False, tokens=10):
    uses = [
        {"type": "tool_use", "id": f"id{number}", "name": name, "input": args}
        for number, (name, args) in enumerate(calls)
    ]
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": text}, *uses],
        "stop_reason": "max_tokens" if cut else "tool_use" if uses else "end_turn",
        "usage": {"input_tokens": tokens, "output_tokens": 3},
    }


PROVIDERS = {"ollama": ollama, "openai": openai, "anthropic": anthropic}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.last_path, self.server.last_headers = self.path, self.headers
        answer = self.server.answer(request)
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    """Replace `answer` with a function of the request, or `script` the answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    def script(self, *answers):
        """Each a body or (status, body). The last is repeated."""
        left = list(answers)
        self.answer = lambda _: left.pop(0) if len(left) > 1 else left[0]


@contextmanager
def serving(monkeypatch):
    """A provider at which every back end is aimed."""
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        for name in ("OLLAMA_URL", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
            monkeypatch.setenv(name, server.url)
        for name in PROVIDERS:
            monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)
        monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
        yield server
        server.shutdown()
