/* A HiveServer2 session. One thread uses it, for one operation at a time. */
#pragma once

#include <signal.h>

#include "client/url.h"

typedef struct {
    const char *user; /* NULL to take these two from the URL. */
    const char *password;
    const GPtrArray *variables; /* Hs2Pair: the session's hivevars. May be NULL. */
    guint connect_timeout;      /* Seconds of silence, while logging in to one server. */
    guint reply_timeout;        /* Seconds of silence, in any later call; 0 for no limit. */
    guint query_timeout;        /* Seconds that the server allows a statement; 0 for no limit. */
    /* Once nonzero, the running statement is cancelled and no other starts. May be NULL. */
    const volatile sig_atomic_t *interrupted;
} Hs2Config;

typedef struct Hs2Session Hs2Session;

/* Tries the URL's servers in turn. It does not apply the URL's settings and variables. */
Hs2Session *hs2_session_open(const Hs2Url *url, const Hs2Config *config, GError **error);
void hs2_session_close(Hs2Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Session, hs2_session_close)

/* The host:port that answered. */
const char *hs2_session_address(const Hs2Session *session);

typedef enum { HS2_INFO_PRODUCT = 17, HS2_INFO_VERSION = 18 } Hs2Info;

char *hs2_session_info(Hs2Session *session, Hs2Info kind, GError **error);
