from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

RESULTS = Path("artifacts/results")


def report(
    results: Annotated[
        list[Path] | None, Argument(help=f"Results files, or folders of them. [default: {RESULTS}]")
    ] = None,
    html: Annotated[
        Path | None, Option(help=f"Write the page here. With no paths: {RESULTS}/report.html.")
    ] = None,
    k: Annotated[
        int | None, Option(min=1, help="The k of pass@k. [default: the fewest rollouts of a task]")
    ] = None,
    examples: Annotated[int, Option(min=0, help="Transcripts for each kind of failure.")] = 10,
) -> None:
    """Show pass rates against the band, and how the failures came about."""
    from curator.calibration.report import build_report
    from curator.calibration.results import results_files
    from curator.calibration.terminal import as_text
    from curator.config import load_config
    from curator.contract import BadInput
    from curator.files import write_atomically

    if html and html.suffix.lower() == ".jsonl":
        raise BadInput(f"--html {html}: that is a results file; name the page to write")
    files = results_files(results or [RESULTS])
    built = build_report(files, load_config().calibration.band, k, examples)
    echo(as_text(built))
    if page := html or (None if results else RESULTS / "report.html"):
        from curator.calibration.page import as_html

        page.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(page, as_html(built), durable=False)
        echo(f"\nWrote {page}")
