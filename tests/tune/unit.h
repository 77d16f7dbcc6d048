/* cmocka, after the headers that it needs first. */
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

static inline void assert_mentions(const GError *error, const char *part) {
    if (!error || !strstr(error->message, part)) {
        fail_msg("expected an error with \"%s\", got: %s", part, error ? error->message : "none");
    }
}
