#include "core/pool.h"

#define FIRST_CHUNK ((size_t)4 << 10)
#define LARGEST_CHUNK ((size_t)2 << 20)

typedef struct {
    void *start;
    size_t size;
} allocation;

static size_t block_size(unsigned log2_lines) {
    return (size_t)HN_CACHE_LINE << log2_lines;
}

static hn_status allocate(hn_pool *pool, hn_context *context, size_t size, void **block) {
    HN_TRY(hn_admit(context, size));
    HN_TRY(hn_buffer_reserve(&pool->owned, context, sizeof(allocation)));
    HN_TRY(hn_alloc(context, size, block));
    *(allocation *)hn_buffer_end(&pool->owned) = (allocation){*block, size};
    pool->owned.size += sizeof(allocation);
    return HN_OK;
}

static void *carve(hn_pool *pool, size_t size) {
    void *block = pool->unused;
    pool->unused += size;
    pool->unused_size -= size;
    return block;
}

static hn_status add_chunk(hn_pool *pool, hn_context *context, size_t at_least) {
    size_t size = FIRST_CHUNK;
    while (size < at_least || (size < pool->chunk_bytes && size < LARGEST_CHUNK)) {
        size *= 2;
    }
    void *chunk = NULL;
    HN_TRY(allocate(pool, context, size, &chunk));
    for (unsigned log2_lines = HN_POOL_CLASSES; log2_lines-- > 0;) {
        if (pool->unused_size >= block_size(log2_lines)) {
            hn_pool_give(pool, context, log2_lines, carve(pool, block_size(log2_lines)));
        }
    }
    pool->unused = chunk;
    pool->unused_size = size;
    pool->chunk_bytes += size;
    return HN_OK;
}

hn_status hn_pool_take(hn_pool *pool, hn_context *context, unsigned log2_lines, void **block) {
    const size_t size = block_size(log2_lines);
    if (log2_lines >= HN_POOL_CLASSES) {
        return allocate(pool, context, size, block);
    }
    void *reused = pool->free_lists[log2_lines];
    if (reused != NULL) {
        memcpy(&pool->free_lists[log2_lines], reused, sizeof reused);
        *block = memset(reused, 0, size);
        return HN_OK;
    }
    if (pool->unused_size < size) {
        HN_TRY(add_chunk(pool, context, size));
    }
    *block = carve(pool, size);
    return HN_OK;
}

/* Each entry stands for a megabyte or so, which makes the search cheap beside what follows it. */
static allocation *find_owned(const hn_pool *pool, const void *block) {
    allocation *found = (allocation *)hn_buffer_end(&pool->owned) - 1;
    while (found->start != block) {
        found--;
    }
    return found;
}

void hn_pool_give(hn_pool *pool, hn_context *context, unsigned log2_lines, void *block) {
    if (log2_lines < HN_POOL_CLASSES) {
        memcpy(block, &pool->free_lists[log2_lines], sizeof block);
        pool->free_lists[log2_lines] = block;
        return;
    }
    allocation *found = find_owned(pool, block);
    hn_free(context, block, found->size);
    pool->owned.size -= sizeof(allocation);
    *found = *(allocation *)hn_buffer_end(&pool->owned);
}

hn_status hn_pool_double(hn_pool *pool, hn_context *context, unsigned log2_lines, void **block) {
    const size_t size = block_size(log2_lines);
    void *old = *block;
    if (log2_lines < HN_POOL_CLASSES) {
        HN_TRY(hn_pool_take(pool, context, log2_lines + 1, block));
        memcpy(*block, old, size);
        hn_pool_give(pool, context, log2_lines, old);
        return HN_OK;
    }
    HN_TRY(hn_admit(context, size));
    HN_TRY(hn_grow(context, block, size, 2 * size));
    *find_owned(pool, old) = (allocation){*block, 2 * size};
    return HN_OK;
}

void hn_pool_clear(hn_pool *pool, hn_context *context) {
    const allocation *owned = (const allocation *)pool->owned.data;
    for (size_t i = 0; i < pool->owned.size / sizeof *owned; i++) {
        hn_free(context, owned[i].start, owned[i].size);
    }
    hn_buffer_free(&pool->owned, context);
    *pool = (hn_pool){0};
}
