/* Follows columns and row counts back through a plan. In doubt, each of these answers "unknown". */
#pragma once

#include "advice/plan.h"

typedef struct {
    const Operator *scan; /* NULL for a computed column. */
    const char *column;   /* The table's column; for a computed one, its expression. */
    const Operator *maker;
    gboolean not_null;     /* A filter on the way says IS NOT NULL of it. */
    gboolean filtered;     /* A filter on the way tests it otherwise. */
    gboolean outer_joined; /* It comes from a side that an outer join pads with NULLs. */
} Origin;

/* Where `column`, an output of `op`, comes from. `origin` borrows from the plan and `column`. */
gboolean lineage_trace(const Operator *op, const char *column, Origin *origin);

/* Splits "a (type: int), f(b, c) (type: string)" into "a" and "f(b, c)". */
GStrv lineage_split(const char *expressions);

/* Whether the expression names the column. */
gboolean lineage_mentions(const char *expression, const char *column);

/* The join keys of one parent of `join`, in terms of the operator that this returns. */
const Operator *lineage_join_keys(const Operator *join, guint parent, GStrv *keys);

/* The rows that leave `op`, or 0 where the optimizer had to guess what a filter or a grouping
 * keeps.
 */
gint64 lineage_sure_rows(const Operator *op);

/* The operator whose rows `sink` carries, before any partial aggregation. */
const Operator *lineage_shuffled(const Operator *sink);
