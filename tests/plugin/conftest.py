import pytest

from tests.plugin.projects import Project


@pytest.fixture
def project(pytester):
    return Project(pytester)
