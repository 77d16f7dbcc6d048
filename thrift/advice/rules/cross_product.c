#include "advice/rules/rules.h"
#include "sql/lexer.h"

/* A CROSS JOIN with a side this small is taken as meant: a calendar, or a list of buckets. */
enum { SMALL_SIDE = 1000 };

static gboolean checks_scalar_subquery(const Plan *plan) {
    FOR_EACH_OPERATOR(filter, plan, FILTER) {
        if (operator_has(filter, "predicate:", "sq_count_check")) {
            return TRUE;
        }
    }
    return FALSE;
}

void rule_cross_product(Inspection *inspection) {
    FOR_EACH_OPERATOR(join, inspection->plan, "Join Operator") {
        if (operator_has(join, "keys:", "type: ")) {
            continue;
        }
        double product = 1;
        gint64 smallest = G_MAXINT64;
        gboolean sure = !checks_scalar_subquery(inspection->plan);
        for (guint i = 0; i < join->parents->len; i++) {
            const Operator *side = join->parents->pdata[i];
            product *= (double)side->rows;
            smallest = MIN(smallest, side->rows);
            sure &= lineage_sure_rows(side) > 0;
        }
        /* Scalar subqueries and NOT IN join with a single row. */
        if (join->parents->len < 2 || smallest <= 1 ||
            !inspection_confirms(inspection, "(?m)keys:\\s+0\\s*$")) {
            continue;
        }
        gint64 pairs = (gint64)MIN(product, 1e18);
        gboolean meant =
            smallest <= SMALL_SIDE && sql_count_pairs(inspection->sql, "cross", "join");
        inspection_report(
            inspection,
            (Finding){.rule = "cross-product",
                      .severity =
                          sure && !meant ? inspection_weigh(inspection, pairs) : SEVERITY_NOTE,
                      .cost = pairs,
                      .message = g_strdup_printf("a join has no keys, so it pairs every row with "
                                                 "every other: about %s",
                                                 amount_of_rows(pairs).text),
                      .fix = g_strdup("Give each JOIN its own ON, right after its table, with an "
                                      "equality between the two sides. If the condition was "
                                      "missing, the result changes."),
                      .changes_results = TRUE});
    }
}
