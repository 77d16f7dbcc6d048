/* What sessions and their operations share. */
#pragma once

#include "client/error.h"
#include "client/protocol.h"
#include "client/session.h"
#include "wire_hs2_types.h"

struct Hs2Session {
    Hs2Protocol *protocol;
    WireSessionHandle *handle;
    char *address;
    guint query_timeout;
    guint fetch_size; /* 0 to choose it from the size of the rows. */
    const volatile sig_atomic_t *interrupted;
};

/* Declares `name`, a new generated struct that is released at the end of the block. */
#define HS2_MESSAGE(Type, name, ...)                                                               \
    g_autoptr(GObject) name##_owner = g_object_new(__VA_ARGS__, NULL);                             \
    Type *const name = (Type *)name##_owner /* NOLINT(bugprone-macro-parentheses): a type */

/* Fails with the server's message, less the frames of its stack traces. */
gboolean hs2_fail_as_told(GError **error, Hs2Error code, const char *message);

/* Receives `reply`, and turns a failure in `status`, which is a part of it, into an error. */
gboolean hs2_session_receive(Hs2Session *session, gpointer reply, const WireStatus *status,
                             GError **error);
gboolean hs2_session_call(Hs2Session *session, const char *method, gpointer request, gpointer reply,
                          const WireStatus *status, GError **error);

/* Whether the identifier can be sent back to the server. */
gboolean hs2_identifier_is_whole(const WireIdentifier *id);
