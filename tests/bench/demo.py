"""`make demo`: a small workload A, first on Hive alone and then with the plugin."""

import sys
from dataclasses import replace

from bench.measure import Bench
from bench.tables import load, use_database
from bench.workloads import DEFAULTS, distinct_ips
from harness.server import warm_or_local_hive
from harness.session import HOOK, HOOK_SETTING, Session


def main() -> int:
    scale = float(sys.argv[1])
    workload = replace(distinct_ips(scale), plans=(DEFAULTS,))
    print("Starting a local HiveServer2", flush=True)
    with warm_or_local_hive("demo", ["--heap", "4g"]) as server:
        with Session(server.port) as session:
            use_database(session, "demo")
            for table in workload.tables:
                load(session, table)
        rows = sum(table.rows for table in workload.tables)
        print(f"\nOver {rows:,} rows of ORC:\n\n{workload.query}\n", flush=True)
        result = Bench(server.port, "demo", rounds=3).measure(workload, ["unchanged", "hive"])

    hive, ours = result.best("hive"), result.best("unchanged")
    if faults := result.faults():
        sys.exit("\n".join(faults))
    if not (hive and ours and ours.native):
        sys.exit("The hook left the query to Hive; build/servers/demo/server.log says why.")
    print()
    for name, side in ("Hive alone", hive), ("With hive-native", ours):
        print(f"{name:17} {side.answers[0][0][0]:>10,} addresses in {side.seconds:5.1f} s")
    print(f"\nThe same answer, {hive.seconds / ours.seconds:.1f} times as fast. All that changed:")
    print(f"  ADD JAR build/hive-native.jar;\n  SET {HOOK_SETTING}={HOOK};")
    return 0


if __name__ == "__main__":
    sys.exit(main())
