/*
 * Stored sets (docs/stored-format.md): making, combining and reading them. Sets stay in the
 * caller's memory and pass through a window, so native memory does not grow with their size.
 * No input is trusted, and all output is canonical.
 */
#ifndef HN_STORED_STORED_H
#define HN_STORED_STORED_H

#include "set/store.h"

/* The most sets that one call combines. */
#define HN_MOST_OPERANDS 32
/* The format's limit on one set, in bytes. */
#define HN_LARGEST_SET ((size_t)1 << 30)

/* A bit for each place whose keys are kept: only the left set, both, only the right set. */
enum { HN_LEFT = 1, HN_BOTH = 2, HN_RIGHT = 4 };
typedef enum {
    HN_AND = HN_BOTH,
    HN_OR = HN_LEFT | HN_BOTH | HN_RIGHT,
    HN_XOR = HN_LEFT | HN_RIGHT,
    HN_AND_NOT = HN_LEFT,
} hn_set_operator;

typedef enum { HN_ROARING32, HN_ROARING64 } hn_bitmap_format;

/* Receives values in parts. Headers are known last, so a part may go in before earlier ones. */
typedef struct {
    hn_status (*insert)(void *receiver, size_t offset, hn_span part);
    hn_status (*end_value)(void *receiver);
    void *receiver;
    /* A value that would be larger is refused. At most HN_LARGEST_SET. */
    size_t limit;
} hn_value_sink;

/* Working memory that is kept between calls. A sink must not use the one that calls it. */
typedef struct hn_stored hn_stored;

HN_MUST_CHECK hn_status hn_stored_create(hn_context *context, hn_stored **stored);
/* NULL is allowed. */
void hn_stored_destroy(hn_stored *stored);

/* Sends one or more stored sets, each sorted within the budget, whose union is the store's set. */
HN_MUST_CHECK hn_status hn_stored_build(hn_stored *stored, hn_store *store, uint32_t set,
                                        hn_span kind, hn_value_sink sink);

/* HN_AND_NOT takes two sets, the others up to HN_MOST_OPERANDS. None give the empty set. */
HN_MUST_CHECK hn_status hn_stored_combine(hn_stored *stored, hn_set_operator keep,
                                          const hn_remote_bytes *sets, size_t count,
                                          hn_value_sink sink);

/* Fetches and checks only the header. */
HN_MUST_CHECK hn_status hn_stored_count(hn_stored *stored, hn_remote_bytes set, uint64_t *count);

/*
 * Sets `found[row]` to 1 or 0; to 0 for a row with a NULL. A set is checked and indexed when it is
 * first seen. After that, a look-up fetches only the part in which its key would be, or nothing
 * once the set is unpacked (stored/unpacked.h).
 */
HN_MUST_CHECK hn_status hn_stored_contains(hn_stored *stored, hn_remote_bytes set, hn_span kind,
                                           const hn_batch *keys, uint8_t *found);

/* Sends a row for each key, in the columns that it was made from. */
HN_MUST_CHECK hn_status hn_stored_explode(hn_stored *stored, hn_remote_bytes set, hn_span kind,
                                          const hn_column_kind *columns, size_t width,
                                          hn_batch_sink sink);

/* To and from Roaring's portable formats. HN_ROARING64 holds an integer's 64 bits as they are. */
HN_MUST_CHECK hn_status hn_stored_to_bitmap(hn_stored *stored, hn_remote_bytes set,
                                            hn_bitmap_format format, hn_value_sink sink);
HN_MUST_CHECK hn_status hn_stored_from_bitmap(hn_stored *stored, hn_remote_bytes bitmap,
                                              hn_bitmap_format format, hn_value_sink sink);

#endif
