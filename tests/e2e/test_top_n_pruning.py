"""Which unchanged queries are pruned, and that pruning cannot hurt."""

import pytest

from harness.session import Session
from top_n_tables import (
    OPERATOR,
    READS_COUNTERS,
    ROWS,
    counters,
    create_facts,
    make_trustworthy,
    numbers,
)

LATEST = "SELECT ti, id, row_number() OVER (PARTITION BY ti ORDER BY id DESC) AS rn FROM facts"
MANY = 1_000_000


def ranked(window: str, condition: str = "rn <= 2", source: str = "facts", also: str = "") -> str:
    return f"SELECT * FROM (SELECT id, {window} AS rn{also} FROM {source} x) t WHERE {condition}"


def numbered(over: str, condition: str = "rn <= 2", source: str = "facts", also: str = "") -> str:
    return ranked(f"row_number() OVER ({over})", condition, source, also)


BY_ID = "PARTITION BY ti ORDER BY id"
SORTED = "(SELECT * FROM facts DISTRIBUTE BY ti SORT BY ti, id DESC)"
PRUNED = {
    "view": "SELECT * FROM latest WHERE rn = 1",
    "CTE": f"WITH ranked AS ({LATEST}) SELECT id FROM ranked WHERE rn < 3",
    "scan with a second consumer": f"WITH r AS ({LATEST}) SELECT id FROM r WHERE rn = 1"
    " UNION ALL SELECT max(rn) FROM r",
    "wide bound": numbered(BY_ID, "rn <= 2L"),
    "either of two bounds": numbered(BY_ID, "rn = 1 OR rn = 3"),
    "no row passes": numbered(BY_ID, "rn < 1"),
    "constant key": numbered(BY_ID, source="(SELECT * FROM facts WHERE ti = 1)"),
    "repeated key": numbered("PARTITION BY ti, ti ORDER BY ti DESC, id, id"),
    "no order": "SELECT ti FROM (SELECT ti, row_number() OVER (PARTITION BY ti) rn FROM facts) t"
    " WHERE rn = 1",
    "interval keys": numbered("PARTITION BY ts - timestamp '2000-01-01 00:00:00' ORDER BY id"),
    "partition column": numbered("PARTITION BY part ORDER BY id", source="parts", also=", part"),
    "after GROUP BY": numbered(
        "PARTITION BY n ORDER BY id",
        source="(SELECT min(id) AS id, count(*) AS n FROM facts GROUP BY s, i)",
    ),
    "before a join": f"SELECT l.id, f.s FROM ({LATEST}) l JOIN facts f ON l.id = f.id WHERE rn = 1",
    "before a count": f"SELECT count(DISTINCT id), count(*) FROM ({LATEST}) l WHERE rn <= 5",
    "second of two windows": numbered(
        BY_ID, source="(SELECT id, ti, sum(i) OVER (PARTITION BY s) n FROM facts)", also=", n"
    ),
    "over DISTRIBUTE BY and SORT BY": numbered(BY_ID, source=SORTED),
    "under DISTRIBUTE BY and SORT BY": f"{LATEST} DISTRIBUTE BY ti SORT BY ti, id".join(
        ["SELECT * FROM (SELECT * FROM (", ") s) t WHERE rn <= 2"]
    ),
}
LEFT_ALONE = {
    "count beside it": numbered(BY_ID, "rn <= 1", also=", count(*) OVER (PARTITION BY ti) AS n"),
    "lead beside it": numbered(BY_ID, also=f", lead(id) OVER ({BY_ID}) AS next"),
    "percent_rank": ranked(f"percent_rank() OVER ({BY_ID})", "rn <= 1"),
    "NOT BETWEEN": numbered(BY_ID, "rn NOT BETWEEN 1 AND 2"),
    "OR": numbered(BY_ID, "rn <= 2 OR id = 5000"),
    "bound from a column": numbered(BY_ID, "rn <= id - 3000"),
    "FLOAT order": numbered("PARTITION BY ti ORDER BY f, id"),
    "DOUBLE partition": numbered("PARTITION BY db ORDER BY id"),
}


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain: Session, shared_hooked: Session, hive_version: str) -> None:
    create_facts(shared_plain)
    make_trustworthy(shared_plain, hive_version)
    shared_plain.sql(f"CREATE VIEW latest AS {LATEST}")
    shared_plain.sql("CREATE TABLE parts (id INT) PARTITIONED BY (part STRING) STORED AS ORC")
    shared_plain.sql("INSERT INTO parts PARTITION (part) SELECT id, string(id % 2) FROM facts")
    shared_plain.sql(f"CREATE TABLE many STORED AS ORC AS SELECT id FROM {numbers(MANY)} n")
    shared_hooked.set({"hivenative.memory.mb": "", "hivenative.mode": "rewrite"})


@pytest.mark.parametrize("name", [*PRUNED, *LEFT_ALONE])
def test_gives_hives_rows(name: str, shared_plain: Session, shared_hooked: Session) -> None:
    query = (PRUNED | LEFT_ALONE)[name]
    assert (OPERATOR in shared_hooked.explain(query)) == (name in PRUNED)
    assert shared_hooked.rows(query) == shared_plain.rows(query)


@pytest.mark.parametrize("over", [BY_ID, "PARTITION BY ti, b ORDER BY id DESC"])
def test_a_sort_by_that_hive_keeps(
    over: str, shared_plain: Session, shared_hooked: Session
) -> None:
    """Hive may merge it into the window's shuffle."""
    settings = {"hive.cbo.enable": False, "hive.remove.orderby.in.subquery": False}
    query = numbered(over, source=SORTED)
    with shared_plain.settings(settings), shared_hooked.settings(settings):
        assert shared_hooked.rows(query) == shared_plain.rows(query)


@pytest.mark.parametrize("cbo", [True, False])
def test_a_random_order_gives_as_many_rows(cbo: bool, shared_hooked: Session) -> None:
    with shared_hooked.settings({"hive.cbo.enable": cbo}):
        rows = shared_hooked.sql(numbered("PARTITION BY ti ORDER BY rand()"))
    assert sorted(rn for _, rn in rows) == [1] * 6 + [2] * 6
    assert len({key for key, _ in rows}) == len(rows)


def test_a_neighbouring_count_sees_every_row(shared_hooked: Session) -> None:
    three = "(SELECT id, 1 AS g FROM facts WHERE id <= 3)"
    query = numbered(
        "PARTITION BY g ORDER BY id", "rn <= 1", three, ", count(*) OVER (PARTITION BY g) n"
    )
    assert shared_hooked.sql(query) == [(1, 1, 3)]


def test_inserts_and_a_second_consumer(shared_plain: Session, shared_hooked: Session) -> None:
    for table in "winners", "everyone":
        shared_plain.sql(f"CREATE TABLE {table} (id INT)")
    winners = "INSERT OVERWRITE TABLE winners SELECT id"
    alone = f"{winners} FROM latest WHERE rn = 1"
    both = f"FROM latest {winners} WHERE rn = 1 INSERT OVERWRITE TABLE everyone SELECT id"
    expected = shared_plain.rows("SELECT max(id) FROM facts GROUP BY ti")
    for statement in alone, both:
        assert (OPERATOR in shared_hooked.explain(statement)) == (statement == alone)
        shared_hooked.sql(statement)
        assert shared_plain.rows("SELECT * FROM winners") == expected
    assert len(shared_plain.sql("SELECT * FROM everyone")) == ROWS


@pytest.mark.parametrize(("function", "kept"), [("row_number", 3), ("rank", 4), ("dense_rank", 5)])
def test_tied_rows_stay(function: str, kept: int, shared_hooked: Session) -> None:
    scores = "(SELECT id, array(9, 9, 7, 7, 5)[id - 1] AS score FROM facts WHERE id <= 5)"
    query = ranked(f"{function}() OVER (ORDER BY score DESC)", "rn <= 3", scores)
    assert OPERATOR in shared_hooked.explain(query)
    assert len(shared_hooked.sql(query)) == kept


def test_thousands_tied_for_first_stay(shared_hooked: Session) -> None:
    assert len(shared_hooked.sql(ranked("rank() OVER (ORDER BY id > 5000)", "rn = 1"))) == 5000


@READS_COUNTERS
def test_a_huge_group_sends_only_its_first_rows(shared_hooked: Session) -> None:
    query = numbered("PARTITION BY id = 7 ORDER BY id DESC", source="many")
    counted = counters(shared_hooked, query)
    assert (counted["TOP_N_ROWS_IN"], counted["TOP_N_ROWS_OUT"]) == (MANY, 3)
    assert shared_hooked.rows(query) == [(MANY, 1), (7, 1), (MANY - 1, 2)]


@READS_COUNTERS
def test_goes_on_at_the_budget(shared_hooked: Session) -> None:
    query = numbered("PARTITION BY id DIV 10 ORDER BY id DESC", "rn = 1", "many")
    query = f"SELECT count(*), sum(id) FROM ({query}) kept"
    with shared_hooked.settings({"hivenative.memory.mb": 4}):
        counted = counters(shared_hooked, query)
        assert shared_hooked.sql(query) == [(MANY // 10 + 1, sum(range(9, MANY, 10)) + MANY)]
    assert MANY // 10 < counted["TOP_N_ROWS_OUT"] < MANY // 9
    assert counted["TOP_N_ROWS_PASSED"] == 0
    assert counted["PEAK_NATIVE_BYTES"] <= 4 << 20


@pytest.mark.parametrize("vectorized", [True, False])
@READS_COUNTERS
def test_steps_aside_where_it_prunes_nothing(vectorized: bool, shared_hooked: Session) -> None:
    source = "(SELECT id, string(id) AS text FROM many WHERE id <= 200000)"
    query = numbered("PARTITION BY id ORDER BY text", "rn = 1", source, ", text")
    query = f"SELECT assert_true(count(*) = 200000 AND sum(id - int(text)) = 0) FROM ({query}) kept"
    settings = {"hivenative.memory.mb": 2, "hive.vectorized.execution.enabled": vectorized}
    with shared_hooked.settings(settings):
        counted = counters(shared_hooked, query)
    assert counted["TOP_N_ROWS_OUT"] == 200_000
    assert counted["TOP_N_ROWS_PASSED"] > 160_000


@READS_COUNTERS
@pytest.mark.parametrize(
    ("group", "n"), [("id % 400000", 10), ("substr(md5(string(id)), 1, 6)", 1)]
)
def test_steps_aside_where_most_rows_stay(group: str, n: int, shared_hooked: Session) -> None:
    query = numbered(f"PARTITION BY {group} ORDER BY id", f"rn <= {n}", "many")
    query = f"SELECT assert_true(count(*) > {MANY} * 0.96) FROM ({query}) kept"
    assert counters(shared_hooked, query)["TOP_N_ROWS_PASSED"] > 0.7 * MANY


@pytest.mark.parametrize("vectorized", [True, False])
def test_a_huge_value_goes_past(vectorized: bool, shared_hooked: Session) -> None:
    source = "(SELECT id, repeat('x', IF(id = 2, 17000000, 1)) AS text FROM facts WHERE id < 99)"
    query = numbered("ORDER BY id", "rn <= 3", source, ", text")
    with shared_hooked.settings({"hive.vectorized.execution.enabled": vectorized}):
        rows = shared_hooked.rows(f"SELECT rn, length(text) FROM ({query}) kept")
    assert rows == [(1, 1), (2, 17_000_000), (3, 1)]


@READS_COUNTERS
def test_passes_rows_without_a_kernel(shared_plain: Session, shared_hooked: Session) -> None:
    query = numbered(BY_ID)
    with shared_hooked.settings({"hivenative.memory.mb": "none"}):
        assert counters(shared_hooked, query)["TOP_N_ROWS_PASSED"] == ROWS
        assert shared_hooked.rows(query) == shared_plain.rows(query)


@pytest.mark.needs_hive_4("an older Hive has none")
def test_takes_the_place_of_hives_own_pruning(plain: Session, shared_hooked: Session) -> None:
    query = ranked(f"rank() OVER ({BY_ID})")
    assert "Top N Key Operator" in plain.explain(query)
    assert "Top N Key Operator" not in shared_hooked.explain(query)


def test_report_mode_only_logs(shared_hooked: Session) -> None:
    with shared_hooked.settings({"hivenative.mode": "report"}):
        assert OPERATOR not in shared_hooked.explain(numbered(BY_ID))
        assert "would prune for row_number() <= 2" in shared_hooked.operation_log()
