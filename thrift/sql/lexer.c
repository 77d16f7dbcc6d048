#include "sql/lexer.h"

#include <string.h>

static gboolean is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

static Token token(TokenKind kind, const char *start, const char *end) {
    return (Token){kind, start, (gsize)(end - start), 0};
}

static Token quoted_token(const char *text) {
    const char *at = text + 1;
    while (*at && *at != *text) {
        at += *at == '\\' && *text != '`' && at[1] ? 2 : 1;
    }
    return *at ? token(TOKEN_QUOTED, text, at + 1) : token(TOKEN_UNCLOSED, text, at);
}

Token sql_token_at(const char *text) {
    const char *at = text;
    if (!*text) {
        return token(TOKEN_END, text, text);
    }
    if (*text == '\'' || *text == '"' || *text == '`') {
        return quoted_token(text);
    }
    if (text[0] == '-' && text[1] == '-') {
        return token(TOKEN_LINE_COMMENT, text, strchrnul(text, '\n'));
    }
    if (text[0] == '/' && text[1] == '*') {
        for (at += 2; *at && !(at[0] == '*' && at[1] == '/'); at++) {
        }
        return *at ? token(TOKEN_BLOCK_COMMENT, text, at + 2) : token(TOKEN_UNCLOSED, text, at);
    }
    while (g_ascii_isspace(*at)) {
        at++;
    }
    if (at > text) {
        return token(TOKEN_SPACE, text, at);
    }
    while (is_word_byte(*at)) {
        at++;
    }
    return at > text ? token(TOKEN_WORD, text, at) : token(TOKEN_SYMBOL, text, text + 1);
}

static Token significant_token_at(const char *text) {
    Token next = sql_token_at(text);
    while (next.kind == TOKEN_SPACE || next.kind == TOKEN_LINE_COMMENT ||
           next.kind == TOKEN_BLOCK_COMMENT) {
        next = sql_token_at(next.start + next.length);
    }
    return next;
}

GArray *sql_tokens(const char *text) {
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    for (int depth = 0;;) {
        Token next = significant_token_at(text);
        depth -= *next.start == ')';
        next.depth = depth;
        depth += *next.start == '(';
        g_array_append_val(tokens, next);
        if (next.kind == TOKEN_END) {
            return tokens;
        }
        text = next.start + next.length;
    }
}

gboolean token_is(const Token *token, const char *words) {
    while (*words) {
        gsize length = strcspn(words, " ");
        if (length == token->length && g_ascii_strncasecmp(words, token->start, length) == 0) {
            return TRUE;
        }
        words += length + (words[length] == ' ');
    }
    return FALSE;
}

gboolean sql_starts_with(const char *text, const char *words) {
    Token first = significant_token_at(text);
    return token_is(&first, words);
}

guint sql_count_pairs(const char *text, const char *first, const char *second) {
    guint count = 0;
    for (Token left = significant_token_at(text); left.kind != TOKEN_END;) {
        Token right = significant_token_at(left.start + left.length);
        count += token_is(&left, first) && token_is(&right, second);
        left = right;
    }
    return count;
}
