"""Stored sets as bytes: the samples that every release must read, and CRoaring's bitmaps."""

import random

import pytest
from pyroaring import BitMap, BitMap64

from harness.paths import ROOT

SAMPLES = ROOT / "tests" / "samples"
NUMBERS = "(SELECT posexplode(split(space(14999), ' ')) AS (i, x)) numbers"

# For each sample, its columns as (type, expression of i). No line may change: only add lines.
KINDS = {
    "empty": [("int", "CAST(NULL AS INT)")],
    "int": [
        (
            "bigint",
            "CASE WHEN i < 5000 THEN 65536 + 3 * i WHEN i < 14000 THEN 200000 + i + i DIV 999"
            " WHEN i < 14400 THEN (i - 14000) * (i - 14000) WHEN i = 14400 THEN 4294967296"
            " WHEN i = 14401 THEN 9223372036854775807 ELSE (14700 - i) * 7919000000011 END",
        )
    ],
    "string": [
        (
            "string",
            "if(i < 20, concat('https://example.org/', i),"
            " array('', 'a', '中文', '1.2.3.4', '01.2.3.4', '255.255.255.255', 'seven 7')[i % 7])",
        )
    ],
    "ids": [
        (
            "string",
            "array(md5(string(i % 3)), upper(md5(string(i % 3))), repeat('7', 32),"
            " '00112233-4455-6677-8899-aabbccddeeff', '00112233-4455-6677-8899-AABBCCDDEEFF',"
            " '00112233-4455-6677-8899-aabbccDDEEFF', 'seventeen letters')[i % 7]",
        )
    ],
    "binary": [("binary", "unhex(repeat('00FF', i % 7))")],
    "boolean": [("boolean", "i % 2 = 0")],
    "date": [("date", "date_add(DATE '1970-01-01', (i % 9 - 4) * 5000)")],
    "float": [("float", "CAST(array('NaN', '-Infinity', '0', '1.5', '-1e30')[i % 5] AS FLOAT)")],
    "double": [("double", "CAST(array('NaN', 'Infinity', '0', '0.1', '-1e300')[i % 5] AS DOUBLE)")],
    "decimal": [
        (
            "decimal(38, 6)",
            "CAST(array('0', '100', '-1.50', '0.000001', repeat('9', 32))[i % 5]"
            " AS DECIMAL(38, 6))",
        )
    ],
    "timestamp": [
        (
            "timestamp",
            "CAST(array('1969-12-31 23:59:59.999', '2025-01-01 00:00:00',"
            " '2025-01-01 00:00:00.000000001')[i % 3] AS TIMESTAMP)",
        )
    ],
    "timestamplocaltz": [
        (
            "timestamp with local time zone",
            "CAST(concat('2025-01-01 0', i % 3, ':00:00 UTC') AS TIMESTAMP WITH LOCAL TIME ZONE)",
        )
    ],
    "interval_year_month": [("interval_year_month", "interval_year_month(concat(i % 3, '-5'))")],
    "interval_day_time": [("interval_day_time", "interval_day_time(concat(i % 3, ' 1:2:3.5'))")],
    "tuple": [("INT", "i % 5 - 2"), ("varchar(9)", "CAST(repeat('abc', i % 4) AS VARCHAR(9))")],
    "array": [("array<string>", "if(i % 2 = 0, split(repeat('a,', i % 5), ','), array(x, NULL))")],
    "struct": [
        (
            "struct<n:int, inner:array<date>>",
            "named_struct('n', if(i % 3 = 0, NULL, -(i % 3)), 'inner', array(DATE '2025-01-01'))",
        )
    ],
    "map": [("map<string,int>", "map('a', i % 3, 'b', NULL)")],
    "union": [("uniontype<int,string>", "create_union(i % 2, i % 4, 'text')")],
}


def literal(value):
    return f"unhex('{value.hex()}')"


def sample(name):
    return (SAMPLES / f"{name}.set").read_bytes()


def key_of(name):
    return ", ".join(expression for _, expression in KINDS[name])


def sets_of_every_kind(session):
    calls = ", ".join(f"hex(native_set({key_of(name)}))" for name in KINDS)
    (row,) = session.sql(f"SELECT {calls} FROM {NUMBERS}")
    return dict(zip(KINDS, map(bytes.fromhex, row), strict=True))


@pytest.mark.parametrize("session", ["shared_functions", "shared_hooked"])
def test_the_same_keys_still_give_the_samples(request, session):
    committed = {path.stem: path.read_bytes() for path in SAMPLES.glob("*.set")}
    assert sets_of_every_kind(request.getfixturevalue(session)) == committed


@pytest.mark.parametrize("name", KINDS)
def test_a_sample_holds_its_keys(shared_functions, name):
    types = ", ".join(f"'{type}'" for type, _ in KINDS[name])
    columns = ", ".join(f"c{i}" for i in range(len(KINDS[name])))
    exploded = f"SELECT native_set_explode({literal(sample(name))}, {types}) AS ({columns})"
    # Inside a struct, any type reaches the client as text.
    listed = shared_functions.sql(f"SELECT struct({columns}) FROM ({exploded}) t")
    keys = shared_functions.sql(f"SELECT struct({key_of(name)}) FROM {NUMBERS}")
    assert sorted(listed) == sorted(set(keys) - {('{"col1":null}',)})


def integers(seed, bits):
    """Arrays, bitmaps and runs, with and without the table of offsets."""
    draw = random.Random(seed)
    values = set()
    for _ in range(seed):
        start = draw.choice([0, 2**32 - 70_000, 2**bits - 70_000, draw.randrange(2**bits - 70_000)])
        step = draw.choice([1, 1, 3, 17, 5000])
        values.update(range(start, start + draw.choice([1, 4097, 70_000]), step))
    return values


@pytest.mark.parametrize(("bits", "bitmap"), [(32, BitMap), (64, BitMap64)])
def test_croaring_and_we_read_each_other(shared_functions, bits, bitmap):
    format = f"'roaring{bits}'"
    for seed in range(8):
        theirs = bitmap(integers(seed, bits), optimize=seed % 2 == 0)
        ours = f"native_set_from_bitmap({literal(theirs.serialize())}, {format})"
        keys = shared_functions.sql(f"SELECT native_set_explode({ours}, 'bigint')")
        assert sorted(key % 2**64 for (key,) in keys) == list(theirs)
        ((size, written),) = shared_functions.sql(
            f"SELECT length({ours}), hex(native_set_to_bitmap({ours}, {format}))"
        )
        assert bitmap.deserialize(bytes.fromhex(written)) == theirs
        theirs.run_optimize()
        assert size <= 1.1 * len(theirs.serialize()) + 32
