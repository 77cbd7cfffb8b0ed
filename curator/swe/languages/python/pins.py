"""Exact versions of a Python project's dependencies, as its index had them on a given day."""

import shlex
from dataclasses import replace
from datetime import date, timedelta

from curator.swe.languages.protocol import Environment, Layer, Workshop
from curator.swe.languages.python.project import Project, name_of, unpinned
from curator.swe.sources.git import Tree

PYTHONS = {
    "3.10": date(2021, 10, 4),
    "3.11": date(2022, 10, 24),
    "3.12": date(2023, 10, 2),
    "3.13": date(2024, 10, 7),
    "3.14": date(2025, 10, 7),
}
RESOLVER = Layer("pip install --no-cache-dir uv==0.14.0")
PINS = "/opt/env/pins.txt"

# The image's pip knows the user's mirror and its certificates, and uv has to be told.
AS_PIP_WOULD = """
index=${PIP_INDEX_URL:-$(grep -qs index-url /etc/pip.conf $PIP_CONFIG_FILE \
    && pip config get global.index-url || true)}
[ -z "$index" ] || export UV_DEFAULT_INDEX=$index
[ -z "$PIP_CERT" ] || export SSL_CERT_FILE=${SSL_CERT_FILE:-$PIP_CERT}
export UV_NO_CONFIG=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
"""


def resolve(tree: Tree, day: date, toolchain: Environment, workshop: Workshop) -> dict[str, str]:
    """A `name==version` line for each name. The project itself is left out, whoever needs it."""
    project = Project(tree)
    # Projects count on the system for time zones, and a slim base image has none.
    wanted = [*project.requirements(), "tzdata"]
    # Packages from before an interpreter's release often cannot be installed on it.
    cutoffs = {name: max(day, released) + timedelta(days=1) for name, released in PYTHONS.items()}
    days = " ".join(f"{name}) day={cutoff};;" for name, cutoff in cutoffs.items())
    script = f"""{AS_PIP_WOULD}
case $(python -V | cut -d' ' -f2 | cut -d. -f1,2) in {days} *) day={day + timedelta(days=1)};; esac
{_printed(project.locked())} > {PINS}
resolve() {{
    uv pip compile - --quiet --no-header --no-annotate --no-sources --output-file {PINS} "$@"
}}
{_printed(wanted)} | resolve --exclude-newer ${{day}}T00:00:00Z ||
{_printed(unpinned(wanted))} | resolve --exclude-newer ${{day}}T00:00:00Z ||
{_printed(wanted)} | resolve ||
{_printed(unpinned(wanted))} | resolve
"""
    resolver = replace(toolchain, layers=[*toolchain.layers, RESOLVER], install=[script])
    lines = workshop.output(resolver, tree, PINS).decode().splitlines()
    return {name_of(line): line for line in lines if name_of(line)}


def _printed(lines: list[str]) -> str:
    return shlex.join(["printf", "%s\\n", *lines])
