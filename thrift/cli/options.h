/* The command line. Flags have beeline's names and meanings where it has them. */
#pragma once

#include "client/session.h"

/* The groups of flags that a command takes, besides those of the connection. */
typedef enum {
    FLAGS_SCRIPT = 1 << 0,
    FLAGS_NATIVE = 1 << 1,
    FLAGS_JAR = 1 << 2,
    FLAGS_RUN = 1 << 3,
    FLAGS_INSTALL = 1 << 4,
    FLAGS_CHECK = 1 << 5,
    FLAGS_SETTINGS = 1 << 6,
    FLAGS_COMPARE = 1 << 7,
} FlagGroups;

typedef struct {
    Hs2Url *url;
    Hs2Config config;        /* Borrows `user`, `password` and `variables`. */
    GPtrArray *variables;    /* Hs2Pair */
    GPtrArray *url_settings; /* Setting */
    GPtrArray *settings;     /* Setting: the URL's, then --hiveconf. */
    GPtrArray *profiles;     /* GKeyFile */
    GPtrArray *init;         /* Statement: from -i. */
    GPtrArray *script;       /* Statement: from -e, -f, operands or standard input. */
    char *user, *password, *jar, *database, *format, *fail_on, *engine, *costs;
    gboolean silent, verbose, force, show_header, null_as_empty, quote;
    gboolean allow_unapplied, native, without_native, tune, dry_run, sample;
    gint64 min_rows;
    int runs;
} Options;

typedef struct {
    const char *name;
    const char *summary;
    const char *examples;
    FlagGroups flags;
    /* May fail without setting `error`, when its output has already said why. */
    gboolean (*run)(const Options *options, GError **error);
} Command;

/* `argv` starts at the command's name. Passwords in it are overwritten, to keep them from ps. */
gboolean options_parse(Options *options, const Command *command, char **argv, GError **error);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* The index of `value` in the NULL-terminated `names`; 0 if `value` is NULL. */
gboolean options_choose(const char *flag, const char *value, const char *const *names, int *index,
                        GError **error);
