"""The image of an exported task, which carries its own copy of the chat library."""

import gzip
import io
import tarfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

DEFAULT_BASE_IMAGE = "python:3.12-slim-bookworm"
HOME = "/opt/chat"
PYTHON = f"{HOME}/venv/bin/python"
LOG = f"{HOME}/writes.jsonl"

_LIBRARY = Path(__file__).parents[2]
_LEFT_OUT = {
    *("__pycache__", "builtin", "calibration", "cli", "harbor"),
    *("llm", "mattermost", "probes", "swe"),
}
_REQUIREMENTS = (
    *("filelock", "markdown-it-py", "pydantic"),
    *("pyyaml", "snowballstemmer", "text2num"),
)


def dockerfile(base_image: str) -> str:
    """Only the last layer differs between tasks."""
    pins = " ".join(f"{name}=={version(name)}" for name in _REQUIREMENTS)
    start = f"(cd {HOME} && exec {PYTHON} -m curator.chat.export.server world.json {LOG}) &"
    return f"""\
FROM {base_image}
RUN useradd --create-home agent && mkdir -m 700 {HOME} && python3 -m venv {HOME}/venv \\
 && {PYTHON} -m pip install --no-cache-dir {pins}
ADD runtime.tar.gz {HOME}/
RUN install -m 755 {HOME}/curator/chat/export/client.py /usr/local/bin/chat \\
 && cd {HOME} && {PYTHON} -c 'import curator.chat.export.server'
WORKDIR /home/agent
ENTRYPOINT ["sh", "-c", "{start} exec \\"$@\\"", "sh"]
COPY world.json {HOME}/
"""


@cache
def runtime_archive() -> bytes:
    """The library without its families, which hold the graders. The same bytes each time."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in sorted(_LIBRARY.rglob("*")):
            name = path.relative_to(_LIBRARY)
            if path.is_file() and not _LEFT_OUT.intersection(name.parts):
                content = path.read_bytes()
                entry = tarfile.TarInfo(f"curator/{name.as_posix()}")
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), mtime=0)
