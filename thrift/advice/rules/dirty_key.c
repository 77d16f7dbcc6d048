#include "advice/rules/rules.h"

static const double LARGE_SHARE = 0.2;

/* What the shuffle is for; NULL where a frequent key does no harm. */
static const char *purpose(const Operator *sink) {
    const Operator *reducer = operator_child(sink);
    if (operator_is(reducer, "Join Operator")) {
        return operator_is(reducer, "Map Join Operator") ? NULL : "join";
    }
    if (operator_is(reducer, GROUP_BY)) { /* A map task folds a frequent key into one row. */
        gboolean folded = lineage_shuffled(sink) != operator_parent(sink) &&
                          !operator_has(reducer, "aggregations:", "DISTINCT ");
        return folded ? NULL : "group";
    }
    return operator_is(operator_child(reducer), WINDOW) ? "window" : NULL;
}

void rule_dirty_key(Inspection *inspection) {
    FOR_EACH_OPERATOR(sink, inspection->plan, SINK) {
        g_auto(GStrv) keys = lineage_split(operator_text(sink, "Map-reduce partition columns:"));
        const Operator *input = lineage_shuffled(sink);
        Origin origin;
        if (!purpose(sink) || g_strv_length(keys) != 1 || !input ||
            input->rows < inspection->min_rows ||
            !lineage_trace(operator_parent(sink), keys[0], &origin) || origin.filtered) {
            continue;
        }
        const Table *table = catalog_table(inspection->catalog, origin.scan);
        Dirt dirt = table ? catalog_dirt(inspection->catalog, table, origin.column) : (Dirt){0};
        gboolean nulls = !origin.not_null && dirt.nulls >= dirt.placeholders;
        double share = nulls ? dirt.nulls : dirt.placeholders;
        if (!table || share < LARGE_SHARE) {
            continue;
        }
        g_autofree char *test =
            nulls ? g_strdup("IS NOT NULL") : g_strconcat("<> ", dirt.placeholder, NULL);
        inspection_report(
            inspection,
            (Finding){.rule = "dirty-key",
                      .severity = SEVERITY_WARNING,
                      .cost = (gint64)(share * (double)input->rows),
                      .message = g_strdup_printf(
                          "%.0f%% of the %s key %s.%s is %s, and all of that goes to one reducer",
                          share * 100, purpose(sink), table->name, origin.column,
                          nulls ? "NULL" : dirt.placeholder),
                      .fix = g_strdup_printf("Filter those rows out first: WHERE %s %s.",
                                             origin.column, test),
                      .changes_results = TRUE});
    }
}
