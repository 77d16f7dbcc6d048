#include "advice/walk.h"

#include <string.h>

#include "client/error.h"
#include "sql/lexer.h"
#include "sql/query.h"
#include "sql/text.h"

void step_clear(Step *step) {
    g_free(step->sql);
    g_clear_pointer(&step->plan, plan_free);
    g_free(step->key);
    g_free(step->value);
    outcome_clear(&step->outcome);
    g_free(step->problem);
}

static gboolean follow_setting(Job *job, Step *step, GError **error) {
    step->kind = STEP_SETTING;
    if (step->value && g_str_has_prefix(step->key, "system:")) {
        /* On the server this would change the JVM, for every session. */
        g_hash_table_insert(job->variables, g_strdup(step->key), g_strdup(step->value));
        step->kind = STEP_PASSED;
        return TRUE;
    }
    return !step->value || setting_apply_own(job, step->key, step->value, &step->outcome, error);
}

static gboolean plan_statement(Job *job, Step *step, GError **error) {
    g_autoptr(GError) cause = NULL;
    step->kind = STEP_PLANNED;
    step->plan = plan_explain(job, step->sql, &cause);
    /* A job that drops and creates a table finds it left from its last run. */
    char *query =
        cause && strstr(cause->message, "already exists") ? sql_query_part(step->sql) : NULL;
    if (query) {
        g_free(step->sql);
        step->sql = query;
        step->plan = plan_explain(job, query, error);
    } else if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    return step->plan != NULL;
}

static gboolean follow(Walk *walk, Step *step, GError **error) {
    step->kind = STEP_PASSED;
    if (sql_parse_set(step->sql, &step->key, &step->value)) {
        return follow_setting(walk->job, step, error);
    }
    if (sql_starts_with(step->sql, "use")) {
        walk->lost_database = !hs2_command(walk->job->session, step->sql, error);
        return !walk->lost_database;
    }
    if (sql_starts_with(step->sql, "reset")) {
        return hs2_command(walk->job->session, step->sql, error);
    }
    if (!sql_is_plannable(step->sql)) {
        return sql_is_administrative(step->sql) ||
               hs2_fail(error, HS2_ERROR_STATEMENT, "its first word starts no known statement");
    }
    return walk->lost_database
               ? hs2_fail(error, HS2_ERROR_STATEMENT, "the USE before it could not be followed")
               : plan_statement(walk->job, step, error);
}

gboolean walk_step(Walk *walk, const Statement *statement, Step *step, GError **error) {
    g_autoptr(GError) cause = NULL;
    *step = (Step){.sql = job_expand(walk->job, statement->text, &cause)};
    if (step->sql && follow(walk, step, &cause)) {
        return TRUE;
    }
    walk->lost_database |= sql_starts_with(statement->text, "use");
    step->kind = step->sql ? STEP_UNPLANNED : STEP_UNRESOLVED;
    step->problem = text_replace(SERVER_ERROR_PREFIX "|\\n[\\s\\S]*", cause->message, "");
    return job_survives(&cause, error);
}
