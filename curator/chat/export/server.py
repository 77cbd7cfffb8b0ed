"""The workspace inside the agent's container. It runs as root, and knows no grader or marker."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from threading import Lock

from pydantic import TypeAdapter

from curator.chat.episode import Episode
from curator.chat.export.client import SOCKET
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.task import Task
from curator.chat.tools import TOOLS, Result
from curator.chat.workspaces.world import World
from curator.contract import BadInput
from curator.files import parse_json

MAX_REQUEST_BYTES = 1 << 18
MAX_WRITES = 1_000


def dump_world(world: World) -> bytes:
    """What the tools could show, and nothing that says which posts matter."""
    plain = vars(replace(world, markers={}))
    return json.dumps(plain, default=sorted).encode()


class _Ungraded(Stage):
    def __init__(self, world: World) -> None:
        self.task = Task.model_construct(prompt="")  # type: ignore[call-arg]
        self.world = world


class WorkspaceServer(ThreadingUnixStreamServer):
    """Appends each write to `log`, which is all that the verifier gets."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, world: bytes, log: Path, address: str) -> None:
        self._episode = Episode(_Ungraded(TypeAdapter(World).validate_json(world)))
        self._log, self._writes, self._lock = log, 0, Lock()
        log.touch()
        Path(address).unlink(missing_ok=True)
        super().__init__(address, _Handler)
        Path(address).chmod(0o666)

    def answer(self, request: bytes) -> Result:
        if len(request) > MAX_REQUEST_BYTES:
            return {"error": f"a call may be at most {MAX_REQUEST_BYTES} bytes"}
        name, _, given = request.decode(errors="replace").partition("\n")
        try:
            arguments = parse_json(given, "the arguments")
        except BadInput as error:
            return {"error": str(error)}
        writes = name in TOOLS and TOOLS[name].writes
        with self._lock:
            if writes and self._writes >= MAX_WRITES:
                return {"error": f"an episode may make at most {MAX_WRITES} writes"}
            result = self._episode.call(name, arguments)
            if writes and "error" not in result:
                self._writes += 1
                with self._log.open("a") as log:
                    print(json.dumps([name, arguments]), file=log)
        return result


class _Handler(StreamRequestHandler):
    server: WorkspaceServer
    timeout = 30

    def handle(self) -> None:
        result = self.server.answer(self.rfile.read(MAX_REQUEST_BYTES + 1))
        self.wfile.write(json.dumps(result, ensure_ascii=False).encode(errors="replace") + b"\n")


if __name__ == "__main__":
    world_file, log_file = map(Path, sys.argv[1:])
    WorkspaceServer(world_file.read_bytes(), log_file, SOCKET).serve_forever()
