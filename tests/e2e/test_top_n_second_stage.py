"""Large inputs with many groups are pruned a second time, in a stage before Hive's sort."""

import pytest

from harness.session import Session
from top_n_tables import (
    FLOATS,
    KEYS,
    READS_COUNTERS,
    counters,
    create_facts,
    make_trustworthy,
    numbers,
)

PACK = "Native Pack Operator"
PRIMITIVES = ", ".join(["id", *KEYS, *FLOATS])
ROWS, GROUPS, FILES = 60_000, 1000, 3


def latest(columns: str, group: str, source: str, n: int = 2, order: str = "id DESC") -> str:
    window = f"row_number() OVER (PARTITION BY {group} ORDER BY {order})"
    return f"SELECT * FROM (SELECT {columns}, {window} AS rn FROM {source}) t WHERE rn <= {n}"


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain: Session, shared_hooked: Session, hive_version: str) -> None:
    create_facts(shared_plain)
    make_trustworthy(shared_plain, hive_version)
    shared_plain.sql(f"ANALYZE TABLE facts COMPUTE STATISTICS FOR COLUMNS {PRIMITIVES}")
    shared_plain.sql("CREATE TABLE posts (id INT, author INT) STORED AS ORC")
    for file in range(FILES):
        shared_plain.sql(
            f"INSERT INTO posts SELECT id * {FILES} + {file}, id % {GROUPS}"
            f" FROM {numbers(ROWS // FILES)} n"
        )
    shared_plain.sql("ANALYZE TABLE posts COMPUTE STATISTICS FOR COLUMNS author")
    # Any input counts as large, and each file has a task of its own.
    shared_hooked.set(
        {
            "hivenative.reducer.keys": 64,
            "hive.exec.reducers.max": 3,
            "hivenative.memory.mb": "",
            "tez.grouping.min-size": 1,
            "tez.grouping.max-size": 1,
        }
    )


@pytest.mark.parametrize("group", ["i", "s", "c, b", "d, vc", "b, bi"])
def test_carries_every_type(group: str, shared_plain: Session, shared_hooked: Session) -> None:
    query = latest(PRIMITIVES, group, "facts", order="wide, ti * 2 DESC, id")
    assert PACK in shared_hooked.explain(query)
    assert repr(shared_hooked.rows(query)) == repr(shared_plain.rows(query))


def test_carries_nested_values(shared_plain: Session, shared_hooked: Session) -> None:
    query = latest("id, i, arr, m, st", "i", "facts")
    assert PACK in shared_hooked.explain(query)
    assert shared_hooked.rows(query) == shared_plain.rows(query)


@READS_COUNTERS
def test_hive_sorts_only_the_winners(shared_plain: Session, shared_hooked: Session) -> None:
    query = latest("id, author", "author", "posts")
    shared_hooked.explain(query)
    assert "pruned twice for row_number() <= 2" in shared_hooked.operation_log()
    counted = counters(shared_hooked, query)
    assert counted["TOP_N_ROWS_IN"] == ROWS + FILES * 2 * GROUPS
    assert counted["TOP_N_ROWS_OUT"] == (FILES + 1) * 2 * GROUPS
    assert shared_hooked.rows(query) == shared_plain.rows(query)


@READS_COUNTERS
def test_passes_rows_without_a_kernel(shared_plain: Session, shared_hooked: Session) -> None:
    query = latest("id, author", "author", "posts")
    with shared_hooked.settings({"hivenative.memory.mb": "none"}):
        assert counters(shared_hooked, query)["TOP_N_ROWS_PASSED"] == 2 * ROWS
        assert shared_hooked.rows(query) == shared_plain.rows(query)


def test_an_input_without_rows(shared_hooked: Session) -> None:
    query = latest("id, author", "author", "posts WHERE id % 7 * 2 = 3")
    assert PACK in shared_hooked.explain(query)
    assert shared_hooked.sql(query) == []


def test_a_huge_value_goes_through(shared_hooked: Session) -> None:
    source = "(SELECT id, b, repeat('x', IF(id = 2, 17000000, 1)) AS text FROM facts) f"
    query = latest("id, text", "b", source, order="id = 2 DESC, id")
    query = f"SELECT rn, length(text) FROM ({query}) kept WHERE id = 2"
    assert PACK in shared_hooked.explain(query)
    assert shared_hooked.sql(query) == [(1, 17_000_000)]


ONE_STAGE = {
    "no statistics": latest("id, i", "i", "facts_text"),
    "most rows survive": latest("id, i", "id", "facts"),
    "a computed group": latest("id", "author % 10", "posts"),
    "a union": latest("id, i", "i", "(SELECT * FROM facts UNION ALL SELECT * FROM facts_text) u"),
}


@pytest.mark.parametrize("name", ONE_STAGE)
def test_needs_to_be_worthwhile(name: str, shared_hooked: Session) -> None:
    plan = shared_hooked.explain(ONE_STAGE[name])
    assert "Native Top N Operator" in plan
    assert PACK not in plan
