"""The SQL of the README and of docs/ runs as it stands. test_sets.py has the sets' recipes."""

import pytest

from bench.demo import POSTS
from distinct_support import text_table
from harness.manual import statements_of
from harness.session import jar_snapshot


@pytest.fixture(scope="module", autouse=True)
def visits(shared_plain, tmp_path_factory):
    rows = ["1.1.1.1|Oslo|true", "1.1.1.1|Oslo|false", "2.2.2.2|Oslo|false", "2.2.2.2|Lima|true"]
    columns = "ip string, city string, paid boolean"
    text_table(shared_plain, "visits", columns, tmp_path_factory.mktemp("docs"), rows)


def test_the_readme(plain):
    for statement in statements_of("README.md"):
        rows = plain.sql(statement.replace("/path/to/hive-native.jar", str(jar_snapshot())))
    assert rows == [(2,)]
    assert "rewrote count(DISTINCT)" in plain.operation_log()


def test_the_page_on_distinct_counts(hooked):
    grouped, running, bucketed, version = map(hooked.rows, statements_of("docs/distinct-counts.md"))
    assert grouped == [("Lima", 1, 1, 1), ("Oslo", 2, 1, 3)]
    assert running[0] == ("1.1.1.1", 1) and running[-1] == ("2.2.2.2", 2)
    assert bucketed == [(2,)]
    assert len(version) == 1


def test_the_page_on_top_n(hooked):
    hooked.sql(POSTS)
    unchanged, explicit, ranks = map(hooked.rows, statements_of("docs/top-n.md"))
    assert explicit == [(1, 1, 45435346), (1, 2, 23489032), (2, 1, 43242511)]
    assert sorted((author, rn, post) for author, post, rn in unchanged) == explicit
    assert ranks == [(1, 9), (2, 7), (2, 7)]
