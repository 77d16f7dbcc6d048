/*
 * The stored set that is being searched, as a hash set. It is unpacked once the look-ups in its
 * bytes have cost more than unpacking does, and only while it fits half of the budget.
 */
#ifndef HN_STORED_UNPACKED_H
#define HN_STORED_UNPACKED_H

#include "set/sets.h"
#include "stored/reader.h"

typedef struct {
    hn_set_identity of;
    enum { HN_STILL_PACKED, HN_UNPACKED, HN_TOO_LARGE } state;
    /* Since another set was last searched. */
    uint64_t searches;
    /* Set 0 has the keys. */
    hn_sets keys;
} hn_unpacked;

/* Call it before `count` look-ups in the reader's set. It overwrites both kinds of scratch. */
HN_MUST_CHECK hn_status hn_unpacked_consider(hn_unpacked *unpacked, hn_reader *reader, size_t count,
                                             hn_keys *batch, hn_buffer *scratch);

#endif
