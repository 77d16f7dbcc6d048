#include "advice/rules/rules.h"
#include "sql/lexer.h"
#include "sql/text.h"

/* Signs that the writer has thought of the unmatched rows. */
#define HANDLES_NULL "is (not )?null|coalesce\\(|nvl\\(|if\\(|case |<=>|distinct from| or "

static void inspect_filter(Inspection *inspection, const Operator *filter, const char *condition) {
    g_autoptr(GArray) tokens = sql_tokens(condition);
    for (const Token *token = (const Token *)tokens->data; token->kind != TOKEN_END; token++) {
        g_autofree char *column = g_strndup(token->start, token->length);
        Origin origin;
        if (token->kind != TOKEN_WORD || !lineage_trace(operator_parent(filter), column, &origin) ||
            !origin.outer_joined) {
            continue;
        }
        const Table *table = catalog_table(inspection->catalog, origin.scan);
        if (!table || !table_is_partitioned_by(table, origin.column)) {
            continue;
        }
        gboolean reads_all = table->partitions > 1 && inspection_reads_all(inspection, table);
        g_autofree char *cost =
            g_strdup_printf(", and reads all %" G_GINT64_FORMAT " partitions", table->partitions);
        inspection_report(
            inspection,
            (Finding){.rule = "outer-join-filter",
                      .severity = reads_all ? SEVERITY_WARNING : SEVERITY_NOTE,
                      .cost = reads_all ? MAX(table->rows, origin.scan->rows) : 0,
                      .message = g_strdup_printf(
                          "the filter on %s of %s comes after an outer join, so it drops the "
                          "unmatched rows%s",
                          origin.column, table->name, reads_all ? cost : ""),
                      .fix = g_strdup_printf("Filter %s in a subquery before the join; the "
                                             "unmatched rows then come back. If they are "
                                             "unwanted, write an inner join.",
                                             table->name),
                      .changes_results = TRUE});
    }
}

/* Looks at each operand of the predicate's outermost AND. */
static void inspect_conditions(Inspection *inspection, const Operator *filter) {
    const char *predicate = operator_text(filter, "predicate:");
    g_autoptr(GArray) tokens = sql_tokens(predicate);
    const char *start = predicate;
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        if (token->kind == TOKEN_END || (token->depth == 1 && token_is(token, "and"))) {
            g_autofree char *condition = g_strndup(start, (gsize)(token->start - start));
            start = token->start;
            if (!text_matches(HANDLES_NULL, condition)) {
                inspect_filter(inspection, filter, condition);
            }
        }
    }
}

/* The cost-based optimizer turns such a join into an inner one, which hides it. */
static gboolean may_hide_one(Inspection *inspection) {
    guint written = sql_count_pairs(inspection->sql, "left right full", "outer join");
    gboolean partitioned = FALSE;
    FOR_EACH_OPERATOR(scan, inspection->plan, SCAN) {
        const Table *table = catalog_table(inspection->catalog, scan);
        partitioned |= table && table->partitions > 0;
    }
    guint planned = 0;
    FOR_EACH_OPERATOR(join, inspection->plan, "Join Operator") {
        planned += operator_has(join, "condition map:", "Outer|Anti");
    }
    return partitioned && planned < written;
}

void rule_outer_join_filter(Inspection *inspection) {
    g_autoptr(Plan) literal = NULL;
    if (inspection->plan->optimized && may_hide_one(inspection)) {
        literal = inspection_literal_plan(inspection);
    }
    FOR_EACH_OPERATOR(filter, literal ? literal : inspection->plan, FILTER) {
        inspect_conditions(inspection, filter);
    }
}
