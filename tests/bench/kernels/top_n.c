/* The top-N kernel on whole columns in memory, called by the driver through ctypes. */
#include "arrays.h"
#include "topn/pruner.h"

enum { GROUP, KEY, ITEM, WIDTH };

static hn_status sum_items(void *total, const hn_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        *(int64_t *)total += batch->columns[ITEM].longs[row];
    }
    return HN_OK;
}

static hn_status prune(hn_pruner *pruner, const bench_array *const *arrays, hn_batch_sink sink) {
    bench_slice slices[WIDTH];
    hn_column columns[WIDTH];
    for (size_t first = 0; first < arrays[KEY]->rows; first += HN_BATCH_ROWS) {
        hn_batch batch = {columns, WIDTH, 0};
        for (size_t i = 0; i < WIDTH; i++) {
            batch.rows = bench_batch(arrays[i], first, &slices[i]).rows;
            columns[i] = slices[i].column;
        }
        size_t taken = 0;
        HN_TRY(hn_pruner_add(pruner, &batch, sink, &taken));
    }
    return hn_pruner_flush(pruner, sink);
}

/* The sum of the items of each group's n rows with the highest keys, or -1. */
BENCH_EXPORT int64_t bench_top_n(const bench_array *groups, const bench_array *keys,
                                 const bench_array *items, int64_t n) {
    hn_memory *memory = hn_memory_create(BENCH_BUDGET);
    if (memory == NULL) {
        return -1;
    }
    hn_context context;
    hn_context_init(&context, memory);
    const hn_sort_type type = bench_kind(keys) == HN_COLUMN_LONG ? HN_SORT_INTEGER : HN_SORT_BYTES;
    const hn_field fields[] = {{.type = type, .descending = true}, {.type = HN_SORT_INTEGER}};
    const hn_top_plan plan = {.fields = fields, .key_count = 1, .width = 2, .n = (uint64_t)n};
    const hn_column_kind kind = bench_kind(groups);
    const bench_array *arrays[WIDTH] = {groups, keys, items};
    hn_pruner *pruner = NULL;
    int64_t total = 0;
    const bool done = hn_pruner_create(&context, &kind, 1, &plan, &pruner) == HN_OK &&
                      prune(pruner, arrays, (hn_batch_sink){sum_items, &total}) == HN_OK;
    hn_pruner_destroy(pruner);
    hn_context_finish(&context);
    hn_memory_release(memory);
    return done ? total : -1;
}
