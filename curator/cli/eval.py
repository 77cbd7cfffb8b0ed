from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

from curator.cli import _playing as playing
from curator.cli.report import RESULTS

CURRICULUM = Path("artifacts/curriculum")


def eval(
    backend: playing.BackendOption,
    tasks: Annotated[
        Path, Option("--tasks", "--curriculum-dir", help="Its listed tasks are played.")
    ] = CURRICULUM,
    out: Annotated[Path, Option(help="A folder, or a .jsonl file. A run resumes.")] = RESULTS,
    rollouts: Annotated[int, Option(min=1, help="Attempts at each task.")] = 4,
    count: Annotated[
        int | None, Option(min=1, help="At most this many tasks for each family and level.")
    ] = None,
    family: playing.FamilyOption = None,
    level: playing.LevelOption = None,
    workspace: playing.WorkspaceOption = playing.WorkspaceKind.embedded,
    protocol: playing.ProtocolOption = playing.Protocol.auto,
    concurrency: playing.ConcurrencyOption = 4,
    max_calls: playing.MaxCallsOption = None,
    max_tokens: playing.MaxTokensOption = 4096,
    temperature: playing.TemperatureOption = None,
    context: playing.ContextOption = 16384,
) -> None:
    """Have a model play the listed tasks, and save each rollout."""
    from curator.calibration.evaluation import Evaluation, KnownRewards, file_name, first_of_each
    from curator.calibration.results import appending
    from curator.calibration.terminal import printable
    from curator.chat import listed_tasks

    listed = listed_tasks(tasks)
    families = playing.picked("family", family, {task.template_id for task in listed})
    listed = [task for task in listed if task.template_id in families]
    levels = playing.picked("level", level, {task.difficulty for task in listed})
    listed = first_of_each([task for task in listed if task.difficulty in levels], count)
    player = playing.make_player(
        backend, workspace, protocol, max_calls, max_tokens, temperature, context
    )
    path = out if out.suffix.lower() == ".jsonl" else out / file_name(backend)
    with appending(path) as save, playing.progress_bar() as progress:
        jobs = KnownRewards(path, player).jobs_left(listed, rollouts)
        echo(f"{len(jobs)} rollouts to play; {len(listed) * rollouts - len(jobs)} are in {path}")
        evaluation = Evaluation(player, save, concurrency)
        bar = progress.add_task("", total=len(jobs))
        for number, rollout in enumerate(evaluation.play(jobs), start=1):
            progress.update(bar, advance=1, description=str(evaluation.totals))
            if progress.disable or rollout.passed is None:
                word = {True: "passed", False: "failed", None: "could not be run"}[rollout.passed]
                line = f"{number}/{len(jobs)} {rollout.task_id} {word}: {rollout.reason}"
                progress.console.out(printable(line), highlight=False)
    echo(evaluation.totals)
    if evaluation.totals.not_run:
        echo("The same command plays again what could not be run.")
        raise Exit(1)
