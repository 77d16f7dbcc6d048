#include "core/cpu.h"
#include "key/hex.h"
#include "support/harness.h"

#include <ctype.h>

#define PACKED_SIZE 17

typedef struct {
    uint8_t bytes[HN_HEX_ROOM + HN_PADDING];
    size_t size;
} string;

static bool equal(const string *a, const string *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static string exchange_once(const string *given) {
    string result = {0};
    uint8_t room[HN_HEX_ROOM];
    hn_span span = {given->bytes, given->size};
    hn_hex_exchange(&span, 1, room);
    memcpy(result.bytes, span.data, span.size);
    result.size = span.size;
    return result;
}

/* Also checks that both forms of the kernel agree, and that a second exchange undoes the first. */
static string exchange(const string *given) {
    hn_limit_simd(HN_PORTABLE);
    const string portable = exchange_once(given);
    hn_limit_simd(HN_AVX512);
    const string result = exchange_once(given);
    const string back = exchange_once(&result);
    assert_true(equal(&portable, &result) && equal(&back, given));
    return result;
}

static string of_text(const char *text) {
    string made = {.size = strlen(text)};
    memcpy(made.bytes, text, made.size);
    return made;
}

/* Buckets and stored sets hold these bytes. */
static void packed_forms_never_change(void **state) {
    (void)state;
    static const char *const texts[] = {
        "00112233445566778899aabbccddeeff", "00112233-4455-6677-8899-aabbccddeeff",
        "00112233445566778899AABBCCDDEEFF", "00112233-4455-6677-8899-AABBCCDDEEFF"};
    for (size_t form = 0; form < 4; form++) {
        string expected = {{(uint8_t)(0xf8 + form)}, PACKED_SIZE};
        for (size_t i = 0; i < 16; i++) {
            expected.bytes[1 + i] = (uint8_t)(0x11 * i);
        }
        const string text = of_text(texts[form]);
        const string packed = exchange(&text);
        assert_true(equal(&packed, &expected));
    }
}

static bool has_partner(const string *text) {
    bool lower = true;
    bool upper = true;
    for (size_t i = 0; i < text->size; i++) {
        const uint8_t c = text->bytes[i];
        const bool wants_dash = text->size == 36 && (i == 8 || i == 13 || i == 18 || i == 23);
        lower &= wants_dash ? c == '-' : isxdigit(c) && !isupper(c);
        upper &= wants_dash ? c == '-' : isxdigit(c) && !islower(c);
    }
    return lower || upper;
}

static void only_ids_of_one_case_are_packed(void **state) {
    (void)state;
    static const char *const texts[] = {"f81d4fae-7dec-11d0-a765-00a0c91e6bf6",
                                        "D41D8CD98F00B204E9800998ECF8427E",
                                        "12345678-1234-1234-1234-123456789012"};
    for (size_t i = 0; i < 3; i++) {
        for (size_t change = 0; change < 256 * strlen(texts[i]); change++) {
            string text = of_text(texts[i]);
            text.bytes[change / 256] = (uint8_t)change;
            assert_int_equal(exchange(&text).size, has_partner(&text) ? PACKED_SIZE : text.size);
        }
    }
}

static void bytes_that_look_packed_stay_distinct(void **state) {
    (void)state;
    seed_random(1);
    size_t exchanged = 0;
    for (int i = 0; i < 20000; i++) {
        string bytes = {{(uint8_t)(0xf6 + random_below(8))}, PACKED_SIZE};
        const uint64_t mask = i % 2 ? UINT64_MAX : UINT64_C(0x7777777777777777);
        hn_store64(bytes.bytes + 1, random_word() & mask);
        hn_store64(bytes.bytes + 9, random_word() & mask);
        exchanged += exchange(&bytes).size != PACKED_SIZE;
    }
    assert_in_range(exchanged, 7000, 8000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_forms_never_change),
        cmocka_unit_test(only_ids_of_one_case_are_packed),
        cmocka_unit_test(bytes_that_look_packed_stay_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
