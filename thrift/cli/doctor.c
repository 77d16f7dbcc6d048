/* Tries each part of the plugin on a temporary table, which ends with the session. */
#include <string.h>

#include "cli/commands.h"
#include "client/error.h"
#include "job/plugin.h"
#include "job/report.h"
#include "sql/text.h"

#define TABLE "hive_tune_doctor"
#define COUNT_QUERY "SELECT count(DISTINCT x) FROM " TABLE

typedef struct {
    Job *job;
    const Options *options;
    Engine engine;
    char *version;
} Doctor;

/* A step returns what it found, or fails with an HS2_ERROR_STATEMENT that says what is wrong. */
static char *examine_connection(Doctor *doctor, GError **error G_GNUC_UNUSED) {
    return g_strdup(hs2_session_address(doctor->job->session));
}

static char *examine_version(Doctor *doctor, GError **error) {
    doctor->version = hs2_session_info(doctor->job->session, HS2_INFO_VERSION, error);
    if (!doctor->version || !job_engine(doctor->job, &doctor->engine, error)) {
        return NULL;
    }
    if (doctor->engine != ENGINE_SPARK_SQL &&
        text_matches("^([01]|2\\.[012])\\.", doctor->version)) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "Hive %s", doctor->version);
        return NULL;
    }
    return g_strconcat(doctor->job->product, " ", doctor->version, NULL);
}

static gboolean supports_hook(const Doctor *doctor) {
    return doctor->engine == ENGINE_TEZ && text_matches("^(3\\.1|4)\\.", doctor->version);
}

static char *examine_engine(Doctor *doctor, GError **error G_GNUC_UNUSED) {
    return g_strconcat(ENGINE_NAMES[doctor->engine],
                       supports_hook(doctor) ? ""
                                             : "; the functions run row by row, since the hook "
                                               "needs Hive 3.1 or 4 on Tez",
                       NULL);
}

static char *examine_jar(Doctor *doctor, GError **error) {
    g_autofree char *added = NULL;
    if (!plugin_add_classes(doctor->job, doctor->options->jar, &added, error) ||
        !plugin_create_functions(doctor->job, error)) {
        return NULL;
    }
    return added ? g_strconcat(added, ", added to this session only", NULL)
                 : g_strdup("on the server's class path");
}

static gboolean create_table(Doctor *doctor, GError **error) {
    return hs2_command(doctor->job->session,
                       doctor->engine == ENGINE_SPARK_SQL
                           ? "CREATE TEMPORARY VIEW " TABLE " AS SELECT id % 2 AS x FROM range(3)"
                           : "CREATE TEMPORARY TABLE " TABLE
                             " STORED AS ORC AS SELECT explode(array(1L, 1L, 2L)) AS x",
                       error);
}

static char *examine_workers(Doctor *doctor, GError **error) {
    /* Under an aggregate, so that a task runs it and not HiveServer2 itself. */
    g_autofree char *answer =
        create_table(doctor, error)
            ? job_query_text(doctor->job, error,
                             "SELECT concat(native_distinct_count(x), ' ', max(v)) FROM "
                             "(SELECT x, native_version() AS v FROM " TABLE ") t")
            : NULL;
    if (answer && !g_str_has_prefix(answer, "2 ")) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "the count of 1, 1, 2 came out as %s", answer);
        return NULL;
    }
    return answer ? g_strconcat("a task loaded ", answer + 2, NULL) : NULL;
}

static char *examine_hook(Doctor *doctor, GError **error) {
    g_autofree char *hooks = NULL;
    if (!setting_read(doctor->job, PLUGIN_HOOK_KEY, &hooks, error) ||
        !plugin_add_hook(doctor->job, error)) {
        return NULL;
    }
    g_autofree char *plan = job_query_text(doctor->job, error, "EXPLAIN " COUNT_QUERY);
    if (plan && !strstr(plan, "native_distinct_count")) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "it is set, but did not rewrite count(DISTINCT)");
        return NULL;
    }
    return plan ? g_strconcat("rewrites count(DISTINCT)",
                              list_contains(hooks, PLUGIN_HOOK)
                                  ? ""
                                  : "; set for this session only, see 'hive-tune install'",
                              NULL)
                : NULL;
}

static char *examine_vectorization(Doctor *doctor, GError **error) {
    /* Hive 3 would show its short plan, which does not tell. */
    if (!setting_require(doctor->job, "hive.explain.user", "false", error)) {
        return NULL;
    }
    g_autofree char *plan =
        job_query_text(doctor->job, error, "EXPLAIN VECTORIZATION ONLY SUMMARY " COUNT_QUERY);
    g_autofree char *count = plan ? job_query_text(doctor->job, error, COUNT_QUERY) : NULL;
    if (!count) {
        return NULL;
    }
    g_autofree char *obstacle =
        text_capture("(?:notVectorizedReason|enabledConditionsNotMet): (.*)", plan);
    if (obstacle || !strstr(plan, "vectorized: true")) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "the plan runs row by row: %s",
                 obstacle ? obstacle : "no vertex is vectorized");
        return NULL;
    }
    if (strcmp(count, "2") != 0) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "the count of 1, 1, 2 came out as %s", count);
        return NULL;
    }
    return g_strdup("every vertex is, and the count is right");
}

static const struct {
    const char *name;
    char *(*examine)(Doctor *doctor, GError **error);
    gboolean needs_hook;
    const char *remedy;
} STEPS[] = {
    {"connection", examine_connection, FALSE, ""},
    {"version", examine_version, FALSE, "The plugin needs Hive 2.3 or later, or Spark SQL."},
    {"engine", examine_engine, FALSE, ""},
    {"jar", examine_jar, FALSE,
     "Put hive-native.jar where the server can read it, and run 'hive-tune install --jar URI'."},
    {"workers", examine_workers, FALSE,
     "Workers need Linux on x86-64 or AArch64, and a temporary folder that allows execution. You "
     "need the right to create a temporary table."},
    {"hook", examine_hook, TRUE,
     "Add the lines that 'hive-tune install' prints to hive-site.xml. Keep hivenative.mode at "
     "rewrite, and LLAP off."},
    {"vectorized", examine_vectorization, TRUE,
     "Set hive.vectorized.execution.enabled and hive.vectorized.execution.reduce.enabled to true."},
};

static gboolean examine_all(Doctor *doctor, GError **error) {
    gboolean healthy = TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        if (!healthy || (STEPS[i].needs_hook && !supports_hook(doctor))) {
            print("skipped  %s\n", STEPS[i].name);
            continue;
        }
        g_autoptr(GError) cause = NULL;
        g_autofree char *finding = STEPS[i].examine(doctor, &cause);
        if (!job_survives(&cause, error)) {
            return FALSE;
        }
        healthy = finding != NULL;
        if (healthy) {
            print("ok       %-11s %s\n", STEPS[i].name, finding);
        } else {
            print("FAILED   %-11s %s\n%21s%s\n", STEPS[i].name, cause->message, "",
                  STEPS[i].remedy);
        }
        if (!report_flush(error)) {
            return FALSE;
        }
    }
    return healthy;
}

static gboolean diagnose(const Options *options, GError **error) {
    g_autoptr(Job) job = command_start_as_admin(options, error);
    Doctor doctor = {.job = job, .options = options};
    gboolean healthy = job && examine_all(&doctor, error);
    g_free(doctor.version);
    return healthy;
}

const Command COMMAND_DOCTOR = {
    "doctor", "Says which parts of the plugin work on this server, and how to mend the rest.",
    "Examples:\n"
    "  hive-tune doctor -u jdbc:hive2://hs2:10000/\n"
    "  hive-tune doctor --jar hdfs:///apps/hive-native.jar\n",
    FLAGS_JAR, diagnose};
