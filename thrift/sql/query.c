#include "sql/query.h"

#include <string.h>

#include "sql/lexer.h"

#define QUERY_START "select with from ("

/* The first of `words` outside all parentheses, or the end. */
static const Token *find_outside(const Token *token, const char *words) {
    while (token->kind != TOKEN_END && !(token->depth == 0 && token_is(token, words))) {
        token++;
    }
    return token;
}

/* Where the query of CREATE ... AS starts, or NULL. */
static const Token *created_from(const Token *first) {
    const Token *as = find_outside(first, "as");
    while (as->kind != TOKEN_END && !token_is(as + 1, QUERY_START)) {
        as = find_outside(as + 1, "as");
    }
    return as->kind == TOKEN_END ? NULL : as + 1;
}

static gboolean creates_table(const Token *first) {
    if (!token_is(first, "create")) {
        return FALSE;
    }
    const Token *next = first + 1;
    while (token_is(next, "temporary external transactional managed")) {
        next++;
    }
    return token_is(next, "table");
}

gboolean sql_is_plannable(const char *text) {
    if (!sql_starts_with(text, "create")) {
        return sql_starts_with(text, QUERY_START " insert update merge") ||
               (sql_starts_with(text, "delete") && sql_count_pairs(text, "delete", "from") > 0);
    }
    g_autoptr(GArray) tokens = sql_tokens(text);
    const Token *first = (const Token *)tokens->data;
    return creates_table(first) && created_from(first);
}

gboolean sql_is_administrative(const char *text) {
    return !sql_is_plannable(text) &&
           sql_starts_with(text, "create drop alter truncate analyze msck load import export grant "
                                 "revoke show describe desc explain add list delete dfs reload set "
                                 "lock unlock start commit rollback refresh cache uncache");
}

/* It has no word that writes, and runs no script or Java method, which could. */
static gboolean only_reads(const char *text) {
    g_autoptr(GArray) tokens = sql_tokens(text);
    const Token *token = (const Token *)tokens->data;
    if (!token_is(token, QUERY_START)) {
        return FALSE;
    }
    for (; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_UNCLOSED || token->depth < 0 ||
            token_is(token, "insert update delete merge ;") ||
            (token_is(token, "using") && token[1].kind == TOKEN_QUOTED) ||
            (token_is(token, "reflect java_method `reflect` `java_method`") &&
             token_is(token + 1, "("))) {
            return FALSE;
        }
    }
    return TRUE;
}

/* [WITH ...] INSERT target SELECT ..., less the target. */
static char *without_target(const Token *first, const Token *insert) {
    const Token *select = insert;
    while (select->kind != TOKEN_END && !token_is(select, "select from values")) {
        select++;
    }
    if (find_outside(first, "from") < insert || select->depth != 0 || !token_is(select, "select")) {
        return NULL;
    }
    return g_strdup_printf("%.*s%s", (int)(insert->start - first->start), first->start,
                           select->start);
}

char *sql_query_part(const char *text) {
    g_autoptr(GArray) tokens = sql_tokens(text);
    const Token *first = (const Token *)tokens->data;
    const Token *insert = find_outside(first, "insert");
    g_autofree char *query = NULL;
    if (creates_table(first)) {
        const Token *start = created_from(first);
        query = start ? g_strdup(start->start) : NULL;
    } else if (insert->kind != TOKEN_END) {
        query = without_target(first, insert);
    } else {
        query = g_strdup(text);
    }
    return query && only_reads(query) ? g_steal_pointer(&query) : NULL;
}
