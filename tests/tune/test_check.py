"""hive-tune check: each rule on a real server, with the cost-based optimizer on and off."""

import json
import subprocess
from dataclasses import dataclass

import pytest
from cli import DATA, SANITIZED, environment, rows, tune

from harness.paths import ROOT

optimizer = pytest.mark.parametrize("cbo", ["true", "false"])


def check(url, sql, *flags):
    return json.loads(tune("check", url, "--format=json", *flags, "-e", sql, status=(0, 1)).out)


def summary(findings):
    return [(each["severity"], each["rule"]) for each in findings]


@dataclass
class Case:
    rule: str
    bad: str
    mended: str
    says: str
    keeps_results: bool = False
    flags: tuple = ()
    cured_by_cbo: bool = False


def conf(*settings):
    return tuple(part for setting in settings for part in ("--hiveconf", setting))


UNCURED = conf("hive.optimize.countdistinct=false", "hive.optimize.distinct.rewrite=false")
DISTINCT = "SELECT count(DISTINCT session_id) FROM clicks"
NUMBERED = (
    "SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY ts DESC) rn FROM first_day"
)
TOP_TWO = f"SELECT * FROM ({NUMBERED}) t WHERE rn <= 2"
BY_USER = "SELECT sum(ts) OVER (PARTITION BY user_id) FROM clicks"

CASES = {
    "no filter": Case(
        "partition-filter",
        "SELECT sum(amount) FROM orders",
        "SELECT sum(amount) FROM orders WHERE dt = '2024-01-01'",
        "reads all 3 partitions of large.orders (",
    ),
    "filter undone by OR": Case(
        "partition-filter",
        "SELECT id FROM orders WHERE dt = '2024-01-01' OR amount > 50",
        "SELECT id FROM orders WHERE dt = '2024-01-01' AND amount > 50",
        "all 3 partitions",
    ),
    "star": Case(
        "select-star",
        "SELECT p.* FROM profiles p JOIN items i ON p.id = i.id",
        "SELECT p.id, p.a1 FROM profiles p JOIN items i ON p.id = i.id",
        "all 37 columns of large.profiles",
    ),
    "filter after a left join": Case(
        "outer-join-filter",
        "SELECT c.id, o.id FROM customers c LEFT JOIN orders o ON c.id = o.customer_id"
        " WHERE o.dt = '2024-01-01'",
        "SELECT c.id, o.id FROM customers c LEFT JOIN"
        " (SELECT * FROM orders WHERE dt = '2024-01-01') o ON c.id = o.customer_id",
        "drops the unmatched rows",
        cured_by_cbo=True,
    ),
    "join without ON": Case(
        "cross-product",
        "SELECT c.id, o.id FROM customers c JOIN first_day o",
        "SELECT c.id, o.id FROM customers c JOIN first_day o ON c.id = o.customer_id",
        "no keys",
    ),
    "distinct by GROUP BY": Case(
        "single-reducer-distinct",
        DISTINCT,
        "SELECT count(*) FROM"
        " (SELECT session_id FROM clicks WHERE session_id IS NOT NULL GROUP BY session_id) t",
        "2.0 billion rows ends in one reducer",
        keeps_results=True,
        flags=UNCURED,
    ),
    "distinct by buckets": Case(
        "single-reducer-distinct",
        DISTINCT,
        "SELECT sum(n) FROM (SELECT native_distinct_count(session_id) n FROM clicks"
        " GROUP BY native_bucket(64, session_id)) t",
        "one reducer",
        keeps_results=True,
        flags=(*UNCURED, "--native", *conf("hivenative.mode=functions")),
    ),
    "top n": Case(
        "window-top-n",
        TOP_TWO,
        "SELECT r.id, r.rn FROM (SELECT native_top_n(named_struct('id', id, 'ts', ts), 2,"
        " 'ts desc nulls first') kept FROM first_day GROUP BY customer_id) t"
        " LATERAL VIEW native_row_number(kept) r AS rn, id, ts",
        "1.0 billion rows",
        keeps_results=True,
        flags=("--native", *conf("hivenative.mode=functions")),
    ),
    "concat": Case(
        "null-concat",
        "SELECT concat(name, '/', city) FROM customers",
        "SELECT concat_ws('/', name, coalesce(nullif(city, ''), 'unknown')) FROM customers",
        "large.customers.city is NULL: in 10%",
    ),
    "concat after a join": Case(
        "null-concat",
        "SELECT concat(c.name, c.city) FROM first_day o JOIN customers c ON c.id = o.customer_id",
        "SELECT concat_ws('', c.name, c.city) FROM first_day o JOIN customers c"
        " ON c.id = o.customer_id",
        "customers.city",
    ),
    "NULL join key": Case(
        "dirty-key",
        "SELECT k.ts FROM clicks k LEFT JOIN customers c ON k.item_id = c.id",
        "SELECT k.ts FROM (SELECT * FROM clicks WHERE item_id IS NOT NULL) k"
        " LEFT JOIN customers c ON k.item_id = c.id",
        "50% of the join key large.clicks.item_id is NULL",
    ),
    "zero window key": Case(
        "dirty-key",
        BY_USER,
        f"{BY_USER} WHERE user_id <> 0",
        "50% of the window key large.clicks.user_id is 0",
        flags=("--sample",),
    ),
    "total sort": Case(
        "order-without-limit",
        "SELECT id, ts FROM first_day ORDER BY ts",
        "SELECT id, ts FROM first_day SORT BY ts",
        "sorts 1.0 billion rows",
        keeps_results=True,
    ),
    "string to bigint": Case(
        "mixed-type-join",
        "SELECT a.name FROM customers a JOIN customers b ON a.code = b.id",
        "SELECT a.name FROM customers a JOIN customers b ON CAST(a.code AS BIGINT) = b.id",
        "large.customers.code (string) is joined to large.customers.id (bigint)",
    ),
}


@optimizer
@pytest.mark.parametrize("name", CASES)
def test_the_mistake_is_flagged_and_its_mended_form_is_clean(large, name, cbo):
    case = CASES[name]
    flags = [*case.flags, *conf(f"hive.cbo.enable={cbo}")]
    found = check(large, f"\n{case.bad};\n{case.mended}", *flags)
    severity = "note" if case.cured_by_cbo and cbo == "true" else "warning"
    assert summary(found) == [(severity, case.rule)]
    assert (found[0]["file"], found[0]["line"]) == ("-e", 2)
    assert case.says in found[0]["message"]
    assert found[0]["changes_results"] != case.keeps_results


@pytest.mark.parametrize("name", CASES)
def test_a_fix_keeps_or_changes_results_as_we_say(shop, name):
    case = CASES[name]
    flags = [flag for flag in case.flags if flag != "--sample"]
    both = rows(shop, f"{case.bad}; SELECT 'next'; {case.mended}", *flags)
    before, after = both[: both.index("next")], both[both.index("next") + 1 :]
    assert before and after
    assert (sorted(before) == sorted(after)) == case.keeps_results


@pytest.mark.parametrize("sql", [DISTINCT, TOP_TWO])
def test_the_hook_is_a_fix_that_keeps_results(large, shop, sql):
    assert check(large, sql, *UNCURED, "--native") == []
    assert sorted(rows(shop, sql)) == sorted(rows(shop, sql, "--native"))


@optimizer
def test_sound_queries_draw_no_warning(large, cbo):
    flags = ["--format=json", *conf(f"hive.cbo.enable={cbo}")]
    result = tune("check", large, *flags, DATA / "sound.sql", status=(0, 1))
    assert [f for f in json.loads(result.out) if f["severity"] in ("warning", "error")] == []
    assert f"checked {52 if cbo == 'true' else 48} of 52 statements" in result.err


def test_small_tables_draw_notes_at_most(shop):
    script = ";".join(CASES[name].bad for name in ["no filter", "total sort", "join without ON"])
    assert summary(check(shop, script)) == [("note", "partition-filter"), ("note", "cross-product")]


def test_a_plan_that_lost_the_optimizer_is_not_believed(large):
    """Only the cost-based optimizer spreads this count, and EXPLAIN FORMATTED drops it here."""
    sql = "-- hive-tune: ignore partition-filter\nSELECT count(DISTINCT customer_id) FROM orders"
    flags = conf("hive.optimize.countdistinct=false")
    (shown,) = rows(large, f"EXPLAIN FORMATTED {sql}", *flags)
    assert "missing statistics" in shown and "count(DISTINCT" in shown
    assert check(large, sql, *flags) == []
    assert summary(check(large, sql, *UNCURED)) == [("warning", "single-reducer-distinct")]


def test_a_lower_bound_on_row_number_is_a_note(large):
    found = check(large, f"SELECT * FROM ({NUMBERED}) t WHERE rn >= 2")
    assert summary(found) == [("note", "window-top-n")]


@pytest.mark.parametrize(
    ("bad", "mended", "says"),
    [
        ("hive.exec.parallel", "hive.exec.parallel=true", "only reads"),
        ("hive.exec.paralel=true", "hive.exec.parallel=true", "Write hive.exec.parallel."),
        ("mapred.reduce.task=5", "mapred.reduce.tasks=5", "Write mapred.reduce.tasks."),
        ("hive.exec.parallel=ture", "hive.exec.parallel=true", "true or false"),
        ("spark.executor.memory=8g", "hive.tez.container.size=8192", "no effect on the engine tez"),
        ("hive.exec.reducers.max=5", "my.own.variable=5", "locked"),
    ],
)
def test_useless_settings(server, bad, mended, says):
    (found,) = check(server.url, f"SET {bad};\nSET {mended}")
    assert (found["rule"], found["line"]) == ("useless-setting", 1)
    assert says in found["message"] + found["fix"]


def test_it_follows_a_script_and_changes_nothing(server, large, tmp_path):
    job = tmp_path / "job.sql"
    job.write_text("""USE large; SET hivevar:day=2024-01-01; SET system:tune.probe=1;
        SELECT sum(amount) FROM orders WHERE dt = '${day}' AND ${system:tune.probe} = 1;
        DROP TABLE items; CREATE TABLE items AS SELECT id FROM orders;
        CREATE TABLE fresh AS SELECT 1 AS n;
        SELECT * FROM fresh;
        SELECT id FROM orders WHERE dt = '${nope}';
        -- hive-tune: ignore partition-filter
        INSERT INTO totals PARTITION (dt = 'x') SELECT 'all', sum(amount) FROM orders;
        SELECT FROM;
        EXTENDED ANALYZE SELECT 1;
        USE nowhere;
        SELECT 1 FROM items""")
    state = "SHOW TABLES; SHOW PARTITIONS totals; SELECT title FROM items"
    before = rows(large, state)
    lines = tune("check", server.url, job, status=1).out.splitlines()
    assert [line.removeprefix(f"{job}:").split("]")[0] for line in lines[:-1:2]] == [
        "3: warning [partition-filter",
        "5: unchecked [not-checked",
        "6: error [unresolved-variable",
        "9: error [syntax",
        "10: unchecked [not-checked",
        "11: unchecked [not-checked",
        "12: unchecked [not-checked",
    ]
    assert lines[-1] == "checked 8 of 14 statements"
    assert rows(large, state) == before
    assert rows(large, "SET system:tune.probe", status=1) == []


@pytest.mark.parametrize(
    ("sql", "statuses"),
    [
        ("SELECT sum(amount) FROM shop.orders", [1, 0, 0, 0]),
        ("SELECT sum(amount) FROM orders", [1, 1, 0, 1]),
        ("SELECT * FROM missing", [0, 0, 0, 1]),
    ],
)
def test_fail_on(large, shop, sql, statuses):
    for level, status in zip(["note", "warning", "error", "unchecked"], statuses, strict=True):
        tune("check", large, "--fail-on", level, "-e", sql, status=status)


def test_the_admins_script_puts_the_costliest_first(large, tmp_path):
    jobs = {
        "a/my job.sql": "SELECT * FROM profiles",
        "b/my job.sql": "SELECT sum(amount) FROM orders WHERE amount > ${least}",
        "broken.sql": "SELECT 'open",
    }
    for name, text in jobs.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    flags = ["-u", large, "--hivevar", "least=1", "--sample", "--profile=skew"]
    done = subprocess.run(
        [ROOT / "scripts" / "tune.sh", *flags, *jobs],
        cwd=tmp_path,
        env=environment({"HIVE_TUNE": str(SANITIZED)}),
        capture_output=True,
        text=True,
    )
    lines = done.stdout.splitlines()
    assert done.returncode == 2, done.stderr
    assert lines[0].startswith("b/my job.sql:1: warning [partition-filter]")
    assert lines[1].startswith("a/my job.sql:1: warning [select-star]")
    assert "broken.sql: NOT CHECKED" in lines[-1]
    reports = tmp_path / "tune-reports"
    assert (reports / "summary.txt").read_text() == done.stdout
    assert "fix" in (reports / "my job-2.report.txt").read_text()
    found = rows(large, "SET hive.groupby.skewindata", "-i", reports / "my job.init.sql")
    assert found == ["hive.groupby.skewindata=true"]
