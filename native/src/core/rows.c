#include "core/rows.h"

/* Keeps a batch in the processor's cache on its way out, and small on the Java heap. */
#define BATCH_BYTES ((size_t)128 << 10)

struct hn_column_values {
    int64_t longs[HN_BATCH_ROWS];
    uint32_t starts[HN_BATCH_ROWS];
    uint32_t lengths[HN_BATCH_ROWS];
    uint8_t nulls[HN_BATCH_ROWS];
    hn_buffer bytes;
};

hn_status hn_rows_open(hn_rows *rows, hn_context *context, size_t width, hn_batch_sink sink) {
    *rows = (hn_rows){.context = context, .sink = sink, .width = width};
    HN_TRY(hn_alloc(context, width * sizeof *rows->columns, (void **)&rows->columns));
    HN_TRY(hn_alloc(context, width * sizeof *rows->values, (void **)&rows->values));
    for (size_t i = 0; i < width; i++) {
        const hn_column_values *values = &rows->values[i];
        rows->columns[i] = (hn_column){
            .longs = values->longs, .starts = values->starts, .lengths = values->lengths};
    }
    return HN_OK;
}

void hn_rows_close(hn_rows *rows) {
    for (size_t i = 0; rows->values != NULL && i < rows->width; i++) {
        hn_buffer_free(&rows->values[i].bytes, rows->context);
    }
    hn_free(rows->context, rows->values, rows->width * sizeof *rows->values);
    hn_free(rows->context, rows->columns, rows->width * sizeof *rows->columns);
    *rows = (hn_rows){0};
}

void hn_rows_put_null(hn_rows *rows, size_t column) {
    hn_column_values *values = &rows->values[column];
    values->nulls[rows->count] = 1;
    values->starts[rows->count] = (uint32_t)values->bytes.size;
    values->lengths[rows->count] = 0;
    rows->columns[column].nulls = values->nulls;
}

void hn_rows_put_long(hn_rows *rows, size_t column, int64_t value) {
    rows->values[column].longs[rows->count] = value;
    rows->columns[column].kind = HN_COLUMN_LONG;
}

hn_buffer *hn_rows_begin_bytes(hn_rows *rows, size_t column) {
    hn_column_values *values = &rows->values[column];
    values->starts[rows->count] = (uint32_t)values->bytes.size;
    return &values->bytes;
}

void hn_rows_end_bytes(hn_rows *rows, size_t column) {
    hn_column_values *values = &rows->values[column];
    values->lengths[rows->count] = (uint32_t)values->bytes.size - values->starts[rows->count];
    rows->bytes += values->lengths[rows->count];
    rows->columns[column].kind = HN_COLUMN_BYTES;
}

hn_status hn_rows_put_bytes(hn_rows *rows, size_t column, hn_span value) {
    hn_buffer *bytes = hn_rows_begin_bytes(rows, column);
    HN_TRY(hn_buffer_append(bytes, rows->context, value.data, value.size));
    hn_rows_end_bytes(rows, column);
    return HN_OK;
}

hn_status hn_rows_end_row(hn_rows *rows) {
    rows->count++;
    return rows->count == HN_BATCH_ROWS || rows->bytes >= BATCH_BYTES ? hn_rows_flush(rows) : HN_OK;
}

hn_status hn_rows_flush(hn_rows *rows) {
    if (rows->count == 0) {
        return HN_OK;
    }
    for (size_t i = 0; i < rows->width; i++) {
        rows->columns[i].bytes = rows->values[i].bytes.data;
    }
    const hn_batch batch = {rows->columns, rows->width, rows->count};
    const hn_status status = rows->sink.deliver(rows->sink.receiver, &batch);
    for (size_t i = 0; i < rows->width; i++) {
        memset(rows->values[i].nulls, 0, rows->count);
        rows->values[i].bytes.size = 0;
        rows->columns[i].nulls = NULL;
    }
    rows->count = 0;
    rows->bytes = 0;
    return status;
}
