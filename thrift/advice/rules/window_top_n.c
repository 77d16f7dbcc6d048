#include <string.h>

#include "advice/rules/rules.h"
#include "sql/text.h"

#define ROW_NUMBER "row_number_window_\\d+"

static gboolean is_pruned(const Operator *sink) {
    for (const Operator *op = sink; op && op->vertex == sink->vertex; op = operator_parent(op)) {
        if (strstr(op->kind, "Top N")) {
            return TRUE;
        }
    }
    return FALSE;
}

/* The rows that reach the window without having been pruned. */
static gint64 shuffled_rows(const Operator *window) {
    const Operator *first = window;
    while (operator_parent(first) && !operator_is(operator_parent(first), SINK)) {
        first = operator_parent(first);
    }
    gint64 rows = 0;
    for (guint i = 0; i < first->parents->len; i++) {
        const Operator *sink = first->parents->pdata[i];
        rows += is_pruned(sink) ? 0 : lineage_sure_rows(sink);
    }
    return rows;
}

void rule_window_top_n(Inspection *inspection) {
    FOR_EACH_OPERATOR(filter, inspection->plan, FILTER) {
        const char *predicate = operator_text(filter, "predicate:");
        g_autofree char *lower = text_capture(ROW_NUMBER " (>=? \\d+)", predicate);
        gint64 rows = shuffled_rows(filter);
        if (text_matches(ROW_NUMBER " (<=?|=|BETWEEN) \\d", predicate)) {
            if (rows < MAX(inspection->min_rows, 1) || text_matches(" or ", predicate) ||
                !inspection_confirms(inspection, "(?s)\\A(?!.*Top N (Key )?Operator)")) {
                continue;
            }
            inspection_report(
                inspection,
                (Finding){.rule = "window-top-n",
                          .severity = SEVERITY_WARNING,
                          .cost = rows,
                          .message = g_strdup_printf("row_number() shuffles and sorts %s, to keep "
                                                     "a few of each group",
                                                     amount_of_rows(rows).text),
                          .fix = g_strdup("Run it with the hook (hive-tune run --native). Or use "
                                          "native_top_n(value, n, 'ts desc nulls first'), with "
                                          "the NULL order spelt out as this server has it.")});
        } else if (lower) {
            inspection_report(
                inspection,
                (Finding){.rule = "window-top-n",
                          .severity = SEVERITY_NOTE,
                          .message = g_strdup_printf(
                              "row_number() %s drops the first rows of each group", lower),
                          .fix = g_strdup("For the top rows, write <=. For duplicates it is right "
                                          "as it stands."),
                          .changes_results = TRUE});
        }
    }
}
