"""The README's chart: a pair of bars for each workload."""

from collections.abc import Sequence
from html import escape

from bench.measure import Result

WIDTH, LABELS, LONGEST_BAR = 760, 290, 360
TOP, ROW, BAR = 44, 38, 14
HIVE, OURS = "#8c959f", "#0969da"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def bar(x: float, y: float, length: float, colour: str, words: str) -> str:
    shape = f'<rect x="{x}" y="{y}" width="{length:.1f}" height="{BAR}" fill="{colour}"/>'
    return shape + text(x + length + 6, y + BAR - 3, words)


def svg(results: Sequence[Result]) -> str:
    """Of the workloads that ran both unchanged and on Hive alone."""
    timed = [
        (result.workload, hive.seconds, ours.seconds)
        for result in results
        if (hive := result.best("hive")) and (ours := result.best("unchanged"))
    ]
    scale = LONGEST_BAR / max((max(hive, ours) for _, hive, ours in timed), default=1)
    height = TOP + ROW * len(timed)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        bar(LABELS, 12, BAR, HIVE, "Hive's best plan"),
        bar(LABELS + 140, 12, BAR, OURS, "The same SQL with hive-native"),
    ]
    for row, (workload, hive_seconds, our_seconds) in enumerate(timed):
        y = TOP + ROW * row
        ratio = f"{our_seconds:.1f} s, {hive_seconds / our_seconds:.1f} times as fast"
        lines += [
            text(LABELS - 10, y + BAR + 4, workload.label, ' text-anchor="end"'),
            bar(LABELS, y, hive_seconds * scale, HIVE, f"{hive_seconds:.1f} s"),
            bar(LABELS, y + BAR + 1, our_seconds * scale, OURS, ratio),
        ]
    return "\n".join([*lines, "</svg>\n"])
