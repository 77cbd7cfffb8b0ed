"""The images that a task is built on. A tag can move, so a listing records what it stood for."""

from pathlib import Path

from curator.harbor.sandbox.images import base_names, inspect_image
from curator.harbor.settings import EnvironmentSettings, read_settings


def base_images_now(task_folder: Path) -> str:
    """Each as `NAME@sha256:ID`, with spaces between. Empty if the engine lacks one of them."""
    settings = read_settings(task_folder / "task.toml")
    contexts = {"environment": settings.environment}
    if settings.verifier.separate:
        contexts["tests"] = settings.verifier.environment or EnvironmentSettings()
    names = set()
    for context, environment in contexts.items():
        if environment.docker_image:
            names.add(environment.docker_image)
        elif (dockerfile := task_folder / context / "Dockerfile").is_file():
            names.update(base_names(dockerfile))
    images = {name: found for name in sorted(names) if (found := inspect_image(name))}
    if len(images) < len(names):
        return ""
    return " ".join(f"{name.partition('@')[0]}@{image['Id']}" for name, image in images.items())
