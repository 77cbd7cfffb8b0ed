"""Packs a gate's reports for the way from an xdist worker to the controller.

xdist writes and reads a report value by value, in Python, which takes longer than a chat probe
does. Packed as one value it arrives the same, at a fraction of the cost.
"""

import marshal
import os
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from functools import cache
from typing import Any

import pytest

from pytest_curator.tickets import STAMP

PACKED = "$curator"

Data = dict[str, Any]


class Transport:
    def __init__(self, *, is_worker: bool) -> None:
        self._is_worker = is_worker

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_report_to_serializable(self) -> Generator[None, Data | None, Data | None]:
        data = yield
        if self._is_worker and data and STAMP in data:
            with suppress(ValueError):  # A value that xdist will refuse in its own words.
                return {PACKED: marshal.dumps(data, 4)}
        return data

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_report_from_serializable(self, data: Data) -> Generator[None, object, object]:
        if PACKED in data:
            _give_way_to_workers(threading.get_ident())
            data.update(marshal.loads(data.pop(PACKED)))
        return (yield)


@cache
def _give_way_to_workers(thread: int) -> None:
    """Have one of xdist's receiving threads read in bursts, not interrupt a worker for each report.

    On Linux both settings are the calling thread's own, and end with it.
    """
    if sys.platform == "linux" and thread != threading.main_thread().ident:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            os.nice(10)
