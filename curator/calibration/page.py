"""The report as one HTML page that loads nothing and runs no script."""

import json
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from curator.calibration.report import HEADINGS, UNSURE, Failures, Report, cells, percent
from curator.calibration.results import Rollout
from curator.files import parse_json, validate

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def as_html(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "cells": cells,
        "percent": percent,
        "json": partial(json.dumps, ensure_ascii=False),
        "rollouts": _rollouts,
    }
    template = environment.get_template("page.html.jinja")
    return template.render(report=report, headings=HEADINGS, unsure=UNSURE, colours=COLOURS)


def _rollouts(failures: Failures) -> list[Rollout]:
    return [validate(Rollout, parse_json(line, place), place) for line, place in failures.examples]
