/* Builds output batches a row at a time, and delivers each when it is full. */
#ifndef HN_CORE_ROWS_H
#define HN_CORE_ROWS_H

#include "core/buffer.h"
#include "core/column.h"

typedef struct hn_column_values hn_column_values;

typedef struct {
    hn_context *context;
    hn_batch_sink sink;
    size_t width;
    size_t count;
    size_t bytes;
    hn_column *columns;
    hn_column_values *values;
} hn_rows;

/* Close it even if this fails. A column is of the kind last put in it, else HN_COLUMN_LONG. */
HN_MUST_CHECK hn_status hn_rows_open(hn_rows *rows, hn_context *context, size_t width,
                                     hn_batch_sink sink);
void hn_rows_close(hn_rows *rows);

/* Put one value in each column, then end the row. */
void hn_rows_put_null(hn_rows *rows, size_t column);
void hn_rows_put_long(hn_rows *rows, size_t column, int64_t value);
HN_MUST_CHECK hn_status hn_rows_put_bytes(hn_rows *rows, size_t column, hn_span value);
HN_MUST_CHECK hn_status hn_rows_end_row(hn_rows *rows);

/* Builds a value in place: append to the buffer that `begin` returns, then call `end`. */
hn_buffer *hn_rows_begin_bytes(hn_rows *rows, size_t column);
void hn_rows_end_bytes(hn_rows *rows, size_t column);

/* Delivers the rows that are still held. */
HN_MUST_CHECK hn_status hn_rows_flush(hn_rows *rows);

#endif
