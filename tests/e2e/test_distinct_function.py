"""native_distinct_count as users call it, with the hook and without."""

import re
import subprocess
import time

import pytest

from distinct_support import BUCKETED, NATIVE, explicit, hook_line, sequence, text_table
from harness.session import HiveError


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("function")
    ids = [str(number) for number in range(1, 1001)]
    text_table(shared_plain, "ids", "id int", folder, ids, ids, ids, ids)
    text_table(shared_plain, "xs", "x int", folder, ["1", "1", "2", "\\N"])
    text_table(shared_plain, "nothing", "x int, s string", folder)
    text_table(
        shared_plain, "paid", "uid int, paid boolean", folder, ["1|true", "1|false", "2|false"]
    )
    text_table(shared_plain, "ordered", "i int, s string", folder, ["1|a", "2|b", "3|a", "4|c"])
    text_table(shared_plain, "many", "n int", folder, [str(n) for n in range(170_000)])
    cube = ["a|a|a|a|a|1", "a|a|a|a|b|1", "b|a|a|a|a|2"]
    dimensions = ", ".join(f"d{number} string" for number in range(5))
    text_table(shared_plain, "cubed", f"{dimensions}, uid int", folder, cube)


@pytest.fixture(params=["shared_functions", "shared_hooked"])
def session(request):
    return request.getfixturevalue(request.param)


def test_version_and_help(shared_functions):
    version = shared_functions.value("SELECT native_version()")
    assert re.fullmatch(r"hive-native \d+\.\d+\.\d+ \(linux-\w+, (avx512|avx2|portable)\)", version)
    for name in ["native_version", "native_distinct_count", "native_bucket"]:
        lines = shared_functions.sql(f"DESCRIBE FUNCTION EXTENDED {name}")
        assert any("> SELECT" in line for (line,) in lines)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("native_distinct_count()", "one or more arguments"),
        ("native_distinct_count(*)", "syntax for UDAF invocation is invalid"),
        ("native_version(1)", "no arguments"),
        ("native_bucket(4)", "a number of buckets and a key"),
        ("native_bucket(0, x)", "constant integer from 1"),
        ("native_bucket(x, x)", "constant integer from 1"),
        ("native_bucket('4', x)", "constant integer from 1"),
    ],
)
def test_wrong_arguments_are_refused_at_compile_time(shared_functions, call, message):
    with pytest.raises(HiveError, match=message):
        shared_functions.explain(f"SELECT {call} FROM xs")


def test_repeats_across_splits_count_once(new_session):
    for session in [new_session().add_functions(), new_session().add_functions().add_hook()]:
        session.set({"tez.grouping.min-size": 1, "tez.grouping.max-size": 1})
        session.set({"tez.grouping.split-count": 4})
        assert session.value("SELECT native_distinct_count(id) FROM ids") == 1000
        assert session.sql(
            "SELECT sum(n), count(*) FROM"
            " (SELECT native_distinct_count(id) AS n FROM ids GROUP BY native_bucket(8, id)) t"
        ) == [(1000, 8)]


@pytest.mark.parametrize("setting", ["hive.optimize.countdistinct", "hive.map.aggr"])
@pytest.mark.parametrize("value", [True, False])
def test_count_star_beside_it(session, setting, value):
    with session.settings({setting: value}):
        assert session.sql("SELECT count(*), native_distinct_count(x) FROM xs") == [(4, 2)]


def test_seventy_counts(session):
    columns = ", ".join(f"x + {number} AS c{number}" for number in range(70))
    counts = ", ".join(f"native_distinct_count(c{number})" for number in range(70))
    assert session.sql(f"SELECT {counts} FROM (SELECT {columns} FROM xs WHERE x = 2) t") == [
        (1,) * 70
    ]


def test_conditional_counts_copy_no_rows(session):
    query = explicit("SELECT count(DISTINCT uid), count(DISTINCT if(paid, uid, NULL)) FROM paid")
    assert session.sql(query) == [(2, 1)]
    plan = session.explain(query, "VECTORIZATION")
    assert "grouping" not in plan.lower() and plan.count("Reduce Output Operator") == 1


def test_a_cube_of_five_columns(session):
    rows = session.sql(
        "SELECT GROUPING__ID, d0, native_distinct_count(uid) FROM cubed"
        " GROUP BY d0, d1, d2, d3, d4 WITH CUBE"
    )
    assert [row for row in rows if row[0] == 31] == [(31, None, 2)]
    assert sorted(row for row in rows if row[0] == 15) == [(15, "a", 1), (15, "b", 1)]


def test_empty_and_null_input(session):
    assert session.sql(
        "SELECT native_distinct_count(x), native_distinct_count(s) FROM nothing"
    ) == [(0, 0)]
    assert session.sql(
        "SELECT native_distinct_count(NULL), native_distinct_count(if(x > 9, x, NULL)),"
        " native_distinct_count(if(x = 1, '', NULL)), native_distinct_count(x, NULL) FROM xs"
    ) == [(0, 0, 1, 0)]


def test_after_a_shuffle_that_hive_reuses(session):
    """Hive then aggregates raw rows on the reducer, with no map side."""
    clustered = "(SELECT id % 2 AS g, id FROM ids CLUSTER BY g) t"
    query = f"SELECT g, native_distinct_count(id) FROM {clustered} GROUP BY g"
    assert session.rows(query) == [(0, 500), (1, 500)]


def test_running_and_sliding_windows(session):
    assert session.sql(
        """SELECT i, native_distinct_count(s) OVER (ORDER BY i),
                  native_distinct_count(s) OVER (ORDER BY i ROWS 1 PRECEDING)
           FROM ordered ORDER BY i"""
    ) == [(1, 1, 1), (2, 2, 2), (3, 2, 2), (4, 3, 2)]


def test_every_kind_of_frame_equals_hives(shared_plain, shared_functions):
    frames = [
        "",
        "ORDER BY n DIV 7",
        "ORDER BY n ROWS UNBOUNDED PRECEDING",
        "ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING",
        "ORDER BY n ROWS BETWEEN 3 PRECEDING AND 2 FOLLOWING",
        "ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
        "ORDER BY n DIV 7 RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING",
    ]
    key = "if(n % 5 = 0, NULL, n * n % 23), n % 2"
    counts = ", ".join(f"count(DISTINCT {key}) OVER (PARTITION BY n % 3 {each})" for each in frames)
    query = f"SELECT n, {counts} FROM {sequence(200)} t"
    assert shared_functions.rows(explicit(query)) == shared_plain.rows(query)


@pytest.mark.needs_hive_4("an older Hive counts each frame anew")
def test_a_running_count_over_a_million_rows(functions):
    """Counting each frame anew would take hours, and pass the suite's time limit."""
    assert functions.sql(
        "SELECT max(running), sum(running) FROM (SELECT native_distinct_count(n DIV 2)"
        f" OVER (ORDER BY n ROWS UNBOUNDED PRECEDING) AS running FROM {sequence(1_000_000)} t) w"
    ) == [(500_000, 500_000 * 500_001)]


def test_both_sides_of_the_shuffle_are_vectorized_in_session_after_session(new_session):
    union = "(SELECT id, 'a' AS s FROM ids UNION ALL SELECT i, s FROM ordered) u"
    query = f"SELECT native_distinct_count(id), native_distinct_count(id, s), max(id) FROM {union}"
    for settings in [{}, BUCKETED, {"hivenative.mode": "functions"}]:
        session = new_session().add_functions().add_hook()
        session.set(settings)
        plan = session.explain(query, "VECTORIZATION")
        assert plan.count(NATIVE) >= 2 and "vectorized: false" not in plan
        assert plan.count("Execution mode: vectorized") == 3 + (settings == BUCKETED)
        assert session.sql(query) == [(1000, 1002, 1000)]
        session.close()


def test_vectorized_where_our_operator_does_not_apply(hooked):
    hooked.set({"hive.map.aggr": False})
    query = "SELECT id % 2, native_distinct_count(id), max(id) FROM ids GROUP BY id % 2"
    assert hooked.rows(query) == [(0, 500, 1000), (1, 500, 999)]
    assert "vectorized Reducer 2" in hook_line(hooked)


def test_past_the_budget(new_session):
    query = (
        "SELECT n % 3, native_distinct_count(n * 4294967296), native_distinct_count(md5(string(n)))"
        f" FROM (SELECT n % 300000 AS n FROM {sequence(400_000)} s) t GROUP BY n % 3"
    )
    hooked = new_session().add_functions().add_hook()
    for session, settings in [
        (new_session().add_functions(), {}),
        (hooked, {}),
        (hooked, BUCKETED),
    ]:
        session.set({"hivenative.memory.mb": 2, **settings})
        assert session.rows(query) == [(group, 100_000, 100_000) for group in range(3)]


def held_by(server):
    """The library's open spill files and its cleaner thread, which runs while anything is live."""
    process = f"/proc/{server.pid}"
    listing = subprocess.run(
        f"ls -l {process}/fd; cat {process}/task/*/comm", shell=True, capture_output=True, text=True
    )
    return re.findall(r"hivenative-\w{6} \(deleted\)|hivenative-clea", listing.stdout)


def await_release(server):
    deadline = time.monotonic() + 20
    while held_by(server) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert held_by(server) == []


@pytest.mark.parametrize("with_hook", [False, True])
@pytest.mark.needs_hive_4("Java 8 does not show its threads' names")
def test_failed_and_cancelled_queries_free_everything(server, functions, with_hook):
    if with_hook:
        functions.add_hook()
    functions.set({"hivenative.memory.mb": 1, "tez.am.task.max.failed.attempts": 1})
    query = (
        "SELECT native_distinct_count(if(n < 150000 OR {} IS NULL, n * 4294967296, 0)) FROM many"
    )
    with pytest.raises(HiveError, match="ASSERT_TRUE"):
        functions.sql(query.format("assert_true(n < 150000)"))
    await_release(server)

    functions.start(
        query.format("reflect('java.lang.Thread', 'sleep', CAST(n DIV 150000 AS BIGINT))")
    )
    deadline = time.monotonic() + 15
    while len(held_by(server)) < (1 if with_hook else 2):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    functions.cancel()
    await_release(server)
