"""hive-tune settings, run --tune and compare."""

import json
import shlex

import pytest
from cli import rows, tune

from harness.server import local_hive

WINDOW = "SELECT sum(ts) OVER (PARTITION BY session_id) FROM clicks"
# Makes a session plan as if it were on a cluster.
CLUSTER = ["--hiveconf", "tez.local.mode=false"]


def derived(url, sql, *flags):
    found = json.loads(tune("settings", url, "--format=json", *flags, "-e", sql).out)
    assert all(each["reason"].endswith(".") for each in found)
    return {each["key"]: each["value"] for each in found}


def test_nothing_changes_without_a_reason(shop):
    assert derived(shop, WINDOW, *CLUSTER) == {}
    assert "no reason" in tune("settings", shop, "-e", WINDOW).out


@pytest.fixture(scope="module")
def misconfigured():
    """A site with poor defaults, whose one table looks large to the planner."""
    conf = {
        "hive.exec.reducers.bytes.per.reducer": 10**12,
        "hive.map.aggr": "false",
        "hive.vectorized.execution.enabled": "false",
        "hive.tez.container.size": 9000,
        "tez.runtime.io.sort.mb": 6000,
        "hive.compute.query.using.stats": "false",
    }
    with local_hive("tune-poor", ["--heap", "700m"], conf) as running:
        large = "UPDATE STATISTICS SET ('numRows'='3000000000', 'rawDataSize'='9000000000')"
        rows(
            running.url,
            f"""CREATE TABLE t (k BIGINT, x DOUBLE) STORED AS ORC; ALTER TABLE t {large};
            CREATE TABLE tagged (k BIGINT, tags ARRAY<INT>) STORED AS ORC;
            ALTER TABLE tagged {large}""",
        )
        yield running.url


SHUFFLE = "SELECT count(*) OVER (PARTITION BY k) FROM t"


def test_settings_follow_the_sizes_and_the_clusters_limits(misconfigured):
    assert derived(misconfigured, SHUFFLE, *CLUSTER) == {
        "hive.tez.container.size": "8192",
        "hive.tez.java.opts": "-Xmx5734m",
        "tez.runtime.io.sort.mb": "2047",
        "mapreduce.job.reduces": "50",
        "hive.vectorized.execution.enabled": "true",
    }
    capped = derived(misconfigured, f"SET hive.exec.reducers.max=9; {SHUFFLE}", *CLUSTER)
    assert capped["mapreduce.job.reduces"] == "9"
    assert derived(misconfigured, "SELECT max(k) FROM t")["hive.map.aggr"] == "true"


def test_the_users_settings_and_answers_are_left_alone(misconfigured):
    own = f"SET mapred.reduce.tasks=3; SET hive.vectorized.execution.enabled=false; {SHUFFLE}"
    assert not [
        key for key in derived(misconfigured, own, *CLUSTER) if "reduce" in key or "vect" in key
    ]
    assert derived(misconfigured, SHUFFLE.replace("BY k", "BY x")) == {}
    assert derived(misconfigured, "SELECT max(tags[0]) FROM tagged") == {"hive.map.aggr": "true"}


def test_a_job_gets_only_what_suits_all_its_statements(misconfigured):
    out = tune("settings", misconfigured, "-e", f"SELECT max(k) FROM t;\n{SHUFFLE}").out
    assert [line for line in out.splitlines() if not line.startswith("--")] == [
        "SET hive.vectorized.execution.enabled=true;"
    ]
    assert "-- Only for -e:1, as run --tune does it: hive.map.aggr=true" in out


def test_tune_sets_for_one_statement_and_restores(misconfigured):
    script = "SELECT max(k) FROM t; SET hive.map.aggr"
    flags = ["--tune", "--outputformat=csv2", "--hiveconf", "tez.runtime.io.sort.mb=10"]
    result = tune("run", misconfigured, *flags, "-e", script)
    assert "-e:1: applied hive.map.aggr=true (" in result.err
    assert result.out.splitlines()[-1] == "hive.map.aggr=false"


@pytest.mark.slow
@pytest.mark.parametrize("key", ["hive.tez.container.size", "tez.runtime.io.sort.mb"])
def test_memory_settings_prevent_a_failure_on_yarn(key):
    sql = "SELECT count(*) FROM (SELECT explode(array(1, 1)) AS k) t GROUP BY k"
    conf = {"yarn.scheduler.maximum-allocation-mb": 2048, key: 3000}
    with local_hive("tune-yarn", ["--yarn", "--heap", "1g"], conf) as running:
        assert rows(running.url, sql, "--query-timeout=60", status=1) == []
        assert rows(running.url, sql, "--tune") == ["2"]


def test_hashing_stops_early_only_for_a_key_with_many_values(server):
    numbers = "SELECT posexplode(split(repeat(',', 120000), ','))"
    rows(
        server.url,
        f"""DROP TABLE IF EXISTS spread; CREATE TABLE spread STORED AS ORC AS SELECT pos AS wide,
            pos % 60000 AS narrow, if(pos % 2 = 0, 0, pos) AS skewed FROM ({numbers}) t;
        ALTER TABLE spread UPDATE STATISTICS SET ('numRows'='50000000',
            'rawDataSize'='900000000')""",
    )
    count = "SELECT count(DISTINCT {}) FROM spread".format
    assert derived(server.url, count("wide")) == {
        "hive.map.aggr.hash.min.reduction": "0.2",
        "hive.vectorized.groupby.maxentries": "100000",
    }
    assert derived(server.url, count("narrow")) == derived(server.url, count("skewed")) == {}
    assert derived(server.url, count("wide") + " WHERE wide < 5") == {}
    assert derived(server.url, count("wide"), "--native") == {}
    assert rows(server.url, count("wide"), "--tune") == ["120001"]


def test_each_format_carries_the_same_settings(server, tmp_path):
    profile = tmp_path / "p.conf"
    profile.write_text("# Why.\nx.a=two words &\nspark.b=2\nx.secret=hunter2\n")

    def printed(form):
        return tune("settings", server.url, "--profile", profile, "--format", form).out

    assert json.loads(printed("json"))[0] == {
        "key": "x.a",
        "value": "two words &",
        "reason": "Why.",
    }
    assert rows(server.url + printed("url").strip(), "SET x.a") == ["x.a=two words &"]
    assert rows(server.url, printed("sql") + "SET x.a") == ["x.a=two words &"]
    flags = ["--conf", "spark.hadoop.x.a=two words &", "--conf", "spark.b=2"]
    assert shlex.split(printed("spark-submit")) == flags


def test_spark_profiles_leave_room_for_the_overhead(server):
    flags = ["--engine=spark-sql", "--profile=large-memory", "--profile=external-shuffle"]
    assert derived(server.url, "", *flags) == {
        "spark.executor.memory": "7447m",
        "spark.driver.memory": "7447m",
        "spark.driver.maxResultSize": "16g",
        "spark.shuffle.service.enabled": "true",
    }


def sides(out):
    return [
        line.split()[0] for line in out.splitlines() if line.endswith(" rows") and ";" not in line
    ]


def test_compare_alternates_and_never_writes(shop):
    job = """SET hivevar:t=customers;
        INSERT OVERWRITE TABLE totals PARTITION (dt='compared')
        SELECT city, count(DISTINCT id) FROM ${t} GROUP BY city"""
    out = tune("compare", shop, "-e", job).out
    assert sides(out) == ["plain", "tuned", "tuned", "plain"]
    assert "3 rows" in out and "ratio" in out and out.endswith("the rows are equal\n")
    assert rows(shop, "SHOW PARTITIONS totals") == []


def test_compare_sees_multisets(shop):
    def verdict(plain, tuned, status):
        sql = "SELECT explode(array(${hiveconf:x.list}))"
        flags = ["--no-native", "--hiveconf", f"x.list={tuned}", "-e", sql]
        return tune("compare", f"{shop}?x.list={plain}", *flags, status=status).out

    assert "are equal" in verdict("1,2,2", "2,1,2", 0)
    assert "DIFFER" in verdict("1,1,2", "1,2,2", 1)
    assert "DIFFER" in verdict("1,1", "2,2", 1)
    assert "DIFFER" in verdict("'a',NULL", "'a',''", 1)


def test_compare_is_inconclusive_on_a_query_that_varies(shop):
    assert "inconclusive" in tune("compare", shop, "-e", "SELECT uuid()", status=1).out


@pytest.mark.parametrize(
    "sql", ["DROP TABLE items", "INSERT INTO items VALUES (9, 'x', 1)", "${v}", "SET system:a=b"]
)
def test_compare_refuses_all_else_before_it_runs_anything(shop, sql):
    flags = ["--hivevar", "v=TRUNCATE TABLE items", "-e", f"SELECT 1; {sql}"]
    result = tune("compare", shop, *flags, status=2)
    assert "never writes" in result.err and result.out == ""
    assert len(rows(shop, "SELECT id FROM items")) == 5
