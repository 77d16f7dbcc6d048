/* Splits a script into the statements that beeline would send. */
#pragma once

#include <glib.h>

typedef struct {
    char *file;
    guint line;         /* Of the statement's first word. */
    char *text;         /* Without line comments and the semicolon; its line breaks are kept. */
    GPtrArray *ignored; /* The rules named by "-- hive-tune: ignore RULE". */
} Statement;

/* An empty array of Statement. */
GPtrArray *script_new(void);

/* These append to `script`. `text` has been through text_decode. */
gboolean script_parse(GPtrArray *script, const char *file, const char *text, GError **error);
gboolean script_load(GPtrArray *script, const char *path, GError **error);

/* Splits "SET key=value". `value` is NULL where the statement only reads. FALSE for other SQL. */
gboolean sql_parse_set(const char *text, char **key, char **value);
