"""Telling from a verifier's log that something it set out to fetch did not arrive."""

import re

from curator.contract import CouldNotRun

FAILED_DOWNLOAD = re.compile(
    r"Temporary failure (?:in name resolution|resolving)|Could not resolve (?:host|proxy)"
    r"|Name or service not known|unable to resolve host|no such host|EAI_AGAIN|ENOTFOUND"
    r"|Network is unreachable|No route to host|Failed to (?:connect|fetch|download)"
    r"|(?:Could not|Couldn't|Unable to) connect to|Failed to establish a new connection"
    r"|No matching distribution found|Could not transfer artifact|Could not (?:GET|HEAD) '"
    r"|npm (?:ERR!|error) network|spurious network error|TLS handshake timeout"
    r"|dial tcp \S+ i/o timeout|curl: \((?:5|6|28|35|56|60)\)|returned error: (?:429|5\d\d)"
    r"|certificate (?:has expired|verify failed)",
    re.IGNORECASE,
)
THIS_MACHINE = re.compile(r"localhost|\b127\.\d+\.\d+\.\d+|\b0\.0\.0\.0|::1\b|\.sock\b")
QUOTED_BY_A_TEST = re.compile(r"\s*(?:E  |> |FAILED |assert|expect)|.*AssertionError")


class DownloadFailed(CouldNotRun):
    """The verifier gave a 0 after a download of its own had failed."""


def failed_downloads(log: str) -> set[str]:
    """The kinds of network failure in a log.

    A service that the agent was to start is not the network, and nor is a failed assertion.
    """
    return {
        found[0].lower()
        for line in log.splitlines()
        if (found := FAILED_DOWNLOAD.search(line))
        and not (THIS_MACHINE.search(line) or QUOTED_BY_A_TEST.match(line))
    }
