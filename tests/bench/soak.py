"""Many sessions on one server, each adding the jar, with some queries failing or cancelled.

The server's resources are sampled after each quarter. `--hive-alone` runs the same queries with the
jar added and the hook not set, to show which growth is Hive's own.
"""

import argparse
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from bench.report import markdown
from bench.tables import load
from bench.workloads import headline
from harness.server import Server, local_hive
from harness.session import HiveError, Row, Session

WORKLOADS = [each for each in headline(0.001) if each.name in "BCDG"]
# Both let some rows in first, so that the task holds native state when it ends.
FAILING = "SELECT count(DISTINCT uid) FROM events WHERE assert_true(item % 2000 > 0) IS NULL"
LONG = (
    "SELECT count(DISTINCT uid) FROM events"
    " WHERE reflect('java.lang.Thread', 'sleep', if(item % 4000 = 0, 200L, 0L)) IS NULL"
)


def run_session(server: Server, queries: int, hooked: bool, answers: dict[str, list[Row]]) -> None:
    with Session(server.port) as session:
        session.add_functions().set({"tez.am.task.max.failed.attempts": 1})
        if hooked:
            session.add_hook()
        for number in range(queries - 2):
            workload = WORKLOADS[number % len(WORKLOADS)]
            explicit = hooked and number // len(WORKLOADS) % 2 == 1
            if (
                session.rows(workload.explicit if explicit else workload.query)
                != answers[workload.name]
            ):
                sys.exit(f"workload {workload.name} gave a wrong answer")
        with suppress(HiveError):
            session.sql(FAILING)
            sys.exit("the failing query did not fail")
        session.start(LONG)
        time.sleep(0.7)
        session.cancel()


def sample(server: Server) -> dict[str, int]:
    """A JVM unloads a library only after it has collected the library's class loader."""
    process = Path(f"/proc/{server.pid}")

    def jcmd(command: str) -> str:
        program = (process / "exe").resolve().with_name("jcmd")
        return subprocess.check_output([program, str(server.pid), command], text=True)

    for _ in range(3):
        jcmd("GC.run")
        time.sleep(0.5)
    with suppress(subprocess.CalledProcessError):
        jcmd("System.trim_native_heap")
    status = dict(re.findall(r"(\w+):\s+(\d+)", (process / "status").read_text()))
    tracked = re.findall(r"Total: .*committed=(\d+)KB", jcmd("VM.native_memory"))[0]
    libraries = set(re.findall(r"\S+/libhivenative\S+", (process / "maps").read_text()))
    return {
        "Resident, MB": int(status["RssAnon"]) // 1024,
        "The JVM's own, MB": int(tracked) // 1024,
        "Copies of our library": len(libraries),
        "Threads": int(status["Threads"]),
        "Open files": len(list((process / "fd").iterdir())),
        "Temporary files": sum(path.is_file() for path in (server.folder / "tmp").rglob("*")),
        "Temporary files of ours": len(list(server.folder.rglob("hivenative-*"))),
    }


def main() -> None:
    parser = argparse.ArgumentParser("make soak", description=__doc__)
    parser.add_argument("--sessions", type=int, default=100)
    parser.add_argument("--queries", type=int, default=10, help="in each session")
    parser.add_argument("--hive-alone", action="store_true")
    options = parser.parse_args()
    samples = []
    with local_hive("soak", ["--heap", "1500m"]) as server:
        with Session(server.port) as session:
            load(session, WORKLOADS[0].tables[0])
            answers = {each.name: session.rows(each.query) for each in WORKLOADS}
        for number in range(1, options.sessions + 1):
            run_session(server, options.queries, not options.hive_alone, answers)
            if number % max(options.sessions // 4, 1) == 0:
                samples.append({"Sessions": number, **sample(server)})
                print(samples[-1], file=sys.stderr)
    print(markdown([list(samples[0]), *(list(map(str, each.values())) for each in samples)]))


if __name__ == "__main__":
    main()
