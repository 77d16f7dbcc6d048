/* The order of DECIMALs of every size, and the scores that stand in for it. */
#include "support/harness.h"
#include "topn/order.h"

typedef unsigned __int128 wide;

typedef struct {
    uint8_t bytes[1 + sizeof(wide) + HN_PADDING];
} decimal;

static const hn_field HIGHEST_FIRST = {.type = HN_SORT_DECIMAL, .descending = true};

static hn_cell cell_of(decimal *form, __int128 digits, uint8_t scale) {
    *form = (decimal){{scale}};
    for (size_t i = 0; i < sizeof digits; i++) {
        form->bytes[sizeof digits - i] = (uint8_t)((wide)digits >> (8 * i));
    }
    return (hn_cell){.bytes = {form->bytes, 1 + sizeof digits}};
}

static uint64_t score_of(__int128 digits) {
    decimal form;
    const hn_cell cell = cell_of(&form, digits, 0);
    return hn_score_cell(&HIGHEST_FIRST, &cell);
}

static __int128 random_digits(uint64_t bits) {
    return (__int128)((wide)random_word() << 64 | random_word()) >> (128 - bits);
}

/* A score never falls as the value rises, and tells apart values that differ by 1 in 2^40. */
static void check_scores_above(__int128 digits) {
    const __int128 size = digits < 0 ? -digits : digits;
    assert_true(score_of(digits) <= score_of(digits + 1));
    assert_true(score_of(digits) <= score_of(digits + (size >> 54)));
    assert_true(score_of(digits) < score_of(digits + (size >> 40) + 1));
}

static void scores_follow_values(void **state) {
    (void)state;
    seed_random(1);
    for (uint64_t bits = 1; bits < 127; bits++) {
        for (int step = -2; step <= 2; step++) {
            check_scores_above(((__int128)1 << bits) + step);
            check_scores_above(-((__int128)1 << bits) + step);
        }
        for (int i = 0; i < 100; i++) {
            check_scores_above(random_digits(bits));
        }
    }
}

static void digits_past_the_scale_are_cut_towards_zero(void **state) {
    (void)state;
    seed_random(2);
    for (uint64_t i = 0; i < 5000; i++) {
        const __int128 digits = random_digits(1 + i % 128);
        decimal forms[2];
        const hn_cell finer = cell_of(&forms[0], digits, 2);
        const hn_cell cut = cell_of(&forms[1], digits / 100, 0);
        assert_int_equal(hn_compare_cells(&HIGHEST_FIRST, &finer, &cut), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_follow_values),
        cmocka_unit_test(digits_past_the_scale_are_cut_towards_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
