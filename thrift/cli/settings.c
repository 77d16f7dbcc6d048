/* The settings command: what a job should be given, in a form to keep. */
#include <string.h>

#include "advice/derive.h"
#include "advice/walk.h"
#include "cli/commands.h"
#include "client/error.h"
#include "job/report.h"
#include "sql/text.h"

typedef struct {
    GPtrArray *shared;  /* Setting: safe for the whole job. */
    GPtrArray *remarks; /* Lines about what suits only some statements. */
} Advice;

typedef struct {
    const Statement *statement;
    GPtrArray *settings;
} Derived;

static void derived_clear(gpointer derived) {
    g_ptr_array_unref(((Derived *)derived)->settings);
}

static gboolean derive_script(Walk *walk, const GPtrArray *script, GArray *all, GError **error) {
    for (guint i = 0; i < script->len; i++) {
        const Statement *statement = script->pdata[i];
        g_auto(Step) step = {0};
        if (!walk_step(walk, statement, &step, error)) {
            return FALSE;
        }
        if (step.kind == STEP_UNRESOLVED) {
            return hs2_fail(error, HS2_ERROR_STATEMENT, "%s:%u: %s", statement->file,
                            statement->line, step.problem);
        }
        if (step.kind == STEP_UNPLANNED) {
            report("%s:%u: nothing derived: %s", statement->file, statement->line, step.problem);
        } else if (step.kind != STEP_PLANNED) {
            continue;
        }
        Derived derived = {statement, step.plan ? derive_settings(walk->job, step.plan, error)
                                                : settings_new()};
        if (!derived.settings) {
            return FALSE;
        }
        g_array_append_val(all, derived);
    }
    return TRUE;
}

/* What helps one statement may slow another, so a whole job gets only what all of them want. */
static gboolean is_wanted_by_all(const GArray *all, const Setting *setting) {
    for (guint i = 0; i < all->len; i++) {
        const Setting *other = settings_find(g_array_index(all, Derived, i).settings, setting->key);
        if (!other || strcmp(other->value, setting->value) != 0) {
            return FALSE;
        }
    }
    return TRUE;
}

static void merge(const GArray *all, Advice *advice) {
    for (guint i = 0; i < all->len; i++) {
        const Derived *derived = &g_array_index(all, Derived, i);
        for (guint j = 0; j < derived->settings->len; j++) {
            const Setting *setting = derived->settings->pdata[j];
            if (settings_find(advice->shared, setting->key)) {
                continue;
            }
            if (is_wanted_by_all(all, setting)) {
                settings_put(advice->shared, setting->key, g_strdup(setting->value),
                             g_strdup(setting->reason));
            } else {
                g_ptr_array_add(advice->remarks,
                                g_strdup_printf("Only for %s:%u, as run --tune does it: %s=%s. %s",
                                                derived->statement->file, derived->statement->line,
                                                setting->key, setting->value, setting->reason));
            }
        }
    }
}

static void print_comment(const char *text) {
    g_autofree char *line = g_strdelimit(g_strdup(text), "\r\n", ' ');
    print("-- %s\n", line);
}

static void print_sql(const Advice *advice) {
    for (guint i = 0; i < advice->shared->len; i++) {
        const Setting *setting = advice->shared->pdata[i];
        print_comment(setting->reason);
        if (text_matches("[;\\n]|--", setting->value)) {
            print_comment("Left out, as a script cannot hold its value; give it with --hiveconf:");
            print_comment(setting->key);
        } else {
            print("SET %s=%s;\n", setting->key, setting->value);
        }
    }
    for (guint i = 0; i < advice->remarks->len; i++) {
        print_comment(advice->remarks->pdata[i]);
    }
    if (advice->shared->len + advice->remarks->len == 0) {
        print_comment("There is no reason to change a setting.");
    }
}

static void print_url(const Advice *advice) {
    for (guint i = 0; i < advice->shared->len; i++) {
        const Setting *setting = advice->shared->pdata[i];
        g_autofree char *value = g_uri_escape_string(setting->value, ",:/", FALSE);
        print("%s%s=%s", i ? ";" : "?", setting->key, value);
    }
    print("\n");
}

static void print_spark_submit(const Advice *advice) {
    for (guint i = 0; i < advice->shared->len; i++) {
        const Setting *setting = advice->shared->pdata[i];
        g_autofree char *pair =
            g_strconcat(g_str_has_prefix(setting->key, "spark.") ? "" : "spark.hadoop.",
                        setting->key, "=", setting->value, NULL);
        g_autofree char *quoted = g_shell_quote(pair);
        print("%s--conf %s", i ? " " : "", text_matches("^[\\w.=:/,-]*\\z", pair) ? pair : quoted);
    }
    print("\n");
}

static void print_json(const Advice *advice) {
    JsonArray *array = json_array_new();
    for (guint i = 0; i < advice->shared->len; i++) {
        const Setting *setting = advice->shared->pdata[i];
        JsonObject *object = json_object_new();
        json_object_set_string_member(object, "key", setting->key);
        json_object_set_string_member(object, "value", setting->value);
        json_object_set_string_member(object, "reason", setting->reason);
        json_array_add_object_element(array, object);
    }
    command_print_json(array);
}

/* The profiles' settings. The user's own are not repeated: they may be secrets. */
static GPtrArray *profile_settings(Job *job, const Options *options, GError **error) {
    Engine engine = ENGINE_TEZ;
    GPtrArray *settings = command_engine(job, options, &engine, error)
                              ? command_settings(job, options, engine, error)
                              : NULL;
    for (guint i = settings ? settings->len : 0; i-- > 0;) {
        const Setting *setting = settings->pdata[i];
        if (!setting->reason || setting_is_secret(setting->key)) {
            g_ptr_array_remove_index(settings, i);
        }
    }
    return settings;
}

static gboolean advise(const Options *options, GError **error) {
    static const char *const FORMATS[] = {"sql", "url", "spark-submit", "json", NULL};
    static void (*const PRINTERS[])(const Advice *) = {print_sql, print_url, print_spark_submit,
                                                       print_json};
    int format = 0;
    if (!options_choose("--format", options->format, FORMATS, &format, error)) {
        return FALSE;
    }
    /* A profile is printed even if this server cannot take it, as for spark-submit. */
    g_autoptr(GPtrArray) no_profiles = g_ptr_array_new();
    Options session = *options;
    session.profiles = no_profiles;
    g_autoptr(Job) job = command_start(&session, error);
    g_autoptr(GPtrArray) shared = job ? profile_settings(job, options, error) : NULL;
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Derived));
    g_array_set_clear_func(all, derived_clear);
    for (guint i = 0; shared && i < shared->len; i++) { /* Derived values should build on these. */
        const Setting *setting = shared->pdata[i];
        g_auto(Outcome) outcome = {0};
        if (!setting_apply_own(job, setting->key, setting->value, &outcome, error)) {
            return FALSE;
        }
        if (outcome.detail) {
            g_autofree char *description = outcome_describe(&outcome, setting->key, setting->value);
            report("on this server: %s", description);
        }
    }
    Walk walk = {.job = job};
    if (!shared || !derive_script(&walk, options->init, all, error) ||
        !derive_script(&walk, options->script, all, error)) {
        return FALSE;
    }
    Advice advice = {shared, remarks};
    merge(all, &advice);
    PRINTERS[format](&advice);
    gboolean bare = PRINTERS[format] == print_url || PRINTERS[format] == print_spark_submit;
    for (guint i = 0; bare && !options->silent && i < shared->len; i++) {
        const Setting *setting = shared->pdata[i];
        report("%s: %s", setting->key, setting->reason);
    }
    for (guint i = 0; PRINTERS[format] != print_sql && i < remarks->len; i++) {
        report("%s", (char *)remarks->pdata[i]);
    }
    return TRUE;
}

const Command COMMAND_SETTINGS = {
    "settings", "Derives a job's settings from the server and its tables, each with its reason.",
    "Examples:\n"
    "  hive-tune settings nightly.sql > nightly.init.sql\n"
    "  hive-tune settings --profile large-memory --engine spark-sql --format spark-submit\n",
    FLAGS_SCRIPT | FLAGS_NATIVE | FLAGS_JAR | FLAGS_SETTINGS, advise};
