/* Seeded columns of each shape that the key encodings tell apart, and a model to count them. */
#ifndef HN_TESTS_RANDOM_COLUMNS_H
#define HN_TESTS_RANDOM_COLUMNS_H

#include "core/column.h"

#define LONGEST_RANDOM_VALUE 48

typedef enum {
    SMALL_INTEGERS,
    MIXED_INTEGERS,
    SPARSE_INTEGERS,
    ADDRESSES,
    /* Addresses, near misses, and strings of every length from 0 on. */
    MIXED_STRINGS,
    /* UUIDs and 32-digit ids, which share their bits across cases and packed forms. */
    HEX_IDS,
    SHAPES
} value_shape;

typedef struct {
    value_shape shape;
    /* How many different values it draws from. */
    uint64_t variety;
    unsigned null_percent;

    int64_t longs[HN_BATCH_ROWS];
    uint32_t starts[HN_BATCH_ROWS];
    uint32_t lengths[HN_BATCH_ROWS];
    uint8_t nulls[HN_BATCH_ROWS];
    uint8_t bytes[HN_BATCH_ROWS * LONGEST_RANDOM_VALUE + HN_PADDING];
} random_column;

hn_column_kind kind_of_shape(value_shape shape);
/* Picks a shape, a variety of up to `most_variety`, and a share of NULLs. */
void choose_column(random_column *column, uint64_t most_variety);
hn_column draw_column(random_column *column, size_t rows);

/* The model: a plain array of lines of text, sorted when it is read. Zeroed, it is empty. */
typedef struct {
    char **lines;
    size_t count;
    size_t capacity;
} line_list;

/* Appends to `text` a spelling of the row that no other row has. */
void spell_row(char *text, size_t size, const hn_batch *batch, size_t row);
void add_line(line_list *list, const char *line);
/* Sorts the lines and drops repeats. */
void sort_unique(line_list *list);
/* How many lines of a sorted list start with the prefix. */
size_t count_with_prefix(const line_list *list, const char *prefix);
void free_lines(line_list *list);

#endif
