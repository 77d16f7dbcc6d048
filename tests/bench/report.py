"""Results as Markdown tables, which also read well in a terminal."""

from collections.abc import Sequence

from bench.measure import SIDES, Result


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
    if side == "unchanged" and not best.native:
        note = "not rewritten"
    return f"{best.seconds:.2f}" + (f" ({note})" if note else "")


def ratios(result: Result) -> list[str]:
    """Of the unchanged query where it ran, else of the functions."""
    ours = result.best("unchanged") or result.best("explicit") or result.best("rows")
    hive, scan, workload = result.best("hive"), result.best("scan"), result.workload
    cells = ["", ""]
    if ours and hive:
        ratio, target = hive.seconds / ours.seconds, workload.times_hive
        cells[0] = f"{ratio:.2f} (at least {target:.3g}{'' if ratio >= target else ': MISSED'})"
    if ours and scan:
        ratio = ours.seconds / scan.seconds
        cells[1] = f"{ratio:.2f}"
        if limit := workload.times_scan:
            cells[1] += f" (at most {limit:g}{'' if ratio <= limit else ': MISSED'})"
    return cells


def table(results: Sequence[Result]) -> str:
    heading = ["Workload", *(f"{side}, s" for side in SIDES), "hive / ours", "ours / scan"]
    rows = [
        [
            f"{result.workload.name} {result.workload.title}".strip(),
            *(seconds(result, side) for side in SIDES),
            *ratios(result),
        ]
        for result in results
    ]
    return markdown([heading, *rows])
