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


def in_time_order(_: Random, __: float, rows: int) -> Any:
    return pa.array(1_600_000_000_000 + np.arange(rows))


def shuffled_times(random: Random, scale: float, rows: int) -> Any:
    """No two are equal, so that a top-N has one right answer."""
    return in_time_order(random, scale, rows).take(random.permutation(rows))


def top_n(name: str, groups: int, n: int, keys: Maker = shuffled_times) -> Shape:
    items = drawn(small_integers, 1_000_000)
    by_window = "(SELECT v, row_number() OVER (PARTITION BY g ORDER BY k DESC) AS rn FROM t)"
    duckdb = [f"SELECT sum(s) FROM (SELECT list_sum(max_by(v, k, {n})) AS s FROM t GROUP BY g)"]
    clickhouse = [
        "SELECT sum(arraySum(x -> x.2, kept))"
        f" FROM (SELECT groupArraySorted({n})((-k, v)) AS kept FROM t GROUP BY g)",
        f"SELECT sum(v) FROM (SELECT v FROM t ORDER BY k DESC LIMIT {n} BY g)",
    ]
    if n == 1:
        duckdb.append("SELECT sum(s) FROM (SELECT max_by(v, k) AS s FROM t GROUP BY g)")
        clickhouse.append("SELECT sum(s) FROM (SELECT argMax(v, k) AS s FROM t GROUP BY g)")
    return Shape(
        name,
        20_000_000,
        {"g": drawn(small_integers, groups), "k": keys, "v": items},
        "bench_top_n",
        [n],
        [*duckdb, f"SELECT sum(v) FROM {by_window} WHERE rn <= {n}"],
        clickhouse,
    )


SHAPES = [
    distinct("integers-1K", 50_000_000, drawn(integers, 1000)),
    distinct("integers-1M", 50_000_000, drawn(integers, 1_000_000)),
    distinct("integers-20M", 50_000_000, drawn(integers, 22_400_000)),
    distinct("ipv4", 30_000_000, drawn(addresses, 10_000_000)),
    distinct("uuid", 20_000_000, drawn(uuids, 5_000_000)),
    distinct("groups-30", 30_000_000, drawn(integers, 1_000_000), drawn(small_integers, 30)),
    distinct("groups-200K", 30_000_000, drawn(integers, 100), drawn(small_integers, 200_000)),
    top_n("top-1-of-200K", 200_000, 1),
    top_n("top-2-of-200K", 200_000, 2),
    top_n("top-2-of-200K-in-order", 200_000, 2, in_time_order),
    top_n("top-10-of-300", 300, 10),
    top_n("top-10-of-300-in-order", 300, 10, in_time_order),
    top_n("top-1000-of-300", 300, 1000),
]
