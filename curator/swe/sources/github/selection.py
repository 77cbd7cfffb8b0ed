"""Why a repository or a pull request is not a candidate. The cheapest reason comes first."""

import os
import re
from datetime import UTC, datetime

from curator.config.pipeline import Filters
from curator.files import validate
from curator.swe.languages import Language, languages
from curator.swe.sources.github.client import Json
from curator.swe.sources.github.queries import nodes

ENVIRONMENT_PREFIX = "LEGOFLOW_CURATOR_PR_"

_NOT_A_PROJECT = re.compile(
    r"^(awesome-|tutorial|example|demo|sample|\.|learn-|how-to-|cookbook|cheatsheet|boilerplate"
    r"|starter-|template-|dotfiles$)"
    r"|(-awesome|tutorial|example|demo|sample|-learn|-starter|-template)$",
    re.IGNORECASE,
)
_CHORE = re.compile(
    r"^(bump( |[v\d])|revert[ :]|\[skip ci\]|\[ci skip\]|v?\d+\.\d+\.\d+$)"
    r"|renovate|dependabot|greenkeeper|snyk",
    re.IGNORECASE,
)


def with_environment(filters: Filters) -> Filters:
    for key in Filters.model_fields:
        variable = ENVIRONMENT_PREFIX + key.upper()
        if value := os.environ.get(variable, "").strip():
            filters = validate(Filters, {**dict(filters), key: value}, variable)
    return filters


def overridden(filters: Filters, language: str) -> dict[str, float]:
    overrides = languages()[language].github.filters
    return {key: value for key, value in overrides.items() if getattr(filters, key) != value}


def repository_fault(repository: Json, language: str, filters: Filters) -> str | None:
    if _NOT_A_PROJECT.search(repository["nameWithOwner"].partition("/")[2]):
        return "named like a list, demo or template"
    if repository["stargazerCount"] < filters.min_stars:
        return "too few stars"
    pushed = repository["pushedAt"]
    idle = (datetime.now(UTC) - datetime.fromisoformat(pushed)).days if pushed else None
    if idle is None or idle > filters.max_days_since_push:
        return "no recent push"
    if repository["pullRequests"]["totalCount"] < filters.min_merged_prs:
        return "too few merged pull requests"
    search = languages()[language].github
    if _share(repository["languages"], search.name) < filters.min_language_percentage:
        return "too little of the language"
    root = (entry["name"] for entry in (repository["object"] or {}).get("entries") or [])
    if search.root_file and not any(re.fullmatch(search.root_file, name) for name in root):
        return "no build file in the root"
    return None


def _share(written_in: Json | None, language: str) -> float:
    if not written_in or not written_in["totalSize"]:
        return 0
    edges = (edge for edge in written_in["edges"] or [] if edge)
    sizes = {edge["node"]["name"].lower(): edge["size"] for edge in edges}
    return float(sizes.get(language.lower(), 0) / written_in["totalSize"])


def pull_fault(pull: Json, filters: Filters, *, require_issue: bool) -> str | None:
    if _CHORE.search(pull["title"].strip()):
        return "a version bump or a revert"
    if pull["changedFiles"] < filters.min_files_changed:
        return "too few files"
    if pull["changedFiles"] > filters.max_files_changed:
        return "too many files"
    if pull["additions"] + pull["deletions"] > filters.max_lines_changed:
        return "too many lines"
    if len((pull["body"] or "").strip()) < filters.min_pr_body_length:
        return "description too short"
    return _issue_fault(nodes(pull["closingIssuesReferences"]), filters) if require_issue else None


def _issue_fault(issues: list[Json], filters: Filters) -> str | None:
    if len(issues) != 1:
        return "closes several issues" if issues else "no linked issue"
    if not issues[0]["closed"]:
        return "issue still open"
    if len((issues[0]["body"] or "").strip()) < filters.min_issue_body_length:
        return "issue too short"
    return None


def content_fault(paths: list[str] | None, language: Language) -> str | None:
    if paths is None:
        return "GitHub will not list its files"
    tests = [path for path in paths if language.paths.role(path) == "tests"]
    has_source = any(path.endswith(language.suffixes) for path in paths)
    if not tests and not (language.github.tests_inside_source and has_source):
        return "changes no test"
    return "changes only tests" if len(tests) == len(paths) else None
