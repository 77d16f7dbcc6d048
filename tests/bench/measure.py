"""Times the sides of one workload in turns, so that a noisy machine treats them alike."""

import sys
import time
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from math import inf

from bench.workloads import Workload
from harness.session import HiveError, Row, Session

SIDES = {
    "scan": "the same columns read into max()",
    "unchanged": "Hive's SQL, with the hook",
    "explicit": "our functions, with the hook",
    "rows": "our functions, without the hook",
    "hive": "Hive alone, on its best plan",
}
# A slower run is not repeated: its noise is small beside it.
QUICK_SECONDS = 15
# Lets a plan that is merely cold finish its first run.
GRACE_SECONDS = 2


@dataclass
class Contender:
    side: str
    plan: str
    session: Session
    query: str
    seconds: float = inf
    answers: list[list[Row]] = field(default_factory=list)
    abandoned: bool = False
    error: str = ""
    native: bool = False

    def run(self, timeout: float) -> None:
        started = time.perf_counter()
        try:
            self.session.start(self.query)
            rows = self.session.finish(timeout)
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
            repr(answer): each.side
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
    port: int
    database: str
    rounds: int
    settings: dict[str, str] = field(default_factory=dict)

    def session(self, side: str) -> Session:
        session = Session(self.port, self.database)
        if side in ("unchanged", "explicit", "rows"):
            session.add_functions()
        if side in ("unchanged", "explicit"):
            session.add_hook()
        session.set({"hive.server2.long.polling.timeout": "200ms", **self.settings})
        session.start_tez()
        return session

    def contenders(self, workload: Workload, side: str, sessions: ExitStack) -> list[Contender]:
        if side != "hive":
            query = {"scan": workload.scan, "unchanged": workload.query}.get(side)
            session = sessions.enter_context(self.session(side))
            return [Contender(side, "", session, query or workload.explicit)]
        plans = []
        for plan in workload.plans:
            session = sessions.enter_context(self.session(side))
            session.set(plan.settings)
            plans.append(Contender(side, plan.name, session, plan.query or workload.query))
        return plans

    def measure(self, workload: Workload, sides: Collection[str]) -> Result:
        print(f"{workload.name} {workload.title}", file=sys.stderr)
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
            if unchanged := result.best("unchanged"):
                plan = unchanged.session.explain(unchanged.query)
                unchanged.native = "native_distinct_count" in plan or "Native Top N" in plan
        return result
