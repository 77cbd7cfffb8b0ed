"""A socket in front of the engine that a test can cut, which is how a dying engine looks."""

import os
import socket
import threading
from contextlib import suppress


class EngineProxy:
    def __init__(self, path, *, dies_at):
        """Every connection is cut once the bytes `dies_at` have been passed on to the engine."""
        self.address = f"unix://{path}"
        self._engine = os.environ.get("DOCKER_HOST", "/var/run/docker.sock").removeprefix("unix://")
        self._dies_at = dies_at
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        self._listener.listen()
        self._sockets = [self._listener]
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                engine = socket.socket(socket.AF_UNIX)
                engine.connect(self._engine)
                self._sockets += [client, engine]
                for pair in ((client, engine), (engine, client)):
                    threading.Thread(target=self._relay, args=pair, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError):
            while chunk := source.recv(65536):
                target.sendall(chunk)
                if self._dies_at in chunk:
                    self.die()
            target.shutdown(socket.SHUT_WR)

    def die(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
