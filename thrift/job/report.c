#include "job/report.h"

#include <errno.h>
#include <stdio.h>

#include "client/error.h"

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s\n", line);
}

void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    (void)fputs(text, stdout);
}

gboolean report_flush(GError **error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           hs2_fail(error, HS2_ERROR_CANCELLED, "cannot write the output: %s", g_strerror(errno));
}
