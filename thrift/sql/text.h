/* Text on its way in from files, and out into SQL. */
#pragma once

#include <glib.h>

/* UTF-8 without a byte order mark and with LF line ends. `name` is for messages. */
char *text_decode(const char *name, const char *bytes, gsize length, GError **error);

/* Reads and decodes a file; "-" is standard input. */
char *text_load(const char *path, GError **error);

/* Whether the regular expression matches somewhere in `text`, in any case. */
gboolean text_matches(const char *pattern, const char *text);

/* The first group of the first match, or NULL. */
char *text_capture(const char *pattern, const char *text);

/* Replaces every match with `replacement`, taken literally. */
char *text_replace(const char *pattern, const char *text, const char *replacement);

/* Insertions, deletions, changes and swaps of neighbours that turn one into the other. */
guint text_distance(const char *a, const char *b);

char *sql_quote_string(const char *text);
char *sql_quote_name(const char *name);
