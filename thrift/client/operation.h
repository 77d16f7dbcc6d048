/* A statement on the server, from submission to its last row. */
#pragma once

#include "client/batch.h"
#include "client/session.h"

typedef struct {
    const GPtrArray *headers; /* Strings. */
    const GPtrArray *rows;    /* For each vertex, a GPtrArray of strings. */
    double fraction;
    const char *footer;
} Hs2Progress;

/* Each callback may be NULL, which also saves the calls that would feed it. */
typedef struct {
    void (*on_query_id)(const char *id, gpointer data);
    void (*on_progress)(const Hs2Progress *progress, gpointer data);
    void (*on_log)(const char *line, gpointer data);
    gpointer data;
} Hs2Watcher;

typedef struct {
    char *name;
    Hs2Type type;
} Hs2Column;

typedef struct Hs2Operation Hs2Operation;

/* Submits `sql`, exactly once, and waits for it to finish. `watcher` may be NULL. */
Hs2Operation *hs2_execute(Hs2Session *session, const char *sql, const Hs2Watcher *watcher,
                          GError **error);
void hs2_operation_close(Hs2Operation *operation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Operation, hs2_operation_close)

gboolean hs2_operation_has_rows(const Hs2Operation *operation);

/* Hs2Column, owned by the operation. Ask before the first fetch. */
const GArray *hs2_operation_columns(Hs2Operation *operation, GError **error);

/* The next rows; an empty batch is the last. The server prepares the following one meanwhile. */
Hs2Batch *hs2_operation_fetch(Hs2Operation *operation, GError **error);

/* Runs a statement with a small result. Each row is a GStrv, with "" for NULL. */
GPtrArray *hs2_query(Hs2Session *session, const char *sql, GError **error);

/* Runs a statement for its effect. */
gboolean hs2_command(Hs2Session *session, const char *sql, GError **error);
