"""hive-tune run, on a real server."""

import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import pytest
from cli import DATA, RELEASE, SANITIZED, beeline, environment, rows, tune

EVERY_TYPE = """SELECT *, INTERVAL '1-2' YEAR TO MONTH, INTERVAL '1 2:3:4.5' DAY TO SECOND, NULL,
    unhex('41FF0042') FROM every_type"""


@pytest.fixture(scope="module")
def typed(server):
    tune("run", server.url, "-e", "DROP TABLE IF EXISTS every_type", DATA / "types.sql")
    return server.url


@pytest.mark.parametrize(
    "flags",
    [
        ["--outputformat=csv2"],
        ["--outputformat=tsv2"],
        ["--outputformat=csv2", "--showHeader=false", "--nullemptystring=true"],
        ["--outputformat=vertical"],
    ],
    ids=" ".join,
)
def test_output_is_beelines(typed, flags):
    ours = tune("run", typed, *flags, "-e", EVERY_TYPE).raw
    assert "中文，数据😀".encode() in ours
    assert ours == beeline(typed, *flags, "-e", EVERY_TYPE)


def test_quoting_is_beelines(typed):
    flags = ["--outputformat=csv2", "-e", "SELECT n, text FROM every_type WHERE n != 3"]
    theirs = beeline(typed, *flags, jvm=["-Ddisable.quoting.for.sv=false"])
    assert tune("run", typed, "--quote", *flags).raw == theirs


@pytest.mark.parametrize("rows_wanted", [0, 2])
def test_a_table_is_beelines(typed, rows_wanted):
    flags = ["-e", f"SELECT n, text, 1 AS a_long_name FROM every_type LIMIT {rows_wanted}"]
    assert tune("run", typed, *flags).raw == beeline(typed, *flags)


def test_json(typed):
    out = tune(
        "run", typed, "--outputformat=json", "-e", "SELECT n, flag, f64, text FROM every_type"
    )
    found = json.loads(out.out)["resultset"]
    assert found[1] == {"n": 2, "flag": False, "f64": -0.0, "text": 'say "hi", it\'s'}
    assert (found[5]["f64"], found[6]["text"], found[8]["text"]) == ("NaN", " a\\b\0c ", None)


def test_each_setting_gets_its_verdict(server):
    settings = [
        "hive.exec.parallel=true",
        "hive.conf.restricted.list=x",
        "hive.exec.reducers.max=7",
    ]
    flags = [part for setting in settings for part in ("--hiveconf", setting)]
    result = tune("run", server.url, *flags, "-e", "SELECT 1", status=1)
    applied, refused, unchanged = result.err.splitlines()[:3]
    assert applied == "applied hive.exec.parallel=true"
    assert refused.startswith("refused") and "restricts" in refused
    assert unchanged.startswith("unchanged") and "1009" in unchanged
    assert result.out == ""
    found = rows(server.url, "SET hive.exec.parallel", *flags, "--allow-unapplied")
    assert found == ["hive.exec.parallel=true"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("hive.exec.parallel=ture", "true or false"),
        ("hive.exec.parallel='true'", "true or false"),
        ("tez.runtime.compress=flase", "true or false"),
        ("spark.executor.memory=80g;", "semicolon"),
        ("HIVE.exec.parallel=true", "case-sensitive"),
        ("hive.no.such.key=1", "no such key"),
        ("hive.tez.container.size=4g", "expects INT"),
    ],
)
def test_mistakes_in_settings(server, setting, cause):
    assert (
        cause
        in tune(
            "run", f"{server.url}?{setting.replace(';', '%3B')}", "-e", "SELECT 1", status=1
        ).err
    )


def test_a_scripts_own_settings_are_verified_and_rank_highest(server, tmp_path):
    profile = tmp_path / "mine.conf"
    profile.write_bytes(
        "\ufeff# 注释\r\nx.a = 1 \r\n[TEZ]\r\nx.b=1\r\nx.c=1\r\n[mr]\r\nx.a=9".encode()
    )
    flags = ["--profile", profile, "--hiveconf", "x.b=2 --z", "--hiveconf", "x.c=2"]
    script = "set x.c = 3; -- note\nSET x.a; SET x.b; SET x.c"
    assert rows(server.url, script, *flags) == ["x.a=1", "x.b=2 --z", "x.c=3"]
    result = tune("run", server.url, "-e", "\nSET hive.exec.reducers.max=7; SELECT 1", status=1)
    assert result.err.startswith("-e:2: unchanged") and result.out == ""


@pytest.mark.parametrize("engine", ["tez", "mr"])
@pytest.mark.parametrize("profile", ["large-memory", "skew", "fail-fast", "patient"])
def test_built_in_profiles_take(server, profile, engine):
    flags = ["--profile", profile, "--hiveconf", f"hive.execution.engine={engine}"]
    assert tune("run", server.url, *flags).err.count("applied") >= 2


def test_large_memory_stays_within_the_cluster(server):
    found = rows(
        server.url, "SET hive.tez.container.size; SET hive.tez.java.opts", "--profile=large-memory"
    )
    assert found == ["hive.tez.container.size=8192", "hive.tez.java.opts=-Xmx5734m"]


def test_secrets_are_not_shown(server):
    script = "SET fs.s3a.secret.key=hunter2; SET my.password=hunter2"
    assert "hunter2" not in tune("run", server.url, "--force", "-e", script, status=(0, 1)).err
    for flag in ["--pasword=hunter2", "-phunter2"]:
        assert "hunter2" not in tune("run", server.url, flag, status=2).err


def test_variables(server):
    script = (
        "SET hivevar:b=${a}2; SET x.y=3; SELECT '${hivevar:a}', '${b}', ${hiveconf:x.y}, '${u}'"
    )
    assert rows(server.url + "#u=中", script, "--hivevar", "a=1;--") == ["1;--,1;--2,3,中"]
    assert "${dt} has no value" in tune("run", server.url, "-e", "SELECT '${dt}'", status=1).err
    assert rows(server.url, "SET hive.variable.substitute=false; SELECT '${dt}'") == ["${dt}"]


def test_a_failure_stops_the_script_unless_forced(server, tmp_path):
    (tmp_path / "init.sql").write_text("SELECT 0")
    script = "SELECT 1; SELECT nothing; SELECT 3"
    assert rows(server.url, script, "-i", tmp_path / "init.sql", status=1) == ["0", "1"]
    assert rows(server.url, script, "--force=true", status=1) == ["1", "3"]


def test_usage_and_missing_databases(server):
    assert "outputformat" in tune("run", server.url, "--outputformat=xml", status=2).err
    assert "No such file" in tune("run", server.url, "-f", "missing.sql", status=2).err
    assert "nowhere" in tune("run", server.url.replace("default", "nowhere"), status=3).err
    assert "Examples:" in tune("run", server.url, "--help").out


def test_the_servers_log_can_be_shown(server):
    result = tune("run", server.url, "--verbose", "-e", "CREATE DATABASE `default`", status=1)
    assert "ERROR : Failed" in result.err


# Takes five seconds, and leaves a partition if it is not stopped.
SLOW = """INSERT INTO totals PARTITION (dt='slow')
    SELECT max(reflect('java.lang.Thread', 'sleep', 25L + ts % 2)), 1 FROM clicks"""


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_shows_progress_and_a_signal_cancels(shop, signal_number):
    terminal, child = pty.openpty()
    command = [SANITIZED, "run", "-u", shop, "--force", "-e", f"{SLOW}; SELECT 'went on'"]
    with subprocess.Popen(
        command, env=environment({"TERM": "xterm"}), stdout=child, stderr=child
    ) as run:
        os.close(child)
        screen = b""
        while b"RUNNING" not in screen.partition(b"Map 1")[2].replace(b"COMPLETED RUNNING", b""):
            screen += os.read(terminal, 4096)
        run.send_signal(signal_number)
        with suppress(OSError):
            while True:
                screen += os.read(terminal, 4096)
        assert run.wait() == 1
    assert b"query id " in screen and b"%  VERTICES: 00/" in screen
    assert b"cancelled on the server" in screen and b"went on" not in screen
    assert rows(shop, "SHOW PARTITIONS totals") == []


def test_a_query_timeout(shop):
    assert "out of time" in tune("run", shop, "--query-timeout=1", "-e", SLOW, status=1).err
    assert rows(shop, "SHOW PARTITIONS totals") == []


@pytest.mark.parametrize(("count", "width"), [(1_000_000, 10), (3000, 50_000)])
def test_results_stream_in_constant_memory(server, count, width):
    numbers = f"SELECT posexplode(split(repeat(',', {count - 1}), ','))"
    sql = f"SELECT pos, repeat('x', {width}) FROM ({numbers}) t"
    command = [RELEASE, "run", "-u", server.url, "--outputformat=csv2", "-e", sql]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        for number, _ in enumerate(run.stdout):
            if number == count * 9 // 10:  # The program is still blocked on the pipe.
                with open(f"/proc/{run.pid}/status") as status:
                    peak = next(int(line.split()[1]) for line in status if "VmHWM" in line)
    assert (number, run.returncode) == (count, 0)
    assert peak < 50 * 1024
