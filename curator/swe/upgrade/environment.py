"""What today's verifier needs in a stored task's image. Its dependencies stay as they are."""

import re
from pathlib import Path

from curator.contract import BadInput
from curator.files import read_text
from curator.swe.create.image import ImageBuilder, image_scripts, layer_steps, variable_lines
from curator.swe.upgrade.stored import OutdatedTask

LACKED_TOOLCHAIN = ("go",)
"""The languages whose images of format 1 lack the toolchain's own layers, such as Go's clock."""


def environment_changes(stored: OutdatedTask, scratch: Path) -> dict[str, bytes]:
    """The files to write into environment/."""
    language = stored.split.language
    if language.name not in LACKED_TOOLCHAIN:
        return image_scripts()
    toolchain = language.toolchain(stored.split.change, ImageBuilder(scratch, None, None, (), ""))
    steps = layer_steps(toolchain.layers, "toolchain")
    path = stored.task.folder / "environment/Dockerfile"
    dockerfile = read_text(path)
    place = re.search(r"(?m)^USER agent\r?\n", dockerfile)
    if place is None:
        raise BadInput(f"{path}: has no line `USER agent`, after which a step has to be added")
    added = "".join(f"{line}\n" for line in variable_lines(toolchain.variables) + steps.lines)
    dockerfile = dockerfile[: place.end()] + added + dockerfile[place.end() :]
    return image_scripts() | steps.files | {"Dockerfile": dockerfile.encode()}
