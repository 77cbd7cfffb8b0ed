"""The report as text."""

from collections.abc import Iterator, Sequence

from curator.calibration.report import HEADINGS, UNSURE, Model, Report, Table, cells


def printable(text: str) -> str:
    """Text from a model or a file, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in text)


def as_text(report: Report) -> str:
    return "\n".join(map(printable, _lines(report)))


def _lines(report: Report) -> Iterator[str]:
    low, high = report.band
    yield f"Band: {low:.0%} to {high:.0%} passed. {UNSURE}"
    for kind, table in report.tables.items():
        yield ""
        yield from _aligned(_rows(kind, table, report.models))
    for model in report.models:
        yield ""
        tokens = f", {model.input_tokens:,} tokens in, {model.output_tokens:,} out"
        yield f"{model.name}: k={model.k}{tokens if model.input_tokens else ''}"
        patterns = sorted(model.by_pattern.items(), key=lambda pair: -pair[1].count)
        if patterns:
            yield "  failures: " + ", ".join(f"{name} {each.count}" for name, each in patterns)
        if model.not_run:
            yield f"  could not be run, and left out: {len(model.not_run)}"
            yield from (f"    {count} x {reason}" for reason, count in model.reasons_not_run)


def _rows(kind: str, table: Table, models: Sequence[Model]) -> list[list[str]]:
    several = len(models) > 1
    rows = [[kind, *(["model"] if several else []), *HEADINGS]]
    for name, summaries in table.items():
        for model, summary in zip(models, summaries, strict=True):
            if summary:
                rows.append([name, *([model.name] if several else []), *cells(summary)])
    # Knob settings are long, so they go where they push nothing aside.
    return [[*row[1:], row[0]] for row in rows] if kind == "knob setting" else rows


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
