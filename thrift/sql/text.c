#include "sql/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "client/error.h"

enum { MAX_FILE_MIB = 256 };

char *text_decode(const char *name, const char *bytes, gsize length, GError **error) {
    static const char BOM[] = "\xef\xbb\xbf";
    const char *end = NULL;
    gboolean valid = g_utf8_validate_len(bytes, length, &end);
    g_autoptr(GString) text = g_string_sized_new(length);
    guint line = 1;
    for (const char *at = bytes; at < end; at++) {
        gboolean line_start = text->len == 0 || text->str[text->len - 1] == '\n';
        /* Files joined by cat have a mark at the start of each part. */
        if (line_start && end - at >= 3 && memcmp(at, BOM, 3) == 0) {
            at += 2;
        } else if (*at == '\r' || *at == '\n') {
            at += *at == '\r' && at + 1 < end && at[1] == '\n';
            g_string_append_c(text, '\n');
            line++;
        } else {
            g_string_append_c(text, *at);
        }
    }
    if (!valid) {
        hs2_fail(error, HS2_ERROR_USAGE,
                 "%s:%u: the text is not UTF-8; convert it with iconv -f ENCODING -t UTF-8, where "
                 "ENCODING may be GBK, UTF-16 or CP1252",
                 name, line);
        return NULL;
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *text_load(const char *path, GError **error) {
    FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "re");
    if (!file) {
        hs2_fail(error, HS2_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    const gsize limit = (gsize)MAX_FILE_MIB << 20;
    g_autoptr(GString) bytes = g_string_new("");
    char chunk[BUFSIZ];
    while (!feof(file) && !ferror(file) && bytes->len <= limit) {
        g_string_append_len(bytes, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
    }
    int failure = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (failure) {
        hs2_fail(error, HS2_ERROR_USAGE, "%s: %s", path, g_strerror(failure));
        return NULL;
    }
    if (bytes->len > limit) {
        hs2_fail(error, HS2_ERROR_USAGE, "%s is over the limit of %d MiB", path, MAX_FILE_MIB);
        return NULL;
    }
    return text_decode(path, bytes->str, bytes->len, error);
}

gboolean text_matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

char *text_capture(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *text_replace(const char *pattern, const char *text, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

guint text_distance(const char *a, const char *b) {
    gsize length = strlen(a);
    gsize width = strlen(b) + 1;
    g_autofree guint *rows = g_new0(guint, 3 * width);
    for (gsize i = 0; i <= length; i++) {
        guint *row = rows + (i % 3 * width);
        const guint *above = rows + ((i + 2) % 3 * width);
        const guint *two_above = rows + ((i + 1) % 3 * width);
        for (gsize j = 0; j < width; j++) {
            if (i == 0 || j == 0) {
                row[j] = (guint)(i + j);
                continue;
            }
            guint gap = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(gap, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[(length % 3 * width) + width - 1];
}

char *sql_quote_string(const char *text) {
    GString *quoted = g_string_new("'");
    for (const char *at = text; *at; at++) {
        /* The dollar too, or the server would substitute variables inside the literal. */
        if (strchr("'\\$", *at) || g_ascii_iscntrl(*at)) {
            g_string_append_printf(quoted, "\\%03o", (guint)*at);
        } else {
            g_string_append_c(quoted, *at);
        }
    }
    return g_string_free(g_string_append_c(quoted, '\''), FALSE);
}

char *sql_quote_name(const char *name) {
    GString *quoted = g_string_new(name);
    g_string_replace(quoted, "`", "``", 0);
    g_string_prepend_c(quoted, '`');
    return g_string_free(g_string_append_c(quoted, '`'), FALSE);
}
