import pytest

from curator.chat.workspaces.mattermost import server
from curator.chat.workspaces.mattermost.admin import (
    DEFAULT_URL,
    TOKEN_VARIABLE,
    URL_VARIABLE,
    addresses,
)
from curator.contract import BadInput


@pytest.fixture
def read(monkeypatch):
    def read(urls, tokens=""):
        monkeypatch.setenv(URL_VARIABLE, urls)
        monkeypatch.setenv(TOKEN_VARIABLE, tokens)
        return addresses()

    return read


def test_the_default_is_the_compose_files_server(read):
    assert read(" ") == ((DEFAULT_URL, ""),)


@pytest.mark.parametrize("separator", [",", ", ", " ", "\r\n"])
def test_each_server_of_a_pool_gets_its_own_token(read, separator):
    pool = read(f"https://a.invalid/{separator}http://[::1]:8066", f"first{separator}second")
    assert pool == (("https://a.invalid", "first"), ("http://[::1]:8066", "second"))
    assert "first" not in repr(pool)


@pytest.mark.parametrize(
    ("urls", "tokens", "cause"),
    [
        ("localhost:8065", "", "entry 1 is not a URL"),
        ("http://localhost http://localhost:port", "", "entry 2 is not a URL"),
        ("http://me:hunter2@localhost", "", "entry 1 is not a URL"),
        ("https://a.invalid", "", "not on loopback"),
        ("http://localhost.a.invalid", "", "not on loopback"),
        ("https://a.invalid,https://b.invalid", "hunter2", "one token for each of the 2 servers"),
        ("https://a.invalid", "“hunter2”", "characters that no token has"),
    ],
)
def test_a_bad_setting_names_its_cause_and_no_secret(read, urls, tokens, cause):
    with pytest.raises(BadInput, match=cause) as error:
        read(urls, tokens)
    assert "hunter2" not in str(error.value)


def test_a_pool_is_used_in_turn_and_each_server_is_set_up_once(read, monkeypatch):
    connected = []
    monkeypatch.setattr(server, "_servers", {})
    monkeypatch.setattr(server, "administrator", lambda address: connected.append(address.url))
    read("http://localhost:1,http://localhost:2")
    first, second, third = (server.next_server() for _ in range(3))
    assert first is third is not second
    assert sorted(connected) == ["http://localhost:1", "http://localhost:2"]
