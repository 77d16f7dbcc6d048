/* Blocks of 2^k cache lines for many small tables, without malloc's time and space for each. */
#ifndef HN_CORE_POOL_H
#define HN_CORE_POOL_H

#include "core/buffer.h"

/* Blocks of up to 2^13 lines (512 KiB) share chunks. Larger ones stand alone. */
#define HN_POOL_CLASSES 14

/* A zeroed struct is an empty pool. */
typedef struct {
    void *free_lists[HN_POOL_CLASSES];
    uint8_t *unused;
    size_t unused_size;
    size_t chunk_bytes;
    /* Every chunk and lone block, so that clearing the pool needs no help from its users. */
    hn_buffer owned;
} hn_pool;

/* A zeroed block of 2^log2_lines cache lines. May answer HN_OVER_BUDGET. */
HN_MUST_CHECK hn_status hn_pool_take(hn_pool *pool, hn_context *context, unsigned log2_lines,
                                     void **block);
void hn_pool_give(hn_pool *pool, hn_context *context, unsigned log2_lines, void *block);

/* Makes a block twice as long, with zeroes after its contents. A failure leaves it as it was. */
HN_MUST_CHECK hn_status hn_pool_double(hn_pool *pool, hn_context *context, unsigned log2_lines,
                                       void **block);

/* Frees every block at once. */
void hn_pool_clear(hn_pool *pool, hn_context *context);

#endif
