/* ${...} variables, substituted as Hive does it. */
#pragma once

#include <glib.h>

/* Sets `value` for a name such as "x" or "hiveconf:x", or leaves it NULL if there is none. */
typedef gboolean (*VariableLookup)(const char *name, char **value, gpointer data, GError **error);

/* Variables without a value stay in the text. */
char *variables_expand(const char *text, VariableLookup lookup, gpointer data, GError **error);

/* The name of the first variable in `text`, or NULL. */
char *variables_first(const char *text);
