"""native_top_n and native_row_number, against Hive's own windows."""

import json
import re

import pytest

from harness.session import HiveError, Session, quoted
from top_n_tables import (
    COLUMNS,
    FLOATS,
    KEYS,
    OPERATOR,
    READS_COUNTERS,
    counters,
    create_facts,
    numbers,
)

POSTS = [
    (1, 23489032, 1615217421),
    (1, 12309780, 1615217419),
    (2, 43242511, 1615217418),
    (1, 45435346, 1615217422),
]


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain: Session) -> None:
    create_facts(shared_plain)
    shared_plain.sql("CREATE TABLE posts (author_id INT, weibo_id BIGINT, create_time BIGINT)")
    shared_plain.sql(f"INSERT INTO posts VALUES {', '.join(map(str, POSTS))}")


@pytest.fixture(params=["shared_functions", "shared_hooked"])
def session(request: pytest.FixtureRequest) -> Session:
    """Without the hook, and with it."""
    chosen: Session = request.getfixturevalue(request.param)
    return chosen


def struct(*fields: str) -> str:
    return "named_struct(" + ", ".join(f"'{field}', {field}" for field in fields) + ")"


def arrays(session: Session, calls: list[str], source: str) -> list[object]:
    (row,) = session.sql(f"SELECT {', '.join(f'native_top_n({c})' for c in calls)} FROM {source}")
    return [json.loads(cell) for cell in row]


@pytest.mark.parametrize(
    ("direction", "first", "second"), [("asc", 12309780, 23489032), ("desc", 45435346, 23489032)]
)
def test_latest_posts(direction: str, first: int, second: int, session: Session) -> None:
    order = f"create_time {direction}"
    call = f"native_top_n({struct('weibo_id', 'create_time')}, 2, '{order}')"
    explicit = (
        f"SELECT author_id, r.rn, r.weibo_id FROM (SELECT author_id, {call} AS latest FROM posts"
        " GROUP BY author_id) t"
        " LATERAL VIEW native_row_number(latest) r AS rn, weibo_id, create_time"
    )
    unchanged = (
        f"SELECT * FROM (SELECT author_id, row_number()"
        f" OVER (PARTITION BY author_id ORDER BY {order})"
        " AS rn, weibo_id FROM posts) t WHERE rn <= 2"
    )
    for query in explicit, unchanged:
        assert session.rows(query) == [(1, 1, first), (1, 2, second), (2, 1, 43242511)]


def test_nulls_ties_and_large_n(session: Session) -> None:
    source = (
        "(SELECT id, array(10, 20)[id - 1] AS score, array(9, 9, 7, 7, 5)[id - 1] AS tied,"
        " IF(id <= 3, id, NULL) AS three, IF(id <= 100, id, NULL) AS hundred FROM facts) t"
    )
    scored = f"IF(id <= 3, {struct('id', 'score')}, NULL), 3"
    found = arrays(
        session,
        [
            f"{scored}, 'score desc'",
            f"{scored}, '2 DESC NULLS FIRST'",
            *(
                f"tied, 3, 'desc nulls first', '{ties}'"
                for ties in ("row_number", "rank", "dense_rank")
            ),
            "hundred, 50, 'desc'",
            "three, 999999999, 'asc'",
            "three, 99999999999, 'asc'",
            "NULL, 1, 'asc'",
        ],
        source,
    )
    rows = {1: {"id": 1, "score": 10}, 2: {"id": 2, "score": 20}, 3: {"id": 3, "score": None}}
    assert found == [
        [rows[2], rows[1], rows[3]],
        [rows[3], rows[2], rows[1]],
        [9, 9, 7],
        [9, 9, 7, 7],
        [9, 9, 7, 7, 5],
        list(range(100, 50, -1)),
        [1, 2, 3],
        [1, 2, 3],
        [],
    ]


@READS_COUNTERS
def test_memory_follows_rows_not_n(session: Session) -> None:
    query = "SELECT native_top_n(weibo_id, 999999999, 'desc') FROM posts"
    assert counters(session, query)["PEAK_NATIVE_BYTES"] < 1 << 20


def test_no_rows_give_an_empty_array(session: Session) -> None:
    assert arrays(session, [f"{struct('id')}, 1, 'id'"], "facts WHERE id < 0") == [[]]


def test_a_null_value_takes_no_place(session: Session) -> None:
    assert arrays(session, ["ti, 2, 'desc nulls first'"], "facts") == [[127, 127]]


def test_thousands_tied_for_first_stay(session: Session) -> None:
    assert arrays(session, ["id > 5000, 1, 'asc', 'rank'"], "facts") == [[False] * 5000]


def test_every_type_sorts_as_in_hive(shared_plain: Session, session: Session) -> None:
    names = [*KEYS, *FLOATS]
    orders = [
        f"{name} {'desc nulls last' if i % 2 else 'nulls first'}" for i, name in enumerate(names)
    ]
    calls = [
        f"{struct('id', name)}, 99, '{order}, id'"
        for name, order in zip(names, orders, strict=True)
    ]
    sample = "facts WHERE id <= 120"
    selected = ", ".join(f"native_top_n({call}).id" for call in calls)
    (found,) = session.sql(f"SELECT {selected} FROM {sample}")
    places = ", ".join(f"row_number() OVER (ORDER BY {order}, id)" for order in orders)
    ranked = shared_plain.sql(f"SELECT {places}, id FROM {sample}")
    for i, order in enumerate(orders):
        expected = [row[-1] for row in sorted(ranked, key=lambda row: row[i])]
        assert json.loads(found[i]) == expected[:99], order


@pytest.mark.parametrize(
    ("ties", "source", "settings"),
    [
        ("row_number", "facts", {}),
        ("rank", "facts_text", {"hive.cbo.enable": False}),
        ("dense_rank", "(SELECT * FROM facts UNION ALL SELECT * FROM facts_text)", {}),
        ("rank", "facts", {"hive.map.aggr": False}),
        ("row_number", "facts", {"hive.groupby.skewindata": True}),
    ],
)
def test_carries_every_type(
    ties: str, source: str, settings: dict[str, object], shared_plain: Session, session: Session
) -> None:
    order = "d desc nulls first, s nulls last" + (", id" if ties == "row_number" else "")
    listed = ", ".join(COLUMNS)
    expected = shared_plain.rows(
        f"SELECT * FROM (SELECT c AS g,"
        f" {ties}() OVER (PARTITION BY c ORDER BY {order}) rn, {listed}"
        f" FROM {source} x) t WHERE rn <= 3"
    )
    with session.settings(settings):
        found = session.rows(
            f"SELECT g, r.* FROM (SELECT c AS g, native_top_n({struct(*COLUMNS)}, 3, '{order}',"
            f" '{ties}') kept FROM {source} x GROUP BY c) t"
            f" LATERAL VIEW native_row_number(kept, '{order}', '{ties}') r AS rn, {listed}"
        )
    assert repr(found) == repr(expected)


def test_ties_do_not_depend_on_the_path(shared_functions: Session, shared_hooked: Session) -> None:
    query = (
        f"SELECT ti, native_top_n({struct('b', 'arr', 'd', 'id')}, 4, 'b') FROM {{}} GROUP BY ti"
    )
    expected = shared_functions.rows(query.format("(SELECT * FROM facts_text SORT BY s) t"))
    assert shared_hooked.rows(query.format("facts")) == expected


@pytest.mark.parametrize(
    ("select", "pruned"),
    [
        (f"native_top_n({struct('id', 's')}, 2, 's, id')", True),
        ("native_top_n(struct(id + 1, 'x'), 2, '1 desc')", True),
        ("native_top_n(ts, 2, 'desc')", True),
        ("native_top_n(st, 2, '`when` desc')", False),
        (f"native_top_n({struct('id', 's')}, 2, 'id'), count(*), max(s)", False),
        (f"native_top_n({struct('s', 'id')}, 2, 'id'), count(DISTINCT s)", False),
    ],
)
def test_the_hook_vectorizes(
    select: str, pruned: bool, shared_functions: Session, shared_hooked: Session
) -> None:
    query = f"SELECT ti, {select} FROM facts GROUP BY ti"
    plan = shared_hooked.explain(query)
    assert re.search(r"Map 1.*vectorized", plan)
    assert (OPERATOR in plan) == pruned
    assert shared_hooked.rows(query) == shared_functions.rows(query)


@READS_COUNTERS
def test_many_groups_pass_the_budget(session: Session) -> None:
    calls = f"native_top_n({struct('id')}, 2, 'id desc') AS kept, count(*) AS n"
    query = (
        "SELECT assert_true(count(*) = 50000 AND min(kept[0].id) = 150001 AND sum(n) = 200000"
        f" AND sum(kept[0].id - kept[1].id) = 2500000000) FROM (SELECT {calls}"
        f" FROM {numbers(200_000)} n GROUP BY id % 50000) t"
    )
    session.set({"hivenative.memory.mb": ""})
    with session.settings({"hivenative.memory.mb": 2}):
        counted = counters(session, query)
    assert counted["PEAK_NATIVE_BYTES"] <= counted["NATIVE_TASKS"] * (2 << 20)


def test_a_running_window(session: Session) -> None:
    call = "native_top_n(weibo_id, 2, 'desc') OVER (ORDER BY create_time)"
    rows = session.rows(f"SELECT create_time % 100, {call} FROM posts")
    assert [(time, json.loads(kept)) for time, kept in rows] == [
        (18, [43242511]),
        (19, [43242511, 12309780]),
        (21, [43242511, 23489032]),
        (22, [45435346, 43242511]),
    ]


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("array(7, NULL, 9, 7)", [(1, 7), (2, None), (3, 9), (4, 7)]),
        ("array(7, NULL, 9, 7), 'desc', 'rank'", [(1, 9), (2, 7), (2, 7), (4, None)]),
        ("array(7, NULL, 9, 7), 'nulls first', 'dense_rank'", [(1, None), (2, 7), (2, 7), (3, 9)]),
        ("array(named_struct('rn', 'b'), named_struct('rn', 'a')), 'RN'", [(1, "a"), (2, "b")]),
        ("IF(false, array(1), NULL), 'desc'", []),
    ],
)
def test_numbers_an_array(arguments: str, rows: list[object], shared_functions: Session) -> None:
    assert shared_functions.sql(f"SELECT native_row_number({arguments})") == rows


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *(
            (f"native_top_n({struct('id', 'arr')}, 1, {quoted(order)})", message)
            for order, message in {
                "id, idd desc": "position 5: there is no field 'idd'. The fields are id, arr",
                "3": "position 1: there is no field '3'. The fields are id, arr, or 1 to 2",
                "id down": "position 4: expected ASC, DESC, NULLS, a comma or the end",
                "id nulls": "position 9: expected FIRST or LAST",
                "id,": "position 4: expected a field",
                "arr": "position 1: a value of type array<string> cannot be sorted by",
            }.items()
        ),
        ("native_top_n(id, 1, 'id desc')", "The value is no struct"),
        ("native_top_n(id, 0, 'desc')", "n must be a constant integer, 1 or more"),
        ("native_top_n(id, i, 'desc')", "n must be a constant integer, 1 or more"),
        ("native_top_n(id, 1, s)", "order must be a constant string"),
        ("native_top_n(id, 1, 'desc', 'all')", "ties must be the constant 'row_number'"),
        ("native_top_n(id, 1)", "the call is native_top_n(value, n, order[, ties])"),
        ("native_row_number(id)", "expected an array, found int"),
        ("native_row_number(array(st), 'then')", "The fields are when, tags"),
    ],
)
def test_refuses_when_compiled(call: str, message: str, shared_functions: Session) -> None:
    with pytest.raises(HiveError, match=re.escape(message)):
        shared_functions.explain(f"SELECT {call} FROM facts")
