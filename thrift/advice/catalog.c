#include "advice/catalog.h"

#include <string.h>

#include "sql/text.h"

enum { SAMPLE_ROWS = 10000, SPREAD_SAMPLE_ROWS = 100000 };

static void table_free(gpointer data) {
    Table *table = data;
    g_free(table->name);
    g_free(table->quoted);
    g_hash_table_unref(table->types);
    g_ptr_array_unref(table->partition_columns);
    g_hash_table_unref(table->dirt);
    g_free(table);
}

Catalog *catalog_new(Job *job, gboolean sample) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){job, sample,
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, table_free), NULL};
    return catalog;
}

void catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->tables);
    g_clear_error(&catalog->error);
    g_free(catalog);
}

/* Takes `sql`. */
static GPtrArray *ask(Catalog *catalog, char *sql) {
    GPtrArray *rows =
        catalog->error ? NULL : hs2_query(catalog->job->session, sql, &catalog->error);
    g_free(sql);
    return rows;
}

static const char *cell(const GPtrArray *rows, guint row, guint column) {
    char **cells = rows->pdata[row];
    return column < g_strv_length(cells) ? g_strstrip(cells[column]) : "";
}

/* The number after the cell that holds `label`, or 0. */
static gint64 labelled(const GPtrArray *rows, guint column, const char *label) {
    for (guint i = 0; i < rows->len; i++) {
        if (strcmp(cell(rows, i, column), label) == 0) {
            gint64 number = g_ascii_strtoll(cell(rows, i, column + 1), NULL, 10);
            return MAX(number, 0);
        }
    }
    return 0;
}

static void read_columns(Table *table, const GPtrArray *rows) {
    gboolean partitioning = FALSE;
    for (guint i = 0; i < rows->len; i++) {
        const char *name = cell(rows, i, 0);
        if (strcmp(name, "# Partition Information") == 0) {
            partitioning = TRUE;
        } else if (*name == '#' && strcmp(name, "# col_name") != 0) {
            return;
        } else if (*name && *name != '#') {
            g_hash_table_insert(table->types, g_strdup(name), g_strdup(cell(rows, i, 1)));
            table->has_nested_column |= strchr(cell(rows, i, 1), '<') != NULL;
            table->data_columns += !partitioning;
            if (partitioning) {
                g_ptr_array_add(table->partition_columns, g_strdup(name));
            }
        }
    }
}

const Table *catalog_table(Catalog *catalog, const Operator *scan) {
    if (!scan || !*operator_text(scan, "table:") || operator_has(scan, "isTempTable:", "true") ||
        operator_has(scan, "database:", "_dummy_database")) {
        return NULL;
    }
    g_autofree char *name =
        g_strconcat(operator_text(scan, "database:"), ".", operator_text(scan, "table:"), NULL);
    Table *table = g_hash_table_lookup(catalog->tables, name);
    if (table) {
        return table;
    }
    g_autofree char *database = sql_quote_name(operator_text(scan, "database:"));
    g_autofree char *bare = sql_quote_name(operator_text(scan, "table:"));
    g_autoptr(GPtrArray) rows =
        ask(catalog, g_strdup_printf("DESCRIBE FORMATTED %s.%s", database, bare));
    if (!rows) {
        return NULL;
    }
    table = g_new(Table, 1);
    *table = (Table){.name = g_steal_pointer(&name),
                     .quoted = g_strconcat(database, ".", bare, NULL),
                     .types = hs2_options_new(),
                     .partition_columns = g_ptr_array_new_with_free_func(g_free),
                     .partitions = labelled(rows, 1, "numPartitions"),
                     .rows = labelled(rows, 1, "numRows"),
                     .bytes = labelled(rows, 1, "totalSize"),
                     .dirt = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    read_columns(table, rows);
    if (table->partition_columns->len > 0 && table->partitions == 0) { /* Before Hive 3. */
        g_autoptr(GPtrArray) listed =
            ask(catalog, g_strconcat("SHOW PARTITIONS ", table->quoted, NULL));
        table->partitions = listed ? listed->len : 0;
    }
    g_hash_table_insert(catalog->tables, table->name, table);
    return table;
}

static Dirt sample_dirt(Catalog *catalog, const Table *table, const char *quoted) {
    static const char *const PLACEHOLDERS[][2] = {{"", "''"}, {"0", "0"}, {"-1", "-1"}};
    g_autoptr(GPtrArray) rows =
        ask(catalog, g_strdup_printf("SELECT %s IS NULL, %s FROM %s LIMIT %d", quoted, quoted,
                                     table->quoted, SAMPLE_ROWS));
    Dirt dirt = {0};
    for (gsize kind = 0; rows && rows->len > 0 && kind < G_N_ELEMENTS(PLACEHOLDERS); kind++) {
        double nulls = 0;
        double matches = 0;
        for (guint i = 0; i < rows->len; i++) {
            gboolean is_null = strcmp(cell(rows, i, 0), "true") == 0;
            nulls += is_null;
            matches += !is_null && strcmp(cell(rows, i, 1), PLACEHOLDERS[kind][0]) == 0;
        }
        dirt.nulls = nulls / rows->len;
        if (matches / rows->len > dirt.placeholders) {
            dirt.placeholders = matches / rows->len;
            dirt.placeholder = PLACEHOLDERS[kind][1];
        }
    }
    return dirt;
}

static Dirt recorded_dirt(Catalog *catalog, const Table *table, const char *quoted) {
    if (table->rows == 0) {
        return (Dirt){0};
    }
    g_autoptr(GPtrArray) rows =
        ask(catalog, g_strdup_printf("DESCRIBE FORMATTED %s %s", table->quoted, quoted));
    double nulls = rows ? (double)labelled(rows, 0, "num_nulls") / (double)table->rows : 0;
    return (Dirt){.nulls = MIN(nulls, 1)};
}

Dirt catalog_dirt(Catalog *catalog, const Table *table, const char *column) {
    const Dirt *known = g_hash_table_lookup(table->dirt, column);
    if (known) {
        return *known;
    }
    if (!g_hash_table_contains(table->types, column) || table_is_partitioned_by(table, column)) {
        return (Dirt){0};
    }
    g_autofree char *quoted = sql_quote_name(column);
    Dirt dirt = (catalog->sample ? sample_dirt : recorded_dirt)(catalog, table, quoted);
    if (!catalog->error) {
        g_hash_table_insert(table->dirt, g_strdup(column), g_memdup2(&dirt, sizeof dirt));
    }
    return dirt;
}

double catalog_spread(Catalog *catalog, const Table *table, const char *column) {
    if (!g_hash_table_contains(table->types, column) || table_is_partitioned_by(table, column)) {
        return 0;
    }
    g_autofree char *quoted = sql_quote_name(column);
    g_autoptr(GPtrArray) rows = ask(catalog, g_strdup_printf("SELECT %s FROM %s LIMIT %d", quoted,
                                                             table->quoted, SPREAD_SAMPLE_ROWS));
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    double seen[4] = {0}; /* The values that came at least once, twice and three times. */
    for (guint i = 0; rows && i < rows->len; i++) {
        char *value = ((char **)rows->pdata[i])[0];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, value)) + 1;
        g_hash_table_insert(counts, value, GUINT_TO_POINTER(count));
        seen[count < G_N_ELEMENTS(seen) ? count : 0]++;
    }
    /* Chao's lower bound, from how many values came exactly once and exactly twice. */
    double once = seen[1] - seen[2];
    double twice = seen[2] - seen[3];
    return once < 0.7 * SPREAD_SAMPLE_ROWS ? 0 : seen[1] + (once * (once - 1) / (2 * (twice + 1)));
}

gboolean table_is_partitioned_by(const Table *table, const char *column) {
    return g_ptr_array_find_with_equal_func(table->partition_columns, column, g_str_equal, NULL);
}

guint table_columns_read(const Table *table, const Operator *scan) {
    JsonNode *node = json_object_get_member(scan->json, "columns:");
    JsonArray *columns = node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    guint count = 0;
    for (guint i = 0; columns && i < json_array_get_length(columns); i++) {
        const char *name = json_node_get_string(json_array_get_element(columns, i));
        count += name && g_hash_table_contains(table->types, name) &&
                 !table_is_partitioned_by(table, name);
    }
    return count;
}
