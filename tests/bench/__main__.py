"""Times Hive, the bare scan and hive-native on one server, and checks that the answers agree.

The server is a new local one, or the running one that HIVE_PORT names.
"""

import argparse
import sys
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from bench import chart, report
from bench.measure import SIDES, Bench
from bench.sets import set_questions
from bench.width import width
from bench.workloads import Workload, headline
from harness.paths import BUILD
from harness.server import warm_or_local_hive


def parse_arguments() -> tuple[argparse.Namespace, list[Workload]]:
    parser = argparse.ArgumentParser("make bench", description=__doc__)
    parser.add_argument(
        "workloads",
        nargs="*",
        default=["headline"],
        help="names, patterns, headline, width or sets",
    )
    parser.add_argument("--scale", type=float, default=1, help="of the rows (default 1)")
    parser.add_argument("--seed", type=int, default=0, help="of the rows (default 0)")
    parser.add_argument(
        "--sides",
        type=lambda text: text.split(","),
        default=list(SIDES),
        help="with commas; " + "; ".join(f"{side}: {text}" for side, text in SIDES.items()),
    )
    parser.add_argument("--rounds", type=int, default=3, help="runs of each quick query")
    parser.add_argument(
        "--likeliest-plan",
        action="store_true",
        help="try only the plan of Hive's that usually wins",
    )
    parser.add_argument(
        "--chart", type=Path, default=BUILD / "bench" / "chart.svg", help="where to draw it"
    )
    parser.add_argument(
        "--jar-everywhere",
        action="store_true",
        help="add the jar on Hive's and the scan's sides too",
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--heap", default="10g", help="of a new server")
    parser.add_argument("--hive-version", default="4.0.1", help="of a new server")
    parser.add_argument("--load-only", action="store_true", help="make the tables, and stop")
    parser.add_argument("--show", action="store_true", help="print the queries, and stop")
    options = parser.parse_args()
    if unknown := set(options.sides) - set(SIDES):
        parser.error(f"unknown sides: {', '.join(unknown)}")
    if not options.scale >= 0.0001:
        parser.error("the scale must be 0.0001 or more")

    groups = {
        "headline": headline(options.scale),
        "width": width(options.scale),
        "sets": set_questions(options.scale),
    }
    known = [each for group in groups.values() for each in group]
    chosen: list[Workload] = []
    for pattern in options.workloads:
        matches = groups.get(pattern) or [each for each in known if fnmatch(each.name, pattern)]
        if not matches:
            parser.error(f"no workload '{pattern}' among: {' '.join(each.name for each in known)}")
        chosen += matches
    if options.likeliest_plan:
        chosen = [replace(each, plans=each.plans[:1]) for each in chosen]
    if options.seed:
        chosen = [each.with_seed(str(options.seed)) for each in chosen]
    return options, chosen


def main() -> int:
    options, workloads = parse_arguments()
    if options.show:
        for each in workloads:
            print(f"-- {each.name}\n{each.query};\n{each.explicit};\n{each.scan};")
        return 0

    database = f"bench_{options.scale:g}_seed_{options.seed}".replace(".", "_").replace("-", "_")
    settings = dict(setting.split("=", 1) for setting in options.set)
    server_options = ["--heap", options.heap, "--version", options.hive_version]
    with warm_or_local_hive("bench", server_options) as server:
        bench = Bench(server, database, options.rounds, settings, options.jar_everywhere)
        bench.prepare(workloads)
        if options.load_only:
            print(f"The tables are in database {database}")
            return 0
        bench.warm_up(workloads[0], options.sides)
        results = [bench.measure(workload, options.sides) for workload in workloads]

    print(
        f"\nScale {options.scale:g}, seed {options.seed}, the best of up to {options.rounds} runs\n"
    )
    print(report.table(results))
    if {"unchanged", "hive"} <= set(options.sides):
        options.chart.write_text(chart.svg(results))
        print(f"\nThe chart is {options.chart}")
    faults = [f"{each.workload.name}: {fault}" for each in results for fault in each.faults()]
    print("\n" + ("\n".join(faults) or "No query failed, and no two answers differ."))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
