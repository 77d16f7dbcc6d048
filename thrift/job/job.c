#include "job/job.h"

#include <string.h>

#include "client/error.h"
#include "job/setting.h"
#include "sql/lexer.h"
#include "sql/text.h"
#include "sql/variables.h"

const char *const ENGINE_NAMES[] = {"tez", "mr", "spark", "spark-sql", NULL};

Job *job_open(const Hs2Url *url, const Hs2Config *config, GError **error) {
    g_autoptr(Job) job = g_new0(Job, 1);
    job->variables = hs2_options_new();
    job->chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) variables = hs2_pairs_new();
    hs2_pairs_add(variables, SETTING_EMPTY_VARIABLE, "");
    const GPtrArray *const sources[] = {url->hivevar, config->variables};
    for (gsize source = 0; source < G_N_ELEMENTS(sources); source++) {
        for (guint i = 0; sources[source] && i < sources[source]->len; i++) {
            const Hs2Pair *pair = sources[source]->pdata[i];
            hs2_pairs_add(variables, pair->key, pair->value);
            g_hash_table_insert(job->variables, g_strdup(pair->key), g_strdup(pair->value));
        }
    }
    Hs2Config with_variables = *config;
    with_variables.variables = variables;
    job->session = hs2_session_open(url, &with_variables, error);
    return job->session ? g_steal_pointer(&job) : NULL;
}

void job_close(Job *job) {
    g_clear_pointer(&job->session, hs2_session_close);
    g_hash_table_unref(job->variables);
    g_hash_table_unref(job->chosen);
    g_free(job->product);
    g_free(job);
}

gboolean job_engine(Job *job, Engine *engine, GError **error) {
    if (!job->product) {
        job->product = hs2_session_info(job->session, HS2_INFO_PRODUCT, error);
    }
    if (job->product && text_matches("spark", job->product)) {
        *engine = ENGINE_SPARK_SQL;
        return TRUE;
    }
    g_autofree char *name = NULL;
    if (!job->product || !setting_read(job, "hive.execution.engine", &name, error)) {
        return FALSE;
    }
    for (*engine = 0; name && *engine < ENGINE_COUNT; (*engine)++) {
        if (g_ascii_strcasecmp(name, ENGINE_NAMES[*engine]) == 0) {
            return TRUE;
        }
    }
    return hs2_fail(error, HS2_ERROR_STATEMENT, "the server's engine (%s) is not known",
                    name ? name : "unset");
}

gboolean job_survives(GError **cause, GError **error) {
    if (*cause && !hs2_error_is(*cause, HS2_ERROR_STATEMENT)) {
        g_propagate_error(error, g_steal_pointer(cause));
        return FALSE;
    }
    return TRUE;
}

static gboolean look_up(const char *name, char **value, gpointer data, GError **error) {
    Job *job = data;
    const char *key = setting_without_prefix(name, "hiveconf:");
    if (key != name || g_str_has_prefix(name, "env:") || g_str_has_prefix(name, "system:")) {
        *value = g_strdup(g_hash_table_lookup(job->variables, name));
        return *value || setting_read(job, key, value, error);
    }
    *value =
        g_strdup(g_hash_table_lookup(job->variables, setting_without_prefix(name, "hivevar:")));
    if (*value) {
        return TRUE;
    }
    /* The server's own init file may have defined it; and in Spark, a SET defines a variable. */
    g_autofree char *on_server =
        g_strconcat("hivevar:", setting_without_prefix(name, "hivevar:"), NULL);
    Engine engine = ENGINE_TEZ;
    return job_engine(job, &engine, error) &&
           setting_read(job, engine == ENGINE_SPARK_SQL ? name : on_server, value, error);
}

char *job_expand(Job *job, const char *text, GError **error) {
    if (!strstr(text, "${")) {
        return g_strdup(text);
    }
    g_autofree char *enabled = NULL;
    if (!setting_read(job, "hive.variable.substitute", &enabled, error)) {
        return NULL;
    }
    if (enabled && g_ascii_strcasecmp(enabled, "false") == 0) {
        return g_strdup(text);
    }
    g_autofree char *expanded = variables_expand(text, look_up, job, error);
    g_autofree char *unresolved = expanded ? variables_first(expanded) : NULL;
    /* A variable may name one that comes later, and a setting one of Hadoop's, as ${user.name}. */
    if (!unresolved || text_matches("^set\\s+hivevar:", text) ||
        (sql_starts_with(text, "set") && text_matches("^\\w+\\.", unresolved))) {
        return g_steal_pointer(&expanded);
    }
    hs2_fail(error, HS2_ERROR_STATEMENT, "the variable ${%s} has no value", unresolved);
    return NULL;
}

char *job_query_text(Job *job, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GPtrArray) rows = hs2_query(job->session, sql, error);
    if (!rows) {
        return NULL;
    }
    GString *text = g_string_new("");
    for (guint i = 0; i < rows->len; i++) {
        g_string_append(text, i ? "\n" : "");
        g_string_append(text, ((char **)rows->pdata[i])[0]);
    }
    return g_string_free(text, FALSE);
}
