"""A loopback server that plays back exchanges with a real Mattermost, or records them.

It knows nothing of the API: a request that was not recorded is refused. Recordings keep no
password, token or host name, and of the server's configuration only the two settings that we read.
"""

import json
import re
import socket
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread

import requests

HANG_UP = "hang up"

_PASSWORD = re.compile(r'(?<="password": ")[^"]+')
_MAKER = re.compile(rf"process \d+ on {re.escape(socket.gethostname())}")
_SETTINGS = ("EnableUserAccessTokens", "EnableAPITeamDeletion")


def _anonymised(text):
    return _MAKER.sub("process 1 on another-host", _PASSWORD.sub("password", text))


class Playback:
    def __init__(self, path):
        self._answers = defaultdict(deque)
        for line in path.read_text(encoding="utf-8").splitlines():
            request, answer = json.loads(line)
            self._answers[json.dumps(request)].append(answer)

    def answer(self, request):
        request = [*request[:3], json.loads(_anonymised(json.dumps(request[3])))]
        if answers := self._answers[json.dumps(request)]:
            return answers.popleft()
        return [501, {}, {"id": "relay", "message": f"not recorded: {request}"}]


class Recorder:
    """The client is handed stand-ins for tokens, so the real ones are never written."""

    def __init__(self, url):
        self._url, self._tokens, self._lock = url, {}, Lock()
        self._session = requests.Session()
        self._session.trust_env = False
        self.lines = []

    def answer(self, request):
        method, path, token, body = request
        with self._lock:
            real = {"Authorization": f"Bearer {self._tokens[token]}"} if token else {}
            response = self._session.request(method, self._url + path, json=body, headers=real)
            content, headers = response.json(), {}
            if "Token" in response.headers:
                headers["Token"] = self._stand_in(response.headers["Token"])
            if isinstance(content, dict) and "token" in content:
                content["token"] = self._stand_in(content["token"])
            if isinstance(content, dict) and (settings := content.get("ServiceSettings")):
                content = {"ServiceSettings": {name: settings[name] for name in _SETTINGS}}
            answer = [response.status_code, headers, content]
            self.lines.append(_anonymised(json.dumps([request, answer])) + "\n")
            return json.loads(self.lines[-1])[1]

    def _stand_in(self, token):
        name = f"token-{len(self._tokens)}"
        self._tokens[name] = token
        return name


class Relay(ThreadingHTTPServer):
    def __init__(self, source):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.source, self.seen, self.faults = source, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def fail_next(self, request, *answers):
        """Give these answers to the next requests that match, such as `POST /posts`."""
        self.faults += [(re.compile(request), answer) for answer in answers]

    def answer(self, request):
        line = f"{request[0]} {request[1].removeprefix('/api/v4').partition('?')[0]}"
        self.seen.append(line)
        if self.faults and self.faults[0][0].fullmatch(line):
            return self.faults.pop(0)[1]
        return self.source.answer(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        answer = self.server.answer([self.command, self.path, token, json.loads(body or "null")])
        if answer == HANG_UP:
            self.close_connection = True
            return
        status, headers, content = answer
        payload = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(payload)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
