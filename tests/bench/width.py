"""Shapes beside the headline. Each should take a fifth of Hive's time, or twice the scan's."""

from dataclasses import replace

from bench.tables import Column, Table
from bench.workloads import (
    DEFAULTS,
    LARGE_BUFFERS,
    Workload,
    checksum,
    distinct_count,
    events_table,
    scan_of,
    top_n,
)

# These need only be no slower than Hive under the same settings.
MOST_ROWS_SURVIVE = ("groups-tiny", "top-tiny")


def counted(name: str, rows: int, *keys: Column, by: tuple[Column, ...] = ()) -> Workload:
    table = Table(name.replace("-", "_"), rows, (*keys, *by))
    count = f"count(DISTINCT {', '.join(key.name for key in keys)})"
    query = f"SELECT {count} FROM {table.name}"
    if listed := ", ".join(group.name for group in by):
        query = f"SELECT {listed}, {count} AS n FROM {table.name} GROUP BY {listed}"
        query = checksum(query, [listed, "n"])
    scan = scan_of([column.name for column in table.columns], table.name)
    return distinct_count(name, "", (table,), query, scan, DEFAULTS if by else LARGE_BUFFERS)


def key_shapes(rows: int) -> list[Workload]:
    def key(form: str) -> Column:
        return Column("k", form, "skewed", rows // 4)

    forms = {"uuid": "uuid", "device": "hex32", "ipv6": "mixed_ip", "url": "url"}
    forms |= {form: form for form in ("dense", "decimal", "timestamp")}
    return [
        *(counted(f"keys-{name}", rows, key(form)) for name, form in forms.items()),
        counted("keys-pair", rows, key("sparse"), Column("second", "label", "skewed", 5)),
        counted("keys-unique", rows, Column("k", "sparse", "cycle", rows)),
        counted("keys-unique-text", rows, Column("k", "hex32", "cycle", rows)),
        counted("keys-null", rows, replace(key("sparse"), null_percent=99)),
    ]


def group_shapes(rows: int) -> list[Workload]:
    key = Column("k", "sparse", "skewed", rows // 4)
    groups = {
        "1": Column("g", "dense", "uniform", 1),
        "30": Column("g", "dense", "uniform", 30),
        "many": Column("g", "dense", "skewed", rows // 150),
        "tiny": Column("g", "dense", "uniform", rows // 3),
        "dominant": Column("g", "dense", "dominant", 1000),
        "text": Column("g", "label", "skewed", rows // 150),
    }
    pair = (Column("g", "dense", "uniform", 30), Column("h", "label", "skewed", 100))
    return [
        *(counted(f"groups-{name}", rows, key, by=(group,)) for name, group in groups.items()),
        counted("groups-pair", rows, replace(key, form="uuid"), by=pair),
    ]


def top_shapes(rows: int) -> list[Workload]:
    city = Column("city", "dense", "skewed", 300)
    item = Column("item", "dense", "uniform", 1_000_000_000)
    ts = Column("ts", "millis", "cycle", rows)

    def shape(name: str, order: str, *fields: Column, group: Column = city) -> Workload:
        table = Table(f"top_{name}", rows, (group, *fields))
        return top_n(f"top-{name}", table, group.name, order, 10, [each.name for each in fields])

    shuffled = Table("top_shuffled", rows, (city, item, ts))
    rising = Column("ts", "dense", "cycle", rows)
    author = Column("author", "dense", "skewed", rows // 150)
    by_author = Table("top_rising_authors", rows, (author, item, rising))
    shop = Column("shop", "label", "skewed", 5000)
    wide = [Column(f"c{i}", "label" if i % 3 else "dense", "skewed", 1000) for i in range(18)]
    return [
        *(top_n(f"top-{n}", shuffled, "city", "ts desc", n) for n in (1, 100, 10_000)),
        shape("rising", "ts desc", item, rising),
        top_n("top-rising-authors", by_author, "author", "ts desc", 2),
        shape("falling", "ts desc", item, Column("ts", "dense", "countdown", rows)),
        shape("text", "id desc", item, Column("id", "uuid", "cycle", rows)),
        shape("keys", "kind, ts desc", Column("kind", "label", "uniform", 5), item, ts),
        shape("timestamp", "ts desc", item, replace(ts, form="timestamp"), group=shop),
        shape("wide", "ts desc", ts, *wide),
        shape("tiny", "ts desc", item, ts, group=Column("g", "dense", "uniform", rows // 3)),
    ]


def joined(rows: int) -> Workload:
    columns = (Column("id", "dense", "cycle", 300), Column("region", "label", "uniform", 10))
    tables = (events_table(rows / 30_000_000), Table("cities", 300, columns, files=1))
    source = "events JOIN cities ON city = id"
    query = f"SELECT region, count(DISTINCT uid) FROM {source} GROUP BY region"
    return distinct_count("table-join", "", tables, query, scan_of(["region", "uid"], source))


def table_shapes(rows: int) -> list[Workload]:
    def stored_as(name: str, format: str) -> Workload:
        workload = counted(f"table-{name}", rows, Column("k", "ipv4", "skewed", rows // 4))
        return replace(workload, tables=(replace(workload.tables[0], format=format),))

    formats = {"orc": "ORC", "parquet": "PARQUET", "text": "TEXTFILE"}
    return [*(stored_as(name, format) for name, format in formats.items()), joined(rows)]


def width(scale: float) -> list[Workload]:
    rows = max(int(30_000_000 * scale), 10_000)
    shapes = key_shapes(rows) + group_shapes(rows) + top_shapes(rows) + table_shapes(rows)
    return [
        replace(each, plans=(DEFAULTS,))
        if each.name in MOST_ROWS_SURVIVE
        else replace(each, times_hive=5, times_scan=2, either_target=True)
        for each in shapes
    ]
