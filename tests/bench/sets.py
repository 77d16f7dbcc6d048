"""Times questions to stored daily sets beside Hive's recount of the raw rows."""

import argparse
import sys
from dataclasses import replace

from bench import report
from bench.measure import Bench
from bench.tables import load, use_database
from bench.workloads import DEFAULTS, LARGE_BUFFERS, Workload, events_table
from harness.server import warm_or_local_hive
from harness.session import Session

DAILY = (
    "CREATE TABLE IF NOT EXISTS daily_users PARTITIONED BY (`day`)"
    " STORED AS ORC TBLPROPERTIES ('orc.compress'='NONE')"
    " AS SELECT native_set(uid) AS users, `day` FROM events GROUP BY `day`"
)
MONTH = Workload(
    "month",
    "30-day uniques",
    tables=(),
    query="SELECT count(DISTINCT uid) FROM events",
    explicit="SELECT native_set_count(native_set_union(users)) FROM daily_users",
    scan="SELECT max(length(users)) FROM daily_users",
    plans=(LARGE_BUFFERS, DEFAULTS),
    times_hive=20,
)
MEMBERS = replace(
    MONTH,
    name="members",
    title="rows of one day's users",
    query="SELECT count(*) FROM events WHERE uid IN (SELECT uid FROM events WHERE `day` = 0)",
    explicit="SELECT count(*) FROM events CROSS JOIN (SELECT users FROM daily_users"
    " WHERE `day` = 0) first_day WHERE native_set_contains(users, uid)",
    scan="SELECT max(uid) FROM events",
    plans=(DEFAULTS,),
    times_hive=1,
)


def main() -> int:
    known = {each.name: each for each in (MONTH, MEMBERS)}
    parser = argparse.ArgumentParser("make bench-sets", description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(known), help=", ".join(known))
    parser.add_argument("--scale", type=float, default=1, help="of the rows (default 1)")
    options = parser.parse_args()
    database = "bench_sets_" + f"{options.scale:g}".replace(".", "_")
    with warm_or_local_hive("bench", ["--heap", "10g"]) as server:
        with Session(server.port) as session:
            use_database(session, database)
            load(session, events_table(options.scale))
            session.add_functions().add_hook().sql(DAILY)
        bench = Bench(server.port, database, rounds=6)
        sides = ["scan", "explicit", "hive"]
        results = [bench.measure(known[name], sides) for name in options.workloads]
    faults = [fault for each in results for fault in each.faults()]
    print(report.table(results), *faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
