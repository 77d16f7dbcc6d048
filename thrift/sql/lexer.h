/* Tells SQL's words from its strings and comments. There is no grammar: the server has that. */
#pragma once

#include <glib.h>

typedef enum {
    TOKEN_END,
    TOKEN_SPACE,
    TOKEN_LINE_COMMENT, /* Without its newline. */
    TOKEN_BLOCK_COMMENT,
    TOKEN_WORD,
    TOKEN_QUOTED,   /* A string, or a name in back quotes. */
    TOKEN_UNCLOSED, /* A quote or comment that runs to the end of the text. */
    TOKEN_SYMBOL,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    gsize length;
    int depth; /* Parentheses around it; a parenthesis is outside itself. Only from sql_tokens. */
} Token;

Token sql_token_at(const char *text);

/* The Tokens of `text` but for spaces and comments. The last is TOKEN_END. */
GArray *sql_tokens(const char *text);

/* Whether the token is one of `words`, which are separated by spaces, in any case. */
gboolean token_is(const Token *token, const char *words);

/* Whether the statement's first word is one of `words`. */
gboolean sql_starts_with(const char *text, const char *words);

/* How often one of the words `first` is directly followed by one of `second`. */
guint sql_count_pairs(const char *text, const char *first, const char *second);
