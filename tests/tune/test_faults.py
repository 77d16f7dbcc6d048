"""Servers that are slow, silent or malformed. Each fault is a clean error under the sanitizers."""

import struct
import time

import pytest
import scripted as s
from cli import rows, tune


def fetch(*replies, **options):
    with s.listening(s.sasl(s.Script(FetchResults=replies))) as url:
        flags = ["--silent", "--outputformat=csv2", "--showHeader=false"]
        return tune("run", url, *flags, "-e", "SELECT 1", **options)


def test_a_byte_at_a_time():
    script = s.Script(FetchResults=[s.page(s.int_column([1]))])
    with s.listening(s.sasl(script, pause=0.0005)) as url:
        assert rows(url, "SELECT 1") == ["1"]


def silent(connection):
    while connection.recv(4096):
        pass


@pytest.mark.parametrize("options", ["", ";auth=noSasl", ";transportMode=http", ";ssl=true"])
def test_a_silent_server_times_out(options):
    with s.listening(silent) as url:
        start = time.monotonic()
        result = tune("run", url + options, "--connect-timeout=1", "-e", "x", status=3)
    assert time.monotonic() - start < 15
    assert "within 1 s" in result.err or "timed out" in result.err
    assert options or "auth=noSasl" in result.err


def test_a_short_null_bitmap():
    lines = fetch(s.page(s.int_column(range(10), b"\x05"))).out.split()
    assert lines == ["NULL", "1", "NULL", *"3456789"]


def test_pages_all_flagged_as_last():
    pages = [s.page(s.int_column(values)) for values in ([1, 2], [3, 4], [5], [])]
    assert fetch(*pages).out.split() == list("12345")


def unknown_field(kind, data):
    return s.success({99: (kind, data)})


MALFORMED = {
    "negative length": (unknown_field(s.STRING, struct.pack(">i", -5)), "negative"),
    "2 GB string": (unknown_field(s.STRING, struct.pack(">i", 2**31 - 1)), "512 MiB"),
    "huge list": (unknown_field(s.LIST, struct.pack(">bi", s.I64, 2**30)), "512 MiB"),
    "nested structs": (unknown_field(s.STRUCT, b"\x0c\0\1" * 100_000), "nested"),
    "nested lists": (unknown_field(s.LIST, b"\x0f\0\0\0\1" * 100_000), "nested"),
    "nested maps": (unknown_field(s.MAP, b"\x0d\x0d\0\0\0\1" * 100_000), "nested"),
    "swarm of structs": (s.page(*[s.record({})] * 300_000), "too many"),
    "unknown type": (unknown_field(77, b""), "unknown"),
    "repeated field": (s.result((s.STRUCT, s.field(1, s.OK) * 2 + b"\0")), "repeated"),
    "no result": (b"\0", "no result"),
    "no status": (s.result(s.record({})), "no status"),
    "ragged columns": (s.page(s.int_column([1]), s.int_column([1, 2])), "column 2"),
    "extra column": (s.page(s.int_column([1]), s.int_column([1])), "schema"),
    "wrong sequence": (lambda method, n: s.message(method, n + 1, s.page()), "does not answer"),
    "not Thrift": (lambda *_: b"<html>Bad gateway</html>", "not HiveServer2"),
    "hang-up": (s.HANG_UP, "closed the connection"),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_reply(name):
    reply, words = MALFORMED[name]
    assert words in fetch(reply, status=4).err


def test_a_reply_cut_inside_an_unknown_string():
    cut = unknown_field(s.STRING, s.text(b"x" * 50)[1])[:-30]
    with s.listening(s.sasl(s.Script(FetchResults=[cut]))) as url:
        result = tune("run", url, "--reply-timeout=1", "-e", "SELECT 1", status=4)
    assert "no answer within 1 s" in result.err


def test_a_server_without_query_ids():
    def refusal(method, sequence):
        return s.message(method, sequence, s.record({1: s.text(b"no such method")})[1], kind=3)

    with s.listening(s.sasl(s.Script(GetQueryId=[refusal]))) as url:
        assert "0 rows" in tune("run", url, "-e", "SELECT 1").err


@pytest.mark.parametrize("transport", ["binary", "http"])
@pytest.mark.parametrize("method", ["ExecuteStatement", "GetOperationStatus", "FetchResults"])
def test_nothing_is_sent_again(transport, method):
    script = s.Script(**{method: [s.HANG_UP]})
    with s.listening(s.http(script, []) if transport == "http" else s.sasl(script)) as url:
        url += f";transportMode={transport};retries=3"
        result = tune("run", url, "--force", "-e", "INSERT 1; INSERT 2", status=4)
    assert script.calls.count("ExecuteStatement") == script.calls.count(method) == 1
    assert "may or may not" in result.err


def test_a_gateway_gets_its_path_headers_and_cookies():
    seen = []
    with s.listening(s.http(s.Script(FetchResults=[s.page(s.int_column([1]))]), seen)) as url:
        url += ";transportMode=http;httpPath=gateway/x/hive;http.header.X-Team=a b;http.cookie.c=d"
        assert rows(url, "SELECT 1", "-n", "ann", "-p", "pw") == ["1"]
    (line, first), (_, second) = seen[:2]
    assert line == "POST /gateway/x/hive HTTP/1.1"
    assert (first["Authorization"], first["X-Team"]) == ("Basic YW5uOnB3", "a b")
    assert (first["Cookie"], second["Cookie"]) == ("c=d", "gate=7; c=d")
