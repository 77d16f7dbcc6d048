#include "advice/rules/rules.h"

void rule_single_reducer_distinct(Inspection *inspection) {
    FOR_EACH_OPERATOR(group, inspection->plan, GROUP_BY) {
        if (!operator_is(operator_parent(group), SINK) ||
            !operator_has(group, "aggregations:", "count\\(DISTINCT ")) {
            continue;
        }
        gint64 rows = 0;
        for (guint i = 0; i < group->parents->len; i++) {
            rows += lineage_sure_rows(lineage_shuffled(group->parents->pdata[i]));
        }
        gboolean grouped = *operator_text(group, "keys:") != '\0';
        gint64 reducers = grouped ? lineage_sure_rows(group) : 1;
        if (reducers == 0 || rows / reducers < MAX(inspection->min_rows, 1) ||
            !inspection_confirms(inspection, "count\\(DISTINCT ")) {
            continue;
        }
        g_autofree char *few = g_strdup_printf("at most %" G_GINT64_FORMAT " reducers", reducers);
        inspection_report(
            inspection,
            (Finding){.rule = "single-reducer-distinct",
                      .severity = SEVERITY_WARNING,
                      .cost = rows,
                      .message = g_strdup_printf("a distinct count over %s ends in %s",
                                                 amount_of_rows(rows).text,
                                                 reducers == 1 ? "one reducer" : few),
                      .fix = g_strdup(
                          "Run it with the hook (hive-tune run --native). Or sum "
                          "native_distinct_count(x) over GROUP BY native_bucket(64, x). Or take "
                          "count(*) over (SELECT x ... WHERE x IS NOT NULL GROUP BY x), with more "
                          "reducers.")});
    }
}
