import pytest

from tests.pytest_curator.projects import Project


@pytest.fixture
def project(pytester):
    return Project(pytester)
