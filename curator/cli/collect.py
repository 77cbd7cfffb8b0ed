from pathlib import Path
from typing import Annotated

from typer import Option, echo


def collect(
    languages: Annotated[
        str | None, Option(help="Names between commas, or `all`. [default: from config.yaml]")
    ] = None,
    repo_num: Annotated[
        int | None,
        Option("--repo-num", "--repo_num", min=1, help="Repositories to keep for each language."),
    ] = None,
    max_prs_per_repo: Annotated[
        int | None,
        Option("--max-prs-per-repo", "--max_prs_per_repo", min=1, help="Candidates of each."),
    ] = None,
    output_dir: Annotated[
        Path | None, Option("--output-dir", "--output_dir", help="Where the lists go.")
    ] = None,
    max_candidate_repos: Annotated[
        int | None, Option(min=1, help="Look at no more search results than this.")
    ] = None,
    require_issue: Annotated[
        bool, Option(help="Keep only pull requests that close exactly one issue.")
    ] = True,
    force_recheck_all: Annotated[
        bool, Option("--force-recheck-all", help="Read again the repositories of earlier runs.")
    ] = False,
) -> None:
    """Search GitHub for candidate pull requests, and list them by language."""
    from curator.config import load_config, project_folder
    from curator.config.pipeline import Collection
    from curator.contract import CouldNotRun
    from curator.files import validate
    from curator.swe.sources.github import selection
    from curator.swe.sources.github.client import GitHub, find_tokens
    from curator.swe.sources.github.collector import Collector, Goal

    def notify(message: str) -> None:
        echo(message, err=True)

    config, project = load_config(), project_folder()
    settings = config.collection
    if not settings.enabled:
        echo("Nothing collected: pr_collection.enabled is false in config.yaml.")
        return
    chosen = (
        validate(Collection, {"languages": languages}, "--languages") if languages else settings
    )
    filters = selection.with_environment(settings.filters)
    github = GitHub(find_tokens(config, project), notify)
    unreadable = []
    for language in dict.fromkeys(chosen.languages):
        echo(language)
        overrides = selection.overridden(filters, language)
        for key, value in overrides.items():
            echo(f"  override for {language}: {key} is {value}, not {getattr(filters, key)}")
        goal = Goal(
            language,
            filters.model_copy(update=overrides),
            repositories=repo_num or settings.repo_num,
            pulls_a_repository=max_prs_per_repo or settings.max_prs_per_repo,
            require_issue=require_issue,
            recheck=force_recheck_all,
            most_searched=max_candidate_repos,
        )
        collector = Collector(github, goal, notify)
        listed = collector.collect(output_dir or project / settings.output_dir)
        unreadable += collector.unreadable
        echo(collector.repositories.describe("repositories"))
        echo(collector.pulls.describe("pull requests"))
        echo(f"  {listed.path}: {len(listed)} candidates of {len(listed.numbers)} repositories")
    echo(f"Requests to GitHub: {github.requests}")
    if unreadable:
        raise CouldNotRun(f"GitHub kept failing on {', '.join(unreadable)}; run again to retry")
