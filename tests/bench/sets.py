"""Questions to stored daily sets, beside Hive's answer from the raw rows."""

from dataclasses import replace

from bench.workloads import DEFAULTS, LARGE_BUFFERS, Workload, events_table, scan_of

DAILY = (
    "CREATE TABLE IF NOT EXISTS daily_users PARTITIONED BY (`day`)"
    " STORED AS ORC TBLPROPERTIES ('orc.compress'='NONE')"
    " AS SELECT native_set(uid) AS users, `day` FROM events GROUP BY `day`"
)


def set_questions(scale: float) -> list[Workload]:
    month = Workload(
        "sets-month",
        "",
        (events_table(scale),),
        query="SELECT count(DISTINCT uid) FROM events",
        explicit="SELECT native_set_count(native_set_union(users)) FROM daily_users",
        scan="SELECT max(length(users)) FROM daily_users",
        plans=(LARGE_BUFFERS, DEFAULTS),
        times_hive=20,
        preparation=("SET hive.exec.dynamic.partition.mode=nonstrict", DAILY),
        judged="explicit",
    )
    others = replace(month, plans=(DEFAULTS,), times_hive=5, times_scan=2, either_target=True)
    return [
        month,
        replace(
            others,
            name="sets-build",
            query="SELECT `day`, count(DISTINCT uid) FROM events GROUP BY `day`",
            explicit="SELECT `day`, native_set_count(native_set(uid)) FROM events GROUP BY `day`",
            scan=scan_of(["`day`", "uid"], "events"),
        ),
        replace(
            others,
            name="sets-overlap",
            query="SELECT count(DISTINCT uid) FROM events"
            " WHERE `day` = 1 AND uid IN (SELECT uid FROM events WHERE `day` = 0)",
            explicit="SELECT native_set_count(native_set_intersect(users)) FROM daily_users"
            " WHERE `day` < 2",
            scan="SELECT max(length(users)) FROM daily_users WHERE `day` < 2",
        ),
        replace(
            others,
            name="sets-members",
            query="SELECT count(*) FROM events"
            " WHERE uid IN (SELECT uid FROM events WHERE `day` = 0)",
            explicit="SELECT count(*) FROM events CROSS JOIN (SELECT users FROM daily_users"
            " WHERE `day` = 0) first_day WHERE native_set_contains(users, uid)",
            scan=scan_of(["uid"], "events"),
        ),
    ]
