/*
 * Many exact sets of keys in memory, named by small integers that the caller chooses. A set that
 * was never given a key is empty. It costs 16 bytes for each lane in use, and 64 more once it
 * has a key; a large one takes 1.3 to 2.7 times the size of its words.
 */
#ifndef HN_SET_SETS_H
#define HN_SET_SETS_H

#include "set/table.h"

typedef struct {
    hn_table_source source;
    /* For each lane, an hn_table for each set up to the last one that has used the lane. */
    hn_buffer tables[HN_LANES];
    hn_string_arena strings;
} hn_sets;

/* A place in a scan. Zeroed, it is the start. */
typedef struct {
    hn_lane lane;
    size_t position;
} hn_set_cursor;

void hn_sets_init(hn_sets *sets, hn_context *context);

/* Empties every set, and frees all memory. */
void hn_sets_clear(hn_sets *sets);

/* Adds each key to its owner. After HN_OVER_BUDGET some are in; adding them again is harmless. */
HN_MUST_CHECK hn_status hn_sets_insert(hn_sets *sets, const hn_keys *keys);

/* Sets `found[owner]`, which starts at 0, for each of the keys that the set has. */
void hn_sets_find(const hn_sets *sets, uint32_t set, const hn_keys *keys, uint8_t *found);

/* Empties one set. */
void hn_sets_reset(hn_sets *sets, uint32_t set);

uint64_t hn_sets_count(const hn_sets *sets, uint32_t set);

/* About what the set's keys take, going by the average string of all sets. 0 if it is empty. */
uint64_t hn_sets_estimate_bytes(const hn_sets *sets, uint32_t set);

/* All sets from this one on are empty. */
size_t hn_sets_end(const hn_sets *sets);

/*
 * Replaces `keys` with the set's next keys, in no order and without owners; false at the end.
 * The sets must not change while a scan, or the keys that it gave, are in use.
 */
bool hn_sets_scan(const hn_sets *sets, uint32_t set, hn_set_cursor *cursor, hn_keys *keys);

/* Scans a whole set into `sink`, through `scratch`. */
HN_MUST_CHECK hn_status hn_sets_visit(const hn_sets *sets, uint32_t set, hn_keys *scratch,
                                      hn_key_sink sink);

#endif
