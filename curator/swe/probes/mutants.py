"""The reference fix with one small mistake in a line that it adds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from curator.files import read_bytes
from curator.harbor.outcome import Agent
from curator.harbor.task import HarborTask
from curator.pool.digest import digest_bytes
from curator.swe.change.patch import FilePatch, solution_patches
from curator.swe.change.paths import is_product
from curator.swe.change.syntax import parse
from curator.swe.probes.code import mutation_for, role_of
from curator.swe.probes.mutations import Rewrite, rewrites
from curator.swe.probes.solved import Solved

ORDER = ("condition", "statement", "bound", "constant", "operator")
LAST_RESORT = ("call", "text")
"""A call replaced by an argument is a crude mistake, and a text is often one that no test pins."""


@dataclass(frozen=True)
class _Site:
    patch: FilePatch
    source: bytes
    patch_rows: dict[int, int]
    """For each row of the fixed file that is new, its row in the patch."""
    rewrite: Rewrite

    @property
    def mutated(self) -> bytes:
        rewrite = self.rewrite
        return self.source[: rewrite.start] + rewrite.new.encode() + self.source[rewrite.stop :]

    @property
    def key(self) -> str:
        return digest_bytes(f"{self.patch.path} {self.rewrite}".encode(errors="replace"))


def mutants(task: HarborTask, solved: Solved) -> Iterator[Agent]:
    """All of them, taking the kinds in turn, and always in the same order.

    The patch itself is changed, so a solution that goes on to build something builds the mutant.
    """
    sites = [site for patch in solution_patches(task) for site in _sites(patch, solved)]
    sites.sort(key=lambda site: site.key)
    kinds = ORDER if any(site.rewrite.kind in ORDER for site in sites) else LAST_RESORT
    for turn in zip_longest(*([s for s in sites if s.rewrite.kind == kind] for kind in kinds)):
        for site in filter(None, turn):
            path = site.patch.path
            if parse(path, site.mutated).has_error <= parse(path, site.source).has_error:
                yield _agent(task, site)


def _sites(patch: FilePatch, solved: Solved) -> list[_Site]:
    source, mutation = solved.code.get(patch.path), mutation_for(patch.path)
    if not (source and mutation and is_product(patch.path) and role_of(patch.path) == "source"):
        return []
    rows = _new_rows(patch, source)
    return [
        _Site(patch, source, rows, each) for each in rewrites(patch.path, source, rows, mutation)
    ]


def _new_rows(patch: FilePatch, source: bytes) -> dict[int, int]:
    """Hunks are found by their text, as git may have moved them. A line that only moves is old."""
    text = "\n" + source.decode(errors="replace").replace("\r\n", "\n")
    moved = {line.strip() for line in patch.removed if any(map(str.isalnum, line))}
    rows, place = {}, 0
    for hunk in patch.hunks:
        if (found := text.find("\n" + hunk.side("+"), place)) < 0:
            continue
        place, row = found + 1, text.count("\n", 0, found)
        for patch_row, line in enumerate(hunk.lines, start=hunk.rows.start + 1):
            if line[:1] == "+" and line[1:].strip() not in moved:
                rows[row] = patch_row
            row += line[:1] in ("+", " ", "")
    return rows


def _agent(task: HarborTask, site: _Site) -> Agent:
    lines = read_bytes(task.folder / "solution" / site.patch.holder).split(b"\n")
    old, new = site.source.split(b"\n"), site.mutated.split(b"\n")
    changed = [row for row in site.patch_rows if old[row] != new[row]]
    for row in changed:
        lines[site.patch_rows[row]] = b"+" + new[row]
    shown = new[changed[0]].decode(errors="replace").strip()
    name = f"{site.patch.path}:{changed[0] + 1} ({site.rewrite.kind}) {shown}"
    return Agent(name, solves=True, replaced={site.patch.holder: b"\n".join(lines)})
