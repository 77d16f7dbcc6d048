/* One statement, as the rules see it. A further EXPLAIN is sent only when a rule needs it. */
#pragma once

#include "advice/catalog.h"
#include "advice/finding.h"
#include "advice/lineage.h"

typedef struct {
    Catalog *catalog; /* Also keeps the first failure of the calls below. */
    const Statement *statement;
    const char *sql; /* With its variables substituted. */
    const Plan *plan;
    gint64 min_rows;
    GPtrArray *findings;
    char *dependencies;
    char *true_plan;
} Inspection;

/* Runs every rule on the plan. */
void inspection_run(Inspection *inspection);

/* Takes the message and the fix. */
void inspection_report(Inspection *inspection, Finding finding);

/* A warning for much data, else a note. */
Severity inspection_weigh(const Inspection *inspection, gint64 rows);

/* Whether the plan that will really run reads every one of the table's partitions. */
gboolean inspection_reads_all(Inspection *inspection, const Table *table);

/* Whether what a rule saw holds for the plan that will really run. Where the JSON plan is
 * misleading, that is whether the text of a plain EXPLAIN matches `pattern`. */
gboolean inspection_confirms(Inspection *inspection, const char *pattern);

/* The plan without the cost-based optimizer, which keeps the joins as they were written. */
Plan *inspection_literal_plan(Inspection *inspection);
