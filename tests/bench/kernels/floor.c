/* What the machine's memory alone costs a hash table, with no hashing, comparing or growing. */
#include "arrays.h"
#include "core/memory.h"

#define SMALL_PAGE 4096
#define ROUND 64

static uint64_t read_through(const bench_array *array) {
    const uint8_t *bytes = array->values;
    const size_t size =
        array->offsets ? array->offsets[array->rows] : array->rows * sizeof(int64_t);
    uint64_t sum = 0;
    for (size_t at = 0; at < size; at += HN_CACHE_LINE) {
        sum += bytes[at];
    }
    return sum;
}

/* Each round is prefetched while the one before it is read. */
static uint64_t read_at_random(const uint8_t *table, size_t lines, size_t count) {
    const uint8_t *waiting[ROUND];
    uint64_t state = 1;
    uint64_t sum = 0;
    for (size_t i = 0; i < count + ROUND; i++) {
        sum += i < ROUND ? 0 : *waiting[i % ROUND];
        state = state * UINT64_C(6364136223846793005) + 1;
        waiting[i % ROUND] = table + ((state >> 32) * lines >> 32) * HN_CACHE_LINE;
        __builtin_prefetch(waiting[i % ROUND]);
    }
    return sum;
}

/*
 * Reads the columns once, takes `size` bytes from the system, and reads one cache line of those
 * for each row. `second` may be NULL. Gives -1 without memory.
 */
BENCH_EXPORT int64_t bench_floor(const bench_array *first, const bench_array *second,
                                 int64_t size) {
    hn_memory *memory = hn_memory_create(BENCH_BUDGET);
    if (memory == NULL) {
        return -1;
    }
    hn_context context;
    hn_context_init(&context, memory);
    const size_t lines = (size_t)size / HN_CACHE_LINE + 1;
    uint8_t *table = NULL;
    int64_t sum = -1;
    if (hn_alloc(&context, lines * HN_CACHE_LINE, (void **)&table) == HN_OK) {
        for (size_t at = 0; at < lines * HN_CACHE_LINE; at += SMALL_PAGE) {
            table[at] = 1;
        }
        sum = (int64_t)(read_through(first) + (second ? read_through(second) : 0) +
                        read_at_random(table, lines, first->rows));
    }
    hn_free(&context, table, lines * HN_CACHE_LINE);
    hn_context_finish(&context);
    hn_memory_release(memory);
    return sum;
}
