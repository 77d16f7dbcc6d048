"""A HiveServer2 run by scripts/local-hive.sh."""

import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.paths import BUILD, ROOT

SCRIPT = ROOT / "scripts" / "local-hive.sh"


@dataclass(frozen=True)
class Server:
    port: int
    folder: Path

    @property
    def url(self) -> str:
        return f"jdbc:hive2://127.0.0.1:{self.port}/default"

    @property
    def pid(self) -> int:
        return int((self.folder / "server.pid").read_text().split()[0])

    def log(self) -> str:
        return (self.folder / "server.log").read_text(errors="replace")

    def stop(self) -> None:
        subprocess.run([SCRIPT, "stop", "--dir", self.folder], check=True)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def local_hive(
    name: str,
    options: Sequence[str] = (),
    conf: Mapping[str, object] | None = None,
    keep_tables: bool = False,
) -> Iterator[Server]:
    """Runs a server in build/servers/NAME, where its log stays. `options` go to the script."""
    server = Server(free_port(), BUILD / "servers" / name)
    server.stop()  # An interrupted run may have left one behind.
    if not keep_tables:
        shutil.rmtree(server.folder, ignore_errors=True)
    command = [str(SCRIPT), "start", "--port", str(server.port), "--dir", str(server.folder)]
    for key, value in (conf or {}).items():
        command += ["--conf", f"{key}={value}"]
    # The server has a session of its own, so only this process can pass a signal on to it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
        yield server
    finally:
        server.stop()


@contextmanager
def warm_or_local_hive(name: str, options: Sequence[str] = ()) -> Iterator[Server]:
    """The running server that HIVE_PORT names (with HIVE_DIR, if it has one), else a new one."""
    if port := os.environ.get("HIVE_PORT"):
        yield Server(int(port), Path(os.environ.get("HIVE_DIR") or BUILD / f"hive-{port}"))
    else:
        with local_hive(name, options) as server:
            yield server
