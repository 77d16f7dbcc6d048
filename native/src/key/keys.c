#include "key/keys.h"

#include "core/hash.h"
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

static void encode_longs(hn_keys *keys, const hn_column *column, size_t rows,
                         const uint32_t *owners) {
    const uint64_t *words = (const uint64_t *)column->longs;
    const uint8_t *nulls = column->nulls;
    if (nulls == NULL && all_narrow(words, rows)) {
        memcpy(keys->words[HN_NARROW], words, rows * sizeof *words);
        memcpy(keys->owners[HN_NARROW], owners, rows * sizeof *owners);
        keys->counts[HN_NARROW] = rows;
        return;
    }
    /* Both lanes are written and at most one advances, since NULLs follow no pattern. */
    size_t narrow = 0;
    size_t wide = 0;
    for (size_t row = 0; row < rows; row++) {
        const uint64_t word = words[row];
        const size_t present = nulls == NULL ? 1 : nulls[row] == 0;
        const size_t is_wide = word > UINT32_MAX;
        keys->words[HN_NARROW][narrow] = keys->words[HN_WIDE][wide] = word;
        keys->owners[HN_NARROW][narrow] = keys->owners[HN_WIDE][wide] = owners[row];
        narrow += present & (is_wide ^ 1);
        wide += present & is_wide;
    }
    keys->counts[HN_NARROW] = narrow;
    keys->counts[HN_WIDE] = wide;
}

static void encode_strings(hn_keys *keys, const hn_column *column, size_t rows,
                           const uint32_t *owners) {
    /* Parsed in place: a row's address is read before any later key can take its position. */
    uint64_t *addresses = keys->words[HN_NARROW];
    hn_ipv4_parse_column(column, rows, addresses);
    if (all_narrow(addresses, rows)) {
        memcpy(keys->owners[HN_NARROW], owners, rows * sizeof *owners);
        keys->counts[HN_NARROW] = rows;
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        if (addresses[row] != HN_NOT_IPV4) {
            hn_keys_add_word(keys, addresses[row], owners[row]);
        } else if (!hn_column_is_null(column, row)) {
            add_bytes(keys, hn_column_span(column, row), owners[row]);
        }
    }
}

static hn_status encode_tuples(hn_keys *keys, hn_context *context, const hn_batch *batch,
                               const uint32_t *owners) {
    HN_TRY(hn_buffer_reserve(&keys->tuples, context, hn_tuples_bound(batch)));
    uint8_t *at = keys->tuples.data;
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
    if (batch->columns->kind == HN_COLUMN_LONG) {
        encode_longs(keys, batch->columns, batch->rows, owners);
    } else {
        encode_strings(keys, batch->columns, batch->rows, owners);
    }
    return HN_OK;
}

void hn_keys_free(hn_keys *keys, hn_context *context) {
    hn_buffer_free(&keys->tuples, context);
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
