/*
 * The map side of a GROUP BY with distinct counts. It groups rows and removes repeated keys, and
 * at the memory budget sends on all that it holds. It never spills.
 *
 * With no buckets, an output row is a group's key columns, then for each count a partial (or
 * NULL) or a plain count. A group may come in many rows, so that no value is large.
 *
 * With buckets, an output row is a bucket and a piece for count/merger.h. The bucket depends on
 * the group and the key alone, so it is the same in every task and after every flush.
 */
#ifndef HN_COUNT_COLLECTOR_H
#define HN_COUNT_COLLECTOR_H

#include "count/plan.h"

typedef struct hn_collector hn_collector;

/* Destroy the collector even if this fails. */
HN_MUST_CHECK hn_status hn_collector_create(hn_context *context, const hn_count_plan *plan,
                                            uint32_t buckets, hn_collector **collector);
/* NULL is allowed. */
void hn_collector_destroy(hn_collector *collector);

/* The batch has the key columns, then the arguments of each count in turn. */
HN_MUST_CHECK hn_status hn_collector_add(hn_collector *collector, const hn_batch *batch,
                                         hn_batch_sink sink);

/* Makes the groups of a batch of key columns exist, with nothing counted. */
HN_MUST_CHECK hn_status hn_collector_add_groups(hn_collector *collector, const hn_batch *keys);

/* Sends on all that is held, and forgets it. */
HN_MUST_CHECK hn_status hn_collector_flush(hn_collector *collector, hn_batch_sink sink);

#endif
