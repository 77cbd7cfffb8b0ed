from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

from curator.contract import BadInput, CouldNotRun

if TYPE_CHECKING:
    from curator.swe.sources.pull_request import PullRequest, Rejected


def create(
    repo: Annotated[str | None, Option(help="A clone's folder, or OWNER/NAME on GitHub.")] = None,
    pr: Annotated[
        list[int] | None, Option(min=1, help="Only this pull request. May be repeated.")
    ] = None,
    input_ids_file: Annotated[
        Path | None, Option(help="A list from `curator collect`, in place of --repo.")
    ] = None,
    output: Annotated[
        Path | None, Option(help="Holds py-cc/, go-cc/ and so on. [default: artifacts/swe_tasks]")
    ] = None,
    limit: Annotated[
        int | None, Option(min=1, help="Attempt no more of those that pass the filters.")
    ] = None,
    min_source_files: Annotated[int, Option(min=0)] = 1,
    max_source_files: Annotated[int, Option(min=1)] = 10,
    require_issue: Annotated[
        bool, Option(help="On GitHub, keep only pull requests with a linked issue.")
    ] = True,
    backend: Annotated[
        str | None, Option(help="PROVIDER:MODEL that rewrites the instruction.")
    ] = None,
    repeats: Annotated[
        int, Option(min=2, help="Runs of the tests with the fix, and as many without.")
    ] = 3,
    workers: Annotated[
        int | None,
        Option("--workers", "--n-concurrent", "-n", min=1, help="[default: one for each core]"),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Make again what an earlier run made or dropped.")
    ] = False,
) -> None:
    """Turn merged pull requests into Harbor tasks."""
    import os

    from rich.console import Console

    from curator.config import load_config, tasks_root
    from curator.llm import connect
    from curator.swe.create import CandidateOutcome, Options, create_tasks

    if min_source_files > max_source_files:
        raise BadInput("--min-source-files is more than --max-source-files")
    config = load_config()
    options = Options(
        output=output.expanduser() if output else tasks_root(),
        limit=limit,
        min_source_files=min_source_files,
        max_source_files=max_source_files,
        repeats=repeats,
        workers=workers or os.cpu_count() or 1,
        force=force,
        backend=connect(backend) if backend else None,
    )
    candidates = _candidates(repo, pr or [], input_ids_file, require_issue)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def show(outcome: CandidateOutcome) -> None:
        if outcome.fate != "filtered" or pr or input_ids_file:
            console.print(outcome.line())

    with console.status("building environments and running tests"):
        funnel = create_tasks(candidates, options, config, show)
    echo("\n".join(funnel.lines()))
    if funnel.ids("dropped", "failed"):
        echo(f"Details: {options.output / '.create/dropped'}")
    if funnel.ids("created", "kept"):
        echo(f"Prove them: pytest -n auto --harbor-lang=all --harbor-root {options.output}")
    if funnel.stopped:
        raise funnel.stopped
    if failed := funnel.ids("failed"):
        raise CouldNotRun(f"could not be run, and will be tried again: {', '.join(failed[:10])}")


def _candidates(
    repo: str | None, numbers: list[int], listing: Path | None, require_issue: bool
) -> "Iterable[PullRequest | Rejected]":
    from curator.swe.sources.history import merged_pull_requests

    if (repo is None) == (listing is None) or (listing and numbers):
        raise BadInput("give either --repo, with or without --pr, or --input-ids-file")
    if repo and (clone := Path(repo).expanduser()).is_dir():
        return merged_pull_requests(clone, numbers)

    from curator.swe.sources.github import GitHubSource, repository_named

    repository = repository_named(repo or "")
    if not (listing or repository):
        raise BadInput(f"--repo {repo}: neither a folder nor OWNER/NAME")
    source = GitHubSource(require_issue=require_issue, notify=lambda text: echo(text, err=True))
    return source.listed_in(listing) if listing else source.of_repository(str(repository), numbers)
