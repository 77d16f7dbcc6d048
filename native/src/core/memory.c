#include "core/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Blocks from this size up bypass malloc, whose arenas would keep them resident when freed. */
#define MAPPED_FROM ((size_t)128 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
/* A multiple of every page size that Linux uses on x86-64 and aarch64. */
#define MAPPING_UNIT ((size_t)64 << 10)

/* With less between flushes, their fixed cost would outweigh all other work. */
#define SMALLEST_SHARE ((size_t)256 << 10)

/* What a task keeps of its budget, however full its container is. */
#define LAST_RESORT ((int64_t)4 << 20)

/* Atomic because a kernel that its owner abandoned is freed from another thread. */
struct hn_memory {
    size_t planned;
    size_t budget;
    atomic_size_t references;
    atomic_size_t contexts;
    atomic_size_t used;
    atomic_size_t peak;
    atomic_uint_fast64_t spilled;
    size_t allocations_until_fault;
};

static atomic_size_t live_bytes;

hn_memory *hn_memory_create(size_t budget) {
    hn_memory *memory = calloc(1, sizeof *memory);
    if (memory != NULL) {
        memory->planned = budget;
        memory->budget = budget;
        memory->references = 1;
    }
    return memory;
}

void hn_memory_release(hn_memory *memory) {
    if (atomic_fetch_sub(&memory->references, 1) == 1) {
        free(memory);
    }
}

size_t hn_memory_budget(const hn_memory *memory) {
    return memory->budget;
}

void hn_memory_fit(hn_memory *memory, int64_t spare) {
    const int64_t possible = (int64_t)memory->used + spare;
    const size_t wanted = (size_t)(possible > LAST_RESORT ? possible : LAST_RESORT);
    memory->budget = wanted < memory->planned ? wanted : memory->planned;
}

size_t hn_memory_peak(const hn_memory *memory) {
    return memory->peak;
}

uint64_t hn_memory_spilled(const hn_memory *memory) {
    return memory->spilled;
}

void hn_memory_add_spilled(hn_memory *memory, size_t bytes) {
    memory->spilled += bytes;
}

void hn_memory_fail_allocation(hn_memory *memory, size_t count) {
    memory->allocations_until_fault = count;
}

size_t hn_live_bytes(void) {
    return live_bytes;
}

void hn_context_init(hn_context *context, hn_memory *memory) {
    *context = (hn_context){.memory = memory};
    memory->references++;
    memory->contexts++;
}

void hn_context_finish(hn_context *context) {
    context->memory->contexts--;
    hn_memory_release(context->memory);
}

hn_status hn_admit(const hn_context *context, size_t bytes) {
    const hn_memory *memory = context->memory;
    /*
     * Kernels compete for three quarters of the budget. The rest is for flushes, and for a small
     * share that each may always take on top of what it cannot flush: otherwise one that came late
     * would flush at every batch.
     */
    const size_t eighth = memory->budget / 8;
    const size_t share = eighth / memory->contexts;
    const size_t granted = context->kept + (share > SMALLEST_SHARE ? share : SMALLEST_SHARE);
    const bool fits = context->overdraft || memory->used + bytes <= 6 * eighth ||
                      context->used + bytes <= granted;
    return fits ? HN_OK : HN_OVER_BUDGET;
}

hn_status hn_admit_held(const hn_context *context) {
    return context->memory->used > context->memory->budget ? hn_admit(context, 0) : HN_OK;
}

void hn_note_flush(hn_context *context) {
    context->kept = context->used;
}

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static size_t footprint(size_t size) {
    const size_t mapping_unit = size < 4 * HUGE_PAGE ? MAPPING_UNIT : HUGE_PAGE;
    return round_up(size, size < MAPPED_FROM ? HN_CACHE_LINE : mapping_unit);
}

static void count_growth(hn_context *context, size_t bytes) {
    hn_memory *memory = context->memory;
    context->used += bytes;
    live_bytes += bytes;
    const size_t used = atomic_fetch_add(&memory->used, bytes) + bytes;
    if (used > memory->peak) {
        memory->peak = used;
    }
}

static bool may_allocate(hn_memory *memory, size_t size) {
    if (memory->allocations_until_fault != 0 && --memory->allocations_until_fault == 0) {
        return false;
    }
    return size < SIZE_MAX / 2;
}

static hn_status out_of_memory(hn_context *context, size_t size) {
    return hn_fail(context, HN_NO_MEMORY, "the system refused %zu bytes of native memory", size);
}

/* Large tables are probed at random, where huge pages save most TLB misses and page faults. */
static void *map_pages(size_t size) {
    const size_t slack = size < HUGE_PAGE ? 0 : HUGE_PAGE;
    char *mapped =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return NULL;
    }
    if (slack == 0) {
        return mapped;
    }
    const size_t head = round_up((uintptr_t)mapped, HUGE_PAGE) - (uintptr_t)mapped;
    if (head != 0) {
        (void)munmap(mapped, head);
    }
    (void)munmap(mapped + head + size, slack - head);
    (void)madvise(mapped + head, size, MADV_HUGEPAGE);
    return mapped + head;
}

hn_status hn_alloc(hn_context *context, size_t size, void **block) {
    if (!may_allocate(context->memory, size)) {
        return out_of_memory(context, size);
    }
    const size_t bytes = footprint(size);
    void *fresh = NULL;
    if (size >= MAPPED_FROM) {
        fresh = map_pages(bytes);
    } else if (posix_memalign(&fresh, HN_CACHE_LINE, bytes) == 0) {
        memset(fresh, 0, bytes);
    }
    if (fresh == NULL) {
        return out_of_memory(context, size);
    }
    count_growth(context, bytes);
    *block = fresh;
    return HN_OK;
}

/*
 * Moves pages rather than bytes, so the old and the new block never count at once. They move onto
 * a mapping of our own, since the system's choice of address would break huge pages up.
 */
static hn_status remap(hn_context *context, void **block, size_t bytes, size_t new_bytes) {
    void *moved = may_allocate(context->memory, new_bytes) ? map_pages(new_bytes) : NULL;
    if (moved == NULL) {
        return out_of_memory(context, new_bytes);
    }
    /* A failure may have unmapped the target, and another thread may own that address by now. */
    if (mremap(*block, bytes, new_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, moved) == MAP_FAILED) {
        return out_of_memory(context, new_bytes);
    }
    if (new_bytes >= HUGE_PAGE) {
        (void)madvise(moved, new_bytes, MADV_HUGEPAGE);
    }
    count_growth(context, new_bytes - bytes);
    *block = moved;
    return HN_OK;
}

hn_status hn_grow(hn_context *context, void **block, size_t size, size_t new_size) {
    /* Small pages stay small when they move, so a block is copied once, as it earns huge ones. */
    if (size >= HUGE_PAGE || (size >= MAPPED_FROM && new_size < HUGE_PAGE)) {
        return remap(context, block, footprint(size), footprint(new_size));
    }
    void *fresh = NULL;
    HN_TRY(hn_alloc(context, new_size, &fresh));
    if (*block != NULL) {
        memcpy(fresh, *block, size);
        hn_free(context, *block, size);
    }
    *block = fresh;
    return HN_OK;
}

void hn_free(hn_context *context, void *block, size_t size) {
    if (block == NULL) {
        return;
    }
    const size_t bytes = footprint(size);
    if (size >= MAPPED_FROM) {
        (void)munmap(block, bytes);
    } else {
        free(block);
    }
    context->used -= bytes;
    context->memory->used -= bytes;
    live_bytes -= bytes;
}
