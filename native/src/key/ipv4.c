#include "key/ipv4.h"

#include "core/cpu.h"

#define SHORTEST 7
#define LONGEST 15

static bool may_be_address(const hn_column *column, size_t row) {
    return !hn_column_is_null(column, row) && column->lengths[row] - SHORTEST <= LONGEST - SHORTEST;
}

static uint64_t parse_portable(hn_span text) {
    uint64_t address = 0;
    size_t at = 0;
    for (int part = 0; part < 4; part++) {
        if (part > 0 && (at == text.size || text.data[at++] != '.')) {
            return HN_NOT_IPV4;
        }
        const size_t first = at;
        unsigned number = 0;
        while (at < text.size && at - first < 3 && (unsigned)(text.data[at] - '0') <= 9) {
            number = number * 10 + (unsigned)(text.data[at++] - '0');
        }
        if (at == first || number > 255 || (text.data[first] == '0' && at - first > 1)) {
            return HN_NOT_IPV4;
        }
        address = address << 8 | number;
    }
    return at == text.size ? address : HN_NOT_IPV4;
}

#ifdef __x86_64__
#include <immintrin.h>

/* What the text must look like, for one of the 81 ways to give four numbers 1 to 3 digits. */
typedef struct {
    /* Moves each number's digits, right-aligned, to the first three bytes of a 32-bit lane. */
    _Alignas(16) uint8_t shuffle[16];
    /* The least value of each lane that has no leading zero. */
    uint16_t least[4];
    /* A bit for each dot and one for the end of the text; 0 in an unused entry. */
    uint32_t separators;
} layout;

#define LAYOUT_BITS 9
static layout layouts[1 << LAYOUT_BITS];

/* The multiplier was searched for: it gives the 81 valid masks 81 different entries. */
static uint32_t layout_index(uint32_t separators) {
    return (separators * UINT32_C(0x701966a1)) >> (32 - LAYOUT_BITS);
}

__attribute__((constructor)) static void build_layouts(void) {
    static const uint16_t least_of_digits[] = {0, 0, 10, 100};
    for (unsigned choice = 0; choice < 81; choice++) {
        layout built = {0};
        memset(built.shuffle, 0x80, sizeof built.shuffle);
        unsigned at = 0;
        /* The first number is the most significant, so it takes the last lane. */
        for (unsigned lane = 4, rest = choice; lane-- > 0; rest /= 3) {
            const unsigned digits = rest % 3 + 1;
            for (unsigned digit = 3 - digits; digit < 3; digit++) {
                built.shuffle[4 * lane + digit] = (uint8_t)at++;
            }
            built.least[lane] = least_of_digits[digits];
            built.separators |= UINT32_C(1) << at++;
        }
        layouts[layout_index(built.separators)] = built;
    }
}

HN_TARGET_AVX2 static inline uint64_t parse_avx2(hn_span text) {
    const __m128i characters = _mm_loadu_si128((const __m128i *)text.data);
    const uint32_t end = UINT32_C(1) << text.size;
    const uint32_t dots =
        (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(characters, _mm_set1_epi8('.')));
    const uint32_t separators = (dots & (end - 1)) | end;
    const layout *expected = &layouts[layout_index(separators)];

    const __m128i digits = _mm_shuffle_epi8(_mm_sub_epi8(characters, _mm_set1_epi8('0')),
                                            _mm_load_si128((const __m128i *)expected->shuffle));
    const __m128i weights = _mm_set1_epi32(100 | 10 << 8 | 1 << 16);
    const __m128i numbers = _mm_madd_epi16(_mm_maddubs_epi16(digits, weights), _mm_set1_epi16(1));
    const __m128i least = _mm_cvtepu16_epi32(_mm_loadl_epi64((const __m128i *)expected->least));
    const __m128i faults =
        _mm_or_si128(_mm_subs_epu8(digits, _mm_set1_epi8(9)),
                     _mm_or_si128(_mm_cmpgt_epi32(least, numbers), _mm_srli_epi32(numbers, 8)));

    const uint32_t address =
        (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi8(numbers, _mm_set1_epi32(0x0c080400)));
    return expected->separators == separators && _mm_testz_si128(faults, faults) ? address
                                                                                 : HN_NOT_IPV4;
}

HN_TARGET_AVX2 static void parse_column_avx2(hn_column column, size_t rows, uint64_t *addresses) {
    for (size_t row = 0; row < rows; row++) {
        addresses[row] =
            may_be_address(&column, row) ? parse_avx2(hn_column_span(&column, row)) : HN_NOT_IPV4;
    }
}
#endif

void hn_ipv4_parse_column(const hn_column *column, size_t rows, uint64_t *addresses) {
#ifdef __x86_64__
    if (hn_may_use(HN_AVX2)) {
        parse_column_avx2(*column, rows, addresses);
        return;
    }
#endif
    for (size_t row = 0; row < rows; row++) {
        addresses[row] =
            may_be_address(column, row) ? parse_portable(hn_column_span(column, row)) : HN_NOT_IPV4;
    }
}
