/* A session together with what a script builds up in it: variables, and settings of its own. */
#pragma once

#include "client/operation.h"

/* The start of Hive's error messages, which says nothing. */
#define SERVER_ERROR_PREFIX "^Error while \\w+ statement: (FAILED: )?"

typedef enum { ENGINE_TEZ, ENGINE_MR, ENGINE_SPARK, ENGINE_SPARK_SQL, ENGINE_COUNT } Engine;

/* "tez", "mr", "spark" (Hive on Spark) and "spark-sql" (Spark's Thrift Server). */
extern const char *const ENGINE_NAMES[ENGINE_COUNT + 1];

typedef struct {
    Hs2Session *session;
    GHashTable *variables;
    GHashTable *chosen; /* The keys that the user has set; derived settings leave them alone. */
    char *product;      /* Use job_engine. */
} Job;

Job *job_open(const Hs2Url *url, const Hs2Config *config, GError **error);
void job_close(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_close)

gboolean job_engine(Job *job, Engine *engine, GError **error);

/* Substitutes variables. One without a value is an HS2_ERROR_STATEMENT: left in, it would quietly
 * match no partition. */
char *job_expand(Job *job, const char *text, GError **error);

/* Runs SQL and joins the first column of its rows with newlines. */
char *job_query_text(Job *job, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Takes `cause`. Returns TRUE if the server merely said no; else moves it to `error`. */
gboolean job_survives(GError **cause, GError **error);
