#include "advice/rules/rules.h"
#include "sql/lexer.h"

/* SORT BY has the same plan, but for the number of reducers, which the plan does not show. */
static gboolean has_outermost_order_by(const char *sql) {
    g_autoptr(GArray) tokens = sql_tokens(sql);
    for (const Token *token = (const Token *)tokens->data; token->kind != TOKEN_END; token++) {
        if (token->depth == 0 && token_is(token, "order") && token_is(token + 1, "by")) {
            return TRUE;
        }
    }
    return FALSE;
}

void rule_order_without_limit(Inspection *inspection) {
    FOR_EACH_OPERATOR(sink, inspection->plan, SINK) {
        const Operator *reducer = operator_child(sink);
        gint64 rows = lineage_sure_rows(sink);
        if (!*operator_text(sink, "sort order:") ||
            *operator_text(sink, "Map-reduce partition columns:") ||
            !operator_is(reducer, "Select Operator") ||
            !operator_is(operator_child(reducer), "File Output Operator") ||
            rows < MAX(inspection->min_rows, 1) || !has_outermost_order_by(inspection->sql)) {
            continue;
        }
        inspection_report(
            inspection,
            (Finding){
                .rule = "order-without-limit",
                .severity = SEVERITY_WARNING,
                .cost = rows,
                .message =
                    g_strdup_printf("ORDER BY sorts %s on one reducer", amount_of_rows(rows).text),
                .fix = g_strdup("Use SORT BY, which keeps the rows but orders them only "
                                "within each file. If the first rows suffice, add a LIMIT.")});
    }
}
