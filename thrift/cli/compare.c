/* Times each query of a script as it is and tuned, and compares the rows. It never writes. */
#include <math.h>
#include <string.h>

#include "advice/derive.h"
#include "cli/commands.h"
#include "client/error.h"
#include "job/plugin.h"
#include "job/report.h"
#include "sql/query.h"
#include "sql/script.h"
#include "sql/text.h"

/* The statements that change nothing but the session. */
#define SESSION_ONLY                                                                               \
    "^(set\\s++(?!system:)|use\\s|reset\\b|add\\s+jars?\\s|create\\s+temporary\\s+(function|"      \
    "macro)\\s)"

/* The rows as a multiset: their number, and the sum of their SHA-256 hashes. */
typedef struct {
    guint64 rows;
    guint64 sum[4];
    guint64 has_floats;
} Digest;

typedef struct {
    double best_seconds;
    Digest digest;
    gboolean steady; /* Every run gave the same rows. */
} Side;

static void add_batch(Digest *digest, const Hs2Batch *batch) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GString) cell = g_string_new("");
    for (guint row = 0; row < hs2_batch_rows(batch); row++, digest->rows++) {
        g_checksum_reset(hash);
        for (guint column = 0; column < hs2_batch_columns(batch); column++) {
            gboolean present =
                hs2_batch_append(batch, row, column, HS2_TYPE_STRING, g_string_truncate(cell, 0));
            gint64 length = present ? (gint64)cell->len : -1;
            g_checksum_update(hash, (const guchar *)&length, sizeof length);
            g_checksum_update(hash, (const guchar *)cell->str, (gssize)cell->len);
        }
        guint64 words[4];
        gsize size = sizeof words;
        g_checksum_get_digest(hash, (guint8 *)words, &size);
        for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
            digest->sum[i] += words[i];
        }
    }
}

static gboolean digest_query(Job *job, const char *query, Digest *digest, GError **error) {
    g_autoptr(Hs2Operation) operation = hs2_execute(job->session, query, NULL, error);
    const GArray *columns = operation ? hs2_operation_columns(operation, error) : NULL;
    for (guint i = 0; columns && i < columns->len; i++) {
        Hs2Type type = g_array_index(columns, Hs2Column, i).type;
        digest->has_floats |= type == HS2_TYPE_FLOAT || type == HS2_TYPE_DOUBLE;
    }
    while (columns) {
        g_autoptr(Hs2Batch) batch = hs2_operation_fetch(operation, error);
        if (!batch || hs2_batch_rows(batch) == 0) {
            return batch != NULL;
        }
        add_batch(digest, batch);
    }
    return FALSE;
}

/* Carries out a statement that only prepares the session, or else gives its query part. */
static gboolean take_in(Job *job, const Options *options, const Statement *statement, char **query,
                        GError **error) {
    g_autofree char *sql = job_expand(job, statement->text, error);
    g_autofree char *key = NULL;
    g_autofree char *value = NULL;
    gboolean done = FALSE;
    if (sql && !text_matches(SESSION_ONLY, sql)) {
        *query = sql_query_part(sql);
        done = *query || hs2_fail(error, HS2_ERROR_USAGE,
                                  "compare never writes, and takes only SET, USE, queries, and "
                                  "a plain INSERT ... SELECT or CREATE TABLE ... AS");
    } else if (sql && sql_parse_set(sql, &key, &value) && value) {
        gboolean took = FALSE;
        done = command_apply(job, options, "", &(Setting){key, value, NULL}, &took, error) &&
               (took || options->allow_unapplied ||
                hs2_fail(error, HS2_ERROR_STATEMENT, "the setting did not take"));
    } else if (sql) {
        done = hs2_command(job->session, sql, error);
    }
    if (!done) {
        g_prefix_error(error, "%s:%u: ", statement->file, statement->line);
    }
    return done;
}

/* Changes a setting only where the server has it, and it is not so already. */
static gboolean ensure(Job *job, const char *key, const char *value, GError **error) {
    g_autofree char *now = NULL;
    return setting_read(job, key, &now, error) && (!now || setting_require(job, key, value, error));
}

/* A fresh session, ready for the query of statement `index`. */
static Job *prepare(const Options *options, const GPtrArray *script, guint index, char **query,
                    GError **error) {
    g_autoptr(Job) job = command_start(options, error);
    for (guint i = 0; job && i <= index; i++) {
        g_clear_pointer(query, g_free);
        if (!take_in(job, options, script->pdata[i], query, error)) {
            return NULL;
        }
    }
    g_autofree char *hooks = NULL;
    if (!job || !ensure(job, "hive.query.results.cache.enabled", "false", error) ||
        !setting_read(job, PLUGIN_HOOK_KEY, &hooks, error) ||
        (!options->native && list_contains(hooks, PLUGIN_HOOK) &&
         !setting_require(job, "hivenative.mode", "off", error))) {
        return NULL;
    }
    return g_steal_pointer(&job);
}

static gboolean run_once(const Options *options, const GPtrArray *script, guint index, Side *side,
                         GError **error) {
    g_autofree char *query = NULL;
    g_autoptr(Job) job = prepare(options, script, index, &query, error);
    gboolean first = isinf(side->best_seconds);
    g_autoptr(GPtrArray) undo = settings_new();
    if (!job ||
        (options->tune && !derive_and_apply(job, query, first ? "  " : NULL, undo, error))) {
        return FALSE;
    }
    Digest digest = {0};
    gint64 start = g_get_monotonic_time();
    if (!digest_query(job, query, &digest, error)) {
        return FALSE;
    }
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    print("  %-5s %9.2f s  %" G_GUINT64_FORMAT " rows\n", options->tune ? "tuned" : "plain",
          seconds, digest.rows);
    side->steady &= first || memcmp(&digest, &side->digest, sizeof digest) == 0;
    side->digest = digest;
    side->best_seconds = MIN(side->best_seconds, seconds);
    return report_flush(error);
}

static gboolean conclude(const Side *plain, const Side *tuned) {
    gboolean equal = tuned->steady && memcmp(&plain->digest, &tuned->digest, sizeof(Digest)) == 0;
    const char *verdict = equal ? "the rows are equal" : "the rows DIFFER";
    print("  best: plain %.2f s, tuned %.2f s; ratio %.2f; %s\n", plain->best_seconds,
          tuned->best_seconds, plain->best_seconds / tuned->best_seconds,
          plain->steady ? verdict : "inconclusive, as two plain runs gave different rows");
    if (!equal && plain->digest.has_floats) {
        print(
            "  A sum of FLOAT or DOUBLE depends on the order of its terms; round it to compare.\n");
    }
    return plain->steady && equal;
}

/* `sides` holds the plain options, then the tuned ones. */
static gboolean compare_query(const Options sides[static 2], const GPtrArray *script, guint index,
                              gboolean *equal, GError **error) {
    const Statement *statement = script->pdata[index];
    print("%s:%u:\n", statement->file, statement->line);
    Side results[] = {{.best_seconds = INFINITY, .steady = TRUE},
                      {.best_seconds = INFINITY, .steady = TRUE}};
    /* Plain, tuned, tuned, plain: a cache that warms, or a load that drifts, favours neither. */
    for (int run = 0; run < 2 * sides[0].runs; run++) {
        int side = (run + 1) / 2 % 2;
        if (!run_once(&sides[side], script, index, &results[side], error)) {
            return FALSE;
        }
    }
    *equal &= conclude(&results[0], &results[1]);
    return TRUE;
}

/* Goes through the whole script once, so that a refusal comes before any query has run. */
static GArray *find_queries(const Options *tuned, const GPtrArray *script, GError **error) {
    g_autoptr(Job) job = command_start(tuned, error);
    g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; job && i < script->len; i++) {
        g_autofree char *query = NULL;
        if (!take_in(job, tuned, script->pdata[i], &query, error)) {
            return NULL;
        }
        if (query) {
            g_array_append_val(indexes, i);
        }
    }
    if (job && indexes->len == 0) {
        hs2_fail(error, HS2_ERROR_USAGE, "there is no query to compare");
    }
    return indexes->len > 0 ? g_steal_pointer(&indexes) : NULL;
}

static gboolean compare(const Options *options, GError **error) {
    if (options->runs < 2 || options->runs > 1000) {
        return hs2_fail(error, HS2_ERROR_USAGE, "--runs must be from 2 to 1000");
    }
    g_autoptr(GPtrArray) script = g_ptr_array_new();
    g_ptr_array_extend(script, options->init, NULL, NULL);
    g_ptr_array_extend(script, options->script, NULL, NULL);
    g_autoptr(GPtrArray) no_profiles = g_ptr_array_new();
    Options sides[] = {*options, *options}; /* These borrow all that they point to. */
    sides[0].profiles = no_profiles;
    sides[0].settings = options->url_settings;
    sides[1].native = !options->without_native;
    sides[1].tune = TRUE;
    g_autoptr(GArray) indexes = find_queries(&sides[1], script, error);
    sides[0].silent = sides[1].silent = TRUE;
    gboolean equal = TRUE;
    for (guint i = 0; indexes && i < indexes->len; i++) {
        if (!compare_query(sides, script, g_array_index(indexes, guint, i), &equal, error)) {
            return FALSE;
        }
    }
    return indexes && equal;
}

const Command COMMAND_COMPARE = {
    "compare", "Times a query as it is and tuned, and says whether the rows are equal.",
    "The tuned side gets the derived settings, --profile, --hiveconf and the plugin. Both sides "
    "get\n"
    "the URL's settings and the script's own.\n\n"
    "Examples:\n"
    "  hive-tune compare -e 'SELECT count(DISTINCT ip) FROM visits'\n"
    "  hive-tune compare --no-native --hiveconf hive.map.aggr=false --runs 3 nightly.sql\n",
    FLAGS_SCRIPT | FLAGS_JAR | FLAGS_COMPARE, compare};
