#include "cli/commands.h"

#include <unistd.h>

#include "client/error.h"
#include "job/memory.h"
#include "job/plugin.h"
#include "job/profile.h"
#include "job/report.h"
#include "sql/script.h"

static volatile sig_atomic_t interrupted;

#define SAY(text) ((void)!write(STDERR_FILENO, text, sizeof(text) - 1))

static void interrupt(int signal_number G_GNUC_UNUSED) {
    if (interrupted) {
        SAY("\nhive-tune: left without waiting; the statement's outcome is unknown\n");
        _exit(4);
    }
    interrupted = 1;
    SAY("\nCancelling; interrupt again to leave at once\n");
}

Job *command_connect(const Options *options, GError **error) {
    Hs2Config config = options->config;
    config.interrupted = &interrupted;
    Job *job = job_open(options->url, &config, error);
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return job;
}

gboolean command_engine(Job *job, const Options *options, Engine *engine, GError **error) {
    const Setting *setting = settings_find(options->settings, "hive.execution.engine");
    if (!options->engine && !setting) {
        return job_engine(job, engine, error);
    }
    int index = 0;
    gboolean known =
        options_choose("the engine", options->engine ? options->engine : setting->value,
                       ENGINE_NAMES, &index, error);
    *engine = (Engine)index;
    return known;
}

GPtrArray *command_settings(Job *job, const Options *options, Engine engine, GError **error) {
    g_autoptr(GPtrArray) settings = settings_new();
    for (guint i = 0; i < options->profiles->len; i++) {
        profile_select(options->profiles->pdata[i], engine, settings);
    }
    /* Before fitting, or a heap would be sized for a container that --hiveconf overrules. */
    for (guint i = 0; i < options->settings->len; i++) {
        const Setting *own = options->settings->pdata[i];
        g_ptr_array_remove(settings, settings_find(settings, own->key));
    }
    if (!memory_fit(job, settings, error)) {
        return NULL;
    }
    for (guint i = 0; i < options->settings->len; i++) {
        const Setting *own = options->settings->pdata[i];
        settings_put(settings, own->key, g_strdup(own->value), NULL);
    }
    return g_steal_pointer(&settings);
}

gboolean command_apply(Job *job, const Options *options, const char *place, const Setting *setting,
                       gboolean *took, GError **error) {
    g_auto(Outcome) outcome = {0};
    if (!setting_apply_own(job, setting->key, setting->value, &outcome, error)) {
        return FALSE;
    }
    *took = outcome.verdict == SETTING_APPLIED;
    if (!*took || !options->silent) {
        g_autofree char *description = outcome_describe(&outcome, setting->key, setting->value);
        report("%s%s", place, description);
    }
    return TRUE;
}

static gboolean apply_settings(Job *job, const Options *options, GError **error) {
    Engine engine = ENGINE_TEZ;
    if (options->profiles->len > 0 && !command_engine(job, options, &engine, error)) {
        return FALSE;
    }
    g_autoptr(GPtrArray) settings = command_settings(job, options, engine, error);
    if (!settings) {
        return FALSE;
    }
    if (options->profiles->len > 0 && settings->len == 0 && !options->silent) {
        report("the profile has no setting for %s", ENGINE_NAMES[engine]);
    }
    guint failures = 0;
    for (guint i = 0; i < settings->len; i++) {
        gboolean took = FALSE;
        if (!command_apply(job, options, "", settings->pdata[i], &took, error)) {
            return FALSE;
        }
        failures += !took;
    }
    return failures == 0 || options->allow_unapplied ||
           hs2_fail(error, HS2_ERROR_STATEMENT,
                    "%u of %u settings did not take, so nothing was run; --allow-unapplied goes on "
                    "without them",
                    failures, settings->len);
}

Job *command_start(const Options *options, GError **error) {
    g_autoptr(Job) job = command_connect(options, error);
    if (!job || !apply_settings(job, options, error) ||
        (options->native && !plugin_enable(job, options->jar, error))) {
        return NULL;
    }
    return g_steal_pointer(&job);
}

Job *command_start_as_admin(const Options *options, GError **error) {
    g_autoptr(Job) job = command_start(options, error);
    for (guint i = 0; job && i < options->init->len; i++) {
        const Statement *statement = options->init->pdata[i];
        if (!hs2_command(job->session, statement->text, error)) {
            g_prefix_error(error, "%s:%u: ", statement->file, statement->line);
            return NULL;
        }
    }
    return g_steal_pointer(&job);
}

void command_print_json(JsonArray *array) {
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, array);
    g_autofree char *text = json_to_string(root, TRUE);
    print("%s\n", text);
}
