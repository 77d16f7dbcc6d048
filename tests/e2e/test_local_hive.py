"""The local server and the client that all other tests rely on."""

import subprocess

import pytest

from harness.server import SCRIPT
from harness.session import HiveError, quoted


def test_values_arrive_whole(plain):
    text = "it's \\ 中文"
    row = plain.sql(
        f"SELECT {quoted(text)} AS s, CAST(1.50 AS DECIMAL(5, 2)), NULL, unhex('ff00'),"
        " TIMESTAMP '2020-01-02 03:04:05.123456789'"
    )
    assert row == [(text, "1.50", None, b"\xff\0", "2020-01-02 03:04:05.123456789")]
    assert plain.columns()[0][:2] == ("s", "STRING")


def test_failures_carry_the_servers_text(plain):
    with pytest.raises(HiveError, match="no_such_table"):
        plain.sql("SELECT * FROM no_such_table")
    plain.sql("CREATE TABLE numbers STORED AS ORC AS SELECT 1 AS n")
    with pytest.raises(HiveError, match="ASSERT_TRUE"):
        plain.sql("SELECT assert_true(max(n) = 2) FROM numbers")


def test_settings_are_restored(plain):
    with plain.settings({"hive.map.aggr": False}):
        assert plain.value("SET hive.map.aggr") == "hive.map.aggr=false"
    assert plain.value("SET hive.map.aggr") == "hive.map.aggr=true"


@pytest.mark.needs_hive_4("an older Hive is in a network namespace of its own")
def test_server_listens_on_loopback_only(server):
    sockets = subprocess.check_output(["ss", "-Hltnp"], text=True).splitlines()
    addresses = [line.split()[3] for line in sockets if f"pid={server.pid}," in line]
    assert addresses
    assert all("127.0.0.1" in address for address in addresses)


def test_a_taken_port_is_refused(server, tmp_path):
    command = [SCRIPT, "start", "--port", str(server.port), "--dir", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "is in use" in result.stderr
