#include "key/hex.h"

#include "core/cpu.h"

#define DIGITS 32
#define DASHED_SIZE 36
#define PACKED_SIZE 17

/* No UTF-8 text has a mark, so only binary keys ever grow. */
#define MARK 0xf8
#define DASHED 1
/* Only with a letter: a text of decimal digits alone counts as lower case. */
#define UPPER 2

/* Reads 32 digits into 16 bytes, and gives 0 or UPPER; or false if they are not of one case. */
typedef bool (*digit_reader)(const uint8_t *text, bool dashed, uint8_t *bits, uint8_t *upper);

static size_t place_of_digit(size_t digit, bool dashed) {
    return dashed ? digit + (digit >= 8) + (digit >= 12) + (digit >= 16) + (digit >= 20) : digit;
}

static inline bool read_portable(const uint8_t *text, bool dashed, uint8_t *bits, uint8_t *upper) {
    uint8_t digits[DIGITS];
    memcpy(digits, text, DIGITS);
    for (size_t digit = 8; dashed && digit < DIGITS; digit += 4) {
        memcpy(digits + digit, text + place_of_digit(digit, true), 4);
    }
    uint8_t not_lower = 0;
    uint8_t not_upper = 0;
    for (size_t i = 0; i < DIGITS; i++) {
        const bool letter = (uint8_t)(digits[i] - '0') > 9;
        not_lower |= letter & ((uint8_t)(digits[i] - 'a') > 5);
        not_upper |= letter & ((uint8_t)(digits[i] - 'A') > 5);
        digits[i] = (uint8_t)((digits[i] & 15) + (letter ? 9 : 0));
    }
    for (size_t i = 0; i < DIGITS / 2; i++) {
        bits[i] = (uint8_t)(digits[2 * i] << 4 | digits[2 * i + 1]);
    }
    *upper = not_lower ? UPPER : 0;
    return !not_lower || !not_upper;
}

/* Each of these returns the size of what it wrote, or 0 for a string without a partner. */
HN_ALWAYS_INLINE size_t pack(hn_span text, uint8_t *to, digit_reader read) {
    const uint8_t *at = text.data;
    const bool dashed = text.size == DASHED_SIZE;
    uint8_t upper = 0;
    if ((dashed && (at[8] != '-' || at[13] != '-' || at[18] != '-' || at[23] != '-')) ||
        !read(at, dashed, to + 1, &upper)) {
        return 0;
    }
    to[0] = MARK | upper | (dashed ? DASHED : 0);
    return PACKED_SIZE;
}

static size_t unpack(const uint8_t *packed, uint8_t *to) {
    const bool dashed = packed[0] & DASHED;
    const bool upper = packed[0] & UPPER;
    const char *alphabet = upper ? "0123456789ABCDEF" : "0123456789abcdef";
    bool has_letter = false;
    memset(to, '-', DASHED_SIZE);
    for (size_t digit = 0; digit < DIGITS; digit++) {
        const unsigned value = packed[1 + digit / 2] >> (digit % 2 ? 0 : 4) & 15;
        to[place_of_digit(digit, dashed)] = (uint8_t)alphabet[value];
        has_letter |= value > 9;
    }
    return upper && !has_letter ? 0 : dashed ? DASHED_SIZE : DIGITS;
}

HN_ALWAYS_INLINE void exchange_all(hn_span *strings, size_t count, uint8_t *room,
                                   digit_reader read) {
    for (size_t i = 0; i < count; i++, room += HN_HEX_ROOM) {
        const hn_span string = strings[i];
        size_t size = 0;
        if (string.size == DIGITS || string.size == DASHED_SIZE) {
            size = pack(string, room, read);
        } else if (string.size == PACKED_SIZE && (string.data[0] & ~(DASHED | UPPER)) == MARK) {
            size = unpack(string.data, room);
        }
        if (size > 0) {
            strings[i] = (hn_span){room, size};
        }
    }
}

#ifdef __x86_64__
#include <immintrin.h>

HN_TARGET_AVX2 static inline __m256i load_halves(const uint8_t *low, const uint8_t *high) {
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

HN_TARGET_AVX2 static inline __m256i without_dashes(const uint8_t *text) {
    const __m256i early =
        _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, -1, -1, -1, -1, //
                         0, 1, 2, 3, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1);
    const __m256i late =
        _mm256_setr_epi8(-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 12, 13, 14, 15, //
                         -1, -1, -1, -1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return _mm256_or_si256(_mm256_shuffle_epi8(load_halves(text, text + 19), early),
                           _mm256_shuffle_epi8(load_halves(text + 2, text + 20), late));
}

HN_TARGET_AVX2 static inline __m256i within(__m256i bytes, char first, char last) {
    const __m256i offsets = _mm256_sub_epi8(bytes, _mm256_set1_epi8(first));
    return _mm256_cmpeq_epi8(_mm256_min_epu8(offsets, _mm256_set1_epi8((char)(last - first))),
                             offsets);
}

HN_TARGET_AVX2 static inline bool read_avx2(const uint8_t *text, bool dashed, uint8_t *bits,
                                            uint8_t *upper) {
    const __m256i digits =
        dashed ? without_dashes(text) : _mm256_loadu_si256((const __m256i *)text);
    const __m256i decimal = within(digits, '0', '9');
    const __m256i values = _mm256_add_epi8(_mm256_and_si256(digits, _mm256_set1_epi8(15)),
                                           _mm256_andnot_si256(decimal, _mm256_set1_epi8(9)));
    const __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(16 | 1 << 8));
    _mm_storeu_si128((__m128i *)bits, _mm_packus_epi16(_mm256_castsi256_si128(pairs),
                                                       _mm256_extracti128_si256(pairs, 1)));
    if (_mm256_movemask_epi8(_mm256_or_si256(decimal, within(digits, 'a', 'f'))) == -1) {
        return true;
    }
    *upper = UPPER;
    return _mm256_movemask_epi8(_mm256_or_si256(decimal, within(digits, 'A', 'F'))) == -1;
}

HN_TARGET_AVX2 static void exchange_avx2(hn_span *strings, size_t count, uint8_t *room) {
    exchange_all(strings, count, room, read_avx2);
}
#endif

void hn_hex_exchange(hn_span *strings, size_t count, uint8_t *room) {
#ifdef __x86_64__
    if (hn_may_use(HN_AVX2)) {
        exchange_avx2(strings, count, room);
        return;
    }
#endif
    exchange_all(strings, count, room, read_portable);
}
