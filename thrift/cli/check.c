#include <string.h>

#include "advice/rules/rules.h"
#include "advice/walk.h"
#include "cli/commands.h"
#include "job/report.h"
#include "sql/text.h"

typedef struct {
    const Options *options;
    GPtrArray *findings;
    guint statements;
    guint checked;
} Check;

/* The engine that the next query will get, since scripts often choose it after its settings. */
static char *coming_engine(Job *job, const GPtrArray *script, guint index, GError **error) {
    Engine engine = ENGINE_TEZ;
    if (!job_engine(job, &engine, error)) {
        return NULL;
    }
    char *name = g_strdup(ENGINE_NAMES[engine]);
    for (; index < script->len; index++) {
        const char *text = ((const Statement *)script->pdata[index])->text;
        if (!text_matches("^(set|use|add)\\s", text)) {
            break;
        }
        char *chosen = text_capture("^set\\s+hive\\.execution\\.engine\\s*=\\s*(\\w+)", text);
        if (chosen) {
            g_free(name);
            name = chosen;
        }
    }
    return name;
}

static void report_unchecked(Inspection *inspection, const char *problem) {
    gboolean syntax = g_str_has_prefix(problem, "ParseException");
    inspection_report(
        inspection,
        (Finding){
            .rule = syntax ? "syntax" : "not-checked",
            .severity = syntax ? SEVERITY_ERROR : SEVERITY_UNCHECKED,
            .message = g_strdup(problem),
            .fix = g_strdup(syntax ? "Mend the statement; the server counts lines from its first."
                                   : "Check it by hand; or, if it needs what the job creates, "
                                     "check again after the job has run.")});
}

static gboolean check_statement(Check *check, Walk *walk, Catalog *catalog, const GPtrArray *script,
                                guint index, GError **error) {
    g_auto(Step) step = {0};
    if (!walk_step(walk, script->pdata[index], &step, error)) {
        return FALSE;
    }
    Inspection inspection = {.catalog = catalog,
                             .statement = script->pdata[index],
                             .sql = step.sql,
                             .plan = step.plan,
                             .min_rows = check->options->min_rows,
                             .findings = check->findings};
    if (step.kind == STEP_PLANNED) {
        inspection_run(&inspection);
    } else if (step.kind == STEP_SETTING) {
        g_autofree char *engine = coming_engine(walk->job, script, index, &catalog->error);
        if (engine) {
            rule_useless_setting(&inspection, step.key, step.value ? &step.outcome : NULL, engine);
        }
    } else if (step.kind == STEP_UNRESOLVED) {
        inspection_report(&inspection,
                          (Finding){.rule = "unresolved-variable",
                                    .severity = SEVERITY_ERROR,
                                    .message = g_strdup(step.problem),
                                    .fix = g_strdup("Give it one with --hivevar NAME=VALUE.")});
    }
    g_autoptr(GError) cause = g_steal_pointer(&catalog->error);
    if (!job_survives(&cause, error)) {
        return FALSE;
    }
    if (cause || step.kind == STEP_UNPLANNED) {
        report_unchecked(&inspection, cause ? cause->message : step.problem);
    }
    check->statements++;
    check->checked += !cause && !step.problem;
    return TRUE;
}

/* Each file is a job, and gets a session of its own. Returns with `*index` past that file. */
static gboolean check_file(Check *check, guint *index, GError **error) {
    const Options *options = check->options;
    g_autoptr(Job) job = command_start(options, error);
    if (!job) {
        return FALSE;
    }
    Walk walk = {.job = job};
    g_autoptr(Catalog) catalog = catalog_new(job, options->sample);
    /* The findings of -i files are reported with the first job only. */
    g_autoptr(GPtrArray) repeats = findings_new();
    Check again = {.options = options, .findings = repeats};
    for (guint i = 0; i < options->init->len; i++) {
        if (!check_statement(*index ? &again : check, &walk, catalog, options->init, i, error)) {
            return FALSE;
        }
    }
    Statement **statements = (Statement **)options->script->pdata;
    for (guint first = *index; *index < options->script->len &&
                               strcmp(statements[*index]->file, statements[first]->file) == 0;
         (*index)++) {
        if (!check_statement(check, &walk, catalog, options->script, *index, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static char *headline(const Finding *finding) {
    return g_strdup_printf("%s:%u: %s [%s] %s", finding->statement->file, finding->statement->line,
                           SEVERITY_NAMES[finding->severity], finding->rule, finding->message);
}

static void print_text(const GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *line = headline(finding);
        print("%s\n    fix%s: %s\n", line, finding->changes_results ? " (changes results)" : "",
              finding->fix);
    }
}

static void print_json(const GPtrArray *findings) {
    JsonArray *array = json_array_new();
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *file = g_utf8_make_valid(finding->statement->file, -1);
        JsonObject *object = json_object_new();
        json_object_set_string_member(object, "rule", finding->rule);
        json_object_set_string_member(object, "severity", SEVERITY_NAMES[finding->severity]);
        json_object_set_string_member(object, "file", file);
        json_object_set_int_member(object, "line", finding->statement->line);
        json_object_set_string_member(object, "message", finding->message);
        json_object_set_string_member(object, "fix", finding->fix);
        json_object_set_boolean_member(object, "changes_results", finding->changes_results);
        json_array_add_object_element(array, object);
    }
    command_print_json(array);
}

static gboolean write_costs(const GPtrArray *findings, const char *path, GError **error) {
    g_autoptr(GString) table = g_string_new("");
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *line = g_strdelimit(headline(finding), "\n", ' ');
        g_string_append_printf(table, "%s\t%" G_GINT64_FORMAT "\t%s\n",
                               SEVERITY_NAMES[finding->severity], finding->cost, line);
    }
    return g_file_set_contents(path, table->str, (gssize)table->len, error);
}

static gboolean passes(const GPtrArray *findings, Severity level) {
    for (guint i = 0; i < findings->len; i++) {
        Severity severity = ((const Finding *)findings->pdata[i])->severity;
        /* "unchecked" is the default level, made stricter. */
        if (level == SEVERITY_UNCHECKED ? severity >= SEVERITY_WARNING
                                        : severity >= level && severity != SEVERITY_UNCHECKED) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean check_jobs(const Options *options, GError **error) {
    static const char *const FORMATS[] = {"text", "json", NULL};
    int json = 0;
    int level = 0;
    if (!options_choose("--format", options->format, FORMATS, &json, error) ||
        !options_choose("--fail-on", options->fail_on ? options->fail_on : "warning",
                        SEVERITY_NAMES, &level, error)) {
        return FALSE;
    }
    g_autoptr(GPtrArray) findings = findings_new();
    Check check = {.options = options, .findings = findings};
    guint index = 0;
    do {
        if (!check_file(&check, &index, error)) {
            return FALSE;
        }
    } while (index < options->script->len);
    (json ? print_json : print_text)(findings);
    g_autofree char *total =
        g_strdup_printf("checked %u of %u statements", check.checked, check.statements);
    if (json) {
        report("%s", total);
    } else {
        print("%s\n", total);
    }
    return (!options->costs || write_costs(findings, options->costs, error)) &&
           passes(findings, (Severity)level);
}

const Command COMMAND_CHECK = {
    "check", "Reports a job's mistakes from the server's plans, without running it.",
    "Examples:\n"
    "  hive-tune check --hivevar dt=2024-01-31 nightly.sql\n"
    "  hive-tune check --sample --format json --fail-on unchecked jobs/*.sql\n",
    FLAGS_SCRIPT | FLAGS_NATIVE | FLAGS_JAR | FLAGS_CHECK, check_jobs};
