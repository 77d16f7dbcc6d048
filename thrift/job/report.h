/* What the user reads. Text is UTF-8 whatever the locale, as it is for the server. */
#pragma once

#include <glib.h>

/* A line on standard error. */
void report(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Results, on standard output. A failed write shows in report_flush. */
void print(const char *format, ...) G_GNUC_PRINTF(1, 2);
gboolean report_flush(GError **error);
