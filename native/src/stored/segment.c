#include "stored/segment.h"

#include "core/cpu.h"

/* With up to 7 bits before it, a field of this width still lies in one 64-bit word. */
#define WIDEST_IN_ONE_WORD 56

static unsigned width_of(uint64_t value) {
    return 64 - (unsigned)__builtin_clzll(value | 1) - (value == 0);
}

static uint64_t mask_of(unsigned width) {
    return width == 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static size_t packed_size(size_t count, unsigned width) {
    return (count * width + 7) / 8;
}

typedef struct {
    uint8_t *at;
    uint64_t pending;
    unsigned pending_width;
} bit_writer;

static inline void put_bits(bit_writer *out, uint64_t value, unsigned width) {
    out->pending |= value << out->pending_width;
    out->pending_width += width;
    hn_store64(out->at, out->pending);
    out->at += out->pending_width / 8;
    out->pending >>= out->pending_width & ~7U;
    out->pending_width %= 8;
}

/* Writes the low `width` bits of each value. */
static uint8_t *pack(uint8_t *to, const uint64_t *values, size_t count, unsigned width) {
    bit_writer out = {.at = to};
    const uint64_t mask = mask_of(width);
    for (size_t i = 0; i < count; i++) {
        if (width <= WIDEST_IN_ONE_WORD) {
            put_bits(&out, values[i] & mask, width);
        } else {
            put_bits(&out, values[i] & UINT32_MAX, 32);
            put_bits(&out, (values[i] & mask) >> 32, width - 32);
        }
    }
    return to + packed_size(count, width);
}

HN_ALWAYS_INLINE uint64_t field_at(const uint8_t *from, size_t bit, unsigned width) {
    uint64_t value = hn_load64(from + bit / 8) >> bit % 8;
    if (width > WIDEST_IN_ONE_WORD) {
        value |= (uint64_t)from[bit / 8 + 8] << 1 << (63 - bit % 8);
    }
    return value & mask_of(width);
}

#ifdef __x86_64__
#include <immintrin.h>

/* Eight fields take `width` bytes, so all eights share their offsets. Gives how many it read. */
HN_TARGET_AVX2 static size_t unpack_eights(const uint8_t *from, size_t count, unsigned width,
                                           uint64_t *values) {
    const __m256i mask = _mm256_set1_epi64x((long long)mask_of(width));
    const long long w = width;
    const __m256i bits[] = {_mm256_setr_epi64x(0, w, 2 * w, 3 * w),
                            _mm256_setr_epi64x(4 * w, 5 * w, 6 * w, 7 * w)};
    for (size_t done = 0; done + 8 <= count; done += 8, from += width) {
        for (size_t half = 0; half < 2; half++) {
            const size_t bit = 4 * half * width;
            const __m256i words =
                _mm256_setr_epi64x((long long)hn_load64(from + bit / 8),
                                   (long long)hn_load64(from + (bit + width) / 8),
                                   (long long)hn_load64(from + (bit + 2 * width) / 8),
                                   (long long)hn_load64(from + (bit + 3 * width) / 8));
            const __m256i shifts = _mm256_and_si256(bits[half], _mm256_set1_epi64x(7));
            _mm256_storeu_si256((__m256i *)(values + done + 4 * half),
                                _mm256_and_si256(_mm256_srlv_epi64(words, shifts), mask));
        }
    }
    return count / 8 * 8;
}
#endif

/* `from` is followed by padding. */
static void unpack(const uint8_t *from, size_t count, unsigned width, uint64_t *restrict values) {
    size_t i = 0;
#ifdef __x86_64__
    if (width <= WIDEST_IN_ONE_WORD && hn_may_use(HN_AVX2)) {
        i = unpack_eights(from, count, width, values);
    }
#endif
    for (; i < count; i++) {
        values[i] = field_at(from, i * width, width);
    }
}

/* The width that takes the fewest bits, and of several such the largest. Part of the format. */
static unsigned best_width(const uint8_t *with_width, size_t count, unsigned widest) {
    unsigned best = widest;
    size_t best_bits = count * widest;
    size_t exceptions = 0;
    for (unsigned width = widest; width-- > 0 && exceptions < count;) {
        exceptions += with_width[width + 1];
        const size_t bits = count * width + 8 + exceptions * (8 + widest - width);
        if (bits < best_bits) {
            best = width;
            best_bits = bits;
        }
    }
    return best;
}

uint8_t *hn_put_list(uint8_t *to, const uint64_t *words, size_t count, uint64_t least) {
    uint64_t gaps[HN_LIST_WORDS];
    uint8_t with_width[65] = {0};
    uint64_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        gaps[i] = words[i] - least;
        least = words[i] + 1;
        with_width[width_of(gaps[i])]++;
        all_bits |= gaps[i];
    }
    const unsigned widest = width_of(all_bits);
    const unsigned width = best_width(with_width, count, widest);

    uint8_t positions[HN_LIST_WORDS];
    uint64_t high_bits[HN_LIST_WORDS];
    size_t exceptions = 0;
    for (size_t i = 0; width < widest && i < count; i++) {
        positions[exceptions] = (uint8_t)i;
        exceptions += gaps[i] >> width != 0;
    }
    for (size_t i = 0; i < exceptions; i++) {
        high_bits[i] = gaps[positions[i]] >> width;
    }
    *to++ = (uint8_t)(count - 1);
    *to++ = (uint8_t)width;
    *to++ = (uint8_t)exceptions;
    to = pack(to, gaps, count, width);
    if (exceptions == 0) {
        return to;
    }
    *to++ = (uint8_t)(widest - width);
    memcpy(to, positions, exceptions);
    return pack(to + exceptions, high_bits, exceptions, widest - width);
}

static hn_status take_exceptions(hn_input *in, size_t exceptions, unsigned width, size_t count,
                                 uint64_t *gaps) {
    uint64_t high_width = 0;
    HN_TRY(hn_input_number(in, 1, &high_width));
    if (high_width == 0 || width + high_width > 64) {
        return hn_damaged(in, "a list has an impossible width");
    }
    hn_span bytes = {0};
    HN_TRY(hn_input_take(in, exceptions + packed_size(exceptions, high_width), &bytes));
    uint64_t high_bits[HN_LIST_WORDS];
    unpack(bytes.data + exceptions, exceptions, high_width, high_bits);
    for (size_t i = 0; i < exceptions; i++) {
        if (bytes.data[i] >= count) {
            return hn_damaged(in, "a list points past its end");
        }
        gaps[bytes.data[i]] |= high_bits[i] << width;
    }
    return HN_OK;
}

hn_status hn_take_list(hn_input *in, size_t count, uint64_t least, uint64_t *words) {
    hn_span bytes = {0};
    HN_TRY(hn_input_take(in, 2, &bytes));
    const unsigned width = bytes.data[0];
    const size_t exceptions = bytes.data[1];
    if (width > 64 || exceptions > count) {
        return hn_damaged(in, "a list has an impossible width");
    }
    HN_TRY(hn_input_take(in, packed_size(count, width), &bytes));
    unpack(bytes.data, count, width, words);
    if (exceptions > 0) {
        HN_TRY(take_exceptions(in, exceptions, width, count, words));
    }
    uint64_t word = words[0] += least;
    bool wrapped = word < least;
    for (size_t i = 1; i < count; i++) {
        const uint64_t next = word + (words[i] + 1);
        wrapped |= next <= word;
        words[i] = word = next;
    }
    return wrapped ? hn_damaged(in, "a key has more than 64 bits") : HN_OK;
}
