"""One HiveServer2 session, through impyla."""

import getpass
import hashlib
import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from impala.dbapi import connect
from impala.error import Error as ImpylaError

from harness.paths import BUILD, FUNCTIONS, JAR

HOOK_SETTING = "hive.semantic.analyzer.hook"
HOOK = "hivenative.PlanHook"

Row = tuple[Any, ...]

logging.getLogger("impala").setLevel(logging.CRITICAL)


class HiveError(Exception):
    """The server refused or failed a statement; the text is the server's."""


def quoted(text: object) -> str:
    """A Hive string literal."""
    return "'" + str(text).replace("\\", "\\\\").replace("'", "\\'") + "'"


def jar_snapshot() -> Path:
    """A copy of the jar named after its content, since a warm JVM caches open jars by path."""
    content = JAR.read_bytes()
    copy = BUILD / "jars" / f"hive-native-{hashlib.sha256(content).hexdigest()[:12]}.jar"
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        unfinished = copy.with_suffix(f".{time.monotonic_ns()}")
        unfinished.write_bytes(content)
        unfinished.rename(copy)
    return copy


class Session:
    """DECIMAL, DATE, TIMESTAMP and nested values arrive as Hive's text, so no digit is lost."""

    def __init__(self, port: int, database: str = "default", user: str | None = None) -> None:
        self._connection = connect(
            host="127.0.0.1",
            port=port,
            auth_mechanism="PLAIN",
            user=user or getpass.getuser(),
            password="unused",
            retries=1,
        )
        self._cursor = self._connection.cursor(user=user, convert_types=False)
        self._cursor.arraysize = 10_000
        self.sql(f"USE `{database}`")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cursor.close()
        self._connection.close()

    def add_functions(self, jar: Path | None = None) -> Self:
        self.sql(f"ADD JAR {jar or jar_snapshot()}")
        for line in FUNCTIONS.read_text().splitlines():
            if line.startswith("CREATE"):
                self.sql(line.removesuffix(";"))
        return self

    def add_hook(self) -> Self:
        self.set({HOOK_SETTING: HOOK})
        return self

    def start_tez(self) -> None:
        """Runs a tiny job, so that a timed one does not pay for the session's start."""
        self.sql("SELECT max(n) FROM (SELECT explode(array(1, 2)) AS n) t")

    def start(self, statement: str) -> None:
        """Submits a statement, for `finish` or `cancel`."""
        try:
            self._cursor.execute_async(statement)
        except ImpylaError as error:
            raise HiveError(str(error)) from None

    def running(self) -> bool:
        """The server may hold this call for up to hive.server2.long.polling.timeout."""
        return bool(self._cursor.is_executing())

    def cancel(self) -> None:
        self._cursor.cancel_operation()

    def finish(self, timeout: float = float("inf")) -> list[Row]:
        """Returns the rows; or, after `timeout` seconds, cancels and raises TimeoutError."""
        deadline = time.monotonic() + timeout
        try:
            while self.running():
                if time.monotonic() > deadline:
                    self.cancel()
                    raise TimeoutError
                time.sleep(0.005)
            self._cursor._wait_to_finish()  # Raises the statement's error, if it has one.
            # For a statement without rows, Spark has no columns, or one that cannot be fetched.
            names = [column[0] for column in self._cursor.description or []]
            return [] if names in ([], ["Result"]) else list(self._cursor.fetchall())
        except ImpylaError as error:
            raise HiveError(str(error)) from None

    def sql(self, statement: str) -> list[Row]:
        self.start(statement)
        return self.finish()

    def rows(self, query: str) -> list[Row]:
        """The rows in a fixed order, to compare results whose order is free."""
        return sorted(self.sql(query), key=repr)

    def value(self, query: str) -> Any:
        ((value,),) = self.sql(query)
        return value

    def columns(self) -> list[Row]:
        """The last result's columns, as (name, type, precision, scale)."""
        return [(column[0], column[1], column[4], column[5]) for column in self._cursor.description]

    def explain(self, query: str, kind: str = "") -> str:
        """`kind` is what follows EXPLAIN, such as "VECTORIZATION DETAIL"."""
        # Hive 3.1 ignores the kind in its short form of EXPLAIN, which is the default.
        self.set({"hive.explain.user": not kind})
        return "\n".join(row[0] for row in self.sql(f"EXPLAIN {kind} {query}"))

    def operation_log(self) -> str:
        """What the server has logged for the last statement."""
        return str(self._cursor.get_log())

    def set(self, settings: Mapping[str, object]) -> None:
        for key, value in settings.items():
            self.sql(f"SET {key}={str(value).lower() if isinstance(value, bool) else value}")

    @contextmanager
    def settings(self, settings: Mapping[str, object]) -> Iterator[None]:
        """Applies the settings inside a `with` block. Each must have a value to go back to."""
        before = [str(self.value(f"SET {key}")) for key in settings]
        if undefined := [line for line in before if "=" not in line]:
            raise ValueError(f"{undefined[0]}, and Hive cannot unset a key: SET it first")
        self.set(settings)
        try:
            yield
        finally:
            for line in before:
                self.sql(f"SET {line}")
