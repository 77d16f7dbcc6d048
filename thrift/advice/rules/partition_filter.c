#include <string.h>

#include "advice/rules/rules.h"
#include "sql/text.h"

/* Whether a join prunes the scan at run time, by a source that has fewer values than the table. */
static gboolean is_pruned_by_join(Inspection *inspection, const Operator *scan) {
    g_autofree char *target = g_strdup_printf("\"\\Q%s\\E\"", operator_text(scan, "alias:"));
    FOR_EACH_OPERATOR(event, inspection->plan, "Dynamic Partitioning Event Operator") {
        if (!operator_has(event, "Target Input:", target)) {
            continue;
        }
        const Operator *source = event;
        while (operator_parent(source)) {
            source = operator_parent(source);
        }
        const Table *table = catalog_table(inspection->catalog, source);
        if (!table || table->partitions == 0 || table_columns_read(table, source) == 0 ||
            !inspection_reads_all(inspection, table)) {
            return TRUE;
        }
    }
    return FALSE;
}

static guint count_partitioned_tables(Inspection *inspection) {
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    FOR_EACH_OPERATOR(scan, inspection->plan, SCAN) {
        const Table *table = catalog_table(inspection->catalog, scan);
        if (table && table->partitions > 0) {
            g_hash_table_add(tables, (gpointer)table);
        }
    }
    return g_hash_table_size(tables);
}

/* The optimizer drops a filter that every partition meets, so only the text still shows it. */
static gboolean has_idle_filter(Inspection *inspection, const Table *table, const Operator *scan) {
    const Operator *next = operator_child(scan);
    for (guint i = 0; i < table->partition_columns->len; i++) {
        const char *column = table->partition_columns->pdata[i];
        g_autofree char *test = g_strdup_printf(
            "(\\b\\Q%s\\E`?\\.%s)`?\\Q%s\\E`?\\s*([<>=]+\\s*(['\"\\d]|\\w+\\()|(between|in|like)"
            "\\b)",
            operator_text(scan, "alias:"),
            count_partitioned_tables(inspection) == 1 ? "|(?<![\\w.`])" : "", column);
        g_autofree char *by_row = g_strdup_printf("\\b\\Q%s\\E\\b(?! is not null)", column);
        if (text_matches(test, inspection->sql) &&
            !(operator_is(next, FILTER) && operator_has(next, "predicate:", by_row))) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_explained(const Inspection *inspection, const Table *table) {
    g_autofree char *name = g_strconcat(" ", table->name, " ", NULL);
    for (guint i = inspection->findings->len; i-- > 0;) {
        const Finding *finding = inspection->findings->pdata[i];
        if (finding->statement != inspection->statement) {
            break;
        }
        if (strcmp(finding->rule, "outer-join-filter") == 0 && strstr(finding->message, name)) {
            return TRUE;
        }
    }
    return FALSE;
}

void rule_partition_filter(Inspection *inspection) {
    FOR_EACH_OPERATOR(scan, inspection->plan, SCAN) {
        const Table *table = catalog_table(inspection->catalog, scan);
        /* A scan of fewer rows than the table has is pruned; that saves asking the server. */
        if (!table || table->partitions < 2 || inspection->plan->limited_fetch ||
            (scan->rows > 0 && scan->rows < table->rows) || table_columns_read(table, scan) == 0 ||
            is_explained(inspection, table) || !inspection_reads_all(inspection, table) ||
            is_pruned_by_join(inspection, scan)) {
            continue;
        }
        gint64 rows = MAX(table->rows, scan->rows);
        gboolean idle = has_idle_filter(inspection, table, scan);
        g_autofree char *size =
            table->bytes ? g_strdup_printf(" (%s)", amount_of_bytes(table->bytes).text) : NULL;
        inspection_report(
            inspection,
            (Finding){.rule = "partition-filter",
                      .severity = idle ? SEVERITY_NOTE : inspection_weigh(inspection, rows),
                      .cost = rows,
                      .message =
                          g_strdup_printf("reads all %" G_GINT64_FORMAT " partitions of %s%s%s",
                                          table->partitions, table->name, size ? size : "",
                                          idle ? ", as its filter removes none" : ""),
                      .fix = g_strdup_printf("Filter on the partition column %s, to read only "
                                             "the partitions that the result needs.",
                                             (char *)table->partition_columns->pdata[0]),
                      .changes_results = TRUE});
    }
}
