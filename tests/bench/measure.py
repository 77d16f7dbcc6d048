"""Times the sides of one workload in turns, so that a noisy machine treats them alike."""

import subprocess
import sys
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from math import inf

from bench.tables import load, use_database
from bench.workloads import Plan, Workload
from harness.paths import BUILD
from harness.server import Server
from harness.session import HiveError, Row, Session, jar_snapshot

SIDES = {
    "scan": "the same columns read into max()",
    "unchanged": "Hive's SQL, with the hook",
    "explicit": "our functions, with the hook",
    "rows": "our functions, without the hook",
    "tune": "Hive's SQL through hive-tune run --native, with a new session each time",
    "hive": "the engine alone, on its best plan",
}
# A slower run is not repeated: its noise is small beside it.
QUICK_SECONDS = 15
# Lets a plan that is merely cold finish its first run.
GRACE_SECONDS = 2


@dataclass
class Contender:
    side: str
    plan: str
    # Gives the rows, or raises TimeoutError after so many seconds.
    execute: Callable[[float], list[Row]]
    seconds: float = inf
    answers: list[list[Row]] = field(default_factory=list)
    abandoned: bool = False
    error: str = ""

    def run(self, timeout: float) -> None:
        started = time.perf_counter()
        try:
            rows = self.execute(timeout)
        except TimeoutError:
            self.abandoned = True
            outcome = "cancelled"
        except HiveError as error:
            self.abandoned = True
            self.error = outcome = str(error)[:2000]
        else:
            self.seconds = min(self.seconds, time.perf_counter() - started)
            self.answers.append(sorted(rows, key=repr))
            outcome = "done"
        elapsed = time.perf_counter() - started
        print(f"  {self.side:9} {self.plan:18} {elapsed:7.2f} s  {outcome}", file=sys.stderr)


@dataclass
class Result:
    workload: Workload
    contenders: list[Contender]
    # Whether the hook changed the plan of the unchanged query.
    native: bool = False

    def best(self, side: str) -> Contender | None:
        finished = [each for each in self.contenders if each.side == side and each.answers]
        return min(finished, key=lambda each: each.seconds, default=None)

    def faults(self) -> list[str]:
        """Hive may fail on some of its plans, as long as one finishes."""
        faults = [
            f"{each.side} failed: {each.error}"
            for each in self.contenders
            if each.error and not (each.side == "hive" and self.best("hive"))
        ]
        answers = {
            repr(sorted(tuple(map(str, row)) for row in answer)): each.side
            for each in self.contenders
            for answer in each.answers
            if each.side != "scan"
        }
        if len(answers) > 1:
            listed = "; ".join(f"{side}: {answer:.300}" for answer, side in answers.items())
            faults.append(f"the answers differ: {listed}")
        return faults


@dataclass(frozen=True)
class Bench:
    server: Server
    database: str
    rounds: int
    settings: dict[str, str] = field(default_factory=dict)
    jar_everywhere: bool = False

    def session(self, side: str) -> Session:
        session = Session(self.server.port, self.database)
        if self.jar_everywhere or side in ("unchanged", "explicit", "rows"):
            session.add_functions()
        if side in ("unchanged", "explicit"):
            session.add_hook()
        session.set({"hive.server2.long.polling.timeout": "200ms", **self.settings})
        session.start_tez()
        return session

    def in_session(self, side: str, plan: Plan, query: str, sessions: ExitStack) -> Contender:
        session = sessions.enter_context(self.session(side))
        session.set(plan.settings)

        def execute(timeout: float) -> list[Row]:
            session.start(plan.query or query)
            return session.finish(timeout)

        return Contender(side, plan.name, execute)

    def through_hive_tune(self, query: str) -> Contender:
        url = self.server.url.removesuffix("default") + self.database
        command = [
            str(BUILD / "hive-tune"),
            "run",
            "-u",
            url,
            "--native",
            f"--jar={jar_snapshot()}",
        ]
        command += [f"--hiveconf={key}={value}" for key, value in self.settings.items()]
        command += ["--outputformat=tsv2", "--showHeader=false", "-e", query]

        def execute(_: float) -> list[Row]:
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise HiveError(done.stderr)
            return [tuple(line.split("\t")) for line in done.stdout.splitlines()]

        return Contender("tune", "", execute)

    def contenders(self, workload: Workload, side: str, sessions: ExitStack) -> list[Contender]:
        if side == "tune":
            return [self.through_hive_tune(workload.query)]
        queries = {"scan": workload.scan, "unchanged": workload.query, "hive": workload.query}
        plans = workload.plans if side == "hive" else [Plan("", {})]
        query = queries.get(side, workload.explicit)
        return [self.in_session(side, plan, query, sessions) for plan in plans]

    def prepare(self, workloads: Collection[Workload]) -> None:
        with Session(self.server.port) as session:
            use_database(session, self.database)
            for table in dict.fromkeys(table for each in workloads for table in each.tables):
                load(session, table)
            if statements := dict.fromkeys(step for each in workloads for step in each.preparation):
                session.add_functions().add_hook()
                for statement in statements:
                    session.sql(statement)

    def warm_up(self, workload: Workload, sides: Collection[str]) -> None:
        """A new server's first large query also pays for compiling Hive and growing the heap."""
        print("Untimed, to warm the server:", file=sys.stderr)
        replace(self, rounds=1).measure(replace(workload, plans=workload.plans[:1]), sides)

    def measure(self, workload: Workload, sides: Collection[str]) -> Result:
        print(workload.label, file=sys.stderr)
        with ExitStack() as sessions:
            chosen = [side for side in SIDES if side in sides]
            everyone = [
                each for side in chosen for each in self.contenders(workload, side, sessions)
            ]
            result = Result(workload, everyone)
            for _ in range(self.rounds):
                for each in everyone:
                    if each.abandoned or QUICK_SECONDS < each.seconds < inf:
                        continue
                    leader = result.best(each.side)
                    limit = leader.seconds if leader and leader is not each else inf
                    each.run(limit + GRACE_SECONDS)
        if result.best("unchanged"):
            with self.session("unchanged") as session:
                plan = session.explain(workload.query)
            result.native = "native_distinct_count" in plan or "Native Top N" in plan
        return result
