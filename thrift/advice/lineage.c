#include "advice/lineage.h"

#include <string.h>

#include "sql/lexer.h"
#include "sql/text.h"

#define COLUMN "[\\w$]+(\\.[\\w$]+)?"

GStrv lineage_split(const char *expressions) {
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_autoptr(GArray) tokens = sql_tokens(expressions);
    const char *start = expressions;
    for (guint i = 0; *expressions && i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        if (token->kind == TOKEN_END || (token->depth == 0 && token_is(token, ","))) {
            g_autofree char *part = g_strndup(start, (gsize)(token->start - start));
            char *type = g_strrstr(part, " (type: ");
            if (type) {
                *type = '\0';
            }
            g_strv_builder_add(parts, g_strstrip(part));
            start = token->start + token->length;
        }
    }
    return g_strv_builder_end(parts);
}

gboolean lineage_mentions(const char *expression, const char *column) {
    g_autofree char *pattern = g_strdup_printf("(?<![\\w.'])\\Q%s\\E(?![\\w(])", column);
    return text_matches(pattern, expression);
}

static const char *mapped(const Operator *op, const char *column) {
    return json_member_text(json_member_object(op->json, "columnExprMap:"), column);
}

/* Whether `sink` could be input `tag` of a shuffle join: it has that input's keys and columns. */
static gboolean could_be_input(const Operator *join, const char *tag, const Operator *sink) {
    const char *keys = json_member_text(json_member_object(join->json, "keys:"), tag);
    JsonObject *map = json_member_object(join->json, "columnExprMap:");
    g_autoptr(GList) outputs = map ? json_object_get_members(map) : NULL;
    g_autofree char *prefix = g_strconcat(tag, ":", NULL);
    for (const GList *output = outputs; output; output = output->next) {
        const char *source = mapped(join, output->data);
        if (g_str_has_prefix(source, prefix) && !*mapped(sink, source + strlen(prefix))) {
            return FALSE;
        }
    }
    return strcmp(keys, operator_text(sink, "key expressions:")) == 0;
}

/* The plan does not say which sink has which tag, so a tie is an unknown. */
static const Operator *shuffled_input(const Operator *join, const char *tag) {
    const char *other_tag = strcmp(tag, "0") == 0 ? "1" : "0";
    const Operator *found = NULL;
    for (guint i = 0; i < join->parents->len; i++) {
        const Operator *sink = join->parents->pdata[i];
        if (could_be_input(join, tag, sink) &&
            (join->parents->len != 2 ||
             could_be_input(join, other_tag, join->parents->pdata[1 - i]))) {
            if (found) {
                return NULL;
            }
            found = sink;
        }
    }
    return found;
}

/* The operator in whose terms the join names the columns of input `tag`. */
static const Operator *join_input(const Operator *join, const char *tag) {
    if (!operator_is(join, "Map Join Operator")) {
        return shuffled_input(join, tag);
    }
    JsonObject *small = json_member_object(join->json, "input vertices:");
    const char *vertex = json_member_text(small, tag);
    for (guint i = 1; *vertex && i < join->parents->len; i++) {
        const Operator *sink = join->parents->pdata[i];
        if (strcmp(sink->vertex, vertex) == 0) {
            return operator_parent(sink);
        }
    }
    return small && !*vertex ? operator_parent(join) : NULL;
}

const Operator *lineage_join_keys(const Operator *join, guint parent, GStrv *keys) {
    const Operator *input = join->parents->pdata[parent];
    if (operator_is(input, SINK)) {
        *keys = lineage_split(operator_text(input, "key expressions:"));
        return operator_parent(input);
    }
    JsonObject *all = json_member_object(join->json, "keys:");
    g_autoptr(GList) tags = all ? json_object_get_members(all) : NULL;
    const GList *tag = tags;
    while (tag && join_input(join, tag->data) != input) {
        tag = tag->next;
    }
    *keys = lineage_split(tag ? json_member_text(all, tag->data) : "");
    return input;
}

static gboolean pads_with_nulls(const Operator *join, const char *tag) {
    g_autofree char *pattern = g_strdup_printf(
        "(Left|Full|\") ?Outer Join ?\\d+ to %s\"|(Right|Full|\") ?Outer Join ?%s to", tag, tag);
    return operator_has(join, "condition map:", pattern);
}

static void note_filter(const Operator *filter, Origin *origin) {
    g_autofree char *test = g_strdup_printf("(?<![\\w.])\\Q%s\\E is not null", origin->column);
    const char *predicate = operator_text(filter, "predicate:");
    g_autofree char *rest = text_replace(test, predicate, "");
    origin->not_null |= strcmp(rest, predicate) != 0;
    origin->filtered |= lineage_mentions(rest, origin->column);
}

/* Renames the origin's column into the terms of the operator before `op`, and returns that. */
static const Operator *step_back(const Operator *op, Origin *origin) {
    if (operator_is(op, FILTER)) {
        note_filter(op, origin);
        return operator_parent(op);
    }
    if (operator_is(op, WINDOW) || operator_is(op, "Limit") || strstr(op->kind, "Top N")) {
        return operator_parent(op);
    }
    origin->column = mapped(op, origin->column);
    if (!operator_is(op, "Join Operator")) {
        return operator_parent(op);
    }
    g_autofree char *tag = text_capture("^(\\d+):", origin->column);
    if (!tag) {
        return NULL;
    }
    origin->column += strlen(tag) + 1;
    origin->outer_joined |= pads_with_nulls(op, tag);
    return join_input(op, tag);
}

gboolean lineage_trace(const Operator *op, const char *column, Origin *origin) {
    *origin = (Origin){.column = column};
    while (op && *origin->column) {
        if (!text_matches("^" COLUMN "$", origin->column)) {
            return origin->maker != NULL;
        }
        if (operator_is(op, SCAN)) {
            origin->scan = op;
            return TRUE;
        }
        origin->maker = op;
        op = step_back(op, origin);
    }
    return FALSE;
}

/* Whether the estimate for `op` is a mere fraction of its input, for want of column statistics. */
static gboolean guesses(const Operator *op) {
    if (strstr(operator_text(op, "Statistics:"), "Column stats: COMPLETE")) {
        return FALSE;
    }
    return operator_is(op, GROUP_BY) ||
           (operator_is(op, FILTER) &&
            !text_matches("^[( ]*(\\S+ is not null[) ]*(and[( ]*)?)+\\(type: boolean\\)$",
                          operator_text(op, "predicate:")));
}

static gboolean rests_on_a_guess(const Operator *op, GHashTable *visited) {
    if (!g_hash_table_add(visited, (gpointer)op)) { /* Shared work makes paths meet. */
        return FALSE;
    }
    for (guint i = 0; i < op->parents->len; i++) {
        if (rests_on_a_guess(op->parents->pdata[i], visited)) {
            return TRUE;
        }
    }
    /* A later MapReduce stage scans what an earlier one wrote, and that could be anything. */
    return guesses(op) || (operator_is(op, SCAN) && !*operator_text(op, "table:"));
}

gint64 lineage_sure_rows(const Operator *op) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return op && !rests_on_a_guess(op, visited) ? op->rows : 0;
}

const Operator *lineage_shuffled(const Operator *sink) {
    const Operator *parent = operator_parent(sink);
    gboolean partial =
        operator_is(parent, GROUP_BY) && strcmp(operator_text(parent, "mode:"), "hash") == 0;
    return partial ? operator_parent(parent) : parent;
}
