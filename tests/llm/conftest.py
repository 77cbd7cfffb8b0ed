import pytest

from tests.llm.providers import serving


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as provider:
        yield provider
