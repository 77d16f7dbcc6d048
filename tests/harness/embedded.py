"""A session of EmbeddedDriver.java. Every value arrives as Hive's text for it."""

import json
import socket

from harness.session import HiveError, Row, Session


class EmbeddedSession(Session):
    def __init__(self, port: int) -> None:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            self._stream = connection.makefile("rw", encoding="utf-8")

    def close(self) -> None:
        self._stream.close()

    def start(self, statement: str) -> None:
        print(json.dumps(statement), file=self._stream, flush=True)

    def finish(self, timeout: float = float("inf")) -> list[Row]:
        reply = json.loads(self._stream.readline())
        if "error" in reply:
            raise HiveError(reply["error"])
        return [tuple(row.split("\t")) for row in reply["rows"]]
