/* The bytes of stored sets: the samples that must stay readable, and all that must be refused. */
#include "support/stored_model.h"

#include <glob.h>
#include <stdio.h>

static value read_sample(const char *path) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return value_of(bytes, size);
}

static hn_status read_whole(bench *on, value *set, value *copy) {
    const hn_remote_bytes operand = from_value(set);
    return hn_stored_combine(on->stored, HN_OR, &operand, 1, into_value(copy));
}

static void assert_unreadable(bench *on, value *set, const char *message_part) {
    value copy = {0};
    assert_refused(on, read_whole(on, set, &copy), message_part);
    free(copy.bytes);
}

static void every_sample_is_written_back_as_it_is(void **state) {
    bench *on = *state;
    glob_t samples;
    assert_int_equal(glob("tests/samples/*.set", 0, NULL, &samples), 0);
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        value set = read_sample(samples.gl_pathv[i]);
        value copy = {0};
        assert_ok(read_whole(on, &set, &copy));
        assert_true(same_values(&set, &copy));
        free(set.bytes), free(copy.bytes);
    }
    globfree(&samples);
}

static void any_changed_bit_or_lost_end_is_refused(void **state) {
    bench *on = *state;
    value set = read_sample("tests/samples/string.set");
    const size_t header_size = 30 + strlen("string");
    uint64_t count = 0;
    for (size_t bit = 0; bit < 8 * set.size; bit++) {
        const size_t at = bit / 8;
        set.bytes[at] ^= 1 << bit % 8;
        assert_unreadable(on, &set,
                          at < 3                   ? "not a stored set"
                          : at >= header_size      ? "body's checksum"
                          : at == 3 && bit % 8 > 0 ? "newer than this release"
                                                   : "damaged");
        const hn_status counted = hn_stored_count(on->stored, from_value(&set), &count);
        assert_int_equal(counted, at < header_size ? HN_INVALID : HN_OK);
        set.bytes[at] ^= 1 << bit % 8;
    }
    assert_ok(insert_in_value(&set, set.size, text_span("x")));
    assert_refused(on, hn_stored_count(on->stored, from_value(&set), &count), "extra bytes");
    for (set.size -= 2; set.size > 0; set.size--) {
        assert_refused(on, hn_stored_count(on->stored, from_value(&set), &count), "truncated");
    }
    assert_unreadable(on, &set, "0 bytes is not a stored set");
    free(set.bytes);
}

#define BYTES(text)                                                                                \
    { (const uint8_t *)(text), sizeof(text) - 1 }
#define ALL_ONES "\xff\xff\xff\xff\xff\xff\xff\xff"

static void bodies_with_good_checksums_are_still_checked(void **state) {
    static const struct {
        uint64_t count;
        hn_span body;
        const char *fault;
    } cases[] = {
        {2, BYTES("\x00\x00\x00"), "do not match its count"},
        {0, BYTES("\x00\x00\x00"), "contradicts itself"},
        {UINT64_MAX, BYTES("\x00\x00\x00"), "contradicts itself"},
        {1, BYTES("\x83"), "out of place"},
        {1, BYTES("\x00\x41\x00"), "impossible width"},
        {1, BYTES("\x00\x00\x02"), "impossible width"},
        {1, BYTES("\x00\x08\x01\x00\x39\x00"), "impossible width"},
        {1, BYTES("\x00\x00\x01\x01\x01\x01"), "points past its end"},
        {1, BYTES("\x00\x10\x00\x01"), "ends too early"},
        {2, BYTES("\x01\x40\x00" ALL_ONES ALL_ONES), "more than 64 bits"},
        {2, BYTES("\x00\x40\x00" ALL_ONES "\x00\x00\x00"), "out of place"},
        {1, BYTES("\x80" ALL_ONES "\x01"), "more than 64 bits"},
        {1, BYTES("\x80\x00\x00\x00"), "is empty"},
        {2, BYTES("\x80\x00\x01\x00\xff\xff\x01\x00"), "runs overlap"},
        {2, BYTES("\x80\x00\x02\x00\x05\x00\x00\x00\x05\x00\x00\x00"), "runs overlap"},
        {1, BYTES("\x81\x00\x01"), "ends too early"},
        {1, BYTES("\x82\x00" ALL_ONES "\x7f"), "ends too early"},
        {1, BYTES("\x82\x00" ALL_ONES ALL_ONES), "has no end"},
        {1, BYTES("\x82\x01\x08zzzzzzzz"), "out of order"},
        {2, BYTES("\x82\x00\x08zzzzzzzz\x08\x00"), "out of order"},
    };
    bench *on = *state;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        value set = read_sample("tests/samples/int.set");
        set.size = 30 + strlen("int");
        assert_ok(insert_in_value(&set, set.size, cases[i].body));
        hn_store64(set.bytes + 8, cases[i].count);
        reseal(&set);
        assert_unreadable(on, &set, cases[i].fault);
        free(set.bytes);
    }
}

static void broken_bitmaps_are_refused(void **state) {
#define NO_RUNS "\x3a\x30\x00\x00"
    static const struct {
        hn_bitmap_format format;
        hn_span bytes;
        const char *fault;
    } cases[] = {
        {HN_ROARING32, BYTES(""), "not a roaring32 bitmap"},
        {HN_ROARING32, BYTES("HNS\x01 and so on"), "not a roaring32 bitmap"},
        {HN_ROARING64, BYTES(NO_RUNS "\0\0\0\0"), "not a roaring64 bitmap"},
        {HN_ROARING64, BYTES(ALL_ONES), "not a roaring64 bitmap"},
        {HN_ROARING32, BYTES(NO_RUNS "\0\0\0\0\0"), "extra bytes"},
        {HN_ROARING32, BYTES(NO_RUNS ALL_ONES), "too many containers"},
        {HN_ROARING32, BYTES(NO_RUNS "\0\0\1\0"), "ends too early"},
        {HN_ROARING32, BYTES(NO_RUNS "\1\0\0\0\0\0\1\0\x10\0\0\0\5\0\5\0"), "values are out of"},
        {HN_ROARING32, BYTES(NO_RUNS "\1\0\0\0\0\0\0\0\x11\0\0\0\5\0"), "not at its offset"},
        {HN_ROARING32, BYTES(NO_RUNS "\2\0\0\0" ALL_ONES ALL_ONES), "containers are out of"},
        {HN_ROARING32, BYTES("\x3b\x30\0\0\1\0\0\5\0\1\0\0\0\4\0"), "does not match its count"},
        {HN_ROARING64, BYTES("\2\0\0\0\0\0\0\0\1\0\0\0" NO_RUNS "\0\0\0\0\1\0\0\0"), "ascending"},
    };
    bench *on = *state;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        value bitmap = value_of(cases[i].bytes.data, cases[i].bytes.size);
        value set = {0};
        const hn_status status = hn_stored_from_bitmap(on->stored, from_value(&bitmap),
                                                       cases[i].format, into_value(&set));
        assert_refused(on, status, cases[i].fault);
        free(bitmap.bytes), free(set.bytes);
    }
}

static void what_does_not_fit_is_refused(void **state) {
    bench *on = *state;
    value integers = read_sample("tests/samples/int.set");
    value strings = read_sample("tests/samples/string.set");
    value result = {0};
    assert_refused(on, combine_pair(on->stored, HN_OR, &integers, &strings, &result),
                   "a set of (int) keys with (string) keys");
    const hn_remote_bytes set = from_value(&integers);
    assert_refused(on, hn_stored_to_bitmap(on->stored, set, HN_ROARING32, into_value(&result)),
                   "roaring32 cannot hold the key 4294967296");
    hn_value_sink small = into_value(&result);
    small.limit = integers.size - 1;
    assert_refused(on, hn_stored_combine(on->stored, HN_OR, &set, 1, small), "native_bucket");
    free(integers.bytes), free(strings.bytes), free(result.bytes);
}

static hn_status drop_rows(void *receiver, const hn_batch *batch) {
    (void)receiver, (void)batch;
    return HN_OK;
}

static hn_status use_everything(hn_stored *stored, hn_store *store, value *set, value *results) {
    const hn_span kind = text_span("int");
    const hn_column key = {.longs = &(int64_t){5}};
    const hn_batch keys = {&key, 1, 1};
    HN_TRY(combine_pair(stored, HN_OR, set, set, &results[0]));
    HN_TRY(hn_stored_to_bitmap(stored, from_value(set), HN_ROARING64, into_value(&results[0])));
    HN_TRY(hn_stored_from_bitmap(stored, from_value(&results[0]), HN_ROARING64,
                                 into_value(&results[1])));
    HN_TRY(hn_stored_contains(stored, from_value(set), kind, &keys, &(uint8_t){0}));
    HN_TRY(hn_store_add(store, &keys, &(uint32_t){0}));
    HN_TRY(hn_stored_build(stored, store, 0, kind, into_value(&results[0])));
    return hn_stored_explode(stored, from_value(set), kind, &key.kind, 1,
                             (hn_batch_sink){drop_rows, NULL});
}

static void any_failed_allocation_is_reported(void **state) {
    (void)state;
    value set = read_sample("tests/samples/int.set");
    value results[2] = {{0}};
    size_t failures = 0;
    for (hn_status status = HN_NO_MEMORY; status != HN_OK;) {
        bench on;
        open_bench(&on, AMPLE_BUDGET);
        hn_memory_fail_allocation(on.context.memory, ++failures);
        status = use_everything(on.stored, on.store, &set, results);
        assert_true(status == HN_OK || status == HN_NO_MEMORY);
        hn_store_destroy(on.store);
        hn_stored_destroy(on.stored);
        assert_int_equal(on.context.used, 0);
        close_context(&on.context);
    }
    assert_true(failures > 20 && same_values(&set, &results[1]));
    free(set.bytes), free(results[0].bytes), free(results[1].bytes);
}

static int open_fixture(void **state) {
    static bench on;
    open_bench(&on, AMPLE_BUDGET);
    *state = &on;
    return 0;
}

static int close_fixture(void **state) {
    close_bench(*state);
    return 0;
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, open_fixture, close_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BENCH(every_sample_is_written_back_as_it_is),
        ON_BENCH(any_changed_bit_or_lost_end_is_refused),
        ON_BENCH(bodies_with_good_checksums_are_still_checked),
        ON_BENCH(broken_bitmaps_are_refused),
        ON_BENCH(what_does_not_fit_is_refused),
        cmocka_unit_test(any_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
