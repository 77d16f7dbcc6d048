import os

import pytest
from cli import DATA, rows, tune

from harness.server import local_hive, warm_or_local_hive

SITE = {
    "hive.security.authorization.sqlstd.confwhitelist.append": r"x\..*",
    "hive.conf.locked.list": "hive.exec.reducers.max",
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


@pytest.fixture(scope="session")
def large(server):
    """The same tables, with the statistics of large ones. For planning only."""
    tables = (DATA / "shop.sql").read_text().replace(" shop;", " large;")
    tune(
        "run",
        server.url,
        "-e",
        f"DROP DATABASE IF EXISTS large CASCADE; {tables}",
        DATA / "large.sql",
    )
    return server.url.replace("/default", "/large")


@pytest.fixture
def tools(server):
    """The flags for an empty database to install functions in."""
    rows(server.url, "CREATE DATABASE tools")
    yield ["--database", "tools"]
    rows(server.url, "DROP DATABASE tools CASCADE")
