#include "advice/derive.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "job/report.h"
#include "sql/query.h"
#include "sql/script.h"

typedef struct {
    Job *job;
    const Options *options;
    OutputStyle style;
    gboolean failed;
} Run;

static gboolean execute(Run *run, const char *place, const char *sql, GError **error) {
    gint64 start = g_get_monotonic_time();
    Progress progress = {.place = place};
    Hs2Watcher watcher = progress_watcher(&progress, run->options);
    g_autoptr(Hs2Operation) operation = hs2_execute(run->job->session, sql, &watcher, error);
    progress_erase(&progress);
    guint64 rows = 0;
    if (!operation || (hs2_operation_has_rows(operation) &&
                       !output_result(operation, &run->style, &rows, error))) {
        return FALSE;
    }
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (run->options->silent) {
        return TRUE;
    }
    if (hs2_operation_has_rows(operation)) {
        report("%s%" G_GUINT64_FORMAT " row%s in %.3f s", place, rows, rows == 1 ? "" : "s",
               seconds);
    } else {
        report("%sdone in %.3f s", place, seconds);
    }
    return TRUE;
}

static gboolean execute_tuned(Run *run, const char *place, const char *sql, GError **error) {
    g_autoptr(GPtrArray) undo = settings_new();
    g_autoptr(GError) cause = NULL;
    if (derive_and_apply(run->job, sql, run->options->silent ? NULL : place, undo, &cause)) {
        execute(run, place, sql, &cause);
    }
    if (!job_survives(&cause, error)) {
        return FALSE;
    }
    for (guint i = 0; i < undo->len; i++) {
        const Setting *previous = undo->pdata[i];
        if (!setting_require(run->job, previous->key, previous->value, error)) {
            return FALSE;
        }
    }
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    return TRUE;
}

static gboolean run_statement(Run *run, const char *place, const char *text, GError **error) {
    g_autofree char *sql = job_expand(run->job, text, error);
    g_autofree char *key = NULL;
    g_autofree char *value = NULL;
    if (!sql) {
        return FALSE;
    }
    if (!sql_parse_set(sql, &key, &value) || !value) {
        gboolean tune = run->options->tune && sql_is_plannable(sql);
        return (tune ? execute_tuned : execute)(run, place, sql, error);
    }
    gboolean took = FALSE;
    return command_apply(run->job, run->options, place, &(Setting){key, value, NULL}, &took,
                         error) &&
           (took || run->options->allow_unapplied);
}

static gboolean run_script(Run *run, const GPtrArray *script, GError **error) {
    for (guint i = 0; i < script->len; i++) {
        const Statement *statement = script->pdata[i];
        g_autofree char *place = g_strdup_printf("%s:%u: ", statement->file, statement->line);
        g_autoptr(GError) cause = NULL;
        if (run_statement(run, place, statement->text, &cause)) {
            continue;
        }
        g_prefix_error(&cause, "%s", place);
        if (!job_survives(&cause, error)) {
            return FALSE;
        }
        if (cause) {
            report("hive-tune: %s", cause->message);
        }
        run->failed = TRUE;
        if (!run->options->force) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean run_job(const Options *options, GError **error) {
    int format = 0;
    if (!options_choose("--outputformat", options->format, OUTPUT_FORMAT_NAMES, &format, error)) {
        return FALSE;
    }
    g_autoptr(Job) job = command_start(options, error);
    Run run = {.job = job,
               .options = options,
               .style = {(OutputFormat)format, options->show_header, options->quote,
                         options->null_as_empty ? "" : "NULL"}};
    return job && run_script(&run, options->init, error) &&
           run_script(&run, options->script, error) && !run.failed;
}

const Command COMMAND_RUN = {
    "run", "Applies settings, reads each back, and runs a job in that session.",
    "Examples:\n"
    "  hive-tune run -u jdbc:hive2://hs2:10000/logs -n ann -w ~/.hive-password -e 'SHOW TABLES'\n"
    "  hive-tune run --profile large-memory --hivevar dt=2024-01-31 -f nightly.sql\n"
    "  hive-tune run --native --silent --outputformat=csv2 report.sql > report.csv\n",
    FLAGS_SCRIPT | FLAGS_NATIVE | FLAGS_JAR | FLAGS_RUN, run_job};
