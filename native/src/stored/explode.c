/* Turns a stored set's keys back into the columns that key/keys.h made them from. */
#include "core/rows.h"
#include "key/hex.h"
#include "stored/workspace.h"

typedef struct {
    hn_stored *stored;
    const hn_column_kind *columns;
    hn_rows rows;
} exploder;

static hn_status misfit(const exploder *to) {
    return hn_damaged(&to->stored->reader.in, "a key does not fit its kind");
}

static hn_status put_tuple(exploder *to, hn_span tuple) {
    for (size_t i = 0; i < to->rows.width; i++) {
        uint64_t number = 0;
        hn_span bytes = {0};
        if (to->columns[i] == HN_COLUMN_LONG && hn_take_varint(&tuple, &number)) {
            hn_rows_put_long(&to->rows, i, hn_unzigzag(number));
        } else if (to->columns[i] == HN_COLUMN_BYTES && hn_take_span(&tuple, &bytes)) {
            HN_TRY(hn_rows_put_bytes(&to->rows, i, bytes));
        } else {
            return misfit(to);
        }
    }
    return tuple.size == 0 ? HN_OK : misfit(to);
}

static hn_status put_bytes(exploder *to, hn_span bytes) {
    if (to->rows.width > 1) {
        HN_TRY(put_tuple(to, bytes));
    } else {
        HN_TRY(to->columns[0] == HN_COLUMN_BYTES ? hn_rows_put_bytes(&to->rows, 0, bytes)
                                                 : misfit(to));
    }
    return hn_rows_end_row(&to->rows);
}

static hn_status put_address(exploder *to, uint32_t address) {
    uint8_t text[sizeof "255.255.255.255"];
    size_t size = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        const unsigned number = address >> shift & 0xff;
        for (unsigned unit = number > 99 ? 100 : number > 9 ? 10 : 1; unit > 0; unit /= 10) {
            text[size++] = (uint8_t)('0' + number / unit % 10);
        }
        text[size++] = '.';
    }
    return put_bytes(to, (hn_span){text, size - 1});
}

static hn_status put_word(exploder *to, uint64_t word) {
    if (to->rows.width == 1 && to->columns[0] == HN_COLUMN_LONG) {
        hn_rows_put_long(&to->rows, 0, (int64_t)word);
        return hn_rows_end_row(&to->rows);
    }
    if (to->rows.width == 1 && word <= UINT32_MAX) {
        return put_address(to, (uint32_t)word);
    }
    const size_t size = (word >> 56) - 1;
    if (size > HN_LONGEST_PACKED || hn_low_bytes(word, size) != hn_low_bytes(word, 7)) {
        return misfit(to);
    }
    return put_bytes(to, (hn_span){(const uint8_t *)&word, size});
}

static hn_status put_words(void *to, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        HN_TRY(put_word(to, words[i]));
    }
    return HN_OK;
}

static hn_status put_string(void *visitor, hn_span string) {
    exploder *to = visitor;
    uint8_t partner[HN_HEX_ROOM];
    if (to->rows.width == 1) {
        hn_hex_exchange(&string, 1, partner);
    }
    return put_bytes(to, string);
}

static hn_status put_keys(exploder *to) {
    const hn_key_visitor visitor = {put_words, put_string, to};
    HN_TRY(hn_reader_visit(&to->stored->reader, &to->stored->words, visitor));
    return hn_rows_flush(&to->rows);
}

hn_status hn_stored_explode(hn_stored *stored, hn_remote_bytes set, hn_span kind,
                            const hn_column_kind *columns, size_t width, hn_batch_sink sink) {
    HN_TRY(hn_reader_open(&stored->reader, stored->context, set));
    HN_TRY(hn_match_kinds(stored->context, "list", stored->reader.header.kind, kind));
    HN_TRY(hn_reader_start(&stored->reader));
    exploder to = {.stored = stored, .columns = columns};
    hn_status status = hn_rows_open(&to.rows, stored->context, width, sink);
    status = status == HN_OK ? put_keys(&to) : status;
    hn_rows_close(&to.rows);
    return status;
}
