"""A download that failed is told from a test that did."""

import pytest

from curator.harbor.downloads import failed_downloads

NETWORK = [
    "curl: (7) Failed to connect to example.com port 443 after 3 ms: Couldn't connect to server",
    "curl: (22) The requested URL returned error: 503",
    "E: Failed to fetch http://example.com/debian/pool/main/c/curl.deb",
    "wget: unable to resolve host address 'example.com'",
    "ERROR: No matching distribution found for pytest==8.4.1",
    "npm error network request to https://example.com/mocha failed",
    "go: example.com/a@v1: dial tcp: lookup example.com: no such host",
    "warning: spurious network error (2 tries remaining)",
    "[ERROR] Could not transfer artifact a:b:pom:1 from/to central",
]
THE_AGENTS_DOING = [
    "curl: (7) Failed to connect to localhost port 8080",
    "HTTPConnectionPool(host='127.0.0.1', port=80): Failed to establish a new connection",
    "E       assert 'Could not resolve host' in ''",
    "AssertionError: Failed to fetch the report",
    "3 failed, 2 passed",
]


@pytest.mark.parametrize("line", NETWORK + THE_AGENTS_DOING)
def test_only_the_networks_failures_are_found(line):
    assert bool(failed_downloads(f"before\n{line}\nafter")) == (line in NETWORK)
