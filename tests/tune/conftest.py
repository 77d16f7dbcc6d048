import os

import pytest
from cli import DATA, tune

from harness.server import local_hive, warm_or_local_hive

SITE = {
    "hive.conf.locked.list": "hive.exec.reducers.max",
    # Lets ANALYZE create the metastore's table of partition column statistics.
    "hive.metastore.try.direct.sql": "false",
}


@pytest.fixture(scope="session")
def server():
    """A server without authentication. One that HIVE_PORT names must have SITE's settings."""
    warm = os.environ.get("HIVE_PORT")
    with warm_or_local_hive("tune") if warm else local_hive("tune", conf=SITE) as running:
        yield running


@pytest.fixture(scope="session")
def shop(server):
    """The URL of the database that data/shop.sql fills."""
    tune("run", server.url, "-e", "DROP DATABASE IF EXISTS shop CASCADE", DATA / "shop.sql")
    return server.url.replace("/default", "/shop")
