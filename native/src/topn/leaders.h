/*
 * The top-N kernel: the first rows of many groups, which the caller numbers densely from 0.
 *
 * Each group has a bound, the score of the last row that it is known to keep, and most rows lose
 * against that one word. The others are appended. When a group's block is full it is cut back to
 * its winners, which costs the same for each row whatever n is, and raises the bound. For a
 * very small n, each new row replaces its group's last at once.
 */
#ifndef HN_TOPN_LEADERS_H
#define HN_TOPN_LEADERS_H

#include "core/rows.h"
#include "topn/order.h"

typedef struct hn_leaders hn_leaders;

/* The plan must outlive the kernel. */
HN_MUST_CHECK hn_status hn_leaders_create(hn_context *context, const hn_top_plan *plan,
                                          hn_leaders **leaders);
/* NULL is allowed. */
void hn_leaders_destroy(hn_leaders *leaders);

/* Empties every group, and frees their memory. */
void hn_leaders_clear(hn_leaders *leaders);

/* Empties one group. */
void hn_leaders_reset(hn_leaders *leaders, uint32_t group);

/*
 * Lists the rows that may still win, from their sort keys alone, so that the caller can skip the
 * payload of the others. Optional: hn_leaders_add checks each row too. May be HN_OVER_BUDGET.
 */
HN_MUST_CHECK hn_status hn_leaders_select(hn_leaders *leaders, const hn_batch *keys,
                                          const uint32_t *groups, uint32_t *chosen, size_t *count);

typedef struct {
    /* Rows before this one are dealt with. */
    size_t done;
    /* How many of those were kept for now. */
    size_t taken;
} hn_progress;

/*
 * Adds the rows from `progress->done` on. After HN_OVER_BUDGET, send on what is held, clear the
 * kernel, and call again: an empty kernel takes any batch.
 */
HN_MUST_CHECK hn_status hn_leaders_add(hn_leaders *leaders, const hn_batch *batch,
                                       const uint32_t *groups, hn_progress *progress);

/* Appends a group's first rows to `partial`. Partials that are joined end to end are one too. */
HN_MUST_CHECK hn_status hn_leaders_pack(hn_leaders *leaders, uint32_t group, hn_buffer *partial);

/* Whether the budget has room to merge a partial of this size. */
bool hn_leaders_can_merge(const hn_leaders *leaders, size_t size);

/* Adds all of a partial's rows, and fails if those alone take more than the whole budget. */
HN_MUST_CHECK hn_status hn_leaders_merge(hn_leaders *leaders, uint32_t group, hn_span partial);

/* Fills the first columns of each row that hn_leaders_emit writes. */
typedef struct {
    hn_status (*put)(const void *source, uint32_t group, hn_rows *rows);
    const void *source;
} hn_row_head;

/*
 * Writes a group's first rows in order, and keeps them. The last columns of a row are its fields
 * and its number under the plan's rule. `head` may be NULL where there are no others.
 */
HN_MUST_CHECK hn_status hn_leaders_emit(hn_leaders *leaders, uint32_t group,
                                        const hn_row_head *head, hn_rows *rows);

#endif
