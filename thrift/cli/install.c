/* install and uninstall: the permanent functions, and the lines for hive-site.xml. */
#include <string.h>

#include "cli/commands.h"
#include "client/error.h"
#include "job/plugin.h"
#include "job/report.h"
#include "sql/text.h"

#define AUX_JARS_KEY "hive.aux.jars.path"
#define WHITELIST_KEY "hive.security.authorization.sqlstd.confwhitelist.append"
#define WHITELIST_ENTRY "hivenative\\..*"

static const char *database_of(const Options *options) {
    const char *from_url = options->url->database ? options->url->database : "default";
    return options->database ? options->database : from_url;
}

static char *qualified_name(const Options *options, const char *function) {
    g_autofree char *database = sql_quote_name(database_of(options));
    return g_strconcat(database, ".", function, NULL);
}

/* Whether the name is taken by another owner's class. Such a function is never dropped. */
static gboolean is_foreign(Job *job, const char *name, gboolean *foreign, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = job_query_text(job, &cause, "DESCRIBE FUNCTION EXTENDED %s", name);
    *foreign = text && text_matches("(?m)^(Function )?class:\\s*+(?!hivenative\\.)", text);
    return job_survives(&cause, error);
}

static gboolean change(Job *job, const Options *options, const char *sql, GError **error) {
    if (options->dry_run) {
        print("%s;\n", sql);
        return TRUE;
    }
    return hs2_command(job->session, sql, error);
}

static gboolean drop(Job *job, const Options *options, const char *function, GError **error) {
    g_autofree char *name = qualified_name(options, function);
    g_autofree char *sql = g_strconcat("DROP FUNCTION IF EXISTS ", name, NULL);
    if (!change(job, options, sql, error)) {
        return FALSE;
    }
    /* Hive takes a function that it cannot load for one that does not exist, and keeps it. */
    g_autofree char *listed = g_strconcat(database_of(options), ".", function, NULL);
    g_autofree char *pattern = sql_quote_string(listed);
    g_autofree char *left = options->dry_run
                                ? g_strdup("")
                                : job_query_text(job, error, "SHOW FUNCTIONS LIKE %s", pattern);
    return left && (g_ascii_strcasecmp(left, listed) != 0 ||
                    hs2_fail(error, HS2_ERROR_STATEMENT,
                             "Hive cannot drop %s without its jar; put the jar back where it was "
                             "installed from, and try again",
                             listed));
}

static void print_property(const char *key, const char *value) {
    g_autofree char *xml = g_markup_printf_escaped(
        "<property>\n  <name>%s</name>\n  <value>%s</value>\n</property>\n", key, value);
    print("%s", xml);
}

/* The site's own entries stay. `jar` is NULL to take the plugin out. */
static gboolean print_site_lines(Job *job, const char *jar, GError **error) {
    g_autofree char *jars = NULL;
    g_autofree char *hooks = NULL;
    g_autofree char *whitelist = NULL;
    if (!setting_read(job, AUX_JARS_KEY, &jars, error) ||
        !setting_read(job, PLUGIN_HOOK_KEY, &hooks, error) ||
        !setting_read(job, WHITELIST_KEY, &whitelist, error)) {
        return FALSE;
    }
    g_autofree char *blanked = text_replace("[^,]*hive-native[^,/]*\\.jar", jars ? jars : "", "");
    g_autofree char *new_jars = jar ? list_with(blanked, jar) : list_without(blanked, NULL);
    g_autofree char *new_hooks = (jar ? list_with : list_without)(hooks, PLUGIN_HOOK);
    g_autofree char *others =
        text_replace("^\\Q" WHITELIST_ENTRY "\\E(\\||$)|\\|\\Q" WHITELIST_ENTRY "\\E",
                     whitelist ? whitelist : "", "");
    g_autofree char *new_whitelist =
        jar ? g_strconcat(others, *others ? "|" : "", WHITELIST_ENTRY, NULL) : g_strdup(others);
    print("<!-- For hive-site.xml, with this site's other entries kept. Then restart HiveServer2. "
          "-->\n");
    print_property(AUX_JARS_KEY, new_jars);
    print_property(PLUGIN_HOOK_KEY, new_hooks);
    print_property(WHITELIST_KEY, new_whitelist);
    return TRUE;
}

/* Before anything is dropped, so that a wrong URI or a name clash spares a working install. */
static gboolean check_installable(const Options *options, GError **error) {
    g_autoptr(Job) job = command_start_as_admin(options, error);
    g_autofree char *database = sql_quote_name(database_of(options));
    g_autofree char *used = job ? job_query_text(job, error, "USE %s", database) : NULL;
    g_autofree char *added = NULL;
    if (!used || !plugin_add_classes(job, options->jar, &added, error)) {
        return FALSE;
    }
    for (const PluginFunction *function = PLUGIN_FUNCTIONS; function->name; function++) {
        g_autofree char *name = qualified_name(options, function->name);
        gboolean foreign = FALSE;
        if (!is_foreign(job, name, &foreign, error)) {
            return FALSE;
        }
        if (foreign) {
            return hs2_fail(error, HS2_ERROR_STATEMENT,
                            "%s exists and is not the plugin's; choose another --database", name);
        }
    }
    return TRUE;
}

/* In a new session, which has only what the metastore tells it. */
static gboolean self_test(const Options *options, GError **error) {
    g_autoptr(Job) job = command_start_as_admin(options, error);
    g_autofree char *name = qualified_name(options, "native_distinct_count");
    g_autofree char *count =
        job ? job_query_text(job, error,
                             "SELECT %s(x) FROM (SELECT explode(array(1, 1, 2)) AS x) t", name)
            : NULL;
    if (count && strcmp(count, "2") == 0) {
        return TRUE;
    }
    if (count) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "it counted %s distinct values in 1, 1, 2", count);
    }
    g_prefix_error(error, "the functions are installed, but the self-test failed: ");
    return FALSE;
}

static gboolean install(const Options *options, GError **error) {
    if (!options->jar) {
        return hs2_fail(error, HS2_ERROR_USAGE,
                        "install needs --jar URI, such as hdfs:///apps/hive-native.jar");
    }
    g_autofree char *jar = plugin_jar_uri(options->jar, error);
    g_autoptr(Job) job =
        jar && check_installable(options, error) ? command_start_as_admin(options, error) : NULL;
    if (!job) {
        return FALSE;
    }
    g_autofree char *quoted_jar = sql_quote_string(jar);
    guint count = 0;
    for (const PluginFunction *function = PLUGIN_FUNCTIONS; function->name; function++, count++) {
        g_autofree char *name = qualified_name(options, function->name);
        g_autofree char *sql = g_strdup_printf("CREATE FUNCTION %s AS '%s' USING JAR %s", name,
                                               function->class_name, quoted_jar);
        if (!drop(job, options, function->name, error) || !change(job, options, sql, error)) {
            return FALSE;
        }
    }
    if (!options->dry_run && !self_test(options, error)) {
        return FALSE;
    }
    if (!options->dry_run && !options->silent) {
        report("Installed %u functions in %s; the self-test passed.", count, database_of(options));
    }
    return print_site_lines(job, jar, error);
}

static gboolean uninstall(const Options *options, GError **error) {
    g_autoptr(Job) job = command_start_as_admin(options, error);
    if (!job) {
        return FALSE;
    }
    for (const PluginFunction *function = PLUGIN_FUNCTIONS; function->name; function++) {
        g_autofree char *name = qualified_name(options, function->name);
        gboolean foreign = FALSE;
        if (!is_foreign(job, name, &foreign, error) ||
            (!foreign && !drop(job, options, function->name, error))) {
            return FALSE;
        }
        if (foreign) {
            report("Kept %s, which is not the plugin's.", name);
        }
    }
    if (!options->dry_run && !options->silent) {
        report("Removed the functions from %s.", database_of(options));
    }
    return print_site_lines(job, NULL, error);
}

const Command COMMAND_INSTALL = {
    "install", "Creates the plugin's functions for every session, and tests them.",
    "Examples:\n"
    "  hive-tune install --jar hdfs:///apps/hive-native.jar --dry-run\n"
    "  hive-tune install --jar hdfs:///apps/hive-native.jar --database tools > site-lines.xml\n",
    FLAGS_JAR | FLAGS_INSTALL, install};

const Command COMMAND_UNINSTALL = {"uninstall", "Drops the plugin's permanent functions.",
                                   "Example:\n  hive-tune uninstall --database tools\n",
                                   FLAGS_INSTALL, uninstall};
