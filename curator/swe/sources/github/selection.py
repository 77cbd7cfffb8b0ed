"""Why a repository or a pull request is not a candidate. The cheapest reason comes first."""

import os
import re
from datetime import UTC, datetime

from curator.config.pipeline import Filters
from curator.files import validate
from curator.swe.languages import Language
from curator.swe.sources.github.client import Json
from curator.swe.sources.github.queries import nodes

ENVIRONMENT_PREFIX = "LEGOFLOW_CURATOR_PR_"

_SMALL_ECOSYSTEM = {"min_stars": 10, "min_merged_prs": 3}
_NATIVE = {
    **_SMALL_ECOSYSTEM,
    "min_language_percentage": 0.25,
    "max_days_since_push": 1825,
    "max_files_changed": 35,
    "max_lines_changed": 2000,
}
OVERRIDES: dict[str, dict[str, float]] = {
    "javascript": {"max_files_changed": 30},
    "typescript": {"max_files_changed": 30},
    "go": {"max_files_changed": 30},
    "rust": {**_SMALL_ECOSYSTEM, "min_language_percentage": 0.35, "max_files_changed": 30},
    "java": {
        "min_stars": 20,
        "min_merged_prs": 3,
        "min_language_percentage": 0.35,
        "max_days_since_push": 1460,
        "max_files_changed": 35,
        "max_lines_changed": 1800,
    },
    "c": _NATIVE,
    "cpp": _NATIVE,
}
"""Where an ecosystem needs other figures than the defaults. These beat config.yaml."""

_NODE = r"package\.json|package-lock\.json|yarn\.lock|pnpm-lock\.yaml"
_BUILD_FILES = {
    "python": r"requirements\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|(poetry|pdm)\.lock"
    r"|tox\.ini|environment\.yml|conda\.yaml",
    "javascript": _NODE,
    "typescript": rf"{_NODE}|tsconfig\.json",
    "go": r"go\.(mod|sum)|Gopkg\..*",
    "rust": r"Cargo\.(toml|lock)",
    "java": r"pom\.xml|(build|settings)\.gradle(\.kts)?|gradlew|mvnw",
}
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
    overrides = OVERRIDES.get(language, {})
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
    if _share(repository["languages"], language) < filters.min_language_percentage:
        return "too little of the language"
    root = (entry["name"] for entry in (repository["object"] or {}).get("entries") or [])
    if language in _BUILD_FILES and not any(re.fullmatch(_BUILD_FILES[language], n) for n in root):
        return "no build file in the root"
    return None


def _share(languages: Json | None, language: str) -> float:
    if not languages or not languages["totalSize"]:
        return 0
    edges = (edge for edge in languages["edges"] or [] if edge)
    sizes = {edge["node"]["name"].lower().replace("c++", "cpp"): edge["size"] for edge in edges}
    return float(sizes.get(language, 0) / languages["totalSize"])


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
    # Rust keeps tests inside source files, which only stage 3 opens.
    if not tests and not (language.name == "rust" and any(p.endswith(".rs") for p in paths)):
        return "changes no test"
    return "changes only tests" if len(tests) == len(paths) else None
