import subprocess
from pathlib import Path

import pytest
import yaml

from tests.swe.create.repos import settings

SCRIPT = Path(__file__).parents[3] / "docker/base-images.sh"


def test_an_unknown_language_is_refused_by_name():
    done = subprocess.run([SCRIPT, "go", "golang"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "no language 'golang'" in done.stderr


@pytest.mark.docker
def test_existing_images_are_kept_and_named_for_config_yaml():
    done = subprocess.run([SCRIPT, "go"], capture_output=True, text=True, check=True)
    assert not done.stderr
    image = settings()["docker"]["base_images"]["go"]
    assert yaml.safe_load(done.stdout) == {
        "docker": {"build_network": "host", "base_images": {"go": image}}
    }
