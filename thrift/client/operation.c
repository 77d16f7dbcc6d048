#include "client/operation.h"

#include "client/error.h"
#include "client/session_private.h"

enum { INITIALIZED, RUNNING, FINISHED, CANCELED, CLOSED, FAILED, UNKNOWN, PENDING, TIMED_OUT };
enum { FROM_ROWS, FROM_LOG };

enum {
    /* The first fetch is small, because the rows may be wide. Later ones aim at FETCH_BYTES. */
    FIRST_FETCH_ROWS = 100,
    MAX_FETCH_ROWS = 10000, /* Hive's default cap; it logs a warning for each larger request. */
    FETCH_BYTES = 2 << 20,
    LOG_LINES = 1000,
    MAX_POLL_PAUSE_US = 250000,
};

struct Hs2Operation {
    Hs2Session *session;
    WireOperationHandle *handle;
    GArray *columns;
    gboolean fetch_pending;
};

static gboolean is_interrupted(const Hs2Session *session) {
    return session->interrupted && *session->interrupted;
}

static gboolean tell(Hs2Operation *operation, const char *method, GError **error) {
    HS2_MESSAGE(WireOperationRequest, request, WIRE_TYPE_OPERATION_REQUEST, "operation",
                operation->handle);
    HS2_MESSAGE(WireStatusReply, reply, WIRE_TYPE_STATUS_REPLY);
    return hs2_session_call(operation->session, method, request, reply, reply->status, error);
}

static gboolean request_fetch(Hs2Operation *operation, int source, gint64 rows, GError **error) {
    HS2_MESSAGE(WireFetchRequest, request, WIRE_TYPE_FETCH_REQUEST, "operation", operation->handle,
                "max_rows", rows, "source", source);
    operation->fetch_pending =
        hs2_protocol_send(operation->session->protocol, "FetchResults", request, error);
    return operation->fetch_pending;
}

static Hs2Batch *receive_fetch(Hs2Operation *operation, GError **error) {
    HS2_MESSAGE(WireFetchReply, reply, WIRE_TYPE_FETCH_REPLY);
    operation->fetch_pending = FALSE;
    return hs2_session_receive(operation->session, reply, reply->status, error)
               ? hs2_batch_new(reply->rows, error)
               : NULL;
}

/* The id and the log are extras: old servers have neither, and the next poll shows a lost link. */
static void report_query_id(Hs2Operation *operation, const Hs2Watcher *watcher) {
    Hs2Protocol *protocol = operation->session->protocol;
    HS2_MESSAGE(WireOperationRequest, request, WIRE_TYPE_OPERATION_REQUEST, "operation",
                operation->handle);
    HS2_MESSAGE(WireQueryIdReply, reply, WIRE_TYPE_QUERY_ID_REPLY);
    if (hs2_protocol_send(protocol, "GetQueryId", request, NULL) &&
        hs2_protocol_receive(protocol, reply, NULL) && reply->id && *reply->id) {
        watcher->on_query_id(reply->id, watcher->data);
    }
}

static void report_log(Hs2Operation *operation, const Hs2Watcher *watcher) {
    g_autoptr(GString) line = g_string_new("");
    for (guint count = LOG_LINES; count == LOG_LINES;) {
        g_autoptr(Hs2Batch) lines = request_fetch(operation, FROM_LOG, LOG_LINES, NULL)
                                        ? receive_fetch(operation, NULL)
                                        : NULL;
        count = lines ? hs2_batch_rows(lines) : 0;
        for (guint i = 0; i < count; i++) {
            hs2_batch_append(lines, i, 0, HS2_TYPE_STRING, g_string_truncate(line, 0));
            watcher->on_log(line->str, watcher->data);
        }
    }
}

static void report_progress(const WireProgress *wire, const Hs2Watcher *watcher) {
    if (watcher->on_progress && wire->rows->len > 0) {
        Hs2Progress progress = {wire->headers, wire->rows, wire->fraction,
                                wire->footer ? wire->footer : ""};
        watcher->on_progress(&progress, watcher->data);
    }
}

static gboolean conclude(Hs2Operation *operation, const WirePollReply *reply, GError **error) {
    switch (reply->state) {
    case FINISHED:
        if (reply->__isset_has_result_set) { /* Known only now, if the server compiled lazily. */
            operation->handle->has_result_set = reply->has_result_set;
        }
        return TRUE;
    case CANCELED:
    case CLOSED:
        return hs2_fail(error, HS2_ERROR_STATEMENT, "the statement was cancelled on the server");
    case TIMED_OUT:
        return hs2_fail(error, HS2_ERROR_STATEMENT, "the statement ran out of time");
    case FAILED:
        return hs2_fail_as_told(error, HS2_ERROR_STATEMENT,
                                reply->message ? reply->message : "the statement failed");
    default:
        return hs2_fail(error, HS2_ERROR_LOST, "the server does not know the statement's state");
    }
}

static gboolean await(Hs2Operation *operation, const Hs2Watcher *watcher, GError **error) {
    HS2_MESSAGE(WirePollRequest, request, WIRE_TYPE_POLL_REQUEST, "operation", operation->handle,
                "with_progress", watcher->on_progress != NULL);
    for (gint64 pause = 1000;; pause = MIN(pause * 2, MAX_POLL_PAUSE_US)) {
        gint64 next_poll = g_get_monotonic_time() + pause;
        HS2_MESSAGE(WirePollReply, reply, WIRE_TYPE_POLL_REPLY);
        if (!hs2_session_call(operation->session, "GetOperationStatus", request, reply,
                              reply->status, error)) {
            return FALSE;
        }
        if (watcher->on_log) {
            report_log(operation, watcher);
        }
        report_progress(reply->progress, watcher);
        if (reply->state != INITIALIZED && reply->state != RUNNING && reply->state != PENDING) {
            return conclude(operation, reply, error);
        }
        if (is_interrupted(operation->session)) {
            return tell(operation, "CancelOperation", error) &&
                   hs2_fail(error, HS2_ERROR_CANCELLED, "cancelled on the server");
        }
        /* Hive holds a poll until there is news; this pause is for servers that answer at once. */
        gint64 remaining = next_poll - g_get_monotonic_time();
        g_usleep((gulong)MAX(remaining, 0));
    }
}

Hs2Operation *hs2_execute(Hs2Session *session, const char *sql, const Hs2Watcher *watcher,
                          GError **error) {
    static const Hs2Watcher UNWATCHED = {0};
    if (is_interrupted(session)) {
        hs2_fail(error, HS2_ERROR_CANCELLED, "interrupted");
        return NULL;
    }
    HS2_MESSAGE(WireExecuteRequest, request, WIRE_TYPE_EXECUTE_REQUEST, "session", session->handle,
                "statement", sql, "asynchronous", TRUE, "timeout_seconds",
                (gint64)session->query_timeout);
    HS2_MESSAGE(WireExecuteReply, reply, WIRE_TYPE_EXECUTE_REPLY);
    if (!hs2_session_call(session, "ExecuteStatement", request, reply, reply->status, error)) {
        return NULL;
    }
    if (!hs2_identifier_is_whole(reply->operation->id)) {
        hs2_fail(error, HS2_ERROR_LOST, "the server's reply is malformed: it has no operation");
        return NULL;
    }
    g_autoptr(Hs2Operation) operation = g_new(Hs2Operation, 1);
    *operation = (Hs2Operation){.session = session, .handle = g_object_ref(reply->operation)};
    if (watcher && watcher->on_query_id) {
        report_query_id(operation, watcher);
    }
    return await(operation, watcher ? watcher : &UNWATCHED, error) ? g_steal_pointer(&operation)
                                                                   : NULL;
}

void hs2_operation_close(Hs2Operation *operation) {
    if (operation->fetch_pending) {
        g_autoptr(Hs2Batch) unwanted G_GNUC_UNUSED = receive_fetch(operation, NULL);
    }
    tell(operation, "CloseOperation", NULL);
    g_clear_pointer(&operation->columns, g_array_unref);
    g_object_unref(operation->handle);
    g_free(operation);
}

gboolean hs2_operation_has_rows(const Hs2Operation *operation) {
    return operation->handle->has_result_set;
}

static void column_clear(gpointer column) {
    g_free(((Hs2Column *)column)->name);
}

const GArray *hs2_operation_columns(Hs2Operation *operation, GError **error) {
    if (operation->columns) {
        return operation->columns;
    }
    HS2_MESSAGE(WireOperationRequest, request, WIRE_TYPE_OPERATION_REQUEST, "operation",
                operation->handle);
    HS2_MESSAGE(WireSchemaReply, reply, WIRE_TYPE_SCHEMA_REPLY);
    if (!hs2_session_call(operation->session, "GetResultSetMetadata", request, reply, reply->status,
                          error)) {
        return NULL;
    }
    operation->columns = g_array_new(FALSE, FALSE, sizeof(Hs2Column));
    g_array_set_clear_func(operation->columns, column_clear);
    for (guint i = 0; i < reply->schema->columns->len; i++) {
        const WireColumnDescription *wire = reply->schema->columns->pdata[i];
        const GPtrArray *entries = wire->description->entries;
        Hs2Column column = {g_strdup(wire->name ? wire->name : ""), HS2_TYPE_STRING};
        if (entries->len > 0) {
            column.type = (Hs2Type)((const WireTypeEntry *)entries->pdata[0])->primitive->id;
        }
        g_array_append_val(operation->columns, column);
    }
    return operation->columns;
}

static gint64 next_fetch_size(const Hs2Session *session, const Hs2Batch *last) {
    if (session->fetch_size) {
        return session->fetch_size;
    }
    if (!last) {
        return FIRST_FETCH_ROWS;
    }
    /* A decoded value costs up to 64 bytes more than it did on the wire; count a part of that. */
    gsize row_size = (hs2_protocol_reply_size(session->protocol) / hs2_batch_rows(last)) +
                     ((gsize)hs2_batch_columns(last) * 16) + 1;
    return CLAMP((gint64)(FETCH_BYTES / row_size), 1, MAX_FETCH_ROWS);
}

Hs2Batch *hs2_operation_fetch(Hs2Operation *operation, GError **error) {
    Hs2Session *session = operation->session;
    if (is_interrupted(session)) {
        hs2_fail(error, HS2_ERROR_CANCELLED, "interrupted before the last row");
        return NULL;
    }
    if (!operation->fetch_pending &&
        !request_fetch(operation, FROM_ROWS, next_fetch_size(session, NULL), error)) {
        return NULL;
    }
    g_autoptr(Hs2Batch) batch = receive_fetch(operation, error);
    /* The server's "has more rows" flag is always false, so only an empty batch ends the result. */
    if (!batch || hs2_batch_rows(batch) == 0) {
        return g_steal_pointer(&batch);
    }
    if (operation->columns && operation->columns->len != hs2_batch_columns(batch)) {
        hs2_fail(error, HS2_ERROR_LOST,
                 "the server's reply is malformed: the rows do not fit their schema");
        return NULL;
    }
    return request_fetch(operation, FROM_ROWS, next_fetch_size(session, batch), error)
               ? g_steal_pointer(&batch)
               : NULL;
}

static GStrv row_text(const Hs2Batch *batch, guint row) {
    GStrv cells = g_new0(char *, hs2_batch_columns(batch) + 1);
    for (guint column = 0; column < hs2_batch_columns(batch); column++) {
        GString *cell = g_string_new("");
        hs2_batch_append(batch, row, column, HS2_TYPE_STRING, cell);
        cells[column] = g_utf8_make_valid(cell->str, (gssize)cell->len);
        g_string_free(cell, TRUE);
    }
    return cells;
}

GPtrArray *hs2_query(Hs2Session *session, const char *sql, GError **error) {
    g_autoptr(Hs2Operation) operation = hs2_execute(session, sql, NULL, error);
    if (!operation) {
        return NULL;
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (gboolean more = hs2_operation_has_rows(operation); more;) {
        g_autoptr(Hs2Batch) batch = hs2_operation_fetch(operation, error);
        if (!batch) {
            return NULL;
        }
        more = hs2_batch_rows(batch) > 0;
        for (guint row = 0; row < hs2_batch_rows(batch); row++) {
            g_ptr_array_add(rows, row_text(batch, row));
        }
    }
    return g_steal_pointer(&rows);
}

gboolean hs2_command(Hs2Session *session, const char *sql, GError **error) {
    g_autoptr(Hs2Operation) operation = hs2_execute(session, sql, NULL, error);
    return operation != NULL;
}
