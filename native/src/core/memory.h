/* Counted native memory. An hn_memory is one task's budget, shared by all of its kernels. */
#ifndef HN_CORE_MEMORY_H
#define HN_CORE_MEMORY_H

#include "core/context.h"

#include <stdint.h>

#define HN_CACHE_LINE 64

/* NULL without memory. It lives until it is released and its last context has finished. */
hn_memory *hn_memory_create(size_t budget);
void hn_memory_release(hn_memory *memory);

/*
 * Sets the budget to what is held plus the `spare` bytes that the process may still take, which
 * are negative when it must give some back. It never rises above the first one.
 */
void hn_memory_fit(hn_memory *memory, int64_t spare);

size_t hn_memory_budget(const hn_memory *memory);
size_t hn_memory_peak(const hn_memory *memory);
uint64_t hn_memory_spilled(const hn_memory *memory);
void hn_memory_add_spilled(hn_memory *memory, size_t bytes);

/* For fault tests: the `count`th allocation from now fails. 0 turns that off. */
void hn_memory_fail_allocation(hn_memory *memory, size_t count);

/* The bytes that all kernels of this copy of the library hold. */
size_t hn_live_bytes(void);

void hn_context_init(hn_context *context, hn_memory *memory);
/* Call it after everything allocated through the context is freed. */
void hn_context_finish(hn_context *context);

/*
 * Asks whether state that can be flushed may grow by `bytes`: HN_OK or HN_OVER_BUDGET.
 * Allocation itself never refuses, since a flush needs working memory when the budget is spent.
 */
HN_MUST_CHECK hn_status hn_admit(const hn_context *context, size_t bytes);

/* The same for what is held already. Ask before each batch, since the budget may have fallen. */
HN_MUST_CHECK hn_status hn_admit_held(const hn_context *context);

/* Call it when state that can be flushed has just been freed. */
void hn_note_flush(hn_context *context);

/* Zeroed and aligned to a cache line. Large blocks go back to the system when freed. */
HN_MUST_CHECK hn_status hn_alloc(hn_context *context, size_t size, void **block);
/* Keeps the contents and zeroes the rest. `*block` may be NULL, and survives a failure. */
HN_MUST_CHECK hn_status hn_grow(hn_context *context, void **block, size_t size, size_t new_size);
/* `size` is the size that was asked for. NULL is allowed. */
void hn_free(hn_context *context, void *block, size_t size);

#endif
