"""`make demo`: small workloads A and F, on Hive alone and with the plugin, and native_top_n."""

import sys
from dataclasses import replace

from bench.measure import Bench
from bench.workloads import DEFAULTS, Workload, distinct_ips, headline
from harness.server import Server, warm_or_local_hive
from harness.session import HOOK, HOOK_SETTING, Session

POSTS = """CREATE TEMPORARY TABLE posts AS SELECT stack(4,
  1, 23489032, 1615217421,
  1, 12309780, 1615217419,
  2, 43242511, 1615217418,
  1, 45435346, 1615217422) AS (author_id, weibo_id, create_time)"""
LATEST_POSTS = """SELECT author_id, r.rn, r.weibo_id
FROM (SELECT author_id,
             native_top_n(named_struct('weibo_id', weibo_id, 'create_time', create_time),
                          2, 'create_time desc') AS latest
      FROM posts GROUP BY author_id) t
LATERAL VIEW native_row_number(latest) r AS rn, weibo_id, create_time"""


def race(server: Server, workload: Workload, counted: str) -> None:
    """The first value of the workload's answer is a number of `counted`."""
    bench = Bench(server, "demo", rounds=3)
    bench.prepare([workload])
    rows = sum(table.rows for table in workload.tables)
    print(f"\nOver {rows:,} rows of ORC:\n\n{workload.query}\n", flush=True)
    result = bench.measure(replace(workload, plans=(DEFAULTS,)), ["unchanged", "hive"])

    hive, ours = result.best("hive"), result.best("unchanged")
    if faults := result.faults():
        sys.exit("\n".join(faults))
    if not (hive and ours and result.native):
        sys.exit("The hook left the query to Hive; build/servers/demo/server.log says why.")
    print()
    for name, side in ("Hive alone", hive), ("With hive-native", ours):
        print(f"{name:17} {side.answers[0][0][0]:>10,} {counted} in {side.seconds:5.1f} s")
    print(f"\nThe same answer, {hive.seconds / ours.seconds:.1f} times as fast.", flush=True)


def show_latest_posts(port: int) -> None:
    print(f"\nTop-N is a function too:\n\n{POSTS};\n\n{LATEST_POSTS};\n", flush=True)
    with Session(port, "demo") as session:
        session.add_functions().sql(POSTS)
        for row in session.rows(LATEST_POSTS):
            print(*row, sep="\t")


def main() -> int:
    scale = float(sys.argv[1])
    latest = next(each for each in headline(scale / 2) if each.name == "F")
    print("Starting a local HiveServer2", flush=True)
    with warm_or_local_hive("demo", ["--heap", "4g"]) as server:
        race(server, distinct_ips(scale), "addresses")
        race(server, latest, "latest rows")
        print(
            f"\nAll that changed:\n  ADD JAR build/hive-native.jar;\n  SET {HOOK_SETTING}={HOOK};"
        )
        show_latest_posts(server.port)
    return 0


if __name__ == "__main__":
    sys.exit(main())
