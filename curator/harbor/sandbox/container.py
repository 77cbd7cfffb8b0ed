"""One fresh container: files in, commands under limits, files out."""

import base64
import json
import os
import shlex
import socket
import tarfile
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, NamedTuple, Self
from uuid import uuid4

from curator.contract import CouldNotRun
from curator.files import MEBIBYTE
from curator.harbor.sandbox.archives import Files, pack
from curator.harbor.sandbox.engine import engine, engine_errors
from curator.harbor.sandbox.watch import follow

OWNER_LABEL = "pytest-curator.owner"
MAX_PROCESSES = 4096
MAX_READ = 256 * MEBIBYTE
MAX_COPY = 4096 * MEBIBYTE

# The container lives while our end of its standard input is open. However this process ends,
# the kernel closes that, the command returns, and the engine removes the container.
KEEP_ALIVE = ["sh", "-c", "read _"]

# Leaving the engine's networking out altogether halves the time to start, and leaves these to us.
OFFLINE_FILES = {"/etc/hosts": b"127.0.0.1\tlocalhost\n::1\tlocalhost ip6-localhost ip6-loopback\n"}
# Engines differ on whether loopback has IPv6, so no proof may rest on it.
WITHOUT_IPV6 = {"net.ipv6.conf.all.disable_ipv6": "1"}

_removals: set[threading.Thread] = set()


@dataclass(frozen=True)
class Limits:
    cpus: float | None = None
    memory_mb: int | None = None
    network: bool = False


class CommandResult(NamedTuple):
    """How a command ended. `stopped` names a limit that it broke; `exit_code` is then None."""

    exit_code: int | None
    text: str
    stopped: str = ""


class Container:
    """A container that lives for one `with` block. It is offline unless `limits` say otherwise."""

    def __init__(
        self,
        image: str,
        limits: Limits | None = None,
        *,
        files: Files | None = None,
        env: Mapping[str, str] | None = None,
        workdir: str | None = None,
    ) -> None:
        self._image, self._limits, self._files = image, limits or Limits(), files
        self._env, self._workdir = dict(env or {}), workdir
        self._api = engine()
        self._lifeline: Any = None

    def __enter__(self) -> Self:
        try:
            self._start(WITHOUT_IPV6)
        except CouldNotRun as error:
            if "disable_ipv6" not in str(error):
                raise
            self._start({})  # The kernel has no IPv6 to switch off.
        return self

    def _start(self, sysctls: dict[str, str]) -> None:
        self.name = f"curator-{uuid4().hex[:16]}"
        offline = not self._limits.network
        try:
            with engine_errors(f"start a container of {self._image}"):
                self._create(sysctls if offline else {})
                self._lifeline = self._api.attach_socket(self.name, {"stdin": 1, "stream": 1})
                if files := {**(OFFLINE_FILES if offline else {}), **(self._files or {})}:
                    self.put(files)
                self._api.start(self.name)
        except BaseException:
            self._remove()
            raise

    def __exit__(self, *_: object) -> None:
        # Removal is mostly waiting, so the next container need not queue behind it.
        removal = threading.Thread(target=self._remove)
        _removals.add(removal)
        removal.start()

    def _create(self, sysctls: dict[str, str]) -> None:
        from docker.types import LogConfig

        limits = self._limits
        host = self._api.create_host_config(
            auto_remove=True,
            network_mode="default" if limits.network else "none",
            nano_cpus=int(limits.cpus * 1e9) if limits.cpus else None,
            mem_limit=limits.memory_mb * MEBIBYTE if limits.memory_mb else None,
            pids_limit=MAX_PROCESSES,
            sysctls=sysctls,
            log_config=LogConfig(type="none"),
        )
        self._api.create_container(
            self._image,
            KEEP_ALIVE,
            name=self.name,
            network_disabled=not limits.network,
            stdin_open=True,
            environment=self._env,
            labels={OWNER_LABEL: f"{socket.gethostname()} {os.getpid()}"},
            host_config=host,
            # The user's proxy settings can hold a password.
            use_config_proxy=False,
        )

    def _remove(self) -> None:
        with suppress(CouldNotRun), engine_errors("remove a container"):
            self._api.remove_container(self.name, force=True, v=True)
        if self._lifeline is not None:
            self._lifeline._response.close()
            self._lifeline.close()
        _removals.discard(threading.current_thread())

    def put(self, files: Files) -> None:
        self.put_archive(pack(files))

    def put_archive(self, archive: bytes | IO[bytes], folder: str = "/") -> None:
        with engine_errors("copy files into the container"):
            self._api.put_archive(self.name, folder, archive)

    def run(
        self,
        command: str,
        *,
        timeout: float = 600,
        user: str | int | None = None,
        env: Mapping[str, str] | None = None,
        workdir: str | None = None,
        log_file: str | None = None,
    ) -> CommandResult:
        """Run `command` through bash. One that breaks a limit lives on until the container goes.

        `log_file` names a file in which the command collects output, for the limit to cover it.
        """
        with engine_errors("run a command in the container"):
            execution = self._api.exec_create(
                self.name,
                ["bash", "-c", command],
                user="" if user is None else str(user),
                environment=dict(env or {}),
                workdir=workdir or self._workdir,
            )["Id"]
            stream = self._api.exec_start(execution, stream=True)
            text, stopped = follow(stream, timeout, lambda: self._size(log_file) if log_file else 0)
            code = None if stopped else self._api.exec_inspect(execution)["ExitCode"]
        if code is None and not stopped:
            raise CouldNotRun("the Docker engine dropped a running command")
        return CommandResult(code, text, stopped)

    def _size(self, path: str) -> int:
        """A file's size, or 0 if it cannot be told, since the clock has to keep running."""
        url = f"{self._api.base_url}/v{self._api.api_version}/containers/{self.name}/archive"
        with suppress(OSError, KeyError):
            headers = self._api.head(url, params={"path": path}, timeout=10).headers
            return int(
                json.loads(base64.b64decode(headers["X-Docker-Container-Path-Stat"]))["size"]
            )
        return 0

    def has(self, path: str) -> bool:
        return self.run(f"test -e {shlex.quote(path)}", user="root").exit_code == 0

    def changes(self) -> dict[str, bool]:
        """The paths that the engine sees differ from the image's, and whether each is still there.

        It goes by size and modification time, to the second, and does not look into volumes.
        """
        with engine_errors("list a container's changes"):
            return {each["Path"]: each["Kind"] != 2 for each in self._api.diff(self.name) or []}

    def written_since(self, marker: str) -> list[str]:
        """The files written after `marker` was, by a time that the kernel alone can set."""
        pruned = " -o ".join(f"-path {each}" for each in ("/proc", "/sys", "/dev"))
        search = rf"find / \( {pruned} \) -prune -o -type f -cnewer {shlex.quote(marker)} -print0"
        return self.run(f"{search} 2> /dev/null", user="root").text.split("\0")[:-1]

    @contextmanager
    def archive(self, path: str) -> Iterator[tarfile.TarFile | None]:
        """A file or folder, with entries named from its last part. None if it is not there."""
        from docker.errors import NotFound

        with tempfile.SpooledTemporaryFile(32 * MEBIBYTE) as spool:
            with engine_errors(f"copy {path} out of the container"):
                try:
                    chunks, _ = self._api.get_archive(self.name, path)
                except NotFound:
                    # The same status means that the whole container is gone, which this raises.
                    self._api.inspect_container(self.name)
                    chunks = iter(())
                for chunk in chunks:
                    spool.write(chunk)
                    if spool.tell() > MAX_COPY:
                        raise CouldNotRun(f"{path} is larger than {MAX_COPY // MEBIBYTE} MiB")
            if not spool.tell():
                yield None
                return
            spool.seek(0)
            with tarfile.open(fileobj=spool, mode="r:") as archive:
                yield archive

    def read(self, path: str) -> bytes | None:
        """A regular file's bytes, or None."""
        return self.read_folder(path).get("")

    def read_folder(self, path: str) -> dict[str, bytes]:
        """The regular files under `path`, by their path from it."""
        files = {}
        room = MAX_READ
        with self.archive(path) as archive:
            for entry in archive or ():
                if archive and entry.isreg() and (file := archive.extractfile(entry)):
                    if (room := room - entry.size) < 0:
                        raise CouldNotRun(f"{path} is larger than {MAX_READ // MEBIBYTE} MiB")
                    files[entry.name.partition("/")[2]] = file.read()
        return files


def wait_for_removals() -> None:
    for removal in list(_removals):
        removal.join()
