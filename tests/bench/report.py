"""Results as Markdown tables, which also read well in a terminal."""

from collections.abc import Sequence
from math import inf

from bench.measure import SIDES, Result
from bench.workloads import NO_LOSS


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading. Columns with no values are left out."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    padded = [
        [cell.ljust(width) for cell in (column[0], "-" * width, *column[1:])]
        for column in columns
        for width in [max(map(len, column))]
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*padded, strict=True))


def seconds(result: Result, side: str) -> str:
    best = result.best(side)
    if not best:
        return ""
    note = best.plan if len(result.workload.plans) > 1 else ""
    if side == "unchanged" and not result.native:
        note = "not rewritten"
    return f"{best.seconds:.2f}" + (f" ({note})" if note else "")


def ratios(result: Result) -> tuple[float | None, float | None]:
    """Hive's time over ours, and ours over the scan's; of the judged side, where that ran."""
    ours = result.best(result.workload.judged) or result.best("explicit") or result.best("rows")
    hive, scan = result.best("hive"), result.best("scan")
    return (
        hive.seconds / ours.seconds if ours and hive else None,
        ours.seconds / scan.seconds if ours and scan else None,
    )


def misses(result: Result) -> str:
    workload = result.workload
    times_hive, times_scan = ratios(result)
    if times_hive is not None and times_hive < NO_LOSS:
        return "SLOWER THAN HIVE"
    missed = []
    if times_hive is not None and times_hive < workload.times_hive:
        missed.append(f"{workload.times_hive:g} times Hive")
    if times_scan is not None and times_scan > (workload.times_scan or inf):
        missed.append(f"{workload.times_scan:g} times the scan")
    return "" if workload.either_target and len(missed) < 2 else ", ".join(missed)


def table(results: Sequence[Result]) -> str:
    """Width's shapes come last, the farthest from their scan first."""

    def place(result: Result) -> float:
        return -inf if result.workload.title else -(ratios(result)[1] or 0)

    heading = [
        "Workload",
        *(f"{side}, s" for side in SIDES),
        "hive / ours",
        "ours / scan",
        "Missed",
    ]
    rows = [
        [
            result.workload.label,
            *(seconds(result, side) for side in SIDES),
            *("" if ratio is None else f"{ratio:.2f}" for ratio in ratios(result)),
            misses(result),
        ]
        for result in sorted(results, key=place)
    ]
    return markdown([heading, *rows])
