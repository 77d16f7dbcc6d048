"""The plugin in separate, reused 1 GB container JVMs, which YARN kills past their limit."""

import pytest

from bench.cluster import faults, long_strings, run, whole_and_killed
from bench.tables import load
from bench.workloads import distinct_ips, headline
from harness.cluster import local_cluster
from harness.session import HiveError, Session


@pytest.fixture(scope="module")
def cluster():
    with local_cluster("yarn") as running:
        yield running


def test_counts_are_exact_within_the_containers_limit(cluster):
    """The strings exceed the memory budget, and the last job loses a task midway."""
    jobs = [*long_strings(0.06), *whole_and_killed(distinct_ips(0.1))]
    with Session(cluster.server.port) as session:
        for table in {table for job in jobs for table in job.tables}:
            load(session, table)
        hives_answer = session.sql(jobs[-1].query)
        session.add_functions().add_hook().set({"hivenative.reducer.keys": 2_000_000})
        session.explain(jobs[0].query)
        assert "gave the tasks -Xmx716m" in session.operation_log()
        kills_before = cluster.memory_kills()
        runs = [run(cluster, session, job, kill_after=0) for job in jobs]
    dags = cluster.history()[-len(jobs) :]

    assert faults(runs, dags) == []
    assert runs[-1].rows == hives_answer
    assert cluster.memory_kills() == kills_before
    for dag in dags:
        assert 0 < max(dag.values("PEAK_NATIVE_BYTES")) < 205 * 2**20
        shares = dag.reducer_bytes()
        assert len(shares) > 1
        assert max(shares) < 2 * sum(shares) / len(shares)


def test_top_n_in_two_stages_survives_a_lost_task(cluster):
    (workload,) = (each for each in headline(0.1) if each.name == "F+")
    with Session(cluster.server.port) as session:
        load(session, workload.tables[0])
        hives_answer = session.sql(workload.query)
        session.add_functions().add_hook().set({"hivenative.reducer.keys": 2_000_000})
        session.explain(workload.query)
        assert "pruned twice" in session.operation_log()
        kills_before = cluster.memory_kills()
        runs = [run(cluster, session, job, kill_after=0) for job in whole_and_killed(workload)]

    assert faults(runs, cluster.history()[-len(runs) :]) == []
    assert runs[-1].rows == hives_answer
    assert cluster.memory_kills() == kills_before


def test_a_container_past_its_limit_is_killed(cluster):
    """Without this, the test above would prove nothing about memory."""
    with Session(cluster.server.port) as session:
        session.set(
            {
                "hive.tez.java.opts": "-Xms1500m -Xmx1500m -XX:+AlwaysPreTouch",
                "tez.am.task.max.failed.attempts": 1,
            }
        )
        with pytest.raises(HiveError, match="beyond the 'PHYSICAL' memory limit"):
            session.sql(
                "SELECT max(reflect('java.lang.Thread', 'sleep', CAST(n AS BIGINT)))"
                " FROM (SELECT explode(array(5000)) AS n) t"
            )
    assert cluster.memory_kills() > 0
