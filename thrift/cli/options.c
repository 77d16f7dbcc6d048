#include "cli/options.h"

#include <string.h>
#include <unistd.h>

#include "client/error.h"
#include "job/profile.h"
#include "sql/script.h"
#include "sql/text.h"

/* What the flags say, before files are read. */
typedef struct {
    char *url, *password_file;
    GStrv hiveconf, hivevar, profiles, init_files, queries, files;
    gboolean prompt;
    int connect_timeout, reply_timeout, query_timeout;
} Given;

static void given_clear(Given *given) {
    g_free(given->url);
    g_free(given->password_file);
    GStrv lists[] = {given->hiveconf,   given->hivevar, given->profiles,
                     given->init_files, given->queries, given->files};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_strfreev(lists[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_clear)

/* File names, to GLib, are the arguments that it does not convert from the locale. */
#define TEXT(name, letter, target, operand, help)                                                  \
    { name, letter, 0, G_OPTION_ARG_FILENAME, target, help, operand }
#define LIST(name, letter, target, operand, help)                                                  \
    { name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, operand }
#define NUMBER(name, target, operand, help)                                                        \
    { name, 0, 0, G_OPTION_ARG_INT, target, help, operand }
#define SWITCH(name, target, help)                                                                 \
    { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }

static void add_flags(GOptionContext *context, FlagGroups groups, Options *o, Given *given) {
    const struct {
        FlagGroups group; /* 0 for every command. */
        GOptionEntry entry;
    } flags[] = {
        {0, TEXT("url", 'u', &given->url, "JDBC_URL", "The server; default $HIVE_TUNE_URL")},
        {0, TEXT("user", 'n', &o->user, "NAME", "The user to log in as")},
        {0, TEXT("password", 'p', &o->password, "PASSWORD", "Default $HIVE_TUNE_PASSWORD")},
        {0, TEXT("password-file", 'w', &given->password_file, "FILE", "Read the password from it")},
        {0, SWITCH("ask-password", &given->prompt, "Prompt for it, as does -p without a value")},
        {0, NUMBER("connect-timeout", &given->connect_timeout, "SECONDS", "A server; default 20")},
        {0, NUMBER("reply-timeout", &given->reply_timeout, "SECONDS", "Any reply; default 3600")},
        {0, NUMBER("query-timeout", &given->query_timeout, "SECONDS", "A statement; default none")},
        {0, LIST("hiveconf", 0, &given->hiveconf, "KEY=VALUE", "A setting, which is read back")},
        {0, SWITCH("allow-unapplied", &o->allow_unapplied, "Go on if a setting does not take")},
        {0, SWITCH("silent", &o->silent, "Report only problems")},
        {FLAGS_SCRIPT, LIST("execute", 'e', &given->queries, "SQL", "Statements; repeatable")},
        {FLAGS_SCRIPT, LIST("file", 'f', &given->files, "FILE", "A script; repeatable")},
        {0, LIST("init", 'i', &given->init_files, "FILE", "A script to come first")},
        {FLAGS_SCRIPT, LIST("hivevar", 0, &given->hivevar, "NAME=VALUE", "The value of ${NAME}")},
        {FLAGS_SCRIPT, LIST("profile", 0, &given->profiles, "NAME|FILE",
                            "large-memory, skew, fail-fast, patient or external-shuffle")},
        {FLAGS_NATIVE, SWITCH("native", &o->native, "Add the plugin and its hook")},
        {FLAGS_JAR,
         TEXT("jar", 0, &o->jar, "URI", "hive-native.jar, where the server can read it")},
        {FLAGS_RUN, SWITCH("tune", &o->tune, "Add the derived settings to each statement")},
        {FLAGS_RUN, TEXT("outputformat", 0, &o->format, "FORMAT",
                         "table (default), vertical, csv2, tsv2 or json")},
        {FLAGS_RUN, SWITCH("showHeader", &o->show_header, "Print column names; default true")},
        {FLAGS_RUN, SWITCH("nullemptystring", &o->null_as_empty, "Print NULL as nothing")},
        {FLAGS_RUN, SWITCH("quote", &o->quote, "Quote csv2 and tsv2 values that need it")},
        {FLAGS_RUN, SWITCH("force", &o->force, "Go on after a failed statement")},
        {FLAGS_RUN, SWITCH("verbose", &o->verbose, "Show the server's log of each statement")},
        {FLAGS_INSTALL, TEXT("database", 0, &o->database, "NAME", "Of the functions")},
        {FLAGS_INSTALL, SWITCH("dry-run", &o->dry_run, "Print the statements; change nothing")},
        {FLAGS_CHECK, TEXT("format", 0, &o->format, "FORMAT", "text (default) or json")},
        {FLAGS_CHECK,
         TEXT("fail-on", 0, &o->fail_on, "LEVEL", "note, warning (default), error or unchecked")},
        {FLAGS_CHECK, SWITCH("sample", &o->sample, "Look for dirty keys with bounded queries")},
        {FLAGS_CHECK,
         {"min-rows", 0, 0, G_OPTION_ARG_INT64, &o->min_rows,
          "What counts as much data; default 10000000", "ROWS"}},
        {FLAGS_SETTINGS,
         TEXT("format", 0, &o->format, "FORMAT", "sql (default), url, spark-submit or json")},
        {FLAGS_SETTINGS, TEXT("engine", 0, &o->engine, "ENGINE",
                              "Profiles for tez, mr, spark or spark-sql; default the server's")},
        {FLAGS_CHECK,
         TEXT("costs", 0, &o->costs, "FILE", "Write severity, rows and finding to it")},
        {FLAGS_COMPARE, SWITCH("no-native", &o->without_native, "Leave the plugin out")},
        {FLAGS_COMPARE, NUMBER("runs", &o->runs, "N", "Runs of each side; default 2")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (!flags[i].group || (flags[i].group & groups)) {
            const GOptionEntry entries[] = {flags[i].entry, G_OPTION_ENTRY_NULL};
            g_option_context_add_main_entries(context, entries, NULL);
        }
    }
}

static void blank(char *text, gsize length) {
    memset(text, '*', length);
}

static void hide_passwords(char **argv) {
    for (char **argument = argv + 1; *argument; argument++) {
        if (text_matches("^(-p|--password)$", argument[-1])) {
            blank(*argument, strlen(*argument));
        }
        gboolean whole = g_str_has_prefix(*argument, "--password=");
        for (char *at = *argument; (at = strcasestr(at, "password="));) {
            at += strlen("password=");
            blank(at, strcspn(at, whole ? "" : ";"));
        }
    }
}

/* Turns beeline's forms into GLib's: "--silent=true", and "-p" with no value. */
static GStrv normalize(char **argv, Options *options) {
    g_autoptr(GStrvBuilder) plain = g_strv_builder_new();
    for (char **argument = argv; *argument; argument++) {
        g_autofree char *name = text_capture(
            "^(--(silent|force|verbose|showHeader|nullemptystring))=(true|false)$", *argument);
        if (name && text_matches("true$", *argument)) {
            g_strv_builder_add(plain, name);
        } else if (name) {
            options->show_header &= strcmp(name, "--showHeader") != 0;
        } else if (strcmp(*argument, "-p") == 0 &&
                   (!argument[1] || text_matches("^(?-i)-([unwefi]$|-[a-z]{3})", argument[1]))) {
            g_strv_builder_add(plain, "--ask-password");
        } else {
            g_strv_builder_add(plain, *argument);
        }
    }
    return g_strv_builder_end(plain);
}

static gboolean add_pairs(const char *flag, GStrv items, GPtrArray *pairs, GError **error) {
    for (char **item = items; item && *item; item++) {
        char *equals = strchr(*item, '=');
        if (!equals || equals == *item || !g_utf8_validate(*item, -1, NULL)) {
            return hs2_fail(error, HS2_ERROR_USAGE, "%s takes KEY=VALUE, in UTF-8", flag);
        }
        *equals = '\0';
        hs2_pairs_add(pairs, g_strstrip(*item), equals + 1);
    }
    return TRUE;
}

static gboolean find_password(Options *options, const Given *given, GError **error) {
    if (!!options->password + !!given->password_file + given->prompt > 1) {
        return hs2_fail(error, HS2_ERROR_USAGE, "give only one of -p, -w and --ask-password");
    }
    if (given->password_file) {
        options->password = text_load(given->password_file, error);
        if (!options->password) {
            return FALSE;
        }
        options->password[strcspn(options->password, "\n")] = '\0';
    } else if (given->prompt) {
        options->password = g_strdup(getpass("Password: "));
    } else if (!options->password && !g_hash_table_contains(options->url->options, "password")) {
        options->password = g_strdup(g_getenv("HIVE_TUNE_PASSWORD"));
    }
    return TRUE;
}

static gboolean read_connection(Options *options, Given *given, GError **error) {
    const char *url = given->url ? given->url : g_getenv("HIVE_TUNE_URL");
    if (!url) {
        return hs2_fail(error, HS2_ERROR_USAGE, "name the server: -u jdbc:hive2://HOST:10000/");
    }
    if (given->connect_timeout < 1 || given->connect_timeout > 86400 || given->reply_timeout < 0 ||
        given->query_timeout < 0) {
        return hs2_fail(error, HS2_ERROR_USAGE, "a timeout is out of range");
    }
    options->url = hs2_url_parse(url, error);
    guint from_url = options->url ? options->url->hiveconf->len : 0;
    if (!options->url || !add_pairs("--hiveconf", given->hiveconf, options->url->hiveconf, error) ||
        !add_pairs("--hivevar", given->hivevar, options->variables, error) ||
        !find_password(options, given, error)) {
        return FALSE;
    }
    for (guint i = 0; i < options->url->hiveconf->len; i++) {
        const Hs2Pair *pair = options->url->hiveconf->pdata[i];
        settings_put(options->settings, pair->key, g_strstrip(g_strdup(pair->value)), NULL);
        if (i < from_url) {
            settings_put(options->url_settings, pair->key, g_strstrip(g_strdup(pair->value)), NULL);
        }
    }
    options->config = (Hs2Config){.user = options->user,
                                  .password = options->password,
                                  .variables = options->variables,
                                  .connect_timeout = (guint)given->connect_timeout,
                                  .reply_timeout = (guint)given->reply_timeout,
                                  .query_timeout = (guint)given->query_timeout};
    return TRUE;
}

static gboolean load_scripts(GPtrArray *script, char *const *paths, GError **error) {
    for (; paths && *paths; paths++) {
        if (!script_load(script, *paths, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_job(Options *options, const Given *given, char **operands, GError **error) {
    for (char **name = given->profiles; name && *name; name++) {
        GKeyFile *profile = profile_load(*name, error);
        if (!profile) {
            return FALSE;
        }
        g_ptr_array_add(options->profiles, profile);
    }
    for (char **query = given->queries; query && *query; query++) {
        g_autofree char *text = text_decode("-e", *query, strlen(*query), error);
        if (!text || !script_parse(options->script, "-e", text, error)) {
            return FALSE;
        }
    }
    if (!load_scripts(options->script, given->files, error) ||
        !load_scripts(options->script, operands, error)) {
        return FALSE;
    }
    if (given->queries || given->files || *operands || given->profiles) {
        return TRUE;
    }
    return isatty(STDIN_FILENO) ? hs2_fail(error, HS2_ERROR_USAGE, "give a script, or -e SQL")
                                : script_load(options->script, "-", error);
}

gboolean options_parse(Options *options, const Command *command, char **argv, GError **error) {
    *options =
        (Options){.variables = hs2_pairs_new(),
                  .url_settings = settings_new(),
                  .settings = settings_new(),
                  .profiles = g_ptr_array_new_with_free_func((GDestroyNotify)g_key_file_unref),
                  .init = script_new(),
                  .script = script_new(),
                  .show_header = TRUE,
                  .min_rows = 10000000,
                  .runs = 2};
    g_auto(Given) given = {.connect_timeout = 20, .reply_timeout = 3600};
    gboolean scripted = (command->flags & FLAGS_SCRIPT) != 0;
    g_autofree char *program = g_strconcat("hive-tune ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(scripted ? "[SCRIPT...]" : NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->examples);
    add_flags(context, command->flags, options, &given);

    g_auto(GStrv) arguments = normalize(argv, options);
    hide_passwords(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &arguments, &cause)) {
        /* Cut short, since a mistyped flag may carry a password. */
        return hs2_fail(error, HS2_ERROR_USAGE, "%.*s; see '%s --help'",
                        (int)(text_matches("^Unknown option -p.", cause->message)
                                  ? strlen("Unknown option -p")
                                  : strcspn(cause->message, "=")),
                        cause->message, program);
    }
    char **operands = arguments + 1 + (g_strcmp0(arguments[1], "--") == 0);
    if (*operands && !scripted) {
        return hs2_fail(error, HS2_ERROR_USAGE, "%s takes no script", command->name);
    }
    if (!read_connection(options, &given, error)) {
        return FALSE;
    }
    char *from_url[] = {g_hash_table_lookup(options->url->options, "initFile"), NULL};
    return load_scripts(options->init, from_url, error) &&
           load_scripts(options->init, given.init_files, error) &&
           (!scripted || read_job(options, &given, operands, error));
}

void options_clear(Options *options) {
    g_clear_pointer(&options->url, hs2_url_free);
    GPtrArray *arrays[] = {options->variables, options->url_settings, options->settings,
                           options->profiles,  options->init,         options->script};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_clear_pointer(&arrays[i], g_ptr_array_unref);
    }
    char *texts[] = {options->user,   options->password, options->jar,    options->database,
                     options->format, options->fail_on,  options->engine, options->costs};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(texts[i]);
    }
}

gboolean options_choose(const char *flag, const char *value, const char *const *names, int *index,
                        GError **error) {
    for (*index = 0; names[*index]; (*index)++) {
        if (!value || g_ascii_strcasecmp(value, names[*index]) == 0) {
            return TRUE;
        }
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return hs2_fail(error, HS2_ERROR_USAGE, "%s must be one of %s", flag, list);
}
