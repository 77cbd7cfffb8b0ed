"""Set-up shared by the project's own tests."""

import os
from functools import cache

import pytest

pytest_plugins = ["pytester"]


@cache
def engine_is_up():
    import docker

    try:
        return docker.from_env().ping()
    except docker.errors.DockerException:
        return False


def pytest_runtest_setup(item):
    if item.get_closest_marker("docker") and not engine_is_up():
        if os.environ.get("CI"):
            pytest.fail("CI skips no Docker test, and no engine answers", pytrace=False)
        pytest.skip("no Docker engine")
