"""Every type, from every format and on every path, against Hive's own count(DISTINCT)."""

import base64
import random

import pytest

from distinct_support import BUCKETED, ROW_MODE, UNSET, explicit, native_rows, text_table

NULL = "\\N"
FORMATS = ["text", "orc", "parquet"]


def address(rng):
    text = ".".join(str(rng.choice([0, 1, 10, 99, 255])) for _ in range(4))
    return rng.choice([text, text, "0" + text, text + " ", text[:-1], "::" + text])


def words(rng):
    return rng.choice(["", " ", "a", "A", "中文", "abcdefg", "abcdefgh"]) + rng.choice(
        ["", " ", "x"]
    )


def moment(rng):
    day = rng.choice(["1901-01-01", "1969-12-30", "1970-01-01", "2021-03-14", "2200-12-31"])
    return f"{day} 02:30:0{rng.randrange(3)}" + rng.choice(["", ".0", ".001", ".000000001", ".5"])


def floating(rng):
    # No -0.0, on which Hive disagrees with itself.
    return rng.choice(["NaN", "Infinity", "0.0", "1", "1.0", "1e-30", f"-{rng.randrange(1, 99)}.1"])


def decimal(rng, digits):
    whole = rng.choice(["0", "1", "100", "127", "128", "-128", "-129", "9" * digits])
    return whole + rng.choice(["", ".0", ".00", ".10", ".1", ".01"])


def items(rng):
    return ",".join(rng.choice(["1", "2", NULL]) for _ in range(rng.randrange(1, 4)))


def entries(rng):
    # In order: Hive's map side counts one map twice if its entries come in two orders.
    return ",".join(f"{key}={rng.choice('12')}" for key in sorted(rng.sample("abc", 2)))


def integer(bits):
    limit = 1 << (bits - 1)
    return lambda rng: rng.choice([0, -limit, limit - 1, rng.randrange(-40, 40) << (bits - 8)])


SCALARS = {
    "boolean": lambda rng: rng.choice(["true", "false"]),
    "tinyint": integer(8),
    "smallint": integer(16),
    "int": integer(32),
    "bigint": integer(64),
    "float": floating,
    "double": floating,
    "decimal(10,2)": lambda rng: decimal(rng, 8),
    "decimal(38,4)": lambda rng: decimal(rng, 34),
    "string": lambda rng: rng.choice([address, words])(rng),
    "varchar(12)": words,
    "char(12)": words,
    "binary": lambda rng: base64.b64encode(
        bytes(rng.choices([0, 255], k=rng.randrange(10)))
    ).decode(),
    "date": lambda rng: moment(rng)[:10],
    "timestamp": moment,
}
NESTED = {
    "array<int>": items,
    "struct<a:int,b:string>": lambda rng: (
        f"{rng.choice(['1', NULL])},{rng.choice(['', 'x', NULL])}"
    ),
    "map<string,int>": entries,
}
TYPES = SCALARS | NESTED
COLUMN = {kind: f"c{number}" for number, kind in enumerate(TYPES)}
SCALAR_KEYS = [COLUMN[kind] for kind in SCALARS]
NESTED_KEYS = [COLUMN[kind] for kind in NESTED]
COMPOSITE_KEYS = [
    f"{COLUMN['int']}, {COLUMN['string']}",
    f"{COLUMN['string']}, {COLUMN['varchar(12)']}, {COLUMN['char(12)']}",
    f"{COLUMN['decimal(10,2)']}, {COLUMN['timestamp']}, {COLUMN['boolean']}",
]
COMPUTED_KEYS = [
    f"{COLUMN['tinyint']} + {COLUMN['tinyint']}",
    f"{COLUMN['int']} * 4",
    f"{COLUMN['decimal(10,2)']} * 3",
    f"{COLUMN['timestamp']} - CAST('2000-01-01 00:00:00' AS TIMESTAMP)",
    f"concat({COLUMN['string']}, 'x')",
]
KEYS = {
    "scalar": SCALAR_KEYS,
    "nested": NESTED_KEYS,
    "composite": COMPOSITE_KEYS,
    "computed": COMPUTED_KEYS,
}


def counts(keys, source):
    listed = ", ".join(f"count(DISTINCT {key})" for key in keys)
    # Without a plain count beside them, the hook leaves counts of several columns to Hive.
    return f"SELECT nulls, count(*), {listed} FROM {source} GROUP BY nulls"


@pytest.fixture(scope="module", autouse=True)
def tables(shared_plain, shared_hooked, tmp_path_factory):
    rng = random.Random(7)

    def line():
        share = rng.choice([0, 10, 90, 100])
        values = [NULL if rng.randrange(100) < share else draw(rng) for draw in TYPES.values()]
        return "|".join(str(value) for value in [share, *values])

    columns = ", ".join(["nulls int", *(f"{name} {kind}" for kind, name in COLUMN.items())])
    files = [[line() for _ in range(2500)] for _ in range(2)]
    text_table(shared_plain, "t_text", columns, tmp_path_factory.mktemp("types"), *files)
    for name in FORMATS[1:]:
        shared_plain.sql(f"CREATE TABLE t_{name} STORED AS {name} AS SELECT * FROM t_text")
    shared_hooked.set(UNSET)


def hives_answer(session, query):
    """In row mode, where Hive's own count is right for every type."""
    with session.settings(ROW_MODE | {"hive.optimize.distinct.rewrite": False}):
        return session.rows(query)


@pytest.mark.parametrize("kind", KEYS)
@pytest.mark.parametrize("name", FORMATS)
def test_counts_equal_hives(shared_plain, shared_functions, shared_hooked, name, kind):
    query = counts(KEYS[kind], f"t_{name}")
    expected = hives_answer(shared_plain, query)
    assert shared_functions.rows(explicit(query)) == expected
    assert native_rows(shared_hooked, explicit(query)) == expected
    with shared_hooked.settings(BUCKETED):
        assert native_rows(shared_hooked, query) == expected


def test_one_key_has_one_form_in_every_format_and_mode(shared_plain, shared_hooked):
    """The last branch has a function that Hive cannot vectorize around, so it reads rows."""
    keys = ", ".join(["nulls", *SCALAR_KEYS])
    branches = [f"SELECT {keys} FROM t_{name}" for name in FORMATS]
    branches.append(f"SELECT {keys} FROM t_orc WHERE INPUT__FILE__NAME != ''")
    query = counts(SCALAR_KEYS, f"({' UNION ALL '.join(branches)}) every")
    plan = shared_hooked.explain(query, "VECTORIZATION")
    assert "vectorized: false" in plan and "vectorized: true" in plan
    once = hives_answer(shared_plain, counts(SCALAR_KEYS, "t_text"))
    expected = [(nulls, 4 * rows, *distinct) for nulls, rows, *distinct in once]
    assert native_rows(shared_hooked, query) == expected
    with shared_hooked.settings(BUCKETED):
        assert native_rows(shared_hooked, query) == expected


@pytest.mark.parametrize("first", range(0, len(SCALAR_KEYS), 3))
def test_group_keys_of_every_type_come_back_whole(shared_plain, shared_hooked, first):
    keys = ", ".join(SCALAR_KEYS[first : first + 3])
    query = f"SELECT {keys}, count(DISTINCT nulls), count(*), max(nulls) FROM t_orc GROUP BY {keys}"
    # NaN is not equal to itself, and its text is.
    expected = repr(hives_answer(shared_plain, query))
    assert repr(native_rows(shared_hooked, query)) == expected
    with shared_hooked.settings(BUCKETED | ROW_MODE):
        assert repr(native_rows(shared_hooked, query)) == expected


def test_where_hive_has_two_answers(shared_functions, shared_hooked):
    query = """SELECT native_distinct_count(CAST(x AS DOUBLE)),
                      native_distinct_count(CAST(x AS FLOAT)),
                      native_distinct_count(str_to_map(m))
               FROM (SELECT stack(4, '0.0', 'a:1,b:2', '-0.0', 'b:2,a:1', 'NaN', 'a:2,b:1',
                                     'NaN', 'a:1,b:2') AS (x, m)) t"""
    assert shared_functions.sql(query) == shared_hooked.sql(query) == [(3, 3, 2)]


def test_rare_types(shared_plain, shared_functions, shared_hooked):
    keys = [
        f"CAST({COLUMN['timestamp']} AS TIMESTAMP WITH LOCAL TIME ZONE)",
        f"INTERVAL ({COLUMN['tinyint']}) MONTH",
        f"array(named_struct('d', {COLUMN['decimal(10,2)']}, 's', array({COLUMN['char(12)']})))",
    ]
    query = counts(keys, "t_orc")
    expected = hives_answer(shared_plain, query)
    assert shared_functions.rows(explicit(query)) == expected
    assert native_rows(shared_hooked, query) == expected


def test_buckets_do_not_depend_on_the_integer_type(shared_functions):
    key = COLUMN["int"]
    assert shared_functions.sql(
        f"""SELECT min(native_bucket(5, {key})), max(native_bucket(5, {key})),
                   sum(if(native_bucket(99, {key})
                          <=> native_bucket(99, CAST({key} AS BIGINT)), 0, 1)),
                   count(native_bucket(5, {key}, 'x')) - count({key})
            FROM t_orc"""
    ) == [(0, 4, 0, 0)]
