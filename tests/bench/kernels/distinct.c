/* The distinct-count kernels on whole columns in memory, called by the driver through ctypes. */
#include "arrays.h"
#include "core/memory.h"
#include "key/groups.h"
#include "set/store.h"

static hn_status count_keys(hn_groups *groups, hn_store *store, const bench_array *group_keys,
                            const bench_array *keys, uint64_t *total) {
    uint32_t ids[HN_BATCH_ROWS] = {0};
    bench_slice slice;
    for (size_t first = 0; first < keys->rows; first += HN_BATCH_ROWS) {
        if (group_keys != NULL) {
            const hn_batch batch = bench_batch(group_keys, first, &slice);
            HN_TRY(hn_groups_assign(groups, &batch, ids));
        }
        const hn_batch batch = bench_batch(keys, first, &slice);
        HN_TRY(hn_store_add(store, &batch, ids));
    }
    const size_t group_count = group_keys == NULL ? 1 : hn_groups_count(groups);
    for (uint32_t group = 0; group < group_count; group++) {
        uint64_t count = 0;
        HN_TRY(hn_store_count(store, group, &count));
        *total += count;
    }
    return HN_OK;
}

/* The sum over groups of each one's distinct keys, or -1. `group_keys` may be NULL. */
BENCH_EXPORT int64_t bench_distinct(const bench_array *keys, const bench_array *group_keys) {
    hn_memory *memory = hn_memory_create(BENCH_BUDGET);
    if (memory == NULL) {
        return -1;
    }
    hn_context context;
    hn_context_init(&context, memory);
    const hn_column_kind kind = group_keys == NULL ? HN_COLUMN_LONG : bench_kind(group_keys);
    hn_groups *groups = NULL;
    hn_store *store = NULL;
    uint64_t total = 0;
    const bool counted = hn_groups_create(&context, &kind, 1, &groups) == HN_OK &&
                         hn_store_create(&context, ".", &store) == HN_OK &&
                         count_keys(groups, store, group_keys, keys, &total) == HN_OK;
    hn_store_destroy(store);
    hn_groups_destroy(groups);
    hn_context_finish(&context);
    hn_memory_release(memory);
    return counted ? (int64_t)total : -1;
}
