"""Set-up shared by the project's own tests."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import cache

import pytest

pytest_plugins = ["pytester"]

# A shell's background job ignores Ctrl-C, and would pass that on to the programs that tests stop.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@cache
def has_base_image():
    import docker
    from tests.harbor.tasks import BASE_IMAGE

    try:
        return docker.from_env().images.get(BASE_IMAGE)
    except docker.errors.DockerException:
        return False


def pytest_runtest_setup(item):
    if item.get_closest_marker("docker") and not has_base_image():
        reason = "needs a Docker engine with the images of docker/base-images.sh"
        if os.environ.get("CI"):
            pytest.fail(f"CI skips no Docker test, and this one {reason}", pytrace=False)
        pytest.skip(reason)


@pytest.fixture
def pytester(pytester, monkeypatch):
    """Keeps the items of a run in their order, unless a test gives `-p randomly`."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:randomly")
    return pytester


@pytest.fixture
def socket_workers(pytester):
    """The options that use two xdist workers, each behind a socket on loopback."""
    server = "import sys, execnet.script.socketserver as s, execnet\n" + (
        "model = s.execmodel = execnet.gateway_base.get_execmodel('thread')\n"
        "listener = s.bind_and_listen('127.0.0.1:0', model)\n"
        "print('port', listener.getsockname()[1], flush=True)\n"
        "s.startserver(listener, loop=True)"
    )
    with ExitStack() as stack:
        options = ["--dist=load"]
        for _ in range(2):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", server], stdout=subprocess.PIPE, text=True)
            )
            stack.callback(process.kill)
            port = next(line for line in process.stdout if line.startswith("port ")).split()[1]
            options.append(f"--tx=socket=127.0.0.1:{port}//chdir={pytester.path}")
        yield options
