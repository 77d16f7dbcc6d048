"""Large counts on one YARN node, in reused 1 GB containers that are killed past their limit."""

import argparse
import sys
import time
from dataclasses import dataclass, replace

from bench.report import markdown
from bench.tables import Column, Table, load
from bench.width import joined
from bench.workloads import Workload, headline
from harness.cluster import Cluster, Dag, local_cluster
from harness.session import Row, Session


@dataclass(frozen=True)
class Job:
    name: str
    tables: tuple[Table, ...]
    query: str
    # Where it is known without counting.
    answer: list[Row] | None = None
    # Such a job must give the answer of the one before it.
    kill_a_task: bool = False


def long_strings(scale: float) -> list[Job]:
    """Each key is different, and row n is in group n % 30."""
    rows = int(100_000_000 * scale)
    columns = (Column("k", "hex32", "cycle", rows), Column("g", "dense", "cycle", 30))
    tables = (Table("strings", rows, columns, files=8),)
    by_group = [(g, len(range(g, rows, 30))) for g in range(30)]
    return [
        Job("strings", tables, "SELECT count(DISTINCT k) FROM strings", [(rows,)]),
        Job("strings-30", tables, "SELECT g, count(DISTINCT k) FROM strings GROUP BY g", by_group),
    ]


def whole_and_killed(workload: Workload) -> list[Job]:
    job = Job(workload.name, workload.tables, workload.query)
    return [job, replace(job, name=f"{job.name}-killed", kill_a_task=True)]


def visits(name: str, rows: int) -> Job:
    """A tenth of the rows, linked ten times, going round a pool of one address for 15 rows."""
    ip = Column("ip", "ipv4", "cycle", rows // 15)
    table = Table(f"visits_{rows}", rows // 10, (ip,), files=8, copies=10)
    query = f"SELECT count(*), count(DISTINCT ip) FROM {table.name}"
    return Job(name, (table,), query, [(table.rows * table.copies, ip.pool)])


def job_groups(scale: float) -> dict[str, list[Job]]:
    sizes = {"30M": 30e6, "300M": 300e6, "3B": 3e9}
    return {
        "strings": long_strings(scale),
        **{
            each.name: whole_and_killed(each)
            for each in headline(scale)
            if each.name in ("A", "F+")
        },
        "join": whole_and_killed(joined(int(30_000_000 * scale))),
        **{name: [visits(name, int(rows * scale))] for name, rows in sizes.items()},
    }


@dataclass(frozen=True)
class Run:
    job: Job
    seconds: float
    rows: list[Row]
    peak_resident_bytes: int


def run(cluster: Cluster, session: Session, job: Job, kill_after: float) -> Run:
    with cluster.watch_memory() as peaks:
        started = time.perf_counter()
        session.start(job.query)
        if job.kill_a_task:
            time.sleep(kill_after)
            cluster.kill_running_task()
        rows = sorted(session.finish())
        seconds = time.perf_counter() - started
    print(f"{job.name}: {seconds:.1f} s, {rows!s:.60}", file=sys.stderr)
    return Run(job, seconds, rows, max(peaks.values(), default=0))


def megabytes(count: int) -> str:
    return f"{count / 2**20:,.0f}"


def figures(each: Run, dag: Dag) -> dict[str, str]:
    shares = dag.reducer_bytes()
    return {
        "Job": each.job.name,
        "Seconds": f"{each.seconds:.1f}",
        "Shuffle, MB": megabytes(sum(dag.values("SHUFFLE_BYTES"))),
        "Peak native, MB": megabytes(max(dag.values("PEAK_NATIVE_BYTES"))),
        "Spilled, MB": megabytes(sum(dag.values("SPILLED_BYTES"))),
        "Peak container, MB": megabytes(each.peak_resident_bytes),
        "Maps": str(len(dag.values("", "Map"))),
        "Reducers": str(len(shares)),
        "Largest / even share": f"{max(shares) * len(shares) / sum(shares):.2f}",
        "Lost attempts": str(dag.failed_attempts()),
    }


def faults(runs: list[Run], dags: list[Dag]) -> list[str]:
    found = []
    for i, (each, dag) in enumerate(zip(runs, dags, strict=True)):
        expected = runs[i - 1].rows if each.job.kill_a_task else each.job.answer
        if expected is not None and each.rows != expected:
            found.append(f"{each.job.name} gave {each.rows}, not {expected}")
        if each.job.kill_a_task and not dag.failed_attempts():
            found.append(f"{each.job.name}: the task ended before it could be killed")
    return found


def main() -> int:
    parser = argparse.ArgumentParser("make bench-cluster", description=__doc__)
    parser.add_argument(
        "jobs", nargs="*", help="strings, A (the default two), F+, join, 30M, 300M or 3B"
    )
    parser.add_argument("--scale", type=float, default=1, help="of the rows (default 1)")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--hive-alone", action="store_true", help="run without the plugin")
    parser.add_argument("--load-only", action="store_true", help="make the data, and stop")
    options = parser.parse_args()
    groups = job_groups(options.scale)
    if unknown := set(options.jobs) - set(groups):
        parser.error(f"unknown jobs: {', '.join(unknown)}")
    jobs = [job for name in options.jobs or ["strings", "A"] for job in groups[name]]

    runs: list[Run] = []
    with local_cluster("bench-cluster") as cluster:
        with Session(cluster.server.port) as session:
            for table in dict.fromkeys(table for job in jobs for table in job.tables):
                load(session, table)
            if options.load_only:
                return 0
            if not options.hive_alone:
                session.add_functions().add_hook()
            session.set(dict(setting.split("=", 1) for setting in options.set))
            session.start_tez()
            for job in jobs:
                runs.append(run(cluster, session, job, runs[-1].seconds / 4 if runs else 0))
        dags = cluster.history()[-len(runs) :]
        killed = cluster.memory_kills()

    rows = [figures(each, dag) for each, dag in zip(runs, dags, strict=True)]
    print("\n" + markdown([list(rows[0]), *(list(row.values()) for row in rows)]) + "\n")
    found = faults(runs, dags)
    if killed:
        found.append(f"YARN killed {killed} containers for their memory")
    print("\n".join(found) or "No answer is wrong, and no container passed its limit.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
