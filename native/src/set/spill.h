/* Keeps the keys of sets on disk, so that they can be read back by ranges of their hash. */
#ifndef HN_SET_SPILL_H
#define HN_SET_SPILL_H

#include "core/temp_file.h"
#include "set/sets.h"

/* Keys whose fixed hash has its low half in [first, end). */
typedef struct {
    uint64_t first;
    uint64_t end;
} hn_hash_range;

#define HN_HASH_RANGE_END ((uint64_t)1 << 32)

typedef struct {
    hn_temp_file file;
    /* For each set, where the directory of its latest run is. */
    hn_buffer heads;
    size_t sets_on_disk;
    hn_buffer directory;
    hn_buffer piece;
} hn_spill;

void hn_spill_init(hn_spill *spill, hn_context *context, const char *folder);

/* Forgets every set, and frees all memory and disk space. */
void hn_spill_clear(hn_spill *spill);

/* Adds the keys of all of `sets` to what is on disk. */
HN_MUST_CHECK hn_status hn_spill_write(hn_spill *spill, const hn_sets *sets, hn_keys *scratch);

bool hn_spill_holds(const hn_spill *spill, uint32_t set);
void hn_spill_forget(hn_spill *spill, uint32_t set);

/* Sends the set's keys in `range` to the sink, owned by `set`. A key may come more than once. */
HN_MUST_CHECK hn_status hn_spill_read(hn_spill *spill, uint32_t set, hn_hash_range range,
                                      hn_keys *scratch, hn_key_sink sink);

#endif
