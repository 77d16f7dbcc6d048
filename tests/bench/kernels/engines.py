"""Each engine loads an Arrow file into its own memory, and gives the ways to run a shape."""

import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench.kernels.shapes import Shape
from harness.paths import BUILD
from harness.session import quoted

Way = Callable[[], int]
PADDING = bytes(64)


class Array(ctypes.Structure):
    """bench_array of arrays.h."""

    _fields_ = [
        ("rows", ctypes.c_size_t),
        ("values", ctypes.c_char_p),
        ("offsets", ctypes.c_char_p),
    ]


def read(file: Path) -> Any:
    return pa.ipc.open_file(pa.memory_map(str(file))).read_all()


def arrays(file: Path) -> list[object]:
    made: list[object] = []
    for column in read(file).columns:
        *offsets, values = [buffer.to_pybytes() for buffer in column.combine_chunks().buffers()[1:]]
        made.append(ctypes.pointer(Array(len(column), values + PADDING, *offsets)))
    return made


def call(name: str, columns: list[object], numbers: Sequence[int | None]) -> Way:
    function = getattr(ctypes.CDLL(str(BUILD / "bench" / "libkernels.so")), name)
    function.restype = ctypes.c_int64
    return partial(function, *columns, *(n if n is None else ctypes.c_int64(n) for n in numbers))


def kernels(shape: Shape, file: Path) -> list[Way]:
    return [call(shape.function, arrays(file), shape.arguments)]


def floor(file: Path, size: int) -> Way:
    """Of a table of that size. Only the keys are read, which are the first two columns."""
    return call("bench_floor", [*arrays(file), None][:2], [size])


def duckdb(shape: Shape, file: Path) -> list[Way]:
    import duckdb

    connection = duckdb.connect(config={"threads": 1})
    connection.from_arrow(read(file)).create("t")

    def run(query: str) -> int:
        return int(connection.sql(query).fetchall()[0][0])

    return [partial(run, query) for query in shape.duckdb]


def clickhouse(shape: Shape, file: Path) -> list[Way]:
    from chdb.session import Session

    session = Session()
    session.query("SET max_threads = 1, schema_inference_make_columns_nullable = 0")
    session.query(f"CREATE TABLE t ENGINE = Memory AS SELECT * FROM file({quoted(file)}, Arrow)")

    def run(query: str) -> int:
        return int(str(session.query(query, "CSV")))

    return [partial(run, query) for query in shape.clickhouse]


ENGINES = {"ours": kernels, "DuckDB": duckdb, "ClickHouse": clickhouse}
