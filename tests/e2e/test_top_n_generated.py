"""Seeded window queries give valid and equal rows with the hook on and off."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest

from harness.session import Row, Session
from top_n_tables import COLUMNS, KEYS, OPERATOR, create_facts, make_trustworthy

EXPRESSIONS = ["id % 7", "upper(s)", "coalesce(i, ti)", "d * 2", "year(ts)", "IF(b, vc, 'no')"]
RANKS = ["row_number()", "rank()", "dense_rank()"]
NEED_ALL_ROWS = ["count(*)", "percent_rank()", "cume_dist()", "ntile(3)"]
BOUNDS = [
    "rn <= {}",
    "rn < {} + 1",
    "rn = {}",
    "rn BETWEEN 2 AND {} + 1",
    "{} >= rn",
    "rn IN (1, {})",
]
NO_BOUNDS = ["rn NOT BETWEEN 1 AND {}", "rn <= {} OR b", "rn > {}"]
SOURCES = [
    "facts",
    "facts",
    "facts_text",
    "(SELECT * FROM facts WHERE id % 3 > 0)",
    "(SELECT * FROM facts WHERE id <= 2500 UNION ALL SELECT * FROM facts_text WHERE id > 2500)",
    "(SELECT x.* FROM facts x JOIN facts_text y ON x.id = y.id + 1)",
]
SETTINGS: list[dict[str, object]] = [
    {},
    {},
    {"hive.vectorized.execution.enabled": False},
    {"hive.cbo.enable": False},
    {"hive.auto.convert.join": False, "hive.default.nulls.last": False},
    {"hive.vectorized.execution.reducesink.new.enabled": False},
    {"hivenative.memory.mb": 1},
]


@dataclass
class Case:
    query: str
    # The result's first columns do not depend on which tied row is chosen. The others are a row.
    settled: int
    payload: list[str]
    prunes: bool
    settings: dict[str, object]


def generate(seed: int) -> Case:
    draw = random.Random(seed)
    keys = draw.sample([*KEYS, *KEYS, *EXPRESSIONS], 5)
    keys = list(dict.fromkeys(keys))
    groups = draw.choice([0, 1, 1, 2])
    # Hive's vectorized window fails on a partition key that is computed from a small DECIMAL.
    partition = [key for key in keys[:groups] if key != "d * 2"]
    order = keys[groups:][: draw.randint(1, 3)]
    directed = [
        key + draw.choice(["", " ASC", " DESC"]) + draw.choice(["", " NULLS FIRST", " NULLS LAST"])
        for key in order
    ]
    window = f"PARTITION BY {', '.join(partition)} " if partition else ""
    window = f"OVER ({window}ORDER BY {', '.join(directed)})"

    prunes = draw.random() < 0.85
    function = draw.choice(RANKS)
    neighbour = draw.choice(["0", "0", f"rank() {window}", f"dense_rank() {window}"])
    bound = draw.choice(BOUNDS)
    if not prunes and draw.random() < 0.5:
        function, neighbour = RANKS[0], f"{draw.choice(NEED_ALL_ROWS)} {window}"
    elif not prunes:
        function, bound = RANKS[1], draw.choice(NO_BOUNDS)
    condition = bound.format(draw.choice([1, 1, 2, 3, 10, 200]))
    if function != RANKS[0] and draw.random() < 0.3:
        condition = f"({condition}) AND id % 2 = 0"

    payload = ["id", "b", *draw.sample([name for name in COLUMNS[1:] if name != "b"], 5)]
    settled = [f"{key} AS k{i}" for i, key in enumerate(partition + order)]
    settled += [f"{function} {window} AS rn", f"{neighbour} AS beside"]
    source = draw.choice(SOURCES)
    query = f"SELECT * FROM (SELECT {', '.join(settled + payload)} FROM {source} x) t"
    return Case(f"{query} WHERE {condition}", len(settled), payload, prunes, draw.choice(SETTINGS))


@pytest.fixture(scope="module")
def facts(
    shared_plain: Session, shared_hooked: Session, hive_version: str
) -> dict[int, dict[str, object]]:
    create_facts(shared_plain)
    for session in shared_plain, shared_hooked:
        session.set({"hivenative.memory.mb": ""})
    make_trustworthy(shared_plain, hive_version)
    rows = shared_plain.sql(f"SELECT {', '.join(COLUMNS)} FROM facts")
    return {row[0]: dict(zip(COLUMNS, row, strict=True)) for row in rows}


def spelled(rows: list[Row], width: int | None = None) -> Counter[str]:
    return Counter(repr(row[:width]) for row in rows)


@pytest.mark.parametrize(
    "seed", [*range(24), *(pytest.param(n, marks=pytest.mark.slow) for n in range(24, 300))]
)
def test_window_query(
    seed: int,
    facts: dict[int, dict[str, object]],
    shared_plain: Session,
    shared_hooked: Session,
    hive_version: str,
) -> None:
    case = generate(seed)
    if hive_version < "4":
        case.settings = {k: v for k, v in case.settings.items() if k != "hive.default.nulls.last"}
        # Its vectorized map join cannot carry a STRUCT.
        case.settings["hive.auto.convert.join"] = False
    print(case)
    with shared_plain.settings(case.settings), shared_hooked.settings(case.settings):
        expected = shared_plain.sql(case.query)
        found = shared_hooked.sql(case.query)
        assert shared_hooked.columns() == shared_plain.columns()
        assert (OPERATOR in shared_hooked.explain(case.query)) == case.prunes

    width = case.settled if "row_number" in case.query else None
    assert spelled(found, width) == spelled(expected, width)
    carried = [row[case.settled :] for row in found]
    assert len({row[0] for row in carried}) == len(carried)
    originals = [tuple(facts[row[0]][name] for name in case.payload) for row in carried]
    assert spelled(carried) == spelled(originals)
