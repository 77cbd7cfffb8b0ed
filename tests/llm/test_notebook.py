import json
from pathlib import Path

import pytest
import requests

from curator.contract import CouldNotRun
from curator.llm import complete, connect
from tests.llm.providers import ollama

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "colab_ollama.ipynb"


def test_the_proxy_passes_on_only_chat_requests_with_the_token(server, monkeypatch):
    cells = {cell["id"]: cell for cell in json.loads(NOTEBOOK.read_bytes())["cells"]}
    names = {}
    exec("".join(cells["proxy"]["source"]), names)
    names["OLLAMA_PORT"] = server.server_port
    server.script(ollama("Hello."))
    url = f"http://127.0.0.1:{names['proxy'].server_port}"
    monkeypatch.setenv("OLLAMA_URL", url)
    with names["proxy"]:
        with pytest.raises(CouldNotRun, match=r"401.*OLLAMA_API_KEY"):
            complete(connect("ollama:m"), "Hi.")
        headers = {"Authorization": f"Bearer {names['TOKEN']}"}
        assert requests.post(f"{url}/api/pull", headers=headers).status_code == 404
        assert server.requests == []
        monkeypatch.setenv("OLLAMA_API_KEY", names["TOKEN"])
        assert complete(connect("ollama:m"), "Hi.") == "Hello."
        names["proxy"].shutdown()
