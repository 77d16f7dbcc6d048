#include "advice/rules/rules.h"
#include "sql/lexer.h"

enum { WIDE_TABLE = 30 };

void rule_select_star(Inspection *inspection) {
    if (inspection->plan->limited_fetch ||
        sql_count_pairs(inspection->sql, "select distinct all , .", "*") == 0) {
        return;
    }
    FOR_EACH_OPERATOR(scan, inspection->plan, SCAN) {
        const Table *table = catalog_table(inspection->catalog, scan);
        if (!table || table->data_columns < WIDE_TABLE ||
            table_columns_read(table, scan) < table->data_columns) {
            continue;
        }
        gint64 rows = scan->rows ? scan->rows : table->rows;
        inspection_report(inspection,
                          (Finding){.rule = "select-star",
                                    .severity = inspection_weigh(inspection, rows),
                                    .cost = rows,
                                    .message = g_strdup_printf("* reads all %u columns of %s (%s)",
                                                               table->data_columns, table->name,
                                                               amount_of_rows(rows).text),
                                    .fix = g_strdup("Name only the columns that are needed."),
                                    .changes_results = TRUE});
    }
}
