"""The functions on stored sets, with Hive's own DISTINCT as the oracle."""

import re
from functools import cache

import pytest

from harness.paths import ROOT
from harness.session import HiveError

APP = "SELECT uid FROM visits WHERE channel = 'app'"
PER_USER = (
    "(SELECT max(if(channel = 'app', 1, 0)) AS a, max(if(channel = 'web', 1, 0)) AS w"
    " FROM visits WHERE uid IS NOT NULL GROUP BY uid) t"
)
ROLLING = (
    "SELECT dt, count(DISTINCT if(age < 7, uid, NULL)), count(DISTINCT uid)"
    " FROM (SELECT d.dt, datediff(d.dt, v.dt) AS age, uid FROM visits v"
    " CROSS JOIN (SELECT DISTINCT dt FROM visits) d) t WHERE age BETWEEN 0 AND 29 GROUP BY dt"
)
# Each recipe's heading in docs/sets.md, and the same question without sets.
RECOUNTS = {
    "Uniques over a range of days": "SELECT count(DISTINCT uid) FROM visits"
    " WHERE dt BETWEEN DATE '2025-01-02' AND DATE '2025-01-31'",
    "Rolling 7- and 30-day uniques": ROLLING,
    "The same with a window": ROLLING,
    "Next-day retention": "SELECT a.dt, count(DISTINCT a.uid), count(DISTINCT b.uid) FROM visits a"
    " LEFT JOIN visits b ON b.uid = a.uid AND b.dt = date_add(a.dt, 1) GROUP BY a.dt",
    "Audience overlap": "SELECT sum(a * w), sum(a * (1 - w)), sum(abs(a - w)),"
    f" sum(greatest(a, w)) FROM {PER_USER}",
    "Rows whose key is in a set": f"SELECT count(*) FROM visits WHERE uid IN ({APP})",
    "A set too large for one value": "SELECT count(DISTINCT uid) FROM visits",
}


def recipes():
    page = (ROOT / "docs" / "sets.md").read_text()
    found = re.findall(r"^### ([^\n]+)\n.*?```sql\n(.*?);\n```", page, re.S | re.M)
    return {title: sql.split(";\n") for title, sql in found}


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain, shared_hooked):
    """Forty days with many missing, users on both sides of zero, and a few NULLs."""
    shared_plain.sql(
        "CREATE TABLE visits STORED AS ORC AS SELECT"
        " date_add(DATE '2025-01-01', i % 40) AS dt,"
        " if(i % 101 = 0, NULL, (CAST(rand(1) * rand(2) * 3000 AS BIGINT) - 400) * 7919000011) uid,"
        " array('app', 'web', 'tv')[CAST(rand(3) * 3 AS INT)] AS channel"
        " FROM (SELECT posexplode(split(space(9999), ' ')) AS (i, x)) t WHERE i % 40 % 5 < 2"
    )
    for statement in recipes()["Store each day once"]:
        shared_hooked.sql(statement)


@pytest.fixture(params=["shared_functions", "shared_hooked"])
def either(request):
    return request.getfixturevalue(request.param)


def test_every_recipe_is_run():
    assert list(recipes()) == ["Store each day once", *RECOUNTS]


@pytest.fixture(scope="module")
def recount(shared_plain):
    return cache(shared_plain.rows)


@pytest.mark.parametrize("title", RECOUNTS)
def test_recipe(recount, shared_hooked, title):
    *preparations, query = recipes()[title]
    for statement in preparations:
        shared_hooked.sql(statement)
    assert shared_hooked.rows(query) == recount(RECOUNTS[title])


def test_every_way_to_run_gives_the_same_bytes(shared_functions, shared_hooked):
    query = (
        "SELECT channel, md5(native_set(uid)), md5(native_set(uid, dt)), count(*), max(dt),"
        " native_distinct_count(uid) FROM visits GROUP BY ROLLUP (channel)"
    )
    expected = shared_functions.rows(query)
    assert shared_hooked.rows(query) == expected
    with shared_hooked.settings({"hive.map.aggr": False}):
        plain_groups = query.replace("ROLLUP (channel)", "channel")
        assert shared_hooked.rows(plain_groups) == [row for row in expected if row[0]]
    united = (
        "SELECT channel, md5(native_set_union(users)) FROM daily_users GROUP BY ROLLUP (channel)"
    )
    assert shared_hooked.rows(united) == [row[:2] for row in expected]


def test_no_rows_give_the_empty_set(either):
    assert either.sql(
        "SELECT native_set(dt) = native_set_empty(), native_set_union(users) = native_set_empty(),"
        " native_set_intersect(users) = native_set_empty() FROM daily_users WHERE channel = 'none'"
    ) == [(True, True, True)]


def test_a_task_without_rows_does_not_empty_an_intersection(either, shared_plain):
    sets = (
        "SELECT native_set(uid) AS s FROM visits GROUP BY channel UNION ALL SELECT NULL AS s"
        " UNION ALL SELECT users AS s FROM daily_users WHERE channel = 'none'"
    )
    everywhere = "SELECT uid FROM visits GROUP BY uid HAVING count(DISTINCT channel) = 3"
    assert either.value(
        f"SELECT native_set_count(native_set_intersect(s)) FROM ({sets}) t"
    ) == shared_plain.value(f"SELECT count(uid) FROM ({everywhere}) t")


def test_null_gives_null(shared_functions):
    empty = "native_set_empty()"
    calls = (
        f"native_set_count(NULL), native_set_or({empty}, NULL), native_set_contains(NULL, 1),"
        f" native_set_contains({empty}, 1, NULL), native_set_to_bitmap(NULL, 'roaring32')"
    )
    assert shared_functions.sql(f"SELECT {calls}") == [(None,) * 5]


def test_contains_as_a_value_with_a_set_for_each_day(shared_functions, shared_plain):
    sets = "SELECT dt, users FROM daily_users WHERE channel = 'app'"
    found = (
        "SELECT native_set_contains(users, uid) AS found"
        f" FROM visits v LEFT JOIN ({sets}) s ON s.dt = date_add(v.dt, 1)"
    )
    expected = (
        "SELECT if(v.uid IS NULL OR d.dt IS NULL, NULL, k.uid IS NOT NULL) AS found FROM visits v"
        " LEFT JOIN (SELECT DISTINCT dt FROM visits) d ON d.dt = date_add(v.dt, 1)"
        " LEFT JOIN (SELECT DISTINCT dt, uid FROM visits WHERE channel = 'app') k"
        " ON k.dt = d.dt AND k.uid = v.uid"
    )
    tally = "SELECT found, count(*) FROM ({}) t GROUP BY found"
    rows = shared_plain.rows(tally.format(expected))
    assert len(rows) == 3
    assert shared_functions.rows(tally.format(found)) == rows
    with shared_functions.settings({"hive.vectorized.execution.enabled": False}):
        assert shared_functions.rows(tally.format(found)) == rows


@pytest.mark.parametrize(
    ("query", "sign"),
    [
        ("SELECT dt, native_set(uid, channel) FROM visits GROUP BY dt", "Native Distinct Operator"),
        ("SELECT native_set(uid) FROM visits", "VectorSetOf"),
        ("SELECT native_set_union(users) FROM daily_users", "VectorCombine"),
        (
            "SELECT count(*) FROM daily_users WHERE native_set_contains(users, day(dt))",
            "Filter(col",
        ),
    ],
)
def test_the_scan_is_vectorized(shared_hooked, query, sign):
    plan = shared_hooked.explain(query, "VECTORIZATION EXPRESSION")
    assert sign in plan
    assert "Execution mode: vectorized" in plan.split("Reducer 2 \n")[0]


def test_sets_past_the_budget_and_past_the_limit(hooked):
    hooked.sql(
        "CREATE TABLE wide STORED AS ORC AS SELECT i % 70 AS g, md5(CAST(i AS STRING)) AS k"
        " FROM (SELECT posexplode(split(space(139999), ' ')) AS (i, x)) t"
    )
    whole = "SELECT md5(native_set(k)), native_set_count(native_set(k)) FROM wide"
    united = (
        "SELECT md5(native_set_union(s)), native_set_count(native_set_union(s))"
        " FROM (SELECT native_set(k) AS s FROM wide GROUP BY g) t"
    )
    expected = hooked.sql(whole)
    assert expected[0][1] == 140_000
    hooked.set({"hivenative.memory.mb": 3})
    assert hooked.sql(whole) == hooked.sql(united) == expected
    hooked.set({"hivenative.memory.mb": 64, "hivenative.set.max.mb": 1})
    with pytest.raises(HiveError, match=r"would pass 1 MiB.*native_bucket"):
        hooked.sql(whole)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("native_set()", "takes one or more arguments"),
        ("native_set_union(uid)", "argument 1 of native_set_union must be BINARY, not bigint"),
        ("native_set_and(NULL)", "native_set_and takes two sets"),
        ("native_set_or(NULL, channel)", "argument 2 of native_set_or must be BINARY, not string"),
        ("native_set_empty(1)", "takes no arguments"),
        ("native_set_contains(NULL)", "takes a set and a key"),
        ("native_set_to_bitmap(NULL, channel)", "the constant 'roaring32' or 'roaring64'"),
        ("native_set_explode(NULL, 'number')", "names one type, such as 'bigint', not 'number'"),
        ("native_set_explode(NULL, 'int,int')", "names one type"),
    ],
)
def test_wrong_arguments_fail_to_compile(shared_functions, call, message):
    with pytest.raises(HiveError, match=re.escape(message)):
        shared_functions.explain(f"SELECT {call} FROM visits")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("native_set_count(CAST(channel AS BINARY))", "is not a stored set"),
        ("native_set_count(unhex(substr(hex(users), 1, 80)))", "truncated: it has 40 bytes"),
        ("native_set_contains(users, channel)", "a set of (int) keys with (string) keys"),
        ("native_set_explode(users, 'string')", "a set of (int) keys with (string) keys"),
        ("native_set_explode(users, 'int')", "does not fit the type int"),
        ("native_set_to_bitmap(users, 'roaring32')", "roaring32 cannot hold the key"),
        ("native_set_from_bitmap(users, 'roaring64')", "is not a roaring64 bitmap"),
    ],
)
def test_wrong_values_name_their_cause(shared_functions, call, message):
    with pytest.raises(HiveError, match=re.escape(message)):
        shared_functions.sql(f"SELECT {call} FROM daily_users")
