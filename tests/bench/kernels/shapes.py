"""The columns that the kernel benchmarks work on, and what each engine is asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Random = np.random.Generator
# From a stream and the scale, makes a column of the given number of rows.
Maker = Callable[[Random, float, int], Any]


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    columns: dict[str, Maker]
    # A function of kernels/*.c. It gets the columns in order, then `arguments` (None is NULL).
    function: str
    arguments: Sequence[int | None]
    # Ways to get that function's one number from table t. The quickest counts.
    duckdb: Sequence[str]
    clickhouse: Sequence[str]


def integers(random: Random, count: int) -> Any:
    return pa.array(random.integers(0, 2**63, count))


def small_integers(_: Random, count: int) -> Any:
    return pa.array(np.arange(count))


def addresses(random: Random, count: int) -> Any:
    parts = [pa.array(random.integers(0, 256, count)).cast(pa.string()) for _ in range(4)]
    return pc.binary_join_element_wise(*parts, ".")


def uuids(random: Random, count: int) -> Any:
    digits = np.frombuffer(b"0123456789abcdef", np.uint8)
    text = digits[random.integers(0, 16, (count, 36), np.uint8)]
    text[:, [8, 13, 18, 23]] = ord("-")
    binary = pa.FixedSizeBinaryArray.from_buffers(pa.binary(36), count, [None, pa.py_buffer(text)])
    return binary.cast(pa.binary()).cast(pa.string())


def drawn(values: Callable[[Random, int], Any], pool: int) -> Maker:
    """A uniform draw from a pool. Large pools shrink with the scale."""

    def make(random: Random, scale: float, rows: int) -> Any:
        size = pool if pool <= 1000 else max(int(pool * scale), 1)
        return values(random, size).take(random.integers(0, size, rows))

    return make


def distinct(name: str, rows: int, keys: Maker, groups: Maker | None = None) -> Shape:
    listed, grouping = ("g, k", "GROUP BY g") if groups else ("k", "")

    def queries(count: str) -> list[str]:
        return [
            f"SELECT sum(n) FROM (SELECT {count} AS n FROM t {grouping})",
            f"SELECT count(*) FROM (SELECT {listed} FROM t GROUP BY {listed})",
        ]

    return Shape(
        name,
        rows,
        {"k": keys, "g": groups} if groups else {"k": keys},
        "bench_distinct",
        [] if groups else [None],
        queries("count(DISTINCT k)"),
        queries("uniqExact(k)"),
    )


SHAPES = [
    distinct("integers-1K", 50_000_000, drawn(integers, 1000)),
    distinct("integers-1M", 50_000_000, drawn(integers, 1_000_000)),
    distinct("integers-20M", 50_000_000, drawn(integers, 22_400_000)),
    distinct("ipv4", 30_000_000, drawn(addresses, 10_000_000)),
    distinct("uuid", 20_000_000, drawn(uuids, 5_000_000)),
    distinct("groups-30", 30_000_000, drawn(integers, 1_000_000), drawn(small_integers, 30)),
    distinct("groups-200K", 30_000_000, drawn(integers, 100), drawn(small_integers, 200_000)),
]
