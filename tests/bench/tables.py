"""Generated tables. Their files are made once, in a cache that all checkouts share."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.paths import BUILD, CACHE
from harness.session import Session, quoted

DATA = CACHE / "data"
# Part of each data folder's name: raise it when the generator's output changes.
GENERATOR_REVISION = 1
# About what ANALYZE gives for a short string.
RAW_ROW_BYTES = 100
TYPES = {
    "dense": "int",
    "sparse": "bigint",
    "millis": "bigint",
    "decimal": "decimal(18,2)",
    "timestamp": "timestamp",
}


@dataclass(frozen=True)
class Column:
    """generator/Column.java explains the fields."""

    name: str
    form: str
    draw: str
    pool: int
    null_percent: int = 0

    @property
    def type(self) -> str:
        return TYPES.get(self.form, "string")

    def argument(self) -> str:
        pool = max(self.pool, 1)
        return f"{self.name}:{self.type}:{self.form}:{self.draw}:{pool}:{self.null_percent}"


@dataclass(frozen=True)
class Table:
    name: str
    rows: int
    columns: tuple[Column, ...]
    files: int = 4
    format: str = "ORC"
    # The rows are then those of December 2020, beside a small November for queries to leave out.
    monthly: bool = False
    # Each file appears this many times, as hard links in folders of their own.
    copies: int = 1
    # The table then has the other's files, and also statistics of these columns.
    analyzes: "tuple[Table, str] | None" = field(default=None, repr=False)
    # Another seed gives other rows of the same shape.
    seed: str = field(default="", repr=False)


def cached(table: Table, write: Callable[[Path], None]) -> Path:
    """The table's folder, which `write` fills unless an earlier run has."""
    content = repr((GENERATOR_REVISION, table.seed, table)).encode()
    folder = DATA / f"{table.name}-{table.rows}-{hashlib.sha256(content).hexdigest()[:8]}"
    DATA.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Writing {table.rows * table.copies:,} rows to {folder}", file=sys.stderr)
            unfinished = folder.with_suffix(".new")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            write(unfinished)
            unfinished.rename(folder)
    return folder


def orc_files(table: Table) -> Path:
    def write(folder: Path) -> None:
        arguments = [str(folder), str(table.rows), str(table.files), table.name + table.seed]
        columns = [column.argument() for column in table.columns]
        subprocess.run([BUILD / "bench" / "generate", *arguments, *columns], check=True)

    return cached(replace(table, format="ORC", copies=1), write)


def linked_files(table: Table) -> Path:
    originals = list(orc_files(table).iterdir())

    def write(folder: Path) -> None:
        for copy in range(table.copies):
            (folder / f"copy={copy}").mkdir()
            for file in originals:
                os.link(file, folder / f"copy={copy}" / file.name)

    return cached(table, write)


def converted_files(session: Session, table: Table) -> Path:
    def write(folder: Path) -> None:
        create(session, replace(table, name="original", format="ORC"), orc_files(table))
        create(session, replace(table, name="converted"), folder)
        session.sql("INSERT INTO converted SELECT * FROM original")

    return cached(table, write)


def create(session: Session, table: Table, folder: Path, partitions: str = "") -> None:
    """The table is external, so dropping it keeps its files."""
    columns = ", ".join(f"`{column.name}` {column.type}" for column in table.columns)
    session.sql(f"DROP TABLE IF EXISTS {table.name}")
    session.sql(
        f"CREATE EXTERNAL TABLE {table.name} ({columns})"
        + (f" PARTITIONED BY ({partitions})" if partitions else "")
        + f" STORED AS {table.format} LOCATION {quoted(folder)}"
    )


def add_partition(session: Session, table: Table, partition: str, folder: Path) -> None:
    session.sql(f"ALTER TABLE {table.name} ADD PARTITION ({partition}) LOCATION {quoted(folder)}")


def load(session: Session, table: Table) -> None:
    """Creates the table in the session's database, with row counts and sizes for the planner."""
    partitions = ""
    if table.monthly:
        partitions = "PARTITION (`year`, `month`)"
        create(session, table, DATA / "empty", "`year` INT, `month` INT")
        november = orc_files(replace(table, rows=table.rows // 100, files=1, seed="november"))
        add_partition(session, table, "`year` = 2020, `month` = 11", november)
        add_partition(session, table, "`year` = 2020, `month` = 12", orc_files(table))
    elif table.copies > 1:
        create(session, table, linked_files(table), "copy INT")
        for folder in linked_files(table).iterdir():
            add_partition(session, table, folder.name, folder)
            # ANALYZE would open all copies at once, and a small server then skips some in silence.
            session.sql(
                f"ALTER TABLE {table.name} PARTITION ({folder.name})"
                f" UPDATE STATISTICS SET ('numRows' = '{table.rows}',"
                f" 'rawDataSize' = '{table.rows * RAW_ROW_BYTES}')"
            )
    elif table.format == "ORC":
        source = table.analyzes[0] if table.analyzes else table
        create(session, table, orc_files(replace(source, seed=table.seed)))
    else:
        create(session, table, converted_files(session, table))
    if table.format == "TEXTFILE":  # Text has no footer, and Hive would read all of it.
        session.sql(f"ALTER TABLE {table.name} SET TBLPROPERTIES ('numRows' = '{table.rows}')")
    elif table.copies == 1:
        session.sql(f"ANALYZE TABLE {table.name} {partitions} COMPUTE STATISTICS NOSCAN")
    if table.analyzes:
        session.sql(
            f"ANALYZE TABLE {table.name} COMPUTE STATISTICS FOR COLUMNS {table.analyzes[1]}"
        )


def use_database(session: Session, name: str) -> None:
    session.sql(f"CREATE DATABASE IF NOT EXISTS {name}")
    session.sql(f"USE {name}")
