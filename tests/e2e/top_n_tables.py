"""The table that the top-N tests share: every type, few values of each, and NULLs."""

import random
import re

import pytest

from harness.session import Session

OPERATOR = "Native Top N Operator"
ROWS = 6000
READS_COUNTERS = pytest.mark.needs_hive_4("an older Hive has no counters in local mode")

# Each column's type, and its values as text. Neighbours differ only late, or only in sign.
KEYS = {
    "ti": ("TINYINT", ["-128", "-1", "0", "1", "127"]),
    "i": ("INT", [str(n) for n in (-(2**31), -7, 0, 3, 4, 5, 6, 2**31 - 1)]),
    "bi": ("BIGINT", [str(n) for n in (-(2**63), -1, 0, *range(2**53, 2**53 + 40), 2**63 - 1)]),
    "b": ("BOOLEAN", ["true", "false"]),
    "s": ("STRING", ["", "a", "a ", "B", "é", "中", *(f"same prefix {n}" for n in range(30))]),
    "c": ("CHAR(5)", ["", " ", "a", "a  ", " a", "a!", "zzzzz"]),
    "vc": ("VARCHAR(9)", ["", "a", "a ", "abcdefgh", "abcdefghi"]),
    "bin": ("BINARY", ["x", "xy", "~", "0"]),
    "d": ("DECIMAL(9,2)", ["-10", "-9.99", "-0.01", "0", "0.5", "1", "1.00", "2.55", "100"]),
    "wide": ("DECIMAL(38,10)", ["-1e27", "-0.0000000001", "7", *(f"{10**26}.{n}" for n in "135")]),
    "dt": ("DATE", ["1900-01-01", "1969-12-31", "1970-01-01", "2024-02-29"]),
    "ts": (
        "TIMESTAMP",
        ["1960-05-05 01:02:03.5", "1970-01-01 00:00:00"]
        + [f"2024-01-01 00:00:00.{n}" for n in ("0", "000000001", "000000002", "001", "999")],
    ),
}
FLOATS = {
    "f": ("FLOAT", ["-Infinity", "-1.5", "0.1", "3e38", "NaN"]),
    "db": ("DOUBLE", ["-1e300", "-1", "0.1", "Infinity", "NaN"]),
}
NESTED = {
    "arr": "IF(i IS NULL, NULL, array(s, vc, NULL))",
    "m": "map('z', d, 'a', 1)",
    "st": "named_struct('when', ts, 'tags', array(id, i))",
}
COLUMNS = ["id", *KEYS, *FLOATS, *NESTED]


def create_facts(session: Session) -> None:
    """`facts` is ORC in two files, and `facts_text` has the same rows."""
    draw = random.Random(4)
    casts = []
    for name, (kind, values) in (KEYS | FLOATS).items():
        listed = ", ".join(f"'{value}'" for value in values)
        pick = f"pmod(hash(md5(concat(id, '{draw.random()}'))), {len(values) + 1})"
        text = f"array({listed})[{pick}]"
        casts.append(f"CAST({text} AS {kind}) AS {name}")
    nested = ", ".join(f"{value} AS {name}" for name, value in NESTED.items())
    rows = f"SELECT *, {nested} FROM (SELECT id, {', '.join(casts)} FROM {numbers(ROWS)} n) t"
    session.sql(f"CREATE TABLE facts STORED AS ORC AS {rows} WHERE id % 2 = 0")
    session.sql(f"INSERT INTO facts {rows} WHERE id % 2 = 1")
    session.sql("CREATE TABLE facts_text STORED AS TEXTFILE AS SELECT * FROM facts")


def make_trustworthy(oracle: Session, hive_version: str) -> None:
    """Steers a session of Hive alone around Hive's own faults."""
    if hive_version < "4":
        # Its vectorized sink drops winners, and its vectorized window repeats numbers.
        oracle.set({"hive.vectorized.execution.enabled": False})
    else:
        # Its pruning fails on a computed partition key.
        oracle.set({"hive.optimize.topnkey": False})


def numbers(count: int) -> str:
    """A subquery with one column, `id`, from 1 up."""
    return (
        f"(SELECT pos + 1 AS id FROM (SELECT posexplode(split(space({count - 1}), ' '))"
        " AS (pos, blank)) spaces)"
    )


def counters(session: Session, query: str) -> dict[str, int]:
    """Runs a query, and gives the plugin's counters."""
    with session.settings({"hive.tez.exec.print.summary": True}):
        session.sql(query)
        log = session.operation_log()
    found = re.findall(r"((?:TOP_N_ROWS|PEAK_NATIVE|NATIVE)_[A-Z]+): (\d+)", log)
    return {name: int(value) for name, value in found}
