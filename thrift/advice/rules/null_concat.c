#include "advice/rules/rules.h"
#include "sql/lexer.h"

static void inspect_argument(Inspection *inspection, const Operator *op, const char *column) {
    Origin origin;
    if (!lineage_trace(operator_parent(op), column, &origin) || origin.not_null ||
        origin.filtered) {
        return;
    }
    const Table *table = catalog_table(inspection->catalog, origin.scan);
    double nulls = table ? catalog_dirt(inspection->catalog, table, origin.column).nulls : 0;
    if (!table || nulls <= 0) {
        return;
    }
    inspection_report(
        inspection,
        (Finding){.rule = "null-concat",
                  .severity = SEVERITY_WARNING,
                  .cost = (gint64)(nulls * (double)table->rows),
                  .message = g_strdup_printf("concat gives NULL wherever %s.%s is NULL: in %.3g%% "
                                             "of its rows",
                                             table->name, origin.column, nulls * 100),
                  .fix = g_strdup_printf(
                      "Use concat_ws, with coalesce(nullif(%s, ''), 'unknown'). For a distinct "
                      "key, list the columns instead: under concat_ws, ('a', NULL) and (NULL, "
                      "'a') collide.",
                      origin.column),
                  .changes_results = TRUE});
}

/* Looks at the arguments that are bare columns, unless something around the call mends a NULL. */
static void inspect_expression(Inspection *inspection, const Operator *op, const char *expression) {
    g_autoptr(GArray) tokens = sql_tokens(expression);
    int mended_above = G_MAXINT;
    for (const Token *call = (const Token *)tokens->data; call->kind != TOKEN_END; call++) {
        if (token_is(call, "coalesce nvl if case")) {
            mended_above = MIN(mended_above, call->depth);
        } else if (call->depth <= mended_above && token_is(call, ",")) {
            mended_above = G_MAXINT;
        }
        if (mended_above != G_MAXINT || !token_is(call, "concat") || !token_is(call + 1, "(")) {
            continue;
        }
        for (const Token *at = call + 2; at->kind != TOKEN_END && at->depth > call->depth; at++) {
            if (at->kind == TOKEN_WORD && at->depth == call->depth + 1 && token_is(at - 1, "( ,") &&
                token_is(at + 1, ", )")) {
                g_autofree char *column = g_strndup(at->start, at->length);
                inspect_argument(inspection, op, column);
            }
        }
    }
}

void rule_null_concat(Inspection *inspection) {
    FOR_EACH_OPERATOR(op, inspection->plan, " Operator") {
        inspect_expression(inspection, op, operator_text(op, "expressions:"));
        inspect_expression(inspection, op, operator_text(op, "key expressions:"));
        if (operator_is(op, GROUP_BY)) {
            inspect_expression(inspection, op, operator_text(op, "keys:"));
        }
    }
}
