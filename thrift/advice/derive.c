#include "advice/derive.h"

#include "advice/catalog.h"
#include "advice/lineage.h"
#include "client/error.h"
#include "job/memory.h"
#include "job/report.h"
#include "sql/text.h"

#define REDUCERS "mapreduce.job.reduces"
#define HASH_ENTRIES "hive.vectorized.groupby.maxentries"
#define HASH_REDUCTION "hive.map.aggr.hash.min.reduction"
#define VECTORIZED "hive.vectorized.execution.enabled"
#define CONTAINER "hive.tez.container.size"
#define SORT_BUFFER "tez.runtime.io.sort.mb"

/* Below this, a statement's time is that of starting its tasks. */
enum { LARGE_ROWS = 1000000 };

/* 50 reducers for 3 billion rows. Below that, more of them cost more to start than they save. */
enum { ROWS_PER_REDUCER = 60000000 };

typedef struct {
    Job *job;
    const Plan *plan;
    Engine engine;
    gint64 rows_read;
    GPtrArray *settings;
    GError *error; /* The first failure; later reads give their fallbacks. */
} Derivation;

static gint64 number(Derivation *self, const char *key, gint64 fallback) {
    if (!self->error) {
        setting_read_number(self->job, key, &fallback, &self->error);
    }
    return fallback;
}

static gboolean has_value(Derivation *self, const char *key, const char *expected) {
    g_autofree char *value = NULL;
    return !self->error && setting_read(self->job, key, &value, &self->error) && value &&
           g_ascii_strcasecmp(value, expected) == 0;
}

static gboolean is_older_than(Derivation *self, int major) {
    g_autofree char *version =
        self->error ? NULL : hs2_session_info(self->job->session, HS2_INFO_VERSION, &self->error);
    return !version || g_ascii_strtoll(version, NULL, 10) < major;
}

static gboolean is_chosen(const Derivation *self, const char *key) {
    return g_hash_table_contains(self->job->chosen, key);
}

/* Takes `reason`. */
static void propose(Derivation *self, const char *key, const char *value, char *reason) {
    if (is_chosen(self, key)) {
        g_free(reason);
    } else {
        settings_put(self->settings, key, g_strdup(value), reason);
    }
}

static void propose_number(Derivation *self, const char *key, gint64 value, char *reason) {
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, value);
    propose(self, key, text, reason);
}

/* The rows and bytes of the largest shuffle by key whose size is known. */
static void measure_shuffle(const Plan *plan, gint64 *rows, gint64 *bytes) {
    FOR_EACH_OPERATOR(reducer, plan, " Operator") {
        gint64 sum_rows = 0;
        gint64 sum_bytes = 0;
        for (guint i = 0; i < reducer->parents->len; i++) {
            const Operator *sink = reducer->parents->pdata[i];
            if (operator_is(sink, SINK) && !operator_is(reducer, "Map Join Operator") &&
                *operator_text(sink, "Map-reduce partition columns:")) {
                sum_rows += MIN(lineage_sure_rows(sink), G_MAXINT64 - sum_rows);
                sum_bytes += MIN(sink->bytes, G_MAXINT64 - sum_bytes);
            }
        }
        if (sum_rows > *rows) {
            *rows = sum_rows;
            *bytes = sum_bytes;
        }
    }
}

/* Hive counts reducers by bytes, but sorting costs by the row, so narrow rows get too few. */
static void derive_reducers(Derivation *self) {
    gint64 rows = 0;
    gint64 bytes = 0;
    measure_shuffle(self->plan, &rows, &bytes);
    /* Where tasks run one at a time, more of them gain nothing. */
    if (rows < LARGE_ROWS || is_chosen(self, "mapred.reduce.tasks") ||
        is_chosen(self, "hive.exec.reducers.bytes.per.reducer") ||
        has_value(self, self->engine == ENGINE_TEZ ? "tez.local.mode" : "mapreduce.framework.name",
                  self->engine == ENGINE_TEZ ? "true" : "local")) {
        return;
    }
    gint64 estimated =
        (bytes / number(self, "hive.exec.reducers.bytes.per.reducer", 256000000)) + 1;
    gint64 current = number(self, REDUCERS, estimated);
    gint64 wanted = rows / ROWS_PER_REDUCER;
    gint64 most = number(self, "hive.exec.reducers.max", 1009);
    if (MIN(wanted, most) > current) {
        propose_number(self, REDUCERS, MIN(wanted, most),
                       g_strdup_printf("About %" G_GINT64_FORMAT " million rows are shuffled, for "
                                       "which Hive would start %" G_GINT64_FORMAT " reducer%s.",
                                       rows / 1000000, current, current == 1 ? "" : "s"));
    }
}

/* Both of these mistakes make every task fail. */
static void derive_memory(Derivation *self) {
    guint index = 0;
    if (self->engine != ENGINE_TEZ || !plan_next(self->plan, "File Output Operator", &index) ||
        has_value(self, "tez.local.mode", "true")) {
        return;
    }
    gint64 container = number(self, CONTAINER, 0);
    container = container ? container : number(self, "mapreduce.map.memory.mb", 1024);
    gint64 limit = G_MAXINT32;
    if (!self->error && memory_limit(self->job, &limit, &self->error) && container > limit &&
        !is_chosen(self, CONTAINER)) {
        propose_number(self, CONTAINER, limit,
                       g_strdup_printf("YARN grants at most %" G_GINT64_FORMAT " MB, and refuses "
                                       "containers of %" G_GINT64_FORMAT " MB.",
                                       limit, container));
        container = limit;
        memory_fit(self->job, self->settings, &self->error);
    }
    gint64 buffer = number(self, SORT_BUFFER, 0);
    if ((double)buffer > (double)container * MEMORY_HEAP_SHARE) {
        propose_number(self, SORT_BUFFER, MIN(container / 4, 2047),
                       g_strdup_printf("A sort buffer of %" G_GINT64_FORMAT " MB does not fit the "
                                       "heap of a %" G_GINT64_FORMAT " MB container.",
                                       buffer, container));
    }
}

/* A key that holds many of the rows, or the only key, sends them all to one reducer. */
static void derive_skew_handling(Derivation *self) {
    FOR_EACH_OPERATOR(group, self->plan, GROUP_BY) {
        const Operator *sink = operator_parent(group);
        if (!operator_is(sink, SINK) || lineage_shuffled(sink) != operator_parent(sink)) {
            return; /* Map tasks aggregate already, and so fold a frequent key into one row. */
        }
        gint64 groups = *operator_text(group, "keys:") ? lineage_sure_rows(group) : 1;
        if (groups == 0 || groups > 100000 || lineage_sure_rows(sink) < LARGE_ROWS ||
            operator_has(group, "aggregations:", "DISTINCT |collect_") ||
            !has_value(self, "hive.map.aggr", "false")) {
            continue;
        }
        propose(self, "hive.map.aggr", "true",
                g_strdup_printf("Millions of rows are shuffled into about %" G_GINT64_FORMAT
                                " groups; map tasks can fold them first.",
                                groups));
    }
}

/* The name of a key of `group` that has far more values than `capacity`, or NULL. */
static char *find_wide_key(Catalog *catalog, const Operator *group, gint64 capacity) {
    g_auto(GStrv) keys = lineage_split(operator_text(group, "keys:"));
    for (char **key = keys; *key; key++) {
        Origin origin;
        if (!lineage_trace(operator_parent(group), *key, &origin) || origin.filtered) {
            continue;
        }
        const Table *table = catalog_table(catalog, origin.scan);
        if (table && catalog_spread(catalog, table, origin.column) > 1.5 * (double)capacity) {
            return g_strconcat(table->name, ".", origin.column, NULL);
        }
    }
    return NULL;
}

/* Hive 4 keeps filling and flushing a map task's hash table until 99% of the rows are new keys.
 * hive.map.aggr=false would end that too, but also for the later stages, which need it. */
static void derive_early_streaming(Derivation *self) {
    if (self->engine != ENGINE_TEZ || self->rows_read < LARGE_ROWS ||
        is_chosen(self, HASH_ENTRIES) || is_chosen(self, HASH_REDUCTION) ||
        is_older_than(self, 4) || !has_value(self, VECTORIZED, "true")) {
        return;
    }
    gint64 capacity = number(self, HASH_ENTRIES, 1000000);
    g_autoptr(Catalog) catalog = catalog_new(self->job, TRUE);
    g_autofree char *key = NULL;
    FOR_EACH_OPERATOR(group, self->plan, GROUP_BY) {
        if (operator_has(group, "aggregations:", "native_")) {
            return; /* The plugin's sets live in that table. */
        }
        if (!key && operator_has(group, "mode:", "hash") &&
            lineage_sure_rows(operator_parent(group)) > 2 * capacity) {
            key = find_wide_key(catalog, group, capacity);
        }
    }
    /* A table that may not be sampled is no reason to fail. */
    if (self->error || !job_survives(&catalog->error, &self->error) || !key) {
        return;
    }
    propose(self, HASH_REDUCTION, "0.2",
            g_strdup_printf("A sample shows more values of %s than a map task's hash table holds, "
                            "so a task should stop hashing unless that saves 80%% of its rows.",
                            key));
    propose(self, HASH_ENTRIES, "100000",
            g_strdup("A task makes that choice once it has seen this many rows."));
}

/* Hive's two modes disagree on NaN and -0.0 as keys, and on nested values in Parquet. */
static gboolean modes_may_disagree(Derivation *self) {
    FOR_EACH_OPERATOR(op, self->plan, " Operator") {
        if (operator_has(op, "key expressions:", "type: (float|double)") ||
            operator_has(op, "keys:", "type: (float|double)")) {
            return TRUE;
        }
    }
    g_autoptr(Catalog) catalog = catalog_new(self->job, FALSE);
    gboolean flat = TRUE;
    FOR_EACH_OPERATOR(scan, self->plan, SCAN) {
        const Table *table = catalog_table(catalog, scan);
        flat = flat && table && !table->has_nested_column;
    }
    return !job_survives(&catalog->error, &self->error) || !flat;
}

/* Only from Hive 4 on: the vectorized windows of Hive 3.1 can drop or misnumber rows. */
static void derive_vectorization(Derivation *self) {
    if (self->engine == ENGINE_TEZ && self->rows_read >= LARGE_ROWS &&
        !is_chosen(self, VECTORIZED) && has_value(self, VECTORIZED, "false") &&
        !is_older_than(self, 4) && !modes_may_disagree(self)) {
        propose(self, VECTORIZED, "true",
                g_strdup_printf("About %" G_GINT64_FORMAT
                                " million rows would be processed one at a time.",
                                self->rows_read / 1000000));
    }
}

GPtrArray *derive_settings(Job *job, const Plan *plan, GError **error) {
    g_autoptr(GPtrArray) settings = settings_new();
    Derivation self = {.job = job, .plan = plan, .settings = settings};
    if (!job_engine(job, &self.engine, error)) {
        return NULL;
    }
    FOR_EACH_OPERATOR(scan, plan, SCAN) {
        self.rows_read += MIN(scan->rows, G_MAXINT64 - self.rows_read);
    }
    derive_memory(&self);
    derive_reducers(&self);
    derive_skew_handling(&self);
    derive_early_streaming(&self);
    derive_vectorization(&self);
    if (self.error) {
        g_propagate_error(error, self.error);
        return NULL;
    }
    return g_steal_pointer(&settings);
}

gboolean derive_and_apply(Job *job, const char *sql, const char *place, GPtrArray *undo,
                          GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Plan) plan = plan_explain(job, sql, &cause);
    g_autoptr(GPtrArray) settings = plan ? derive_settings(job, plan, &cause) : NULL;
    if (place && hs2_error_is(cause, HS2_ERROR_STATEMENT)) {
        report("%sno settings derived: the server gave no plan", place);
    }
    for (guint i = 0; settings && i < settings->len; i++) {
        const Setting *setting = settings->pdata[i];
        g_auto(Outcome) outcome = {0};
        if (!setting_apply(job, setting->key, setting->value, &outcome, error)) {
            return FALSE;
        }
        /* Only Java options can have been undefined, and to those "" means the same. */
        if (outcome.verdict == SETTING_APPLIED) {
            settings_put(undo, setting->key, g_strdup(outcome.previous ? outcome.previous : ""),
                         NULL);
        }
        g_autofree char *description = outcome_describe(&outcome, setting->key, setting->value);
        if (place) {
            report("%s%s (%s)", place, description, setting->reason);
        }
        /* A smaller table alone would only flush more often. */
        if (outcome.verdict != SETTING_APPLIED && g_str_equal(setting->key, HASH_REDUCTION)) {
            g_ptr_array_remove(settings, settings_find(settings, HASH_ENTRIES));
        }
    }
    return job_survives(&cause, error);
}
