/* Values as Java's toString() writes them, which is what beeline prints. */
#pragma once

#include <glib.h>

void java_append_long(GString *out, gint64 value);

/* The fewest digits that read back as `value`, as from Java 19 on. Older ones sometimes add one. */
void java_append_double(GString *out, double value);

/* These take the server's text. */
void java_append_decimal(GString *out, const char *text, gsize length);
void java_append_timestamp(GString *out, const char *text, gsize length);
