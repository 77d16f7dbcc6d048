#include "support/random_columns.h"

#include "support/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

hn_column_kind kind_of_shape(value_shape shape) {
    return shape < ADDRESSES ? HN_COLUMN_LONG : HN_COLUMN_BYTES;
}

void choose_column(random_column *column, uint64_t most_variety) {
    static const unsigned null_percents[] = {0, 0, 10, 90};
    column->shape = (value_shape)random_below(SHAPES);
    column->variety = 1 + (random_below(most_variety) >> random_below(8));
    column->null_percent = null_percents[random_below(4)];
}

static uint64_t scatter(uint64_t number) {
    return number * UINT64_C(0xd1342543de82ef95);
}

static int64_t integer_of(value_shape shape, uint64_t number) {
    static const int64_t edges[] = {0, -1, INT64_MIN, INT64_MAX, UINT32_MAX, INT64_C(1) << 32};
    if (shape == MIXED_INTEGERS) {
        return number < 6 ? edges[number] : (int64_t)(scatter(number) >> (number % 64));
    }
    return (int64_t)(shape == SMALL_INTEGERS ? number : scatter(number));
}

static size_t write_id(uint64_t number, char *to) {
    const uint64_t bits = scatter(number / 4);
    if (number % 4 == 0) {
        to[0] = (char)0xf8;
        hn_store64((uint8_t *)to + 1, 0);
        hn_store64((uint8_t *)to + 9, __builtin_bswap64(bits));
        return 17;
    }
    if (number % 4 == 1) {
        return (size_t)snprintf(to, LONGEST_RANDOM_VALUE, "00000000-0000-0000-%04x-%012" PRIx64,
                                (unsigned)(bits >> 48), bits << 16 >> 16);
    }
    return (size_t)snprintf(to, LONGEST_RANDOM_VALUE, number % 2 ? "%032" PRIX64 : "%032" PRIx64,
                            bits);
}

static size_t write_string(value_shape shape, uint64_t number, char *to) {
    if (shape == HEX_IDS) {
        return write_id(number, to);
    }
    const uint64_t bits = scatter(shape == ADDRESSES ? number : number / 4) >> 32;
    const unsigned variant = shape == ADDRESSES ? 0 : number % 4;
    if (variant < 2) {
        return (size_t)snprintf(to, LONGEST_RANDOM_VALUE, "%s%u.%u.%u.%u", variant == 1 ? "0" : "",
                                (unsigned)(bits >> 24), (unsigned)(bits >> 16 & 255),
                                (unsigned)(bits >> 8 & 15), (unsigned)(bits & 255));
    }
    /* Mostly zero bytes, so that strings differ by little more than their length. */
    const size_t length = bits % (variant == 2 ? 10 : LONGEST_RANDOM_VALUE);
    for (size_t i = 0; i < length; i++) {
        to[i] = (char)(i < 3 && bits % 5 != 0 ? bits >> (8 + 8 * i) : 0);
    }
    return length;
}

hn_column draw_column(random_column *column, size_t rows) {
    uint32_t end = 0;
    for (size_t row = 0; row < rows; row++) {
        const uint64_t number = random_below(column->variety);
        column->nulls[row] = random_below(100) < column->null_percent;
        column->longs[row] = integer_of(column->shape, number);
        column->starts[row] = end;
        if (kind_of_shape(column->shape) == HN_COLUMN_BYTES) {
            end += (uint32_t)write_string(column->shape, number, (char *)column->bytes + end);
        }
        column->lengths[row] = end - column->starts[row];
    }
    return (hn_column){.kind = kind_of_shape(column->shape),
                       .nulls = column->null_percent == 0 ? NULL : column->nulls,
                       .longs = column->longs,
                       .bytes = column->bytes,
                       .starts = column->starts,
                       .lengths = column->lengths};
}

void spell_row(char *text, size_t size, const hn_batch *batch, size_t row) {
    size_t at = strlen(text);
    for (size_t i = 0; i < batch->width; i++) {
        const hn_column *column = &batch->columns[i];
        assert_true(at + 2 * LONGEST_RANDOM_VALUE + 2 < size);
        if (hn_column_is_null(column, row)) {
            text[at++] = '?';
        } else if (column->kind == HN_COLUMN_LONG) {
            at += (size_t)snprintf(text + at, size - at, "%" PRId64, column->longs[row]);
        } else {
            const hn_span value = hn_column_span(column, row);
            for (size_t j = 0; j < value.size; j++) {
                text[at++] = (char)('a' + value.data[j] / 16);
                text[at++] = (char)('a' + value.data[j] % 16);
            }
        }
        text[at++] = ',';
    }
    text[at] = '\0';
}

void add_line(line_list *list, const char *line) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        char **grown = realloc(list->lines, list->capacity * sizeof *grown);
        if (grown == NULL) {
            abort();
        }
        list->lines = grown;
    }
    list->lines[list->count++] = strdup(line);
}

static int compare_lines(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void sort_unique(line_list *list) {
    if (list->count == 0) {
        return;
    }
    qsort(list->lines, list->count, sizeof *list->lines, compare_lines);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(list->lines[i], list->lines[kept - 1]) == 0) {
            free(list->lines[i]);
        } else {
            list->lines[kept++] = list->lines[i];
        }
    }
    list->count = kept;
}

size_t count_with_prefix(const line_list *list, const char *prefix) {
    size_t first = 0;
    for (size_t end = list->count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (strcmp(list->lines[middle], prefix) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    size_t last = first;
    while (last < list->count && strncmp(list->lines[last], prefix, strlen(prefix)) == 0) {
        last++;
    }
    return last - first;
}

void free_lines(line_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->lines[i]);
    }
    free(list->lines);
    *list = (line_list){0};
}
