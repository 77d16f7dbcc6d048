/* The errors of the client, told apart by what the caller can conclude from them. */
#pragma once

#include <glib.h>

#define HS2_ERROR hs2_error_quark()

typedef enum {
    HS2_ERROR_USAGE,     /* Bad input; nothing was sent. */
    HS2_ERROR_CONNECT,   /* No session could be opened; another server may do better. */
    HS2_ERROR_LOGIN,     /* The credentials were refused; trying on could lock the account. */
    HS2_ERROR_LOST,      /* The connection is unusable, and a statement's outcome unknown. */
    HS2_ERROR_STATEMENT, /* The server answered with an error; the session lives on. */
    HS2_ERROR_CANCELLED,
} Hs2Error;

GQuark hs2_error_quark(void);

/* Sets `error` and returns FALSE. */
gboolean hs2_fail(GError **error, Hs2Error code, const char *format, ...) G_GNUC_PRINTF(3, 4);

gboolean hs2_error_is(const GError *error, Hs2Error code);
