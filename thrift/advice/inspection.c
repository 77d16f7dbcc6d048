#include "advice/inspection.h"

#include <string.h>

#include "advice/rules/rules.h"
#include "client/error.h"
#include "job/setting.h"
#include "sql/text.h"

void inspection_run(Inspection *inspection) {
    /* partition-filter leaves a table alone that outer-join-filter has explained. */
    static void (*const RULES[])(Inspection *) = {
        rule_outer_join_filter,       rule_partition_filter, rule_select_star, rule_cross_product,
        rule_single_reducer_distinct, rule_window_top_n,     rule_null_concat, rule_dirty_key,
        rule_order_without_limit,     rule_mixed_type_join};
    for (gsize i = 0; i < G_N_ELEMENTS(RULES) && !inspection->catalog->error; i++) {
        RULES[i](inspection);
    }
    g_clear_pointer(&inspection->dependencies, g_free);
    g_clear_pointer(&inspection->true_plan, g_free);
}

void inspection_report(Inspection *inspection, Finding finding) {
    finding.statement = inspection->statement;
    findings_add(inspection->findings, finding);
}

Severity inspection_weigh(const Inspection *inspection, gint64 rows) {
    return rows >= inspection->min_rows ? SEVERITY_WARNING : SEVERITY_NOTE;
}

gboolean inspection_reads_all(Inspection *inspection, const Table *table) {
    Catalog *catalog = inspection->catalog;
    if (!inspection->dependencies && !catalog->error) {
        inspection->dependencies =
            job_query_text(catalog->job, &catalog->error, "EXPLAIN DEPENDENCY %s", inspection->sql);
    }
    g_autoptr(JsonNode) root =
        inspection->dependencies ? json_from_string(inspection->dependencies, NULL) : NULL;
    g_autoptr(GPtrArray) inputs = json_member_objects(
        root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL,
        "input_partitions");
    g_autofree char *prefix = g_strdelimit(g_strconcat(table->name, "@", NULL), ".", '@');
    gint64 count = 0;
    for (guint i = 0; i < inputs->len; i++) {
        count += g_str_has_prefix(json_member_text(inputs->pdata[i], "partitionName"), prefix);
    }
    return count >= table->partitions;
}

/* Turns a boolean off, and gives the value to put back. */
static char *turn_off(Catalog *catalog, const char *key) {
    char *previous = NULL;
    if (!catalog->error && setting_read(catalog->job, key, &previous, &catalog->error)) {
        setting_require(catalog->job, key, "false", &catalog->error);
    }
    return previous;
}

static void put_back(Catalog *catalog, const char *key, const char *previous) {
    if (previous) {
        setting_require(catalog->job, key, previous, catalog->error ? NULL : &catalog->error);
    }
}

gboolean inspection_confirms(Inspection *inspection, const char *pattern) {
    Catalog *catalog = inspection->catalog;
    if (!inspection->plan->misleading) {
        return TRUE;
    }
    if (!inspection->true_plan) {
        g_autofree char *previous = turn_off(catalog, "hive.explain.user");
        if (!catalog->error) {
            inspection->true_plan =
                job_query_text(catalog->job, &catalog->error, "EXPLAIN %s", inspection->sql);
        }
        put_back(catalog, "hive.explain.user", previous);
    }
    return inspection->true_plan && text_matches(pattern, inspection->true_plan);
}

Plan *inspection_literal_plan(Inspection *inspection) {
    Catalog *catalog = inspection->catalog;
    g_autofree char *previous = turn_off(catalog, "hive.cbo.enable");
    Plan *plan =
        catalog->error ? NULL : plan_explain(catalog->job, inspection->sql, &catalog->error);
    if (hs2_error_is(catalog->error, HS2_ERROR_STATEMENT)) { /* Some SQL needs that optimizer. */
        g_clear_error(&catalog->error);
    }
    put_back(catalog, "hive.cbo.enable", previous);
    return plan;
}
