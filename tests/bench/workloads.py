"""The headline workloads, A to H."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bench.tables import Column, Table


@dataclass(frozen=True)
class Plan:
    """A way to run a workload on Hive alone."""

    name: str
    settings: Mapping[str, object]
    query: str | None = None


# No query may take over 1.1 times as long for our being there.
NO_LOSS = 1 / 1.1

DEFAULTS = Plan("defaults", {})
NO_MAP_AGGREGATION = Plan("no map aggregation", {"hive.map.aggr": False})
LARGE_BUFFERS = Plan(
    "large buffers",
    {"tez.runtime.io.sort.mb": 1024, "hive.vectorized.groupby.maxentries": 20_000_000},
)


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    tables: tuple[Table, ...]
    # The job as people write it, the same with our functions, and a bare read of its columns.
    query: str
    explicit: str
    scan: str
    # The likeliest winner comes first, since each later plan is cancelled once it falls behind.
    plans: Sequence[Plan] = (DEFAULTS,)
    times_hive: float = NO_LOSS
    times_scan: float | None = None
    either_target: bool = False
    # The side that the targets are for.
    judged: str = "unchanged"
    # Statements that use our functions, to run once the tables are there.
    preparation: Sequence[str] = ()

    @property
    def label(self) -> str:
        return f"{self.name} {self.title}".strip()

    def with_seed(self, seed: str) -> "Workload":
        return replace(self, tables=tuple(replace(table, seed=seed) for table in self.tables))


def scan_of(columns: Sequence[str], source: str) -> str:
    return f"SELECT {', '.join(f'max({column})' for column in columns)} FROM {source}"


def checksum(query: str, columns: Sequence[str]) -> str:
    """One row in place of many. The square keeps values from being swapped between rows unseen."""
    hashes = f"SELECT CAST(hash({', '.join(columns)}) AS BIGINT) AS h FROM ({query}) result"
    return f"SELECT count(*), sum(h * h % 1000000007) FROM ({hashes}) hashes"


def distinct_count(
    name: str,
    title: str,
    tables: tuple[Table, ...],
    query: str,
    scan: str,
    likeliest: Plan = DEFAULTS,
) -> Workload:
    explicit = query.replace("count(DISTINCT ", "native_distinct_count(")
    others = [plan for plan in (DEFAULTS, LARGE_BUFFERS, NO_MAP_AGGREGATION) if plan != likeliest]
    return Workload(name, title, tables, query, explicit, scan, (likeliest, *others))


def top_n(
    name: str,
    table: Table,
    group: str,
    order: str,
    n: int,
    fields: Sequence[str] = ("item", "ts"),
    function: str = "row_number",
) -> Workload:
    listed = ", ".join(fields)
    query = (
        f"SELECT * FROM (SELECT {group}, {listed},"
        f" {function}() OVER (PARTITION BY {group} ORDER BY {order}) AS rn FROM {table.name}) t"
        f" WHERE rn <= {n}"
    )
    struct = ", ".join(f"'{field}', {field}" for field in fields)
    explicit = (
        f"SELECT {group}, r.* FROM (SELECT {group},"
        f" native_top_n(named_struct({struct}), {n}, '{order}', '{function}') AS kept"
        f" FROM {table.name} GROUP BY {group}) t"
        f" LATERAL VIEW native_row_number(kept, '{order}', '{function}') r AS rn, {listed}"
    )
    columns = [group, "rn", *fields]
    return Workload(
        name,
        "",
        (table,),
        checksum(query, columns),
        checksum(explicit, columns),
        scan_of([group, *fields], table.name),
        (DEFAULTS, LARGE_BUFFERS) if function == "rank" else (LARGE_BUFFERS, DEFAULTS),
    )


IPS = """(
  SELECT ip FROM f_client_boot_daily WHERE `year` = 2020 AND `month` = 12
  UNION ALL
  SELECT pub_ip AS ip FROM f_app_boot_daily WHERE `year` = 2020 AND `month` = 12
  UNION ALL
  SELECT ip FROM format_pv1 WHERE `year` = 2020 AND `month` = 12 AND url_first_id = 1
) ips"""


def distinct_ips(scale: float) -> Workload:
    rows = int(16_000_000 * scale)
    ip = Column("ip", "ipv4", "skewed", int(12_000_000 * scale))
    tables = (
        Table("f_client_boot_daily", rows, (ip,), monthly=True),
        Table("f_app_boot_daily", rows, (replace(ip, name="pub_ip"),), monthly=True),
        Table(
            "format_pv1", rows, (ip, Column("url_first_id", "dense", "dominant", 10)), monthly=True
        ),
    )
    query = f"SELECT count(DISTINCT ip) FROM {IPS}"
    grouped = Plan("GROUP BY", {}, f"SELECT count(*) FROM (SELECT ip FROM {IPS} GROUP BY ip) t")
    scan = scan_of(["ip"], IPS)
    workload = distinct_count("A", "distinct ip", tables, query, scan, LARGE_BUFFERS)
    return replace(workload, plans=(*workload.plans, grouped))


def events_table(scale: float) -> Table:
    rows = int(32_000_000 * scale)
    columns = (
        Column("uid", "sparse", "skewed", int(8_650_000 * scale)),
        Column("day", "dense", "uniform", 30),
        Column("city", "dense", "skewed", 300),
        Column("chan", "dense", "uniform", 5),
        Column("author", "dense", "skewed", int(200_000 * scale)),
        Column("item", "dense", "uniform", 1_000_000_000),
        # No two are equal, so that each top-N has one right answer.
        Column("ts", "millis", "cycle", rows),
    )
    return Table("events", rows, columns, files=8)


def headline(scale: float) -> list[Workload]:
    events = events_table(scale)

    def counts(name: str, title: str, best: Plan, select: str, *columns: str) -> Workload:
        query = f"SELECT {select} FROM events" + (" GROUP BY `day`" if "`day`" in columns else "")
        return distinct_count(name, title, (events,), query, scan_of(columns, "events"), best)

    def latest(
        name: str, group: str, n: int, function: str = "row_number", table: Table = events
    ) -> Workload:
        workload = top_n(name, table, group, "ts desc", n, function=function)
        title = f"latest {n} per {group.strip('`')}, by {function}"
        title += ", analyzed" if table.analyzes else ""
        return replace(workload, title=title)

    several = (
        "`day`, count(DISTINCT uid), count(DISTINCT if(chan = 1, uid, NULL)),"
        " count(DISTINCT author), count(*)"
    )
    read = ["`day`", "uid", "chan", "author"]
    by_day = "`day`, count(DISTINCT uid)"
    analyzed = replace(events, name="analyzed_events", analyzes=(events, "author"))
    targets = [
        (distinct_ips(scale), 10, 1.25),
        (counts("B", "distinct uid", LARGE_BUFFERS, "count(DISTINCT uid)", "uid"), 12, 1.25),
        (counts("C", "distinct uid by day", DEFAULTS, by_day, "`day`", "uid"), 10, 1.5),
        (counts("D", "four counts by day", NO_MAP_AGGREGATION, several, *read), 15, 2),
        (counts("E", "distinct city", DEFAULTS, "count(DISTINCT city)", "city"), 1.2, 1.05),
        (latest("F", "author", 2), 10, 1.4),
        (latest("F+", "author", 2, table=analyzed), 10, 1.4),
        (latest("G", "city", 10), 15, 1.1),
        (latest("H", "`day`", 10, "rank"), 1, 1.1),
    ]
    return [replace(each, times_hive=hive, times_scan=scan) for each, hive, scan in targets]
