import pytest

from curator.chat.workspaces.mattermost.admin import addresses
from curator.chat.workspaces.mattermost.api import Api


@pytest.fixture(scope="session")
def searches_as_observed():
    """Whether the live server reads quotes, hyphens and addresses as 5.37 does."""
    config = Api.anonymous(addresses()[0].url).get("/config/client?format=old")
    return config["Version"].startswith("5.")
