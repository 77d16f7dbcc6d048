/* What a top-N keeps, and how values of each type are ordered. */
#ifndef HN_TOPN_ORDER_H
#define HN_TOPN_ORDER_H

#include "core/column.h"

/* The forms of hivenative.keys. Shape.java has the same numbers. */
typedef enum {
    HN_SORT_INTEGER,
    /* IEEE bits in a long column: -0.0 is below 0.0, and NaN above infinity. */
    HN_SORT_FLOAT,
    HN_SORT_DOUBLE,
    /* The rest are bytes columns. */
    HN_SORT_BYTES,
    /* A byte of scale, then big-endian digits. */
    HN_SORT_DECIMAL,
    /* 0 and big-endian milliseconds; or 1, four bytes of nanoseconds, and seconds. */
    HN_SORT_TIME,
} hn_sort_type;

/* Ties.java has the same numbers. */
typedef enum { HN_ROW_NUMBER, HN_RANK, HN_DENSE_RANK } hn_ties;

typedef struct {
    hn_sort_type type;
    /* Of a DECIMAL's type. */
    uint8_t scale;
    bool descending;
    bool nulls_first;
} hn_field;

typedef struct {
    /* The sort keys, then the payload. */
    const hn_field *fields;
    size_t key_count;
    size_t width;
    /* Rows are kept while their number under `ties` is at most this. */
    uint64_t n;
    hn_ties ties;
    /* Whether tied rows are ordered by their payload. Otherwise they stay in order of arrival. */
    bool breaks_ties;
} hn_top_plan;

/* One value, from a batch or from a stored row. */
typedef struct {
    bool is_null;
    int64_t number;
    hn_span bytes;
} hn_cell;

static inline hn_column_kind hn_field_kind(const hn_field *field) {
    return field->type >= HN_SORT_BYTES ? HN_COLUMN_BYTES : HN_COLUMN_LONG;
}

static inline hn_cell hn_column_cell(const hn_column *column, size_t row) {
    if (hn_column_is_null(column, row)) {
        return (hn_cell){.is_null = true};
    }
    return column->kind == HN_COLUMN_LONG ? (hn_cell){.number = column->longs[row]}
                                          : (hn_cell){.bytes = hn_column_span(column, row)};
}

/* Positive if `a` comes first, negative if `b` does. Here and below, padding follows all bytes. */
int hn_compare_cells(const hn_field *field, const hn_cell *a, const hn_cell *b);

/* A value's place in one word: the higher score comes first, and equal scores settle nothing. */
uint64_t hn_score_cell(const hn_field *field, const hn_cell *cell);
void hn_score_column(const hn_field *field, const hn_column *column, size_t rows, uint64_t *scores);

#endif
