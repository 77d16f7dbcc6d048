/*
 * Top-N with its own GROUP BY: holds back each group's first rows, and drops the others. At the
 * memory budget it sends on what it holds, and starts again.
 *
 * A batch is the group's keys, then the plan's fields. So is the output, with a last column for
 * each row's number among those that were held with it.
 */
#ifndef HN_TOPN_PRUNER_H
#define HN_TOPN_PRUNER_H

#include "topn/leaders.h"

typedef struct hn_pruner hn_pruner;

/* The plan must outlive the pruner. Destroy it even if this fails. */
HN_MUST_CHECK hn_status hn_pruner_create(hn_context *context, const hn_column_kind *group_kinds,
                                         size_t group_width, const hn_top_plan *plan,
                                         hn_pruner **pruner);
/* NULL is allowed. */
void hn_pruner_destroy(hn_pruner *pruner);

/* As hn_leaders_select, on a batch without its payload. */
HN_MUST_CHECK hn_status hn_pruner_select(hn_pruner *pruner, const hn_batch *keys, uint32_t *chosen,
                                         size_t *count);

/* `taken` is how many rows did not lose at once. */
HN_MUST_CHECK hn_status hn_pruner_add(hn_pruner *pruner, const hn_batch *batch, hn_batch_sink sink,
                                      size_t *taken);

HN_MUST_CHECK hn_status hn_pruner_flush(hn_pruner *pruner, hn_batch_sink sink);

/* Since the last flush. */
size_t hn_pruner_groups(const hn_pruner *pruner);

#endif
