/* The batches that kernels take and give. Callers reduce every SQL type to one of two forms. */
#ifndef HN_CORE_COLUMN_H
#define HN_CORE_COLUMN_H

#include "core/bytes.h"
#include "core/context.h"

#define HN_BATCH_ROWS 1024

typedef enum { HN_COLUMN_LONG, HN_COLUMN_BYTES } hn_column_kind;

/* Borrowed for one call. The value of a NULL row is never read. */
typedef struct {
    hn_column_kind kind;
    /* 1 for a NULL row, else 0. May itself be NULL where no row is. */
    const uint8_t *nulls;
    const int64_t *longs;
    /* Followed by HN_PADDING readable bytes. */
    const uint8_t *bytes;
    const uint32_t *starts;
    const uint32_t *lengths;
} hn_column;

/* Columns side by side, of at most HN_BATCH_ROWS rows. */
typedef struct {
    const hn_column *columns;
    size_t width;
    size_t rows;
} hn_batch;

/* Where a kernel sends its output. The batch is valid only during the call. */
typedef struct {
    hn_status (*deliver)(void *receiver, const hn_batch *batch);
    void *receiver;
} hn_batch_sink;

static inline bool hn_column_is_null(const hn_column *column, size_t row) {
    return column->nulls != NULL && column->nulls[row] != 0;
}

static inline hn_span hn_column_span(const hn_column *column, size_t row) {
    return (hn_span){column->bytes + column->starts[row], column->lengths[row]};
}

static inline hn_batch hn_batch_columns(const hn_batch *batch, size_t first, size_t width) {
    return (hn_batch){batch->columns + first, width, batch->rows};
}

static inline bool hn_batch_row_has_null(const hn_batch *batch, size_t row) {
    for (size_t i = 0; i < batch->width; i++) {
        if (hn_column_is_null(&batch->columns[i], row)) {
            return true;
        }
    }
    return false;
}

#endif
