#include "core/cpu.h"
#include "key/ipv4.h"
#include "key/keys.h"
#include "support/harness.h"

#include <arpa/inet.h>
#include <stdio.h>

typedef struct {
    uint8_t bytes[64 + HN_PADDING];
    uint32_t start;
    uint32_t length;
} one_string;

/* The padding is more of an address, which a parser must not read as part of it. */
static hn_column column_of(one_string *holder, const char *text, size_t length) {
    memset(holder->bytes, '1', sizeof holder->bytes);
    memcpy(holder->bytes, text, length);
    holder->bytes[length + 1] = '.';
    holder->start = 0;
    holder->length = (uint32_t)length;
    return (hn_column){.kind = HN_COLUMN_BYTES,
                       .bytes = holder->bytes,
                       .starts = &holder->start,
                       .lengths = &holder->length};
}

/* An address is exactly what libc prints back the same. */
static uint64_t expected_address(const char *text) {
    struct in_addr address;
    char printed[INET_ADDRSTRLEN];
    const bool valid = inet_pton(AF_INET, text, &address) == 1 &&
                       strcmp(inet_ntop(AF_INET, &address, printed, sizeof printed), text) == 0;
    return valid ? ntohl(address.s_addr) : HN_NOT_IPV4;
}

static void check_both_parsers(const char *text) {
    one_string holder;
    const hn_column column = column_of(&holder, text, strlen(text));
    for (hn_simd level = HN_PORTABLE; level <= HN_AVX512; level++) {
        hn_limit_simd(level);
        uint64_t address = 0;
        hn_ipv4_parse_column(&column, 1, &address);
        if (address != expected_address(text)) {
            fail_msg("the %s parser misreads '%s'", hn_instruction_set(), text);
        }
    }
}

static void parses_only_canonical_addresses(void **state) {
    (void)state;
    static const char *const numbers[] = {"0",   "00",  "7",   "07",  "10", "99",  "100",
                                          "255", "256", "010", "999", "",   "1000"};
    const size_t count = sizeof numbers / sizeof *numbers;
    for (size_t i = 0; i < count * count * count * count; i++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%s.%s.%s.%s", numbers[i % count],
                       numbers[i / count % count], numbers[i / count / count % count],
                       numbers[i / count / count / count]);
        check_both_parsers(text);
    }
}

static void refuses_addresses_with_a_wrong_byte(void **state) {
    (void)state;
    seed_random(1);
    for (int i = 0; i < 100000; i++) {
        char text[32];
        const int length =
            snprintf(text, sizeof text, "%d.%d.%d.%d", (int)random_below(256),
                     (int)random_below(20), (int)random_below(256), (int)random_below(256));
        text[random_below((size_t)length)] = (char)(i % 2 ? '-' + random_below(16) : random_word());
        check_both_parsers(text);
    }
}

static int32_t bucket_of(const hn_column *columns, size_t width) {
    static hn_keys keys;
    hn_context context;
    open_context(&context, AMPLE_BUDGET);
    int32_t bucket = 0;
    assert_ok(
        hn_keys_bucket_rows(&keys, &context, &(hn_batch){columns, width, 1}, 1000000, &bucket));
    hn_keys_free(&keys, &context);
    close_context(&context);
    return bucket;
}

/* These numbers are a promise: tasks of different releases and platforms must agree on them. */
static void buckets_never_change(void **state) {
    (void)state;
    one_string holder;
    const int64_t longs[] = {0, -1, 42};
    const uint8_t null = 1;
    assert_int_equal(bucket_of(&(hn_column){.longs = &longs[0]}, 1), 654875);
    assert_int_equal(bucket_of(&(hn_column){.longs = &longs[1]}, 1), 378253);
    hn_column pair[] = {column_of(&holder, "1.2.3.4", 7), {.longs = &longs[2]}};
    assert_int_equal(bucket_of(pair, 1), 775927);
    assert_int_equal(bucket_of(pair, 2), 91526);
    pair[0] = column_of(&holder, "abc", 3);
    assert_int_equal(bucket_of(pair, 1), 964134);
    pair[0] = column_of(&holder, "a key that is too long to pack", 30);
    assert_int_equal(bucket_of(pair, 1), 984311);
    pair[1].nulls = &null;
    assert_int_equal(bucket_of(pair, 2), -1);
}

static void buckets_are_even_for_dense_ids(void **state) {
    (void)state;
    static hn_keys keys;
    hn_context context;
    open_context(&context, AMPLE_BUDGET);
    size_t sizes[64] = {0};
    for (int64_t first = 0; first < 64 * HN_BATCH_ROWS; first += HN_BATCH_ROWS) {
        int64_t ids[HN_BATCH_ROWS];
        int32_t buckets[HN_BATCH_ROWS];
        for (int row = 0; row < HN_BATCH_ROWS; row++) {
            ids[row] = 64 * (first + row);
        }
        const hn_batch batch = {&(hn_column){.longs = ids}, 1, HN_BATCH_ROWS};
        assert_ok(hn_keys_bucket_rows(&keys, &context, &batch, 64, buckets));
        for (int row = 0; row < HN_BATCH_ROWS; row++) {
            sizes[buckets[row]]++;
        }
    }
    for (int bucket = 0; bucket < 64; bucket++) {
        assert_in_range(sizes[bucket], 850, 1200);
    }
    close_context(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_only_canonical_addresses),
        cmocka_unit_test(refuses_addresses_with_a_wrong_byte),
        cmocka_unit_test(buckets_never_change),
        cmocka_unit_test(buckets_are_even_for_dense_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
