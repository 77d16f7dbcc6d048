#include "key/keys.h"

#include "core/cpu.h"
#include "core/hash.h"
#include "key/hex.h"
#include "key/ipv4.h"
#include "key/tuple.h"

/* `bytes` is followed by padding. */
static inline void add_bytes(hn_keys *keys, hn_span bytes, uint32_t owner) {
    if (bytes.size > HN_LONGEST_PACKED) {
        hn_keys_add_string(keys, bytes, owner);
        return;
    }
    const uint64_t packed = hn_low_bytes(hn_load64(bytes.data), bytes.size);
    hn_keys_add_word(keys, packed | (uint64_t)(bytes.size + 1) << 56, owner);
}

static bool all_narrow(const uint64_t *words, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= words[i];
    }
    return bits <= UINT32_MAX;
}

/* Appends to a lane those of up to 64 words whose bit is set. */
static inline void add_chosen(hn_keys *keys, hn_lane lane, const uint64_t *words,
                              const uint32_t *owners, uint64_t chosen) {
    uint64_t *to_words = keys->words[lane] + keys->counts[lane];
    uint32_t *to_owners = keys->owners[lane] + keys->counts[lane];
    size_t count = 0;
    if (chosen == UINT64_MAX) {
        count = 64;
        memcpy(to_words, words, count * sizeof *words);
        memcpy(to_owners, owners, count * sizeof *owners);
    } else {
        for (; chosen != 0; chosen &= chosen - 1, count++) {
            to_words[count] = words[__builtin_ctzll(chosen)];
            to_owners[count] = owners[__builtin_ctzll(chosen)];
        }
    }
    keys->counts[lane] += count;
}

/* Packs 64 flags of 0 or 1 into bits: the product gathers the low bit of eight bytes in its top. */
static inline uint64_t bits_of(const uint8_t *flags) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 8; i++) {
        bits |= (hn_load64(flags + 8 * i) * UINT64_C(0x0102040810204080)) >> 56 << (8 * i);
    }
    return bits;
}

/* By masks rather than branches, since NULLs and widths follow no pattern. */
HN_ALWAYS_INLINE void encode_mixed_longs(hn_keys *keys, const hn_column *column, size_t rows,
                                         const uint32_t *owners) {
    const uint64_t *words = (const uint64_t *)column->longs;
    uint8_t is_wide[HN_BATCH_ROWS + 64];
    uint8_t is_narrow[HN_BATCH_ROWS + 64];
    for (size_t row = 0; row < rows; row++) {
        is_wide[row] = (uint32_t)(words[row] >> 32) != 0;
        is_narrow[row] = is_wide[row] ^ 1;
    }
    for (size_t row = 0; column->nulls != NULL && row < rows; row++) {
        is_wide[row] &= column->nulls[row] == 0;
        is_narrow[row] &= column->nulls[row] == 0;
    }
    memset(is_wide + rows, 0, 64);
    memset(is_narrow + rows, 0, 64);
    for (size_t row = 0; row < rows; row += 64) {
        add_chosen(keys, HN_NARROW, words + row, owners + row, bits_of(is_narrow + row));
        add_chosen(keys, HN_WIDE, words + row, owners + row, bits_of(is_wide + row));
    }
}

HN_ALWAYS_INLINE void encode_longs(hn_keys *keys, const hn_column *column, size_t rows,
                                   const uint32_t *owners) {
    size_t narrow = 0;
    for (size_t row = 0; row < rows; row++) {
        narrow += (uint64_t)column->longs[row] >> 32 == 0;
    }
    if (column->nulls != NULL || rows == 0 || (narrow > 0 && narrow < rows)) {
        encode_mixed_longs(keys, column, rows, owners);
        return;
    }
    const hn_lane lane = narrow == 0 ? HN_WIDE : HN_NARROW;
    memcpy(keys->words[lane], column->longs, rows * sizeof *column->longs);
    memcpy(keys->owners[lane], owners, rows * sizeof *owners);
    keys->counts[lane] = rows;
}

#ifdef __x86_64__
HN_TARGET_AVX2 static void encode_longs_avx2(hn_keys *keys, const hn_column *column, size_t rows,
                                             const uint32_t *owners) {
    encode_longs(keys, column, rows, owners);
}
#endif

static void encode_integers(hn_keys *keys, const hn_column *column, size_t rows,
                            const uint32_t *owners) {
#ifdef __x86_64__
    if (hn_may_use(HN_AVX2)) {
        encode_longs_avx2(keys, column, rows, owners);
        return;
    }
#endif
    encode_longs(keys, column, rows, owners);
}

static hn_status encode_strings(hn_keys *keys, hn_context *context, const hn_column *column,
                                size_t rows, const uint32_t *owners) {
    /* Parsed in place: a row's address is read before any later key can take its position. */
    uint64_t *addresses = keys->words[HN_NARROW];
    hn_ipv4_parse_column(column, rows, addresses);
    if (all_narrow(addresses, rows)) {
        memcpy(keys->owners[HN_NARROW], owners, rows * sizeof *owners);
        keys->counts[HN_NARROW] = rows;
        return HN_OK;
    }
    for (size_t row = 0; row < rows; row++) {
        if (addresses[row] != HN_NOT_IPV4) {
            hn_keys_add_word(keys, addresses[row], owners[row]);
        } else if (!hn_column_is_null(column, row)) {
            add_bytes(keys, hn_column_span(column, row), owners[row]);
        }
    }
    HN_TRY(hn_buffer_reserve(&keys->made, context, keys->counts[HN_STRINGS] * HN_HEX_ROOM));
    hn_hex_exchange(keys->strings, keys->counts[HN_STRINGS], keys->made.data);
    return HN_OK;
}

static hn_status encode_tuples(hn_keys *keys, hn_context *context, const hn_batch *batch,
                               const uint32_t *owners) {
    HN_TRY(hn_buffer_reserve(&keys->made, context, hn_tuples_bound(batch)));
    uint8_t *at = keys->made.data;
    for (size_t row = 0; row < batch->rows; row++) {
        if (!hn_batch_row_has_null(batch, row)) {
            const uint8_t *start = at;
            at = hn_put_tuple(at, batch, row);
            add_bytes(keys, (hn_span){start, (size_t)(at - start)}, owners[row]);
        }
    }
    return HN_OK;
}

hn_status hn_keys_encode(hn_keys *keys, hn_context *context, const hn_batch *batch,
                         const uint32_t *owners) {
    hn_keys_clear(keys);
    if (batch->width != 1) {
        return encode_tuples(keys, context, batch, owners);
    }
    if (batch->columns->kind == HN_COLUMN_BYTES) {
        return encode_strings(keys, context, batch->columns, batch->rows, owners);
    }
    encode_integers(keys, batch->columns, batch->rows, owners);
    return HN_OK;
}

void hn_keys_free(hn_keys *keys, hn_context *context) {
    hn_buffer_free(&keys->made, context);
}

void hn_keys_hash(const hn_keys *keys, hn_lane lane, uint64_t *hashes) {
    const size_t count = keys->counts[lane];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = lane == HN_STRINGS ? hn_fixed_hash_bytes(keys->strings[i])
                                       : hn_fixed_hash(keys->words[lane][i]);
    }
}

hn_status hn_keys_bucket_rows(hn_keys *keys, hn_context *context, const hn_batch *batch,
                              uint32_t count, int32_t *buckets) {
    uint32_t row_numbers[HN_BATCH_ROWS];
    uint64_t hashes[HN_BATCH_ROWS];
    if (batch->rows == 0) {
        return HN_OK;
    }
    for (uint32_t row = 0; row < batch->rows; row++) {
        row_numbers[row] = row;
        buckets[row] = -1;
    }
    HN_TRY(hn_keys_encode(keys, context, batch, row_numbers));
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        hn_keys_hash(keys, lane, hashes);
        for (size_t i = 0; i < keys->counts[lane]; i++) {
            buckets[keys->owners[lane][i]] =
                (int32_t)hn_scale_hash((uint32_t)(hashes[i] >> 32), count);
        }
    }
    return HN_OK;
}
