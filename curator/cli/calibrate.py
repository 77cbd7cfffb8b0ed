from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

from curator.cli import _playing as playing


def calibrate(
    backend: playing.BackendOption,
    family: playing.FamilyOption = None,
    level: playing.LevelOption = None,
    budget: Annotated[int, Option(min=1, help="Most rollouts for a family and level.")] = 200,
    out: Annotated[Path, Option(help="The folder for the rollouts.")] = Path(
        "artifacts/calibration"
    ),
    workspace: playing.WorkspaceOption = playing.WorkspaceKind.embedded,
    protocol: playing.ProtocolOption = playing.Protocol.auto,
    concurrency: playing.ConcurrencyOption = 4,
    max_calls: playing.MaxCallsOption = None,
    max_tokens: playing.MaxTokensOption = 4096,
    temperature: playing.TemperatureOption = None,
    context: playing.ContextOption = 16384,
) -> None:
    """Find knobs that put a model in the band, and save them in knobs.yaml."""
    from curator.calibration.evaluation import Evaluation, KnownRewards, file_name
    from curator.calibration.results import Rollout, appending
    from curator.calibration.statistics import Flag
    from curator.calibration.terminal import printable
    from curator.calibration.tuning import Tuner, advise, describe
    from curator.chat import load_families
    from curator.chat.authoring.generation import plan_recipes
    from curator.chat.authoring.knobs import save_knobs
    from curator.config import load_config
    from curator.contract import CouldNotRun

    families, band = load_families(), load_config().calibration.band
    recipes = plan_recipes(sorted(playing.picked("family", family, set(families))))
    levels = playing.picked("level", level, {recipe.level for recipe in recipes})
    recipes = sorted((each for each in recipes if each.level in levels), key=lambda r: r.level)
    player = playing.make_player(
        backend, workspace, protocol, max_calls, max_tokens, temperature, context
    )
    path, results, saved = out / file_name(backend), [], None
    with appending(path) as append, playing.progress_bar() as progress:
        bar = progress.add_task("", total=len(recipes))

        def save(rollout: Rollout) -> None:
            append(rollout)
            progress.update(bar, description=str(evaluation.totals))

        evaluation = Evaluation(player, save, concurrency)
        tuner = Tuner(evaluation, KnownRewards(path, player), band, budget)
        for recipe in recipes:
            try:
                tuned = tuner.tune(recipe)
            except CouldNotRun as error:
                if player.stopping.is_set():
                    raise
                print(printable(f"{recipe.family.name} {recipe.level}: could not be run {error}"))
            else:
                results.append(tuned)
                print(describe(tuned), flush=True)  # Unlike echo, this goes above the bar.
                if tuned.is_worth_saving(band):
                    saved = save_knobs(recipe.family.name, recipe.level, tuned.recipe.knobs)
            progress.advance(bar)
    for tuned in results:
        if not (tuned.finding.sure and tuned.finding.flag is Flag.IN_BAND):
            echo(f"{tuned.name}: {advise(tuned, results, list(families.values()))}.")
    echo(f"{evaluation.totals}; rollouts are in {path}")
    if unsaved := [tuned.name for tuned in results if not tuned.is_worth_saving(band)]:
        echo(f"No setting was in the band, so these keep their knobs: {', '.join(unsaved)}.")
    if saved:
        echo(f"Wrote {saved}, which `curator generate` and `pytest --curriculum` now use.")
    if len(results) < len(recipes):
        raise Exit(1)
