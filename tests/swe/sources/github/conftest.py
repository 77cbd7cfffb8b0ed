import time
from types import SimpleNamespace

import pytest

from curator.swe.sources.github import client
from tests.swe.sources.github.server import TOKEN, FakeGitHub


@pytest.fixture(autouse=True)
def github(tmp_path, monkeypatch):
    """Used by every test here, so that none can reach the real GitHub."""
    server = FakeGitHub()
    project = tmp_path / "mon projet é"
    project.mkdir()
    (project / "config.yaml").touch()
    monkeypatch.chdir(project)
    monkeypatch.setenv("GITHUB_API_URL", server.address)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GITHUB_TOKENS", raising=False)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The client's sleeps, which take no time and move its clock."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, time=lambda: time.time() + sum(slept))
    monkeypatch.setattr(client, "time", clock)
    return slept
