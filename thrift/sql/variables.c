#include "sql/variables.h"

#include <string.h>

#include "client/error.h"
#include "sql/text.h"

#define VARIABLE "\\$\\{([^}$ ]+)\\}"

/* Hive's own depth, and a size that a variable which doubles itself soon reaches. */
enum { MAX_DEPTH = 40, MAX_GROWTH = 64 << 20 };

typedef struct {
    VariableLookup lookup;
    gpointer data;
    gsize limit;
    gboolean changed;
    GError *error;
} Expansion;

static gboolean substitute(const GMatchInfo *match, GString *out, gpointer data) {
    Expansion *expansion = data;
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *value = NULL;
    if (!expansion->lookup(name, &value, expansion->data, &expansion->error)) {
        return TRUE;
    }
    if (value) {
        g_string_append(out, value);
        expansion->changed = TRUE;
    } else {
        g_string_append_printf(out, "${%s}", name);
    }
    return out->len > expansion->limit;
}

char *variables_expand(const char *text, VariableLookup lookup, gpointer data, GError **error) {
    g_autoptr(GRegex) pattern = g_regex_new(VARIABLE, G_REGEX_RAW, 0, NULL);
    g_autofree char *current = g_strdup(text);
    Expansion expansion = {.lookup = lookup, .data = data, .limit = strlen(text) + MAX_GROWTH};
    for (int depth = 0; depth <= MAX_DEPTH && strlen(current) <= expansion.limit; depth++) {
        g_autofree char *previous = current;
        expansion.changed = FALSE;
        current = g_regex_replace_eval(pattern, previous, -1, 0, 0, substitute, &expansion, NULL);
        if (expansion.error) {
            g_propagate_error(error, expansion.error);
            return NULL;
        }
        if (!expansion.changed) {
            return g_steal_pointer(&current);
        }
    }
    hs2_fail(error, HS2_ERROR_STATEMENT, "a variable refers to itself, or grows past 64 MiB");
    return NULL;
}

char *variables_first(const char *text) {
    return text_capture(VARIABLE, text);
}
