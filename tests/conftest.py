import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keep downloads, caches and saved work out of the developer's own folders."""
    folder = tmp_path_factory.mktemp("home")
    os.environ["ROUNDWISE_HOME"] = str(folder)
    return folder
