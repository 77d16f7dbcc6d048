"""Times the kernels, DuckDB and ClickHouse on the same columns in memory, on one thread each."""

import argparse
import ctypes
import multiprocessing
import re
import sys
import tempfile
import time
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bench.kernels.engines import ENGINES, Way, floor
from bench.kernels.shapes import SHAPES, Shape
from bench.report import markdown

TARGET = 2
# A way that is this far behind an engine's best is not run again.
HOPELESS = 1.5


class Timing(NamedTuple):
    seconds: float
    added_bytes: int
    answer: int


def resident_bytes(field: str) -> int:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024


def time_once(way: Way) -> Timing:
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = resident_bytes("VmRSS")
    started = time.perf_counter()
    answer = way()
    return Timing(time.perf_counter() - started, resident_bytes("VmHWM") - before, answer)


def time_engine(engine: str, shape_name: str, file: Path, rounds: int) -> list[Timing]:
    """Each way's best time, with the most memory that it added to the process in any run."""
    shape = next(each for each in SHAPES if each.name == shape_name)
    runs = {way: [time_once(way)] for way in ENGINES[engine](shape, file)}
    best = min(timings[0].seconds for timings in runs.values())
    for way, timings in runs.items():
        if timings[0].seconds < best * HOPELESS:
            timings += [time_once(way) for _ in range(rounds - 1)]
    return [
        min(timings)._replace(added_bytes=max(each.added_bytes for each in timings))
        for timings in runs.values()
    ]


def write_columns(shape: Shape, scale: float, rows: int, file: Path) -> None:
    random = np.random.default_rng(1)
    table = pa.table({name: make(random, scale, rows) for name, make in shape.columns.items()})
    with pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table, max_chunksize=65_536)


def compare(shape: Shape, engines: list[str], scale: float, rounds: int) -> dict[str, str]:
    rows = int(shape.rows * scale)
    timings = {}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "columns.arrow"
        write_columns(shape, scale, rows, file)
        for engine in engines:
            # A process for each, so that none inherits another's memory.
            with multiprocessing.get_context("spawn").Pool(1) as process:
                timings[engine] = process.apply(time_engine, (engine, shape.name, file, rounds))
        bare = floor(file, timings["ours"][0].added_bytes)
        least = min(time_once(bare) for _ in range(rounds))
    answers = {each.answer for ways in timings.values() for each in ways}
    if len(answers) > 1 or -1 in (*answers, least.answer):
        sys.exit(f"{shape.name}: the answers differ, or a kernel failed: {timings}")

    best = {engine: min(ways) for engine, ways in timings.items()}
    cells = {"Shape": shape.name, "Rows": f"{rows:,}", "Answer": f"{answers.pop():,}"}
    cells["Floor, ns a row"] = f"{least.seconds / rows * 1e9:.1f}"
    for engine, timing in best.items():
        cells[f"{engine}, ns a row"] = f"{timing.seconds / rows * 1e9:.1f}"
        cells[f"{engine}, MB"] = f"{timing.added_bytes / 2**20:,.0f}"
    if (ours := best.pop("ours", None)) and best:
        ratio = min(best.values()).seconds / ours.seconds
        cells[f"Peer / ours (at least {TARGET})"] = f"{ratio:.2f}" + " MISSED" * (ratio < TARGET)
    print(f"{shape.name} is done", file=sys.stderr)
    return cells


def main() -> None:
    names = " ".join(shape.name for shape in SHAPES)
    parser = argparse.ArgumentParser("make bench-kernels", description=__doc__)
    parser.add_argument("shapes", nargs="*", default=["*"], help=f"patterns for: {names}")
    parser.add_argument("--scale", type=float, default=1, help="of the rows (default 1)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ours-only", action="store_true")
    options = parser.parse_args()
    shapes = [each for each in SHAPES if any(fnmatch(each.name, name) for name in options.shapes)]
    if not shapes:
        parser.error(f"no such shape among: {names}")
    engines = ["ours"] if options.ours_only else list(ENGINES)
    rows = [compare(shape, engines, options.scale, options.rounds) for shape in shapes]
    print("\n" + markdown([list(rows[0]), *(list(row.values()) for row in rows)]))


if __name__ == "__main__":
    main()
