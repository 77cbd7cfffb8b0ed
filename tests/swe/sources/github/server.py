"""A GitHub on loopback: GraphQL over plain objects, and git over HTTP.

Where CURATOR_GITHUB_SCHEMA names GitHub's published schema.graphql, every query is validated
against it and executed by it, so every reply conforms. Without it, queries are only executed.
"""

import json
import os
import re
import subprocess
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import graphql

SCHEMA_FILE = os.environ.get("CURATOR_GITHUB_SCHEMA")
TOKEN = "ghp_loopbackToken"
MERGED_AT = "2026-03-01T12:00:00Z"


@cache
def schema():
    document = graphql.parse(Path(SCHEMA_FILE).read_text(), no_location=True)
    return graphql.build_ast_schema(document, assume_valid=True)


@lru_cache(maxsize=64)
def parsed(query):
    document = graphql.parse(query, no_location=True)
    if SCHEMA_FILE:
        assert graphql.validate(schema(), document) == []
    return document


class NotFound(Exception):
    pass


def connection(items, **extra):
    def page(_, first=None, last=None, after=None, **__):
        assert 1 <= (first or last or 0) <= 100, "a connection needs first or last, of 1 to 100"
        start = max(len(items) - last, 0) if last else int(after or 0)
        end = start + (first or last)
        info = {"hasNextPage": end < len(items), "endCursor": str(end)}
        return {"nodes": items[start:end], "pageInfo": info, "totalCount": len(items), **extra}

    return page


def issue(body="Adding two numbers gives their difference.", **fields):
    defaults = {"id": "I_1", "title": "Sums are wrong", "closed": True, "lastEditedAt": None}
    return {"__typename": "Issue", "body": body, **defaults, **fields}


def pull(number, paths=("calc.py", "tests/test_calc.py"), issues=None, messages=(), **fields):
    return {
        "__typename": "PullRequest",
        "number": number,
        "title": "Correct the sum",
        "body": "",
        "changedFiles": len(paths),
        "additions": 5,
        "deletions": 1,
        "files": connection([{"path": path} for path in paths]),
        "closingIssuesReferences": connection([issue()] if issues is None else issues),
        "commits": connection([{"commit": {"message": message}} for message in messages]),
        "mergedAt": MERGED_AT,
        "baseRefOid": "1" * 40,
        "headRefOid": "2" * 40,
        "mergeCommit": None,
        **fields,
    }


@dataclass
class Repository:
    name: str
    pulls: list = field(default_factory=lambda: [pull(n) for n in range(1, 6)])
    stars: int = 100
    sizes: dict = field(default_factory=lambda: {"Python": 100})
    root: tuple = ("pyproject.toml",)
    pushed: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    created: str = "2020-01-01T00:00:00Z"
    issues: dict = field(default_factory=dict)
    earlier_names: list = field(default_factory=list)
    folder: Path | None = None
    url: str | None = None

    def __post_init__(self):
        self.id = f"R_{self.name}"

    def rename(self, name):
        self.earlier_names.append(self.name)
        self.name = name

    def node(self, address):
        def numbered(_, number):
            found = {**self.issues, **{each["number"]: each for each in self.pulls if each}}
            if number not in found:
                raise NotFound(f"Could not resolve to a node with the number of {number}.")
            return found[number]

        merged = [each for each in reversed(self.pulls) if each is None or each["mergedAt"]]
        edges = [{"size": size, "node": {"name": name}} for name, size in self.sizes.items()]
        return {
            "__typename": "Repository",
            "id": self.id,
            "nameWithOwner": self.name,
            "url": self.url or f"{address}/{self.name}",
            "stargazerCount": self.stars,
            "pushedAt": self.pushed,
            "languages": connection([], edges=edges, totalSize=sum(self.sizes.values())),
            "object": {"__typename": "Tree", "entries": [{"name": name} for name in self.root]},
            "pullRequests": connection(merged),
            "pullRequest": numbered,
            "issueOrPullRequest": numbered,
        }

    def matches(self, terms):
        low, _, high = terms["stars"].removeprefix(">=").partition("..")
        first, _, last = terms.get("created", "0..9").partition("..")
        language = next(iter(self.sizes)).lower().replace("c++", "cpp")
        in_range = int(low) <= self.stars <= int(high or self.stars)
        return language == terms["language"] and in_range and first <= self.created <= last


class FakeGitHub(ThreadingHTTPServer):
    """`intercept(variables)` may return (status, headers, body) to answer in place of the API."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repositories = []
        self.intercept = lambda variables: None
        self.queries = []
        self.fetches = []
        self.api_path = "/graphql"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def fail_with(self, *replies):
        """Answer the next requests with these; None lets one through."""
        upcoming = iter(replies)
        self.intercept = lambda variables: next(upcoming, None)

    def find(self, name):
        for each in self.repositories:
            if name.lower() in map(str.lower, [each.name, *each.earlier_names]):
                return each
        raise NotFound(f"Could not resolve to a Repository with the name '{name}'.")

    def search(self, info, query, type, **page):
        terms = dict(term.split(":", 1) for term in query.split())
        found = sorted((r for r in self.repositories if r.matches(terms)), key=lambda r: -r.stars)
        result = connection(found[:1000], repositoryCount=len(found))(info, **page)
        return {**result, "nodes": [each.node(self.address) for each in result["nodes"]]}

    def execute(self, query, variables):
        root = {
            "search": self.search,
            "repository": lambda _, owner, name, **__: self.find(f"{owner}/{name}").node(
                self.address
            ),
        }
        missing = []
        if SCHEMA_FILE:
            result = graphql.execute_sync(schema(), parsed(query), root, variable_values=variables)
            assert all(isinstance(each.original_error, NotFound) for each in result.errors or [])
            data, missing = result.data, [(e.message, e.path) for e in result.errors or []]
        else:
            data = _select(root, parsed(query).definitions[0], variables, missing)
        errors = [{"type": "NOT_FOUND", "message": text, "path": path} for text, path in missing]
        return {"data": data, **({"errors": errors} if errors else {})}


def _select(value, parent, variables, missing):
    if value is None or parent.selection_set is None:
        return value
    if isinstance(value, list):
        return [_select(each, parent, variables, missing) for each in value]
    result = {}
    for node in parent.selection_set.selections:
        if isinstance(node, graphql.InlineFragmentNode):
            if node.type_condition.name.value == value["__typename"]:
                result |= _select(value, node, variables, missing)
            continue
        key, child = (node.alias or node.name).value, value[node.name.value]
        arguments = {
            each.name.value: graphql.value_from_ast_untyped(each.value, variables)
            for each in node.arguments or ()
        }
        try:
            child = child(None, **arguments) if callable(child) else child
        except NotFound as error:
            missing.append((str(error), [key]))
            child = None
        result[key] = _select(child, node, variables, missing)
    return result


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if route := re.fullmatch(r"/(.+?)(/info/refs|/git-upload-pack)\??(.*)", self.path):
            return self.serve_git(*route.groups(), content)
        if self.path != self.server.api_path:
            return self.answer(404, {}, b"<html>Not here</html>")
        request = json.loads(content)
        self.server.queries.append((self.headers["Authorization"], request["variables"]))
        reply = self.server.intercept(request["variables"])
        if reply == "hang up":
            return None
        if reply is None:
            try:
                reply = 200, {}, self.server.execute(request["query"], request["variables"])
            except AssertionError as error:
                reply = 200, {}, {"errors": [{"message": f"invalid query: {error}"}]}
        status, headers, body = reply
        return self.answer(status, headers, json.dumps(body).encode())

    do_GET = do_POST

    def serve_git(self, name, action, query, content):
        if action == "/info/refs":
            self.server.fetches.append((name, self.headers["Authorization"]))
        folder = self.server.find(name).folder
        if folder is None:
            return self.answer(404, {}, b"")
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(folder / ".git"),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": action,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=content, env=variables, capture_output=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        return self.answer(200, dict(h.split(": ", 1) for h in head.decode().splitlines()), body)

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
