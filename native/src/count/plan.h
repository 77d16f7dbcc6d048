/* What one GROUP BY counts, and the labels by which its two stages talk. */
#ifndef HN_COUNT_PLAN_H
#define HN_COUNT_PLAN_H

#include "core/column.h"

typedef struct {
    /* count(DISTINCT arguments), or else a plain count of the rows in which none is NULL. */
    bool distinct;
    size_t arguments;
} hn_count;

/* Borrowed: it must outlive the kernels that are made from it. */
typedef struct {
    const hn_column_kind *key_kinds;
    size_t key_count;
    const hn_count *counts;
    size_t count_count;
} hn_count_plan;

/*
 * A bucket's piece is a series of labels, each followed by any number of blocks (set/partial.h).
 * A label is a tag, a group's key behind its size, and varints:
 */
/* which count the blocks that follow belong to */
#define HN_KEYS_LABEL 0xd2
/* what to add to each of the counts; a group with no keys is announced this way too */
#define HN_TOTALS_LABEL 0xd3

/* Sets are numbered group * count_count + count, which must fit 32 bits. */
HN_MUST_CHECK static inline hn_status hn_check_set_numbers(const hn_count_plan *plan,
                                                           hn_context *context, size_t groups) {
    if (groups * plan->count_count > UINT32_MAX) {
        return hn_fail(context, HN_INVALID, "one task cannot hold %zu groups of %zu counts at once",
                       groups, plan->count_count);
    }
    return HN_OK;
}

#endif
