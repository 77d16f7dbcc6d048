/*
 * The bucket stage: counts the pieces that collectors sent to this task. Buckets share no key
 * of any group, so it holds the keys of only one at a time, and adds their counts up.
 *
 * An output row is a group's key columns, then its share of each count. The shares of all rows
 * of a group, from all tasks, add up to its counts.
 */
#ifndef HN_COUNT_MERGER_H
#define HN_COUNT_MERGER_H

#include "count/plan.h"

typedef struct hn_merger hn_merger;

/* Destroy the merger even if this fails. */
HN_MUST_CHECK hn_status hn_merger_create(hn_context *context, const hn_count_plan *plan,
                                         const char *spill_folder, hn_merger **merger);
/* NULL is allowed. */
void hn_merger_destroy(hn_merger *merger);

/* Takes a collector's rows, in ascending order of bucket. Nothing in them is trusted. */
HN_MUST_CHECK hn_status hn_merger_add(hn_merger *merger, const hn_batch *batch, hn_batch_sink sink);

/* Ends the last bucket, and sends on all that is held. */
HN_MUST_CHECK hn_status hn_merger_flush(hn_merger *merger, hn_batch_sink sink);

#endif
