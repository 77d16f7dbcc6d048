/*
 * Several values as one string of bytes, equal exactly when all of the values are: each integer
 * as a zigzag varint, each string behind its length. NULL values are left out.
 */
#ifndef HN_KEY_TUPLE_H
#define HN_KEY_TUPLE_H

#include "core/column.h"

/* The most bytes that all rows of the batch can take together. */
static inline size_t hn_tuples_bound(const hn_batch *batch) {
    size_t bound = batch->width * batch->rows * HN_VARINT_MAX;
    for (size_t i = 0; i < batch->width; i++) {
        const hn_column *column = &batch->columns[i];
        for (size_t row = 0; column->kind == HN_COLUMN_BYTES && row < batch->rows; row++) {
            bound += hn_column_is_null(column, row) ? 0 : column->lengths[row];
        }
    }
    return bound;
}

/* May write into the padding that follows. */
static inline uint8_t *hn_put_tuple(uint8_t *to, const hn_batch *batch, size_t row) {
    for (size_t i = 0; i < batch->width; i++) {
        const hn_column *column = &batch->columns[i];
        if (hn_column_is_null(column, row)) {
            continue;
        }
        if (column->kind == HN_COLUMN_LONG) {
            to = hn_put_varint(to, hn_zigzag(column->longs[row]));
        } else {
            const hn_span bytes = hn_column_span(column, row);
            to = hn_put_varint(to, bytes.size);
            hn_copy_padded(to, bytes);
            to += bytes.size;
        }
    }
    return to;
}

#endif
