#include "job/setting.h"

#include <string.h>

#include "client/error.h"
#include "sql/text.h"

/* Keys of some vendors' builds of Spark. */
#define VENDOR_KEYS "^spark\\.(shuffle\\.hdfs\\.enabled|vcore\\.boost\\.ratio)$"

static void setting_free(gpointer data) {
    Setting *setting = data;
    g_free(setting->key);
    g_free(setting->value);
    g_free(setting->reason);
    g_free(setting);
}

GPtrArray *settings_new(void) {
    return g_ptr_array_new_with_free_func(setting_free);
}

Setting *settings_find(const GPtrArray *settings, const char *key) {
    for (guint i = 0; i < settings->len; i++) {
        if (strcmp(((Setting *)settings->pdata[i])->key, key) == 0) {
            return settings->pdata[i];
        }
    }
    return NULL;
}

void settings_put(GPtrArray *settings, const char *key, char *value, char *reason) {
    Setting *setting = g_new(Setting, 1);
    setting->key = g_strdup(key);
    setting->value = value;
    setting->reason = reason;
    g_ptr_array_remove(settings, settings_find(settings, key));
    g_ptr_array_add(settings, setting);
}

void outcome_clear(Outcome *outcome) {
    g_clear_pointer(&outcome->detail, g_free);
    g_clear_pointer(&outcome->previous, g_free);
}

gboolean setting_is_secret(const char *key) {
    return text_matches("passw|pwd|secret|token|credential|(access|account|api|private)[._]?key",
                        key);
}

gboolean setting_is_engine_key(const char *key) {
    return text_matches("^(hive|hivenative|tez|mapred|mapreduce|yarn|spark|orc|parquet|dfs|fs)\\.",
                        key);
}

const char *setting_without_prefix(const char *key, const char *prefix) {
    return g_str_has_prefix(key, prefix) ? key + strlen(prefix) : key;
}

char *outcome_describe(const Outcome *outcome, const char *key, const char *value) {
    static const char *const VERDICTS[] = {"applied", "refused", "unchanged"};
    return g_strdup_printf("%s %s=%s%s%s", VERDICTS[outcome->verdict], key,
                           setting_is_secret(key) ? "***" : value, outcome->detail ? ": " : "",
                           outcome->detail ? outcome->detail : "");
}

static gboolean is_key(const char *key) {
    return text_matches("\\A(?!-)(?!.*--)[^\\s=;'\"`]+\\z", key);
}

static gboolean read_value(Job *job, const char *key, char **value, gboolean *hidden,
                           GError **error) {
    *value = NULL;
    if (!is_key(key)) {
        return TRUE;
    }
    g_autofree char *sql = g_strconcat("SET ", key, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) rows = hs2_query(job->session, sql, &cause);
    if (!rows || rows->len == 0) { /* For an undefined variable, Hive fails the statement. */
        return job_survives(&cause, error);
    }
    char **first = rows->pdata[0];
    if (first[1]) { /* Spark answers in two columns. */
        *value = strcmp(first[1], "<undefined>") == 0 ? NULL : g_strdup(first[1]);
        *hidden = strstr(first[1], "(redacted)") != NULL;
        return TRUE;
    }
    const char *equals = strchr(first[0], '=');
    *hidden = !equals && strstr(first[0], "hidden");
    if (equals) {
        GString *lines = g_string_new(equals + 1);
        for (guint i = 1; i < rows->len; i++) {
            g_string_append_printf(lines, "\n%s", ((char **)rows->pdata[i])[0]);
        }
        *value = g_string_free(lines, FALSE);
    }
    return TRUE;
}

gboolean setting_read(Job *job, const char *key, char **value, GError **error) {
    gboolean hidden = FALSE;
    return read_value(job, key, value, &hidden, error);
}

gboolean setting_read_number(Job *job, const char *key, gint64 *value, GError **error) {
    g_autofree char *text = NULL;
    if (!setting_read(job, key, &text, error)) {
        return FALSE;
    }
    gint64 number = 0;
    if (text && g_ascii_string_to_signed(g_strstrip(text), 10, 1, G_MAXINT64, &number, NULL)) {
        *value = number;
    }
    return TRUE;
}

static gboolean is_boolean(const char *value) {
    return value && text_matches("^(true|false)$", value);
}

/* The server checks no boolean, and then reads a bad one as the default. */
static gboolean is_bad_boolean(const char *key, const char *value, const char *previous) {
    if (is_boolean(value) || !setting_is_engine_key(key) ||
        g_str_has_suffix(key, ".custom.queue.allowed")) { /* That one may be "ignore" too. */
        return FALSE;
    }
    if (previous || g_str_has_suffix(key, "name")) {
        return is_boolean(previous);
    }
    g_autofree char *lower = g_ascii_strdown(value, -1);
    return text_matches("\\.enabled?$", key) || text_matches("^['\"](true|false)['\"]$", value) ||
           text_distance(lower, "true") == 1 || text_distance(lower, "false") == 1;
}

/* A mistake that the server would accept, or NULL. */
static const char *mistake_in(const char *key, const char *value, const char *previous) {
    if (!is_key(key)) {
        return "that is not a key";
    }
    if (!setting_is_engine_key(key)) {
        return NULL;
    }
    if (!previous && text_matches("^(?-i:[a-z]*[A-Z])", key)) {
        return "keys are case-sensitive, so this one would have no effect";
    }
    if (text_matches(".(;|；)\\s*(--.*)?$", value)) {
        return "the value has kept its semicolon";
    }
    if (text_matches("\\n\\s*(set|select|insert|create|drop|use|with|add)\\s", value)) {
        return "the value runs into the next statement; a semicolon is missing";
    }
    return is_bad_boolean(key, value, previous) ? "the value must be true or false" : NULL;
}

static char *explain_refusal(const char *key, const char *message) {
    static const char *const CAUSES[][2] = {
        {"not in list of params", "it is not on the server's whitelist; an admin can add it to "
                                  "hive.security.authorization.sqlstd.confwhitelist.append"},
        {"can't be modified at runtime", "the server restricts it (hive.conf.restricted.list)"},
        {"does not exists", "this version of Hive has no such key"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CAUSES); i++) {
        if (strstr(message, CAUSES[i][0])) {
            return g_strdup(CAUSES[i][1]);
        }
    }
    if (setting_is_secret(key)) { /* The message may quote the value. */
        return g_strdup("the server does not accept it");
    }
    return text_replace(SERVER_ERROR_PREFIX "('SET .*' FAILED (because |in validation : ))?",
                        message, "");
}

static gboolean send_setting(Job *job, const char *key, const char *value, Outcome *outcome,
                             GError **error) {
    g_autofree char *parted =
        text_replace("-(?=-)", value, "-${hivevar:" SETTING_EMPTY_VARIABLE "}");
    g_autofree char *sql = g_strdup_printf("SET %s=%s", key, parted);
    g_autoptr(GError) cause = NULL;
    if (!hs2_command(job->session, sql, &cause)) {
        outcome->detail = explain_refusal(key, cause->message);
        return job_survives(&cause, error);
    }
    g_autofree char *now = NULL;
    gboolean hidden = FALSE;
    if (!read_value(job, key, &now, &hidden, error)) {
        return FALSE;
    }
    /* Hadoop expands its own variables on reading, so such a value only has to have moved. */
    gboolean took = now && (strcmp(now, value) == 0 ||
                            (strstr(value, "${") && g_strcmp0(now, outcome->previous) != 0));
    outcome->verdict = took || hidden ? SETTING_APPLIED : SETTING_UNCHANGED;
    if (hidden) {
        outcome->detail = g_strdup("the server hides it, so it was not read back");
    } else if (!took) {
        outcome->detail = g_strdup_printf(
            "the server acknowledged it, but the value is %s; it may be in hive.conf.locked.list",
            now && !setting_is_secret(key) ? now : "another");
    } else if (text_matches(VENDOR_KEYS, key)) {
        outcome->detail = g_strdup("a vendor's key, which Apache Spark ignores");
    }
    return TRUE;
}

gboolean setting_apply(Job *job, const char *key, const char *value, Outcome *outcome,
                       GError **error) {
    *outcome = (Outcome){.verdict = SETTING_REFUSED};
    key = setting_without_prefix(key, "hiveconf:");
    Engine engine = ENGINE_TEZ;
    gboolean spark_core =
        text_matches("^spark\\.(?!sql\\.)", key) && !text_matches(VENDOR_KEYS, key);
    if ((spark_core && !job_engine(job, &engine, error)) ||
        !setting_read(job, key, &outcome->previous, error)) {
        return FALSE;
    }
    outcome->detail = g_strdup(mistake_in(key, value, outcome->previous));
    if (!outcome->detail && engine == ENGINE_SPARK_SQL &&
        g_strcmp0(outcome->previous, value) != 0) {
        outcome->detail = g_strdup("a running Spark Thrift Server cannot change it; start it with "
                                   "the flags from 'hive-tune settings --format spark-submit'");
    }
    if (!outcome->detail && g_strcmp0(outcome->previous, value) == 0) {
        outcome->verdict = SETTING_APPLIED; /* Even where the server would refuse the SET. */
        return TRUE;
    }
    return outcome->detail || send_setting(job, key, value, outcome, error);
}

gboolean setting_require(Job *job, const char *key, const char *value, GError **error) {
    g_auto(Outcome) outcome = {0};
    if (!setting_apply(job, key, value, &outcome, error)) {
        return FALSE;
    }
    g_autofree char *description = outcome_describe(&outcome, key, value);
    return outcome.verdict == SETTING_APPLIED ||
           hs2_fail(error, HS2_ERROR_STATEMENT, "%s", description);
}

gboolean setting_apply_own(Job *job, const char *key, const char *value, Outcome *outcome,
                           GError **error) {
    const char *variable = setting_without_prefix(key, "hivevar:");
    if (variable != key) {
        g_hash_table_insert(job->variables, g_strdup(variable), g_strdup(value));
    }
    g_hash_table_add(job->chosen, g_strdup(setting_without_prefix(key, "hiveconf:")));
    if (!setting_apply(job, key, value, outcome, error)) {
        return FALSE;
    }
    if (variable != key && outcome->verdict == SETTING_UNCHANGED) {
        /* We substitute from our own copy, and Spark reads a hivevar back under another name. */
        outcome->verdict = SETTING_APPLIED;
        g_clear_pointer(&outcome->detail, g_free);
    }
    return TRUE;
}
