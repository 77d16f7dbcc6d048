/* Which of the JDBC driver's options the client honours, and what to do about the others. */
#pragma once

#include <glib.h>

#define HS2_HEADER_OPTION "http.header."
#define HS2_COOKIE_OPTION "http.cookie."

/* Checks each Hs2Pair of `given`, and stores it in `options` under the driver's spelling. */
gboolean hs2_options_accept(GHashTable *options, const GPtrArray *given, GError **error);

/* Refuses options that contradict each other, and key stores that are not PEM. Reads files. */
gboolean hs2_options_check_usable(GHashTable *options, GError **error);

/* The option that matches a server's transport setting, or NULL. */
const char *hs2_option_for_server_setting(const char *key);
