"""The demo and the benchmarks, at a size that only shows that they work."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from bench import chart, report
from bench.measure import SIDES, Bench, Contender, Result
from bench.sets import set_questions
from bench.width import width
from bench.workloads import DEFAULTS, Plan, checksum, distinct_ips, headline
from harness.paths import ROOT


def measure(server, database, workload, sides):
    bench = Bench(server, database, rounds=1)
    bench.prepare([workload])
    return bench.measure(workload, sides)


def test_demo_runs_workload_a_vectorized(server, hooked):
    environment = {**os.environ, "HIVE_PORT": str(server.port)}
    command = [sys.executable, "-m", "bench.demo", "0.001"]
    output = subprocess.check_output(command, cwd=ROOT / "tests", env=environment, text=True)
    hives, ours = re.findall(r"([\d,]+) addresses", output)
    assert ours == hives
    hives, ours = re.findall(r"([\d,]+) latest rows", output)
    assert ours == hives
    assert output.endswith("1\t1\t45435346\n1\t2\t23489032\n2\t1\t43242511\n")

    hooked.sql("USE demo")
    plan = hooked.explain(distinct_ips(0.001).query, "VECTORIZATION")
    modes = re.findall(r"vectorized: (\w+)", plan)
    assert "native_distinct_count" in plan
    assert len(modes) >= 4
    assert set(modes) == {"true"}


def test_a_wrong_answer_is_a_fault(server, database):
    workload = headline(0.001)[1]
    wrong = Plan("wrong", {}, "SELECT count(uid) FROM events")
    result = measure(server, database, replace(workload, plans=[DEFAULTS, wrong]), ["hive"])
    assert "the answers differ" in result.faults()[0]


def timed(workload, **seconds):
    sides = [Contender(side, "", list, each, answers=[[]]) for side, each in seconds.items()]
    return Result(workload, sides, native=True)


def test_the_report_names_each_miss_and_the_chart_each_ratio():
    both, either = headline(1)[0], width(1)[0]
    near, far = ({"scan": scan, "unchanged": 3, "hive": 12} for scan in (2, 1))
    assert report.misses(timed(both, **near)) == "10 times Hive, 1.25 times the scan"
    assert report.misses(timed(either, **near)) == ""
    assert report.misses(timed(either, **far)) == "5 times Hive, 2 times the scan"
    assert report.misses(timed(either, scan=2, unchanged=3, hive=2)) == "SLOWER THAN HIVE"
    drawn = ElementTree.fromstring(chart.svg([timed(both, **near)]))
    assert "3.0 s, 4.0 times as fast" in list(drawn.itertext())


def test_checksum_sees_values_swapped_between_rows(plain):
    def total(rows):
        return plain.sql(checksum(f"SELECT stack(2, {rows}) AS (g, n)", ["g", "n"]))

    assert total("1, 10, 2, 20") == total("2, 20, 1, 10") != total("1, 20, 2, 10")


@pytest.mark.slow
@pytest.mark.parametrize(
    "workload", headline(0.001) + width(0) + set_questions(0.001), ids=lambda each: each.name
)
def test_every_side_gives_hives_answer(server, database, workload):
    result = measure(server, database, replace(workload, plans=[DEFAULTS]), SIDES)
    assert result.faults() == []
