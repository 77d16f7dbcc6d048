/*
 * Roaring's portable formats, all little-endian.
 *
 *   32 bits   a cookie and the number of containers; with HN_RUNS_COOKIE, a bit for each that is
 *             runs; each one's chunk and count - 1, in 16 bits; usually each one's 32-bit offset;
 *             then the containers (stored/container.h)
 *   64 bits   the number of buckets, in 64 bits; for each, the upper 32 bits and a 32-bit bitmap
 */
#ifndef HN_STORED_ROARING_H
#define HN_STORED_ROARING_H

#include "stored/container.h"
#include "stored/workspace.h"

/* The count follows in 32 bits. */
#define HN_NO_RUNS_COOKIE 12346
/* The upper 16 bits are the count - 1. */
#define HN_RUNS_COOKIE 12347

/* The chunks that share their upper 32 bits are one bucket. */
#define HN_BUCKET_SHIFT 16

static inline bool hn_roaring_has_offsets(bool has_runs, size_t containers) {
    return !has_runs || containers >= 4;
}

/* An entry of the workspace's `directory`. */
typedef struct {
    uint16_t chunk;
    uint16_t count_less_one;
    uint32_t offset;
    bool is_runs;
} hn_roaring_entry;

#endif
