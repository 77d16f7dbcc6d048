"""Unchanged count(DISTINCT) queries under the hook, against the same queries without it."""

import random

import pytest

from distinct_support import (
    BUCKETED,
    NATIVE,
    ROW_MODE,
    UNSET,
    explicit,
    hook_line,
    native_rows,
    sequence,
)
from harness.session import HOOK, HOOK_SETTING, HiveError, Session, jar_snapshot

COUNT = "SELECT count(DISTINCT uid) FROM visits"
NEW_SQL = pytest.mark.needs_hive_4("an older Hive refuses the query")


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain):
    shared_plain.sql(
        f"""CREATE TABLE visits STORED AS ORC AS
            SELECT n, if(n % 11 = 0, NULL, n % 5) AS g, concat('city', n * n % 7) AS city,
                   if(n % 5 = 4 OR n % 13 = 0, NULL, CAST(n * n % 331 AS BIGINT) * 99991 * 99991)
                     AS uid,
                   concat('10.0.', n % 3, '.', n % 41) AS ip,
                   CAST(n % 17 / 4 AS DECIMAL(8, 2)) AS price
            FROM {sequence(3000)} t"""
    )
    shared_plain.sql("CREATE TABLE nothing LIKE visits")
    shared_plain.sql(f"CREATE TABLE days STORED AS ORC AS SELECT n AS g FROM {sequence(7)} t")
    shared_plain.sql(
        "CREATE VIEW uniques AS SELECT g, count(DISTINCT uid) AS n FROM visits GROUP BY g"
    )
    shared_plain.sql(
        "CREATE VIEW pairs AS"
        " SELECT count(DISTINCT ip, uid) AS a, count(DISTINCT ip) AS b FROM visits"
    )


@pytest.fixture(scope="module")
def jar_only(server, database):
    """The rewrite needs no CREATE FUNCTION."""
    with Session(server.port, database) as session:
        session.sql(f"ADD JAR {jar_snapshot()}")
        session.add_hook().set(UNSET)
        yield session


def assert_same(plain, hooked, query, settings=None):
    hive_settings = {key: value for key, value in (settings or {}).items() if key not in UNSET}
    with plain.settings(hive_settings):
        expected = plain.rows(query), plain.columns()
    with hooked.settings(settings or {}):
        assert (native_rows(hooked, query), hooked.columns()) == expected, (query, settings)


SHAPES = {
    "limit": "SELECT g, count(DISTINCT uid) FROM visits GROUP BY g ORDER BY g DESC LIMIT 3",
    "no rows": "SELECT count(DISTINCT uid), count(*), max(n) FROM nothing",
    "no groups": "SELECT g, count(DISTINCT uid) FROM nothing GROUP BY g",
    "no rows left": "SELECT count(DISTINCT uid) FROM visits WHERE n < 0",
    "empty rollup": "SELECT g, count(DISTINCT uid) FROM nothing GROUP BY g WITH ROLLUP",
    "neighbours": """SELECT g, avg(n), count(DISTINCT uid), max(ip), stddev_pop(g), sum(price),
                            sort_array(collect_set(city)), percentile(n, 0.5)
                     FROM visits GROUP BY g""",
    "view": "SELECT * FROM uniques WHERE n > 0",
    "count of counts": "SELECT count(DISTINCT n) FROM uniques",
    "two counts joined": """SELECT * FROM uniques u FULL JOIN
                            (SELECT g, count(DISTINCT ip) AS ips FROM visits GROUP BY g) v
                            ON u.g = v.g""",
    "shared CTE": """WITH c AS (SELECT city, count(DISTINCT ip, g) AS n FROM visits GROUP BY city)
                     SELECT * FROM c UNION ALL SELECT 'all', sum(n) FROM c""",
    "shared CTE in rows": """WITH c AS (SELECT g, count(DISTINCT ip) AS n, percentile(n, 0.5) AS p
                                        FROM visits GROUP BY g)
                             SELECT * FROM c UNION ALL SELECT -1, sum(n), max(p) FROM c""",
    "shared CTE of one column": """WITH c AS
                                   (SELECT g, count(DISTINCT ip) AS n FROM visits GROUP BY g)
                                   SELECT * FROM c UNION ALL SELECT -1, sum(n) FROM c""",
    "correlated": """SELECT g, (SELECT count(DISTINCT uid) FROM visits v WHERE v.g = d.g)
                     FROM days d""",
    "under a window": """SELECT g, rank() OVER (ORDER BY count(DISTINCT uid), g)
                         FROM visits GROUP BY g""",
    "its own key": "SELECT g, count(DISTINCT g), count(DISTINCT 1) FROM visits GROUP BY g",
    "lateral view": """SELECT part, count(DISTINCT uid) FROM visits
                       LATERAL VIEW explode(split(ip, '\\\\.')) p AS part GROUP BY part""",
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(shared_plain, jar_only, name):
    expected = shared_plain.rows(SHAPES[name]), shared_plain.columns()
    for settings in [{}, BUCKETED]:
        with jar_only.settings(settings):
            assert (native_rows(jar_only, SHAPES[name]), jar_only.columns()) == expected
            # The default form of EXPLAIN walks the plan in a way of its own.
            assert "native_distinct_count" in jar_only.explain(SHAPES[name])


@pytest.mark.parametrize("extra", [{}, BUCKETED])
def test_counts_that_hive_folds_into_a_merge_join(shared_plain, jar_only, extra):
    query = """SELECT * FROM
               (SELECT g, count(DISTINCT uid) AS n, max(n) AS m FROM visits GROUP BY g) u
               JOIN (SELECT g, count(DISTINCT ip) AS ips FROM visits GROUP BY g) v ON u.g = v.g"""
    assert_same(shared_plain, jar_only, query, {"hive.auto.convert.join": False, **extra})


def test_any_three_groups_of_a_limit_are_whole(shared_plain, jar_only):
    query = "SELECT ip, count(DISTINCT uid), max(n) FROM visits GROUP BY ip"
    expected = set(shared_plain.rows(query))
    for settings in [{}, BUCKETED, BUCKETED | {"mapreduce.job.reduces": 3}]:
        with jar_only.settings(settings):
            rows = native_rows(jar_only, f"{query} LIMIT 3")
        assert len(rows) == 3 and set(rows) <= expected


def random_query(rng):
    source = rng.choice(
        [
            "visits",
            "(SELECT * FROM visits WHERE n % 3 = 0 UNION ALL SELECT * FROM visits WHERE n > 99) u",
            "(SELECT v.* FROM visits v JOIN days d ON v.g = d.g) j",
            "(SELECT * FROM visits WHERE g = 2) f",
        ]
    )
    keys = rng.sample(["g", "city", "n % 4", "price"], rng.choice([0, 1, 1, 2]))
    arguments = ["uid", "ip", "n", "ip, uid", "if(n % 2 = 0, uid, NULL)", "substr(ip, 1, 6)"]
    aggregates = [f"count(DISTINCT {each})" for each in rng.sample(arguments, rng.randint(1, 3))]
    if len(aggregates) > 1 and "count(DISTINCT ip, uid)" in aggregates:
        aggregates.append("min(n)")  # Among distinct counts alone, it is left to Hive.
    having = f" HAVING {aggregates[0]} > 1" if rng.random() < 0.2 else ""
    aggregates += rng.sample(
        ["count(*)", "count(uid)", "max(ip)", "avg(n)", "sum(n)"], rng.randint(0, 2)
    )
    rng.shuffle(aggregates)
    query = f"SELECT {', '.join(keys + aggregates)} FROM {source}"
    if keys:
        query += f" GROUP BY {', '.join(keys)}" + rng.choice(["", "", " WITH ROLLUP", " WITH CUBE"])
    return query + having


@pytest.mark.parametrize(
    "seed", [*range(30), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(30, 300))]
)
def test_generated_queries(shared_plain, jar_only, hive_version, seed):
    rng = random.Random(seed)
    query = random_query(rng)
    if hive_version < "4":
        try:
            shared_plain.explain(query)
        except HiveError:
            pytest.skip("an older Hive refuses the query")
    choices = [
        (0.5, BUCKETED),
        (0.2, ROW_MODE),
        (0.2, {"hive.cbo.enable": False}),
        (0.3, {"hive.auto.convert.join": False}),
        (0.2, {"mapreduce.job.reduces": 2}),
        (0.2, {"hive.tez.auto.reducer.parallelism": True}),
    ]
    settings = {}
    for chance, choice in choices:
        settings |= choice if rng.random() < chance else {}
    assert_same(shared_plain, jar_only, query, settings)


@pytest.mark.parametrize("extra", [{}, BUCKETED | ROW_MODE])
def test_without_map_side_aggregation(shared_plain, jar_only, extra):
    for query in [
        COUNT,
        "SELECT city, g, count(DISTINCT uid, ip), count(*), count(uid), count(DISTINCT g)"
        " FROM visits GROUP BY city, g",
    ]:
        assert_same(shared_plain, jar_only, query, {"hive.map.aggr": False, **extra})


def test_writing_statements(shared_plain, jar_only):
    select = "SELECT g, count(DISTINCT uid), count(DISTINCT ip) FROM visits GROUP BY g"
    shared_plain.sql(f"CREATE TABLE by_hive AS {select}")
    jar_only.sql(f"CREATE TABLE by_hook AS {select}")
    assert "rewrote" in hook_line(jar_only)
    assert shared_plain.sql("DESCRIBE by_hook") == shared_plain.sql("DESCRIBE by_hive")
    jar_only.sql(f"INSERT INTO by_hook {select}")
    assert "rewrote" in hook_line(jar_only)
    expected = shared_plain.rows("SELECT * FROM by_hive")
    assert shared_plain.rows("SELECT * FROM by_hook") == sorted(expected * 2, key=repr)

    jar_only.sql(
        "FROM visits INSERT OVERWRITE TABLE by_hook"
        " SELECT g, count(DISTINCT uid), count(DISTINCT ip) GROUP BY g"
        " INSERT OVERWRITE TABLE by_hive SELECT 0, count(DISTINCT city), 0"
    )
    assert shared_plain.rows("SELECT * FROM by_hook") == expected
    assert shared_plain.rows("SELECT * FROM by_hive") == [(0, 4, 0)]


def test_a_view_made_under_the_hook_works_without_it(shared_plain, jar_only):
    jar_only.sql(f"CREATE VIEW made AS {COUNT}")
    assert shared_plain.sql("SELECT * FROM made") == shared_plain.sql(COUNT)


def test_our_function_gives_zero_in_a_correlated_subquery(shared_plain, hooked):
    where = (
        "SELECT g FROM days d WHERE 0 = (SELECT count(DISTINCT uid) FROM visits v WHERE v.g = d.g)"
    )
    for query in [SHAPES["correlated"], where]:
        assert native_rows(hooked, explicit(query)) == shared_plain.rows(query)


@pytest.mark.parametrize(
    ("query", "settings", "reason"),
    [
        ("SELECT count(DISTINCT uid), sum(DISTINCT n) FROM visits", {}, "sum(DISTINCT) stands"),
        ("SELECT count(DISTINCT uid) FROM visits GROUP BY array(g)", {}, "of type array<int>"),
        pytest.param(
            "SELECT g, count(DISTINCT g) FROM visits GROUP BY g WITH ROLLUP",
            {},
            "own grouping sets",
            marks=NEW_SQL,
        ),
        (
            "SELECT g, count(DISTINCT uid), max(n) FROM visits GROUP BY g",
            {"hive.groupby.skewindata": True},
            "skewindata",
        ),
        (
            "SELECT count(DISTINCT uid), max(n) FROM visits",
            {"hive.map.aggr": False},
            "hive.map.aggr is off",
        ),
        ("SELECT * FROM pairs", {}, "includes rows with NULLs"),
        # Fails late, when the plan is half changed: Hive cannot vectorize a sink of this type.
        pytest.param(
            "SELECT g, count(DISTINCT uid, ip), "
            " max(CAST(CAST(n AS TIMESTAMP) AS TIMESTAMP WITH LOCAL TIME ZONE)) IS NULL"
            " FROM visits GROUP BY g",
            {"hive.strict.timestamp.conversion": False},
            "planning failed",
            marks=NEW_SQL,
        ),
    ],
)
def test_what_is_declined_keeps_hives_plan(shared_plain, jar_only, query, settings, reason):
    with shared_plain.settings(settings), jar_only.settings(settings):
        assert jar_only.rows(query) == shared_plain.rows(query)
        assert reason in hook_line(jar_only)
        assert operators(jar_only, query) == operators(shared_plain, query) or "array" in query


def operators(session, query):
    lines = session.explain(query, "VECTORIZATION").splitlines()
    return [line for line in lines if "Dag" not in line]


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ({"hivenative.mode": "functions"}, "nothing in it to speed up"),
        ({"hivenative.mode": " Report"}, "would rewrite count(DISTINCT)"),
        ({"hivenative.rewrite": "top-n"}, "nothing in it to speed up"),
        ({"hivenative.mode": "rewrit"}, "hivenative.mode is 'rewrit', not one of"),
        ({"hivenative.reducer.keys": "0"}, "hivenative.reducer.keys is '0'"),
        ({"hivenative.mode": "off"}, None),
    ],
)
def test_modes_that_leave_the_plan_alone(shared_plain, hooked, settings, line):
    hooked.set(settings)
    query = "SELECT * FROM uniques"
    assert operators(hooked, query) == operators(shared_plain, query)
    assert (
        "hive-native" not in hooked.operation_log() if line is None else line in hook_line(hooked)
    )


def test_listing_the_hook_twice_does_no_harm(shared_plain, hooked):
    hooked.set({HOOK_SETTING: f"{HOOK},{HOOK}", **BUCKETED})
    assert hooked.explain(COUNT).count(NATIVE) == 2
    assert hooked.sql(COUNT) == shared_plain.sql(COUNT)
    assert hooked.value("SET hive.optimize.countdistinct") == "hive.optimize.countdistinct=true"


def test_small_inputs_skip_the_bucket_stage_and_large_ones_do_not(shared_plain, jar_only):
    assert "bucket" not in jar_only.explain(COUNT)
    shared_plain.sql("CREATE TABLE huge STORED AS ORC AS SELECT ip FROM visits")
    shared_plain.sql("ALTER TABLE huge UPDATE STATISTICS SET ('numRows' = '3000000000')")
    jar_only.explain("SELECT count(DISTINCT ip) FROM huge")
    assert "over 94 reducers" in hook_line(jar_only)


def test_explain_in_every_form(jar_only):
    query = SHAPES["neighbours"]
    with jar_only.settings(BUCKETED):
        for kind in ["FORMATTED", "EXTENDED", "VECTORIZATION DETAIL", "ANALYZE"]:
            assert NATIVE in jar_only.explain(query, kind)
