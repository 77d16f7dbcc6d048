#include "core/hash.h"

#include <stdatomic.h>
#include <time.h>

uint64_t hn_fresh_seed(void) {
    static atomic_uint_fast64_t calls;
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    /* The address is random for each process, and the clock is unknown to a query's author. */
    const uint64_t entropy[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uintptr_t)&calls,
                                atomic_fetch_add(&calls, 1)};
    return XXH3_64bits(entropy, sizeof entropy);
}
