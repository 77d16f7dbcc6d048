/* The server's plan for a statement, as a graph of operators that crosses shuffles. */
#pragma once

#include <json-glib/json-glib.h>

#include "job/job.h"

#define SCAN "TableScan"
#define SINK "Reduce Output Operator"
#define GROUP_BY "Group By Operator"
#define FILTER "Filter Operator"
#define WINDOW "PTF Operator"

typedef struct {
    const char *kind;
    JsonObject *json;
    const char *vertex;
    GPtrArray *parents; /* Those of a reducer's first operator are the sinks that feed it. */
    GPtrArray *children;
    gint64 rows; /* The optimizer's estimates of the output; 0 where it gives none. */
    gint64 bytes;
} Operator;

typedef struct {
    JsonNode *root;
    GPtrArray *operators;
    gboolean optimized; /* By the cost-based optimizer. */
    /* EXPLAIN FORMATTED lost that optimizer on the way, so another plan than this one will run. */
    gboolean misleading;
    gboolean limited_fetch; /* No job: the server reads rows until it has enough. */
} Plan;

/* `sql` must pass sql_is_plannable. */
Plan *plan_explain(Job *job, const char *sql, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Steps `*index` on to the next operator whose kind ends with `kind`; NULL after the last. */
const Operator *plan_next(const Plan *plan, const char *kind, guint *index);

/* Declares `name`, and runs the body for each such operator. */
#define FOR_EACH_OPERATOR(name, plan, kind)                                                        \
    guint name##_index = 0;                                                                        \
    for (const Operator *(name); ((name) = plan_next(plan, kind, &name##_index));)

gboolean operator_is(const Operator *op, const char *kind);

/* A text attribute, or "". Hive's keys end with a colon. */
const char *operator_text(const Operator *op, const char *key);

/* Whether an attribute of any shape, written as JSON, matches the regular expression. */
gboolean operator_has(const Operator *op, const char *key, const char *pattern);

/* The first parent or child, or NULL. */
const Operator *operator_parent(const Operator *op);
const Operator *operator_child(const Operator *op);

/* Tolerant readers: a member that is missing or of another type gives NULL or "". */
JsonObject *json_member_object(JsonObject *object, const char *key);
const char *json_member_text(JsonObject *object, const char *key);

/* The objects of a member. Hive writes one as itself, and several as an array. */
GPtrArray *json_member_objects(JsonObject *object, const char *key);
