/* Cuts the driver's Arrow arrays into the batches that kernels take. */
#ifndef BENCH_ARRAYS_H
#define BENCH_ARRAYS_H

#include "core/column.h"

#define BENCH_EXPORT __attribute__((visibility("default")))
/* Like the peers, the kernels get as much memory as they want. */
#define BENCH_BUDGET ((size_t)1 << 40)

/* int64 values, or strings behind `offsets` and followed by padding. None is NULL. */
typedef struct {
    size_t rows;
    const void *values;
    const uint32_t *offsets;
} bench_array;

/* Holds what a batch borrows. */
typedef struct {
    hn_column column;
    uint32_t lengths[HN_BATCH_ROWS];
} bench_slice;

static inline hn_column_kind bench_kind(const bench_array *array) {
    return array->offsets == NULL ? HN_COLUMN_LONG : HN_COLUMN_BYTES;
}

/* The batch of one column that starts at row `first`. */
static inline hn_batch bench_batch(const bench_array *array, size_t first, bench_slice *slice) {
    const size_t rows = array->rows - first < HN_BATCH_ROWS ? array->rows - first : HN_BATCH_ROWS;
    slice->column = (hn_column){.kind = bench_kind(array)};
    if (array->offsets == NULL) {
        slice->column.longs = (const int64_t *)array->values + first;
    } else {
        slice->column.bytes = array->values;
        slice->column.starts = array->offsets + first;
        slice->column.lengths = slice->lengths;
        for (size_t row = 0; row < rows; row++) {
            slice->lengths[row] = array->offsets[first + row + 1] - array->offsets[first + row];
        }
    }
    return (hn_batch){&slice->column, 1, rows};
}

#endif
