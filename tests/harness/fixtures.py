"""The pytest fixtures of every suite; pyproject.toml loads them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import pytest

from harness.server import Server, warm_or_local_hive
from harness.session import Session

# What the suites rely on, where an older Hive's default differs.
HIVE_4_DEFAULTS = [
    "hive.exec.dynamic.partition.mode=nonstrict",
    "hive.mapjoin.hybridgrace.hashtable=false",
    "hive.stats.fetch.column.stats=true",
]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--hive-version", default="4.0.1", help="as for scripts/local-hive.sh")


def pytest_runtest_setup(item: pytest.Item) -> None:
    for mark in item.iter_markers("needs_hive_4"):
        if not item.config.getoption("--hive-version").startswith("4"):
            pytest.skip(*mark.args)


@pytest.fixture(scope="session")
def hive_version(pytestconfig: pytest.Config) -> str:
    return str(pytestconfig.getoption("--hive-version"))


@pytest.fixture(scope="session")
def server(pytestconfig: pytest.Config, hive_version: str) -> Iterator[Server]:
    """One server for the whole run. Runs of different suites do not share a folder."""
    suite = pytestconfig.args[0].split("::")[0].strip("/").replace("/", "-")
    options = ["--version", hive_version, "--heap", "3g"]
    for setting in HIVE_4_DEFAULTS:
        options += ["--conf", setting]
    with warm_or_local_hive(f"{suite}-{hive_version}", options) as running:
        yield running


@pytest.fixture(scope="module")
def database(server: Server, request: pytest.FixtureRequest) -> str:
    """An empty database, named after the test module."""
    name = request.path.stem
    with Session(server.port) as session:
        session.sql(f"DROP DATABASE IF EXISTS {name} CASCADE")
        session.sql(f"CREATE DATABASE {name}")
    return name


@pytest.fixture(scope="module")
def shared_plain(server: Server, database: str) -> Iterator[Session]:
    """Hive alone, for the whole module: loads its tables and gives the expected answers."""
    with Session(server.port, database) as session:
        yield session


@pytest.fixture(scope="module")
def shared_functions(server: Server, database: str) -> Iterator[Session]:
    with Session(server.port, database) as session:
        yield session.add_functions()


@pytest.fixture(scope="module")
def shared_hooked(server: Server, database: str) -> Iterator[Session]:
    with Session(server.port, database) as session:
        yield session.add_functions().add_hook()


@pytest.fixture
def new_session(server: Server, database: str) -> Iterator[Callable[[], Session]]:
    """Opens fresh sessions without the jar, and closes them after the test."""
    with ExitStack() as sessions:
        yield lambda: sessions.enter_context(Session(server.port, database))


@pytest.fixture
def plain(new_session: Callable[[], Session]) -> Session:
    """A fresh session of Hive alone."""
    return new_session()


@pytest.fixture
def functions(new_session: Callable[[], Session]) -> Session:
    """A fresh session with the jar and its functions, without the hook."""
    return new_session().add_functions()


@pytest.fixture
def hooked(new_session: Callable[[], Session]) -> Session:
    """A fresh session with the jar, its functions and the hook."""
    return new_session().add_functions().add_hook()
