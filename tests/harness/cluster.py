"""The one-node YARN cluster of `local-hive.sh --yarn`: its containers, and what its tasks did."""

import json
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from harness.server import Server, local_hive

T = TypeVar("T")


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.05)
    return value


@dataclass(frozen=True)
class Attempt:
    vertex: str
    succeeded: bool
    counters: dict[str, int]


@dataclass
class Dag:
    """One query's task attempts."""

    attempts: list[Attempt] = field(default_factory=list)

    def values(self, counter: str, vertex: str = "") -> list[int]:
        """One for each finished task of the vertices whose names start with `vertex`."""
        return [
            each.counters.get(counter, 0)
            for each in self.attempts
            if each.succeeded and each.vertex.startswith(vertex)
        ]

    def failed_attempts(self) -> int:
        return sum(not each.succeeded for each in self.attempts)

    def reducer_bytes(self) -> list[int]:
        """What each task of the busiest reduce vertex was sent."""
        reducers = {each.vertex for each in self.attempts if each.vertex.startswith("Reducer")}
        return max((self.values("SHUFFLE_BYTES", name) for name in reducers), key=sum)


def read_history(file: Path) -> list[Dag]:
    """Reads the log of Tez's SimpleHistoryLoggingService."""
    dags: dict[int, Dag] = {}
    vertices: dict[tuple[str, ...], str] = {}
    for text in file.read_text().split("\x01\n")[:-1]:
        record = json.loads(text)
        details = record.get("otherinfo", {})
        # Ids read KIND_CLUSTER_APPLICATION_DAG_VERTEX_TASK_ATTEMPT.
        vertex = tuple(record["entity"].split("_")[3:5])
        if record["entitytype"] == "TEZ_VERTEX_ID" and "vertexName" in details:
            vertices[vertex] = details["vertexName"]
        elif record["entitytype"] == "TEZ_TASK_ATTEMPT_ID" and "status" in details:
            counters = {
                counter["counterName"]: counter["counterValue"]
                for group in details.get("counters", {}).get("counterGroups", [])
                for counter in group.get("counters", [])
            }
            attempt = Attempt(vertices[vertex], details["status"] == "SUCCEEDED", counters)
            dags.setdefault(int(vertex[0]), Dag()).attempts.append(attempt)
    return list(dags.values())


@dataclass(frozen=True)
class Cluster:
    server: Server

    def containers(self, main_class: str = "TezChild") -> dict[int, Path]:
        """The process id and log folder of each of this cluster's container JVMs."""
        found = {}
        logs = f"-Dyarn.app.container.log.dir={self.server.folder}/"
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, UnicodeDecodeError):  # It has ended, or is somebody else's.
                words = (process / "cmdline").read_text().split("\0")
                folders = [word.split("=", 1)[1] for word in words if word.startswith(logs)]
                if folders and any(word.endswith(main_class) for word in words):
                    found[int(process.name)] = Path(folders[0])
        return found

    def kill_running_task(self) -> None:
        """Waits for a container to be in the middle of a task, and ends it as a crash would."""

        def busy_container() -> int | None:
            for pid, logs in self.containers().items():
                output = (logs / "stdout").read_text()
                if output.count("Starting to run new task") > output.count("Completed running"):
                    return pid
            return None

        os.kill(wait_for(busy_container, "a running task"), signal.SIGKILL)

    def memory_kills(self) -> int:
        log = (self.server.folder / "nodemanager.log").read_text()
        return len(
            set(re.findall(r"containerID=(\w+)\] is running \S+ beyond the 'PHYSICAL'", log))
        )

    @contextmanager
    def watch_memory(self) -> Iterator[dict[int, int]]:
        """Fills the dictionary with each container's peak resident bytes since it started."""
        peaks: dict[int, int] = {}
        done = threading.Event()

        def watch() -> None:
            while not done.wait(0.5):
                for pid in self.containers():
                    with suppress(OSError):
                        status = Path(f"/proc/{pid}/status").read_text()
                        if peak := re.search(r"VmHWM:\s+(\d+)", status):
                            peaks[pid] = int(peak[1]) * 1024

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield peaks
        finally:
            done.set()
            watcher.join()

    def history(self) -> list[Dag]:
        """The queries of the latest session. Close it first: only then is its log complete."""
        wait_for(lambda: not self.containers("DAGAppMaster"), "Tez to shut down")
        return read_history(max(self.server.folder.glob("yarn/logs/*/*/history.txt*")))


@contextmanager
def local_cluster(name: str, conf: Mapping[str, object] | None = None) -> Iterator[Cluster]:
    """It has room for one session's queries at a time."""
    with local_hive(name, ["--yarn", "--heap", "1g"], conf) as server:
        yield Cluster(server)
