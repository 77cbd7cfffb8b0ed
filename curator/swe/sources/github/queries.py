"""Every GraphQL document that is sent, and the way many look-ups share one request."""

from collections.abc import Sequence
from typing import NamedTuple

from curator.swe.sources.github.client import GitHub, Json, PageSize

_PAGE = "pageInfo { hasNextPage endCursor }"
_ISSUE = "id title body closed lastEditedAt"
_PULL = f"""number title body changedFiles additions deletions
    files(first: 100) {{ nodes {{ path }} {_PAGE} }}
    closingIssuesReferences(first: 5) {{ totalCount nodes {{ {_ISSUE} }} }}"""
_MERGE = """mergedAt baseRefOid headRefOid mergeCommit { oid }
    commits(last: 100) { totalCount nodes { commit { message } } }"""

SEARCH = f"""query($query: String!, $first: Int!, $after: String) {{
  search(type: REPOSITORY, query: $query, first: $first, after: $after) {{
    repositoryCount {_PAGE}
    nodes {{ ... on Repository {{
      id nameWithOwner stargazerCount pushedAt
      pullRequests(states: [MERGED], first: 1) {{ totalCount }}
      languages(first: 10, orderBy: {{field: SIZE, direction: DESC}}) {{
        totalSize edges {{ size node {{ name }} }}
      }}
      object(expression: "HEAD:") {{ ... on Tree {{ entries {{ name }} }} }}
    }} }}
  }}
}}"""


class Lookup(NamedTuple):
    """Fields to read from one repository. Each `$name` in them is a variable of the given type."""

    fields: str
    types: dict[str, str]


def _merged(order: str, fields: str) -> Lookup:
    return Lookup(
        f"""pullRequests(states: [MERGED], first: $first, after: $after,
            orderBy: {{field: {order}, direction: DESC}}) {{ {_PAGE} nodes {{ {fields} }} }}""",
        {"first": "Int!", "after": "String"},
    )


IDENTITY = Lookup("", {})
RECENTLY_UPDATED = _merged("UPDATED_AT", _PULL)
NEWEST = _merged("CREATED_AT", f"{_PULL} {_MERGE}")
PULL = Lookup(f"pullRequest(number: $number) {{ {_PULL} {_MERGE} }}", {"number": "Int!"})
ISSUE = Lookup(
    f"issueOrPullRequest(number: $number) {{ ... on Issue {{ {_ISSUE} }} }}", {"number": "Int!"}
)
FILES = Lookup(
    f"""pullRequest(number: $number) {{
        files(first: $first, after: $after) {{ nodes {{ path }} {_PAGE} }} }}""",
    {"number": "Int!", "first": "Int!", "after": "String"},
)


def look_up(
    github: GitHub, lookup: Lookup, wanted: Sequence[tuple[str, Json]]
) -> list[Json | None]:
    """One request for many (OWNER/NAME, variables). Renames are followed; what is gone is None."""
    types = {"owner": "String!", "name": "String!", **lookup.types}
    template = f"repository(owner: $owner, name: $name) {{ id nameWithOwner url {lookup.fields} }}"
    declared, fields = [], []
    variables: Json = {}
    for index, (repository, values) in enumerate(wanted):
        owner, name = repository.split("/")
        prefix = f"r{index}_"
        declared += [f"${prefix}{key}: {kind}" for key, kind in types.items()]
        fields.append(f"r{index}: {template.replace('$', f'${prefix}')}")
        variables |= {prefix + k: v for k, v in {"owner": owner, "name": name, **values}.items()}
    data = github.query(f"query({', '.join(declared)}) {{ {' '.join(fields)} }}", variables)
    return [data.get(f"r{index}") for index in range(len(wanted))]


def look_up_all(
    github: GitHub, lookup: Lookup, wanted: Sequence[tuple[str, Json]]
) -> list[Json | None]:
    found: list[Json | None] = []
    page = PageSize(100)

    def ask(size: int) -> list[Json | None]:
        return look_up(github, lookup, wanted[len(found) : len(found) + size])

    while len(found) < len(wanted):
        found.extend(page.fit(ask))
    return found


def look_up_page(
    github: GitHub, lookup: Lookup, page: PageSize, repository: str, values: Json
) -> Json | None:
    """One page of a connection, as long as the server can manage."""
    return page.fit(lambda n: look_up(github, lookup, [(repository, {**values, "first": n})]))[0]


def nodes(connection: Json | None) -> list[Json]:
    return [node for node in (connection or {}).get("nodes") or [] if node]


def changed_paths(github: GitHub, repository: str, pull: Json) -> list[str] | None:
    """Every changed path, or None if GitHub will not list them all."""
    files = pull["files"]
    paths = [node["path"] for node in nodes(files)]
    page = PageSize(100)
    while files and files["pageInfo"]["hasNextPage"]:
        place = {"number": pull["number"], "after": files["pageInfo"]["endCursor"]}
        more = look_up_page(github, FILES, page, repository, place)
        files = more and more["pullRequest"] and more["pullRequest"]["files"]
        paths += [node["path"] for node in nodes(files)]
    return paths if len(paths) >= pull["changedFiles"] else None
