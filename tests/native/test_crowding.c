/* No order or choice of keys may crowd a table, which would make its inserts quadratic. */
#include "set/sets.h"
#include "support/harness.h"

/* Several times what chance gives in the largest table here. */
#define LONGEST_OVERFLOW 150

static hn_keys keys;

/* The longest run of full lines, which bounds the probes of any insert. */
static size_t longest_overflow(const hn_sets *sets, hn_lane lane, uint32_t set) {
    const hn_table *table = (const hn_table *)sets->tables[lane].data + set;
    const size_t in_line = hn_slots_in_line(lane);
    size_t longest = 0;
    for (size_t last = in_line - 1, run = 0; last < hn_table_slots(table, lane); last += in_line) {
        run = hn_slot_at(table->slots, last, lane) == 0 ? 0 : run + 1;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_words(hn_sets *sets, uint64_t count, uint64_t (*word_of)(uint64_t)) {
    for (uint64_t done = 0; done < count;) {
        hn_keys_clear(&keys);
        for (int i = 0; i < 1000; i++) {
            hn_keys_add_word(&keys, word_of(++done), 0);
        }
        assert_ok(hn_sets_insert(sets, &keys));
    }
}

static uint64_t in_high_half(uint64_t number) {
    return number << 32;
}

/* In slot order, and half way through, is where a shared order would have piled keys up. */
static void merging_in_slot_order(void **state) {
    (void)state;
    for (uint64_t count = 100000; count <= 10000000; count *= 100) {
        hn_context context;
        hn_sets sets;
        open_context(&context, AMPLE_BUDGET);
        hn_sets_init(&sets, &context);
        add_words(&sets, count, in_high_half);
        hn_set_cursor cursor = {0};
        for (uint64_t next_check = count / 16; hn_sets_scan(&sets, 0, &cursor, &keys);) {
            for (size_t i = 0; i < keys.counts[HN_WIDE]; i++) {
                keys.owners[HN_WIDE][i] = 1;
            }
            assert_ok(hn_sets_insert(&sets, &keys));
            if (hn_sets_count(&sets, 1) >= next_check) {
                assert_in_range(longest_overflow(&sets, HN_WIDE, 1), 0, LONGEST_OVERFLOW);
                next_check += count / 16;
            }
        }
        assert_int_equal(hn_sets_count(&sets, 1), count);
        hn_sets_clear(&sets);
        close_context(&context);
    }
}

static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int i = 0; i < 5; i++) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

/* The word whose hash under seed 0 is this small number: all such words share one home. */
static uint64_t with_small_hash(uint64_t hash) {
    const uint64_t mixed = hash * inverse_of(UINT64_C(0xc4ceb9fe1a85ec53));
    const uint64_t word = (mixed ^ mixed >> 32) * inverse_of(UINT64_C(0xff51afd7ed558ccd));
    assert_int_equal(hn_slot_hash(word, 0), hash);
    return word;
}

/* The first table of an hn_sets adds this to the seed. */
#define FIRST_SALT UINT64_C(0x9e3779b97f4a7c15)

static size_t overflow_of(uint64_t (*word_of)(uint64_t), uint64_t count, bool seed_is_known) {
    hn_context context;
    hn_sets sets;
    open_context(&context, AMPLE_BUDGET);
    hn_sets_init(&sets, &context);
    if (seed_is_known) {
        sets.source.seed = 0 - FIRST_SALT;
    }
    add_words(&sets, count, word_of);
    assert_int_equal(hn_sets_count(&sets, 0), count);
    const size_t overflow = longest_overflow(&sets, HN_WIDE, 0);
    hn_sets_clear(&sets);
    close_context(&context);
    return overflow;
}

static uint64_t in_top_bits(uint64_t number) {
    return number << 46;
}

static uint64_t in_both_halves(uint64_t number) {
    return number << 46 | number << 14;
}

static void words_chosen_against_the_hash(void **state) {
    (void)state;
    /* With the seed, the attack works, and growth copes with a table that is one long overflow. */
    assert_in_range(overflow_of(with_small_hash, 8000, true), 999, 1000);
    assert_in_range(overflow_of(with_small_hash, 190000, false), 0, LONGEST_OVERFLOW);
    assert_in_range(overflow_of(in_top_bits, 190000, false), 0, LONGEST_OVERFLOW);
    assert_in_range(overflow_of(in_both_halves, 190000, false), 0, LONGEST_OVERFLOW);
}

static void strings_chosen_against_the_hash(void **state) {
    (void)state;
    static uint8_t texts[HN_BATCH_ROWS][16 + HN_PADDING];
    hn_context context;
    hn_sets sets;
    open_context(&context, AMPLE_BUDGET);
    hn_sets_init(&sets, &context);
    for (uint64_t number = 0; hn_sets_count(&sets, 0) < 8000;) {
        hn_keys_clear(&keys);
        while (keys.counts[HN_STRINGS] < 1000) {
            uint8_t *text = texts[keys.counts[HN_STRINGS]];
            hn_store64(text, number++);
            if (hn_fixed_hash_bytes((hn_span){text, 16}) >> 58 == 0) {
                hn_keys_add_string(&keys, (hn_span){text, 16}, 0);
            }
        }
        assert_ok(hn_sets_insert(&sets, &keys));
    }
    assert_in_range(longest_overflow(&sets, HN_STRINGS, 0), 0, LONGEST_OVERFLOW);
    hn_sets_clear(&sets);
    close_context(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_in_slot_order),
        cmocka_unit_test(words_chosen_against_the_hash),
        cmocka_unit_test(strings_chosen_against_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
