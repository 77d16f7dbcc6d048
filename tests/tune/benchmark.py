"""hive-tune's benchmarks: beside beeline, beside the server's planning, and with --tune."""

import argparse
import re
import resource
import statistics
import subprocess
import time
from dataclasses import replace
from math import inf

from cli import DATA, RELEASE, beeline_command

from bench.tables import load, use_database
from bench.workloads import headline
from harness.server import local_hive, warm_or_local_hive
from harness.session import Session

FETCH_ROWS = 5_000_000
# Beeline's best: a fast-starting JVM for a short query, and large fetches for a long one.
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto"]


def timed(command):
    start = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode in (0, 1) and b"hive-tune: " not in done.stderr, done.stderr[-2000:]
    return time.perf_counter() - start, done


def ours(url, *arguments, command="run"):
    return [RELEASE, command, "-u", url, *arguments]


def race(title, commands, rounds):
    """Runs the commands in turns, and prints each one's median time and its own CPU time."""
    walls, cpus, outputs = {name: [] for name in commands}, {}, set()
    for _ in range(rounds):
        for name, command in commands.items():
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            seconds, done = timed(command)
            cpus[name] = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            walls[name].append(seconds)
            outputs.add(hash(done.stdout))
    assert len(outputs) == 1, "the outputs differ"
    medians = {name: statistics.median(times) for name, times in walls.items()}
    for name, seconds in medians.items():
        ratio = seconds / medians["hive-tune"]
        print(f"{title:10} {name:10} {seconds:8.3f} s {ratio:6.1f}x  CPU {cpus[name]:.3f} s")


def server_cpu(server):
    with open(f"/proc/{server.pid}/stat") as stat:
        return sum(map(int, stat.read().split()[13:15])) / 100


def load_workloads(server, scale, names):
    """`scale` cuts the rows, but not the keys that they are drawn from."""
    workloads = [each for each in headline(1) if each.name in names]
    with Session(server.port) as session:
        use_database(session, "bench_tune")
        for table in {table for each in workloads for table in each.tables}:
            load(session, replace(table, rows=int(table.rows * scale)))
    return server.url.replace("default", "bench_tune"), workloads


def client(server, options):
    url, _ = load_workloads(server, options.scale, "F")
    csv = ["--silent=true", "--outputformat=csv2", "-e"]
    for _ in range(200):  # Lets the server's JIT settle, as on a server in use.
        timed(ours(url, *csv, "SELECT 1"))
    short = {
        "beeline": beeline_command(url, *csv, "SELECT 1", jvm=QUICK_JVM),
        "hive-tune": ours(url, *csv, "SELECT 1"),
    }
    race("SELECT 1", short, 11)
    sql = f"SELECT uid, city, CAST(item AS STRING) AS item, ts FROM events LIMIT {FETCH_ROWS}"
    # Without its cache, the server streams the rows instead of first holding them all.
    url += ";fetchSize=10000?hive.fetch.task.caching=false"
    long = {
        "beeline": beeline_command(url, "--incremental=true", *csv, sql),
        "hive-tune": ours(url.replace(";fetchSize=10000", ""), *csv, sql),
    }
    race("fetch", long, 3)
    before = server_cpu(server)
    seconds, done = timed(["/usr/bin/time", "-f", "%M", *long["hive-tune"]])
    share = (server_cpu(server) - before) / seconds
    peak = int(done.stderr) / 1024
    print(f"fetch: the server used {share:.0%} of a core; hive-tune peaked at {peak:.0f} MB")


def check(server, _options):
    tables = (DATA / "shop.sql").read_text().replace(" shop;", " large;")
    reset = "DROP DATABASE IF EXISTS large CASCADE;"
    timed(ours(server.url, "-e", reset + tables, DATA / "large.sql"))
    url = server.url.replace("default", "large")
    text = re.sub(r"(?m)^--.*", "", (DATA / "sound.sql").read_text())
    statements = (text.split(";")[:-1] * 2)[:100]
    planning = ours(url, "--silent", "-e", ";".join(f"EXPLAIN FORMATTED {s}" for s in statements))
    checking = ours(url, "-e", ";".join(statements), command="check")
    times = [(timed(planning)[0], timed(checking)[0]) for _ in range(3)]
    planned, checked = (min(column) for column in zip(*times, strict=True))
    print(
        f"100 statements: EXPLAIN {planned:.2f} s, check {checked:.2f} s, {checked / planned:.2f}x"
    )


def tuning(server, options):
    url, workloads = load_workloads(server, options.scale, options.workloads)
    for workload in workloads:
        best, cpu, outputs = {}, {}, set()
        for side in ["defaults", "--tune", "--tune", "defaults"][: 2 * options.rounds]:
            flags = [side] if side == "--tune" else []
            before = server_cpu(server)
            seconds, done = timed(ours(url, *flags, "--outputformat=csv2", "-e", workload.query))
            best[side] = min(seconds, best.get(side, seconds))
            cpu[side] = min(server_cpu(server) - before, cpu.get(side, inf))
            outputs.add(tuple(sorted(done.stdout.splitlines())))
            if flags:
                settings = re.findall(r"applied (\S+)", done.stderr.decode())
        assert len(outputs) == 1, "the answers differ"
        plain, tuned = best["defaults"], best["--tune"]
        print(
            f"{workload.name}: defaults {plain:.1f} s, --tune {tuned:.1f} s, {plain / tuned:.2f}x",
            f"(server CPU {cpu['defaults']:.1f} s and {cpu['--tune']:.1f} s)",
            *settings or ["(nothing derived)"],
        )


def gain(url, title, sql):
    """Runs a query on a server that --tune has a reason to overrule. The best of two counts."""
    runs = [timed(ours(url, *flags, "-e", sql)) for flags in ([], ["--tune"], ["--tune"], [])]
    (plain, untuned), (seconds, tuned) = (
        min(side, key=lambda run: run[0]) for side in (runs[::3], runs[1:3])
    )
    assert sorted(untuned.stdout.splitlines()) == sorted(tuned.stdout.splitlines())
    settings = re.findall(r"applied (\S+)", tuned.stderr.decode())
    print(f"{title}: {plain:.1f} s, --tune {seconds:.1f} s, {plain / seconds:.2f}x", *settings)


def poor_defaults(options):
    """What it gains to undo a site's switching off of each of these."""
    by_city = "SELECT city, count(*), max(ts) FROM events GROUP BY city"
    queries = {
        "hive.map.aggr": "SELECT count(*), max(ts) FROM events",
        "hive.vectorized.execution.enabled": by_city,
    }
    for key, sql in queries.items():
        with local_hive("bench-tune", conf={key: "false"}) as server:
            gain(load_workloads(server, options.scale, "F")[0], f"{key}=false", sql)


def reducers(options):
    """On YARN, with two containers. The statistics claim 120 million rows, to earn two reducers."""
    with local_hive("bench-tune", ["--yarn"], {"mapreduce.job.reduces": 1}) as server:
        url, _ = load_workloads(server, options.scale, "F")
        timed(ours(url, "-e", "ALTER TABLE events UPDATE STATISTICS SET ('numRows'='120000000')"))
        sql = (
            "SELECT sum(gap), max(visit) FROM (SELECT ts - lag(ts) OVER w AS gap, rank() OVER w AS"
            " visit FROM events WINDOW w AS (PARTITION BY author ORDER BY ts)) t"
        )
        gain(url, "mapreduce.job.reduces=1", sql)


def on_usual_server(part):
    def run(options):
        with warm_or_local_hive("bench-tune", ["--heap", options.heap]) as server:
            part(server, options)

    return run


PARTS = {
    **{part.__name__: on_usual_server(part) for part in (client, check, tuning)},
    "poor-defaults": poor_defaults,
    "reducers": reducers,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=0.25)
    parser.add_argument("--heap", default="2g", help="of a new server")
    parser.add_argument("--workloads", default="ADF", help="for tuning")
    parser.add_argument("--rounds", type=int, choices=[1, 2], default=2, help="for tuning")
    options = parser.parse_args()
    for name in options.parts:
        PARTS[name](options)


if __name__ == "__main__":
    main()
