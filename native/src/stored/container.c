#include "stored/container.h"

#include "core/cpu.h"

#define RUN_SIZE 4

typedef struct {
    size_t keys;
    size_t runs;
} tally;

HN_ALWAYS_INLINE tally tally_bits_inline(const uint64_t *bits) {
    tally total = {0};
    uint64_t carry = 0;
    for (size_t i = 0; i < HN_BITMAP_WORDS; i++) {
        total.keys += (size_t)__builtin_popcountll(bits[i]);
        total.runs += (size_t)__builtin_popcountll(bits[i] & ~(bits[i] << 1 | carry));
        carry = bits[i] >> 63;
    }
    return total;
}

#ifdef __x86_64__
HN_TARGET_AVX2 static tally tally_bits_avx2(const uint64_t *bits) {
    return tally_bits_inline(bits);
}
#endif

static tally tally_bits(const uint64_t *bits) {
#ifdef __x86_64__
    if (hn_may_use(HN_AVX2)) {
        return tally_bits_avx2(bits);
    }
#endif
    return tally_bits_inline(bits);
}

static tally tally_words(const uint64_t *words, size_t count) {
    tally total = {count, count};
    for (size_t i = 1; i < count; i++) {
        total.runs -= words[i] == words[i - 1] + 1;
    }
    return total;
}

size_t hn_piece_count(const hn_piece *piece) {
    return piece->bits != NULL ? tally_bits(piece->bits).keys : piece->count;
}

hn_container hn_container_for(const hn_piece *piece) {
    const tally total =
        piece->bits != NULL ? tally_bits(piece->bits) : tally_words(piece->words, piece->count);
    const bool is_array = total.keys <= HN_LARGEST_ARRAY;
    if (2 + RUN_SIZE * total.runs < (is_array ? 2 * total.keys : HN_BITMAP_BYTES)) {
        return (hn_container){HN_RUNS, total.keys};
    }
    return (hn_container){is_array ? HN_ARRAY : HN_BITMAP, total.keys};
}

void hn_set_bits(uint64_t *bits, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bits[words[i] % HN_CHUNK_KEYS / 64] |= UINT64_C(1) << words[i] % 64;
    }
}

size_t hn_list_bits(const hn_piece *piece, uint64_t *words) {
    size_t count = 0;
    for (size_t i = 0; i < HN_BITMAP_WORDS; i++) {
        for (uint64_t left = piece->bits[i]; left != 0; left &= left - 1) {
            words[count++] = (piece->chunk << HN_CHUNK_SHIFT) + 64 * i + __builtin_ctzll(left);
        }
    }
    return count;
}

/* The first position from `from` on whose bit is `value`, or HN_CHUNK_KEYS. */
static size_t find_bit(const uint64_t *bits, size_t from, bool value) {
    const uint64_t flip = value ? 0 : UINT64_MAX;
    uint64_t wanted = UINT64_MAX << from % 64;
    for (size_t i = from / 64; i < HN_BITMAP_WORDS; i++, wanted = UINT64_MAX) {
        const uint64_t found = (bits[i] ^ flip) & wanted;
        if (found != 0) {
            return 64 * i + (size_t)__builtin_ctzll(found);
        }
    }
    return HN_CHUNK_KEYS;
}

static uint8_t *put_run(uint8_t *to, uint64_t first, size_t length) {
    return hn_put_number(hn_put_number(to, first, 2), length - 1, 2);
}

static uint8_t *put_runs(uint8_t *to, const hn_piece *piece) {
    uint8_t *at = to + 2;
    for (size_t first = 0, end = 0; first < piece->count; first = end) {
        for (end++; end < piece->count && piece->words[end] == piece->words[end - 1] + 1;) {
            end++;
        }
        at = put_run(at, piece->words[first], end - first);
    }
    for (size_t end = 0; piece->bits != NULL && end < HN_CHUNK_KEYS;) {
        const size_t first = find_bit(piece->bits, end, true);
        end = find_bit(piece->bits, first, false);
        at = first < end ? put_run(at, first, end - first) : at;
    }
    hn_put_number(to, (size_t)(at - to) / RUN_SIZE, 2);
    return at;
}

static uint8_t *put_bitmap(uint8_t *to, const hn_piece *piece) {
    if (piece->bits != NULL) {
        memcpy(to, piece->bits, HN_BITMAP_BYTES);
    } else {
        uint64_t bits[HN_BITMAP_WORDS] = {0};
        hn_set_bits(bits, piece->words, piece->count);
        memcpy(to, bits, HN_BITMAP_BYTES);
    }
    return to + HN_BITMAP_BYTES;
}

static uint8_t *put_array(uint8_t *to, const hn_piece *piece) {
    for (size_t i = 0; i < piece->count; i++) {
        to = hn_put_number(to, piece->words[i], 2);
    }
    for (size_t at = 0; piece->bits != NULL && at < HN_CHUNK_KEYS; at++) {
        at = find_bit(piece->bits, at, true);
        to = at < HN_CHUNK_KEYS ? hn_put_number(to, at, 2) : to;
    }
    return to;
}

uint8_t *hn_put_container(uint8_t *to, hn_container_form form, const hn_piece *piece) {
    if (form == HN_ARRAY) {
        return put_array(to, piece);
    }
    return form == HN_RUNS ? put_runs(to, piece) : put_bitmap(to, piece);
}

typedef struct {
    size_t first;
    size_t last;
} run;

static run run_at(hn_span runs, size_t offset) {
    const size_t first = hn_number_at(runs.data + offset, 2);
    return (run){first, first + hn_number_at(runs.data + offset + 2, 2)};
}

static void set_run(uint64_t *bits, run keys) {
    uint64_t mask = UINT64_MAX << keys.first % 64;
    for (size_t i = keys.first / 64; i < keys.last / 64; i++, mask = UINT64_MAX) {
        bits[i] |= mask;
    }
    bits[keys.last / 64] |= mask & UINT64_MAX >> (63 - keys.last % 64);
}

static hn_status take_runs(hn_input *in, uint64_t chunk, hn_piece_room *room, hn_piece *piece) {
    uint64_t run_count = 0;
    hn_span runs = {0};
    HN_TRY(hn_input_number(in, 2, &run_count));
    HN_TRY(hn_input_take(in, RUN_SIZE * run_count, &runs));
    size_t count = 0;
    for (size_t offset = 0, least = 0; offset < runs.size; offset += RUN_SIZE) {
        const run keys = run_at(runs, offset);
        if (keys.first < least || keys.last >= HN_CHUNK_KEYS) {
            return hn_damaged(in, "its runs overlap, or are out of order");
        }
        least = keys.last + 1;
        count += least - keys.first;
    }
    if (count > HN_PIECE_WORDS) {
        memset(room->bits, 0, sizeof room->bits);
        for (size_t offset = 0; offset < runs.size; offset += RUN_SIZE) {
            set_run(room->bits, run_at(runs, offset));
        }
        *piece = (hn_piece){.bits = room->bits, .chunk = chunk};
        return HN_OK;
    }
    *piece = (hn_piece){.words = room->words};
    for (size_t offset = 0; offset < runs.size; offset += RUN_SIZE) {
        for (run keys = run_at(runs, offset); keys.first <= keys.last; keys.first++) {
            room->words[piece->count++] = chunk << HN_CHUNK_SHIFT | keys.first;
        }
    }
    return count > 0 ? HN_OK : hn_damaged(in, "a list of runs is empty");
}

hn_status hn_take_container(hn_input *in, hn_container_form form, uint64_t chunk,
                            hn_piece_room *room, hn_piece *piece) {
    if (form == HN_RUNS) {
        return take_runs(in, chunk, room, piece);
    }
    hn_span bytes = {0};
    HN_TRY(hn_input_take(in, HN_BITMAP_BYTES, &bytes));
    memcpy(room->bits, bytes.data, HN_BITMAP_BYTES);
    *piece = (hn_piece){.bits = room->bits, .chunk = chunk};
    return HN_OK;
}
