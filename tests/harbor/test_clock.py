"""A container can be shown another date, and its programs go on working."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from curator.harbor import clock
from curator.harbor.clock import ClockNotShifted, ClockShift, telling_dates
from curator.harbor.outcome import NOP, Conditions
from curator.harbor.sandbox import Container
from tests.harbor.tasks import BASE_IMAGE, REWARD, SEPARATE, base_image, trials_of, write_task

MOMENT = datetime(2096, 2, 29, 12, tzinfo=UTC)
PYTHON = """
import ctypes, os, time
started = time.monotonic()
semaphore, libc = ctypes.create_string_buffer(64), ctypes.CDLL(None)
libc.sem_init(semaphore, 0, 0)
libc.sem_timedwait(semaphore, (ctypes.c_long * 2)(int(time.time()) + 2, 0))
assert time.monotonic() - started > 0.5
open("new", "w").close()
assert abs(os.stat("new").st_mtime - time.time()) < 60
os.utime("new", (earlier := int(time.time()) - 3600, earlier))
assert os.stat("new").st_mtime == earlier
print(time.strftime("%F"))
"""
JAVA = "class A { public static void main(String[] a) { %s; } }"
TODAY = {
    "python": f"python3 -c '{PYTHON}'",
    "javascript": "node -p 'new Date().toISOString().slice(0, 10)'",
    "java": f"echo '{JAVA % 'System.out.println(java.time.LocalDate.now())'}' >A.java; java A.java",
}


@pytest.mark.docker
@pytest.mark.parametrize("language", TODAY)
def test_programs_see_the_date_in_clocks_deadlines_and_new_files(language):
    image = base_image(language)
    with Container(image, files=ClockShift.to(MOMENT).files(image), workdir="/tmp") as box:
        assert box.run(TODAY[language], timeout=120).text.strip() == "2096-02-29"


@pytest.mark.docker
def test_a_separate_verifier_sees_it_too_whatever_its_variables(tmp_path):
    task = write_task(tmp_path, toml=SEPARATE, test=f"env -i date +%F; echo 0 > {REWARD}")
    trial = trials_of(task).run(replace(NOP, conditions=Conditions(clock=MOMENT)))
    assert trial.log == "2096-02-29\n"


@pytest.mark.docker
def test_a_shift_that_has_no_effect_is_noticed(monkeypatch):
    with Container(BASE_IMAGE) as box, pytest.raises(ClockNotShifted):
        ClockShift.to(MOMENT).confirm(box)
    monkeypatch.setattr(clock, "inspect_image", lambda image: {"Architecture": "s390x"})
    with pytest.raises(ClockNotShifted, match="s390x"):
        ClockShift.to(MOMENT).files(BASE_IMAGE)


@pytest.mark.parametrize("year", range(2095, 2105))
def test_the_dates_always_lie_ahead(year):
    today = datetime(year, 12, 31, 23, 59, tzinfo=UTC)
    dates = telling_dates(today)
    assert min(dates.values()) > today
    assert f"{dates['july-sunday']:%a}" == "Sun"
