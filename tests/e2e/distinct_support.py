"""What the tests of distinct counts share."""

import re
from pathlib import Path

from harness.session import Row, Session

NATIVE = "Native Distinct Operator"
# Spreads even a few rows over several reducers.
BUCKETED = {"hivenative.reducer.keys": 1, "hive.exec.reducers.max": 2}
ROW_MODE = {"hive.vectorized.execution.enabled": False}
UNSET = {"hivenative.reducer.keys": 32_000_000, "hivenative.mode": "rewrite"}


def explicit(query: str) -> str:
    return query.replace("count(DISTINCT ", "native_distinct_count(")


def hook_line(session: Session) -> str:
    """The one line that the hook logged for the last statement, without its prefix."""
    (line,) = re.findall(r"hive-native \d\S*: (.*)", session.operation_log())
    return line


def native_rows(session: Session, query: str) -> list[Row]:
    """The rows of a query whose every distinct count the hook took over."""
    rows = session.rows(query)
    line = hook_line(session)
    assert "rewrote" in line and "left" not in line, line
    return rows


def text_table(session: Session, name: str, columns: str, folder: Path, *files: list[str]) -> None:
    """Fields are separated by `|`, items by `,` and a map's keys from its values by `=`."""
    location = folder / name
    location.mkdir()
    for number, lines in enumerate(files):
        (location / str(number)).write_text("".join(f"{line}\n" for line in lines))
    session.sql(
        f"CREATE EXTERNAL TABLE {name} ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'"
        f" COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY '=' LOCATION '{location}'"
    )


def sequence(count: int) -> str:
    """A table of one column, `n`, from 0 to count - 1."""
    return f"(SELECT pos AS n FROM (SELECT posexplode(split(space({count - 1}), ' '))) numbers)"
