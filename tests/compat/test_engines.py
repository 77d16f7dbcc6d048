"""The one jar on each other engine, with that engine's own built-ins as the oracle."""

import subprocess
from dataclasses import dataclass

import pytest

from bench.tables import load
from bench.width import width
from bench.workloads import IPS, headline
from harness.embedded import EmbeddedSession
from harness.paths import BUILD, JAR, ROOT
from harness.server import Server, local_hive
from harness.session import Session

WORKLOADS = {workload.name: workload for workload in headline(0.001)}


@dataclass(frozen=True)
class Engine:
    version: str
    server: Server

    def session(self):
        return (EmbeddedSession if self.version == "4.1.0" else Session)(self.server.port)


JAVA = {"3.1.3": 8, "4.1.0": 17, "2.3.10": 8, "spark-3.5.6": 8, "spark-4.0.1": 17}
ON_TEZ = ("3.1.3", "4.1.0")


@pytest.fixture(scope="module", params=JAVA)
def engine(request):
    options = ["--version", request.param, "--java", str(JAVA[request.param])]
    with local_hive(f"compat-{request.param}", options) as server:
        yield Engine(request.param, server)


@pytest.fixture(scope="module")
def functions(engine):
    with engine.session() as session:
        for table in (*WORKLOADS["A"].tables, *WORKLOADS["B"].tables):
            load(session, table)
        yield session.add_functions()


@pytest.fixture(scope="module")
def hooked(engine, functions):
    with engine.session() as session:
        if not engine.version.startswith("spark"):  # Its sessions share their functions.
            session.add_functions()
        yield session.add_hook()


def texts(rows):
    return [tuple(map(str, row)) for row in rows]


def test_version(functions):
    version = (ROOT / "VERSION").read_text().strip()
    assert functions.value("SELECT native_version()").startswith(f"hive-native {version} (linux-")


def test_workload_a_in_buckets(functions):
    buckets = f"SELECT native_distinct_count(ip) AS n FROM {IPS} GROUP BY native_bucket(8, ip)"
    expected = functions.value(WORKLOADS["A"].query)
    assert functions.value(f"SELECT sum(n) FROM ({buckets}) buckets") == expected
    assert int(expected) > 10_000


def test_more_groups_than_spark_keeps_in_memory(functions):
    query = "SELECT city, {0}uid), {0}chan, `day`), count(*) FROM events GROUP BY city"
    expected = functions.rows(query.format("count(DISTINCT "))
    assert functions.rows(query.format("native_distinct_count(")) == expected
    assert len(expected) == 300


@pytest.mark.slow
def test_no_rows_count_as_zero(functions):
    query = "SELECT native_distinct_count(uid) FROM events WHERE chan + 1 < 0"
    assert texts(functions.sql(query)) == [("0",)]


def test_windows(functions):
    rows = functions.sql(
        "SELECT i, native_distinct_count(x) OVER (ORDER BY i),"
        " native_distinct_count(x) OVER (ORDER BY i ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)"
        " FROM (SELECT posexplode(array('a', 'b', 'a', 'c')) AS (i, x)) t ORDER BY i"
    )
    assert texts(rows) == texts([(0, 1, 1), (1, 2, 2), (2, 2, 2), (3, 3, 2)])


TYPED_COLUMNS = [
    "chan > 2",
    "CAST(chan AS TINYINT)",
    "if(chan = 0, NULL, uid)",
    "CAST(city / 7 AS FLOAT)",
    "CAST(author / 3 AS DOUBLE)",
    "CAST(city / 8 AS DECIMAL(9, 2))",
    "CAST(uid / 1000 AS DECIMAL(30, 3))",
    "concat('中', author)",
    "CAST(city AS CHAR(5))",
    "CAST(city AS VARCHAR(2))",
    "CAST(CAST(uid AS STRING) AS BINARY)",
    "date_add(DATE '2020-01-01', city)",
    "CAST(concat('2020-01-01 00:00:00.', author) AS TIMESTAMP)",
]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["ORC", "PARQUET", "TEXTFILE"])
def test_types(engine, functions, hooked, format):
    table = f"typed_{format.lower()}"
    columns = ", ".join(f"{column} AS c{i}" for i, column in enumerate(TYPED_COLUMNS))
    source = f"SELECT {columns} FROM events WHERE `day` < 3"
    functions.sql(f"CREATE TABLE {table} STORED AS {format} AS {source}")
    counts = ", ".join(f"count(DISTINCT c{i})" for i in range(len(TYPED_COLUMNS)))
    query = f"SELECT {counts} FROM {table}"
    explicit = query.replace("count(DISTINCT ", "native_distinct_count(")
    expected = functions.sql(query)
    assert functions.sql(explicit) == expected
    if engine.version in ON_TEZ:
        assert hooked.sql(query) == expected
        assert hooked.sql(explicit) == expected


@pytest.mark.parametrize(
    "name", ["D", *(pytest.param(name, marks=pytest.mark.slow) for name in "AC")]
)
def test_hook_rewrites_on_tez_and_does_no_harm_elsewhere(engine, functions, hooked, name):
    workload = WORKLOADS[name]
    expected = functions.rows(workload.query)
    if engine.version not in ON_TEZ:
        assert hooked.rows(workload.query) == expected
        return
    for query in workload.query, workload.explicit:
        plan = hooked.explain(query, "VECTORIZATION")
        assert "native_distinct_count" in plan
        assert "notVectorizedReason" not in plan
        assert hooked.rows(query) == expected


def allow_lateral_views(engine, *sessions):
    """Hive 4.1.0's optimizer fails on a lateral view over any aggregate, its own included."""
    for session in sessions if engine.version == "4.1.0" else []:
        session.set({"hive.cbo.fallback.strategy": "ALWAYS"})


def test_top_n(engine, functions, hooked):
    allow_lateral_views(engine, functions, hooked)
    workload = WORKLOADS["G"]
    expected = functions.rows(workload.query)
    assert functions.rows(workload.explicit) == expected
    if engine.version in ON_TEZ:
        for query in workload.query, workload.explicit:
            assert "Native Top N Operator" in hooked.explain(query)
            assert hooked.rows(query) == expected


@pytest.mark.slow
def test_top_n_types(engine, functions, hooked):
    allow_lateral_views(engine, functions, hooked)
    values = [*TYPED_COLUMNS, "array(chan, city)", "ts"]
    names = [f"c{i}" for i in range(len(values))]
    columns = ", ".join(f"{value} AS {name}" for value, name in zip(values, names, strict=True))
    functions.sql(f"CREATE TABLE ranked STORED AS ORC AS SELECT {columns} FROM events")
    listed = ", ".join(names)
    order = f"c5 DESC NULLS LAST, c12 NULLS LAST, {names[-1]} NULLS LAST"
    window = f"SELECT rank() OVER (PARTITION BY c1 ORDER BY {order}) AS rn, {listed} FROM ranked"
    query = f"SELECT * FROM ({window}) t WHERE rn <= 3"
    struct = ", ".join(f"'{name}', {name}" for name in names)
    kept = f"SELECT native_top_n(named_struct({struct}), 3, '{order}') AS kept FROM ranked"
    # Spark shows a Hive function every DECIMAL as (38, 18).
    read = listed.replace("c5", "CAST(c5 AS DECIMAL(9, 2))")
    read = read.replace("c6", "CAST(c6 AS DECIMAL(30, 3))")
    explicit = (
        f"SELECT rn, {read} FROM ({kept} GROUP BY c1) t"
        f" LATERAL VIEW native_row_number(kept) r AS rn, {listed}"
    )
    expected = functions.rows(query)
    assert functions.rows(explicit) == expected
    if engine.version in ON_TEZ:
        assert hooked.rows(query) == expected
        assert hooked.rows(explicit) == expected


def test_a_count_after_a_join_that_spills_decimals(engine, functions, hooked):
    if engine.version not in ON_TEZ:
        pytest.skip("the hook does nothing here")
    functions.sql(
        "CREATE TABLE prices STORED AS ORC AS"
        " SELECT chan, uid, city, CAST(city / 8 AS DECIMAL(8, 2)) AS price FROM events"
    )
    functions.sql("CREATE TABLE chans STORED AS ORC AS SELECT DISTINCT chan FROM events")
    query = (
        "SELECT price, count(DISTINCT uid), count(DISTINCT city), max(uid)"
        " FROM prices JOIN chans ON prices.chan = chans.chan GROUP BY price"
    )
    assert hooked.rows(query) == functions.rows(query)


def test_top_n_is_pruned_twice(engine, functions, hooked):
    if engine.version not in ON_TEZ:
        pytest.skip("the hook does nothing here")
    load(functions, *WORKLOADS["F+"].tables)
    query = WORKLOADS["F+"].query
    hooked.set({"hivenative.reducer.keys": 16_000, "hive.stats.fetch.column.stats": True})
    plan, rows = hooked.explain(query), hooked.rows(query)
    hooked.set({"hivenative.reducer.keys": 32_000_000})
    assert "Native Pack Operator" in plan
    assert rows == functions.rows(query)


@pytest.mark.slow
@pytest.mark.parametrize("workload", width(0), ids=lambda each: each.name)
def test_every_shape(engine, functions, hooked, workload):
    allow_lateral_views(engine, functions, hooked)
    for table in workload.tables:
        load(functions, table)
    expected = functions.rows(workload.query)
    assert functions.rows(workload.explicit) == expected
    if engine.version in ON_TEZ:
        assert hooked.rows(workload.query) == expected
        assert hooked.rows(workload.explicit) == expected


def test_hive_tune(engine, functions):
    if engine.version == "4.1.0":
        pytest.skip("the embedded driver has no Thrift port")
    workload = WORKLOADS["B"]
    flags = ["--native", "--jar", JAR, "--outputformat=csv2", "--showHeader=false"]
    command = [BUILD / "hive-tune", "run", "-u", engine.server.url, *flags, "-e", workload.explicit]
    output = subprocess.check_output(command, text=True)
    assert int(output) == functions.value(workload.query)


def test_stored_sets_have_the_same_bytes_and_keys_everywhere(functions):
    numbers = "(SELECT posexplode(split(space(999), ' ')) AS (i, x)) numbers"
    keys = {
        "date": ("date_add(DATE '1970-01-01', (i % 9 - 4) * 5000)", "'date'"),
        "map": ("map('a', i % 3, 'b', NULL)", "'map<string,int>'"),
        "tuple": ("i % 5 - 2, repeat('abc', i % 4)", "'int', 'string'"),
    }
    for name, (key, types) in keys.items():
        sample = (ROOT / "tests" / "samples" / f"{name}.set").read_bytes().hex().upper()
        assert functions.value(f"SELECT hex(native_set({key})) FROM {numbers}") == sample
        listed = functions.rows(f"SELECT native_set_explode(unhex('{sample}'), {types})")
        assert listed == sorted(set(functions.sql(f"SELECT {key} FROM {numbers}")), key=repr)


def test_stored_sets_combine(engine, functions, hooked):
    session = hooked if engine.version in ON_TEZ else functions
    session.sql(
        "CREATE TABLE city_sets STORED AS ORC AS"
        " SELECT city, chan, native_set(uid) AS users FROM events GROUP BY city, chan"
    )
    assert session.rows(
        "SELECT city, native_set_count(native_set_union(users)) FROM city_sets GROUP BY city"
    ) == functions.rows("SELECT city, count(DISTINCT uid) FROM events GROUP BY city")
    first = "SELECT native_set_union(users) AS s FROM city_sets WHERE chan = 0"
    assert session.value(
        f"SELECT count(*) FROM events CROSS JOIN ({first}) t"
        " WHERE city = 7 AND native_set_contains(s, uid)"
    ) == functions.value(
        "SELECT count(*) FROM events e LEFT SEMI JOIN (SELECT uid FROM events WHERE chan = 0) t"
        " ON e.uid = t.uid WHERE city = 7"
    )
