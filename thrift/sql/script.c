#include "sql/script.h"

#include <string.h>

#include "client/error.h"
#include "sql/lexer.h"
#include "sql/text.h"

/* What follows these is not SQL: a glob is no comment, and an apostrophe may stand alone. */
#define COMMANDS "set reset add list dfs"

typedef struct {
    GPtrArray *script;
    const char *file;
    guint line;
    GString *text; /* Of the statement under way; empty between statements. */
    guint first_line;
    gboolean in_command;
    GPtrArray *ignored;
    guint last_end_line; /* Where the previous statement ended; 0 before the first. */
} Splitter;

static void statement_free(gpointer data) {
    Statement *statement = data;
    g_free(statement->file);
    g_free(statement->text);
    g_ptr_array_unref(statement->ignored);
    g_free(statement);
}

GPtrArray *script_new(void) {
    return g_ptr_array_new_with_free_func(statement_free);
}

static void end_statement(Splitter *splitter) {
    if (splitter->text->len == 0) {
        return;
    }
    Statement *statement = g_new(Statement, 1);
    *statement = (Statement){g_strdup(splitter->file), splitter->first_line,
                             g_strchomp(g_strdup(splitter->text->str)), splitter->ignored};
    g_ptr_array_add(splitter->script, statement);
    g_string_truncate(splitter->text, 0);
    splitter->ignored = g_ptr_array_new_with_free_func(g_free);
    splitter->in_command = FALSE;
    splitter->last_end_line = splitter->line;
}

static void note_directive(Splitter *splitter, const Token *comment) {
    g_autofree char *text = g_ascii_strdown(comment->start, (gssize)comment->length);
    g_autofree char *list =
        strstr(text, "hive-tune") ? text_capture("^--\\s*hive-tune:\\s*ignore\\s(.*)", text) : NULL;
    if (!list) {
        return;
    }
    GPtrArray *ignored = splitter->ignored;
    if (splitter->text->len == 0 && splitter->last_end_line == splitter->line) {
        ignored = ((Statement *)splitter->script->pdata[splitter->script->len - 1])->ignored;
    }
    g_auto(GStrv) rules = g_strsplit_set(list, ", \t", -1);
    for (char **rule = rules; *rule; rule++) {
        g_ptr_array_add(ignored, g_strdup(*rule));
    }
}

static Token next_token(const Splitter *splitter, const char *at) {
    if (splitter->text->len == 0 && (*at == '#' || *at == '!')) {
        return (Token){*at == '#' ? TOKEN_LINE_COMMENT : TOKEN_SYMBOL, at, strcspn(at, "\n"), 0};
    }
    const Token symbol = {TOKEN_SYMBOL, at, 1, 0};
    if (splitter->in_command && *at == '/') {
        return symbol;
    }
    Token token = sql_token_at(at);
    gboolean stray_quote = token.kind == TOKEN_UNCLOSED ||
                           (token.kind == TOKEN_QUOTED && memchr(at, '\n', token.length));
    return splitter->in_command && stray_quote ? symbol : token;
}

static gboolean refuse(const Splitter *splitter, const char *reason, GError **error) {
    return hs2_fail(error, HS2_ERROR_USAGE, "%s:%u: %s", splitter->file, splitter->line, reason);
}

static gboolean begin_statement(Splitter *splitter, const Token *token, GError **error) {
    if (*token->start == '!' || token_is(token, "source")) {
        return refuse(splitter,
                      "beeline's own commands are not supported; name further files with -i or "
                      "-f, and the server with -u",
                      error);
    }
    splitter->first_line = splitter->line;
    splitter->in_command = token_is(token, COMMANDS);
    return TRUE;
}

static gboolean is_quit(const Token *token) {
    g_autofree char *text = g_strndup(token->start, token->length);
    return text_matches("^!(q|quit|exit|done)\\s*;?\\s*$", text);
}

static gboolean split(Splitter *splitter, const char *at, GError **error) {
    while (*at) {
        Token token = next_token(splitter, at);
        gboolean between = splitter->text->len == 0;
        if (between && *at == '!' && is_quit(&token)) {
            break;
        }
        if (token.kind == TOKEN_UNCLOSED) {
            return refuse(splitter, "a quote or comment opens here and is never closed", error);
        }
        if (token.kind == TOKEN_LINE_COMMENT) {
            note_directive(splitter, &token);
        } else if (*at == ';') {
            end_statement(splitter);
        } else if (!between || (token.kind != TOKEN_SPACE && token.kind != TOKEN_BLOCK_COMMENT)) {
            if (between && !begin_statement(splitter, &token, error)) {
                return FALSE;
            }
            g_string_append_len(splitter->text, at, (gssize)token.length);
        }
        for (gsize i = 0; i < token.length; i++) {
            splitter->line += *at++ == '\n';
        }
    }
    end_statement(splitter);
    return TRUE;
}

gboolean script_parse(GPtrArray *script, const char *file, const char *text, GError **error) {
    g_autoptr(GString) buffer = g_string_new("");
    Splitter splitter = {.script = script,
                         .file = file,
                         .line = 1,
                         .text = buffer,
                         .ignored = g_ptr_array_new_with_free_func(g_free)};
    gboolean parsed = split(&splitter, text, error);
    g_ptr_array_unref(splitter.ignored);
    return parsed;
}

gboolean script_load(GPtrArray *script, const char *path, GError **error) {
    g_autofree char *text = text_load(path, error);
    return text && script_parse(script, path, text, error);
}

gboolean sql_parse_set(const char *text, char **key, char **value) {
    /* SET ROLE and SET TIME ZONE are SQL, and SET -v is a listing. */
    if (!sql_starts_with(text, "set") ||
        !text_matches("^\\s*set\\s+(?!-v\\s*$|(role|time|autocommit|transaction)\\s+\\S)\\S",
                      text)) {
        return FALSE;
    }
    const char *start = text + strspn(text, " \t\n") + strlen("set");
    const char *equals = strchr(start, '=');
    *key = g_strstrip(equals ? g_strndup(start, (gsize)(equals - start)) : g_strdup(start));
    *value = equals ? g_strstrip(g_strdup(equals + 1)) : NULL;
    return TRUE;
}
