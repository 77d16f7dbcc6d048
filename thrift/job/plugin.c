#include "job/plugin.h"

#include <string.h>

#include "client/error.h"
#include "job/setting.h"
#include "sql/text.h"

const PluginFunction PLUGIN_FUNCTIONS[] = {
#include "functions.inc" /* Made from hive-udf/functions.sql. */
    {NULL, NULL}};

static char *jar_beside_program(GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *path = g_build_filename(folder, "hive-native.jar", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        hs2_fail(error, HS2_ERROR_STATEMENT,
                 "the server does not have hive-native.jar; name it with --jar URI");
        return NULL;
    }
    return g_steal_pointer(&path);
}

char *plugin_jar_uri(const char *given, GError **error) {
    g_autofree char *path = given ? g_strdup(given) : jar_beside_program(error);
    if (!path) {
        return NULL;
    }
    if (!text_matches("^[a-z][a-z0-9+.-]*:/", path)) {
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        g_free(path);
        path = g_strconcat("file://", absolute, NULL);
    }
    /* ADD JAR splits at spaces and takes two dashes for a comment. */
    g_autofree char *escaped = g_uri_escape_string(path, "/:@%=+?&[]", FALSE);
    return text_replace("-(?=-)", escaped, "%2D");
}

static gboolean create_function(Job *job, const PluginFunction *function, GError **error) {
    g_autofree char *done = job_query_text(job, error, "CREATE TEMPORARY FUNCTION %s AS '%s'",
                                           function->name, function->class_name);
    return done != NULL;
}

gboolean plugin_add_classes(Job *job, const char *jar, char **added, GError **error) {
    static const PluginFunction PROBE = {"hive_tune_probe", "hivenative.Version"};
    g_autoptr(GError) cause = NULL;
    *added = NULL;
    if (!jar && create_function(job, &PROBE, &cause)) {
        return TRUE;
    }
    g_autofree char *uri = job_survives(&cause, error) ? plugin_jar_uri(jar, error) : NULL;
    if (!uri) {
        return FALSE;
    }
    g_autofree char *done = job_query_text(job, error, "ADD JAR %s", uri);
    if (!done || !create_function(job, &PROBE, error)) {
        g_prefix_error(error,
                       "the server cannot load the plugin from %s (give --jar a URI that "
                       "the server can read, such as hdfs:///apps/hive-native.jar): ",
                       uri);
        return FALSE;
    }
    *added = g_steal_pointer(&uri);
    return TRUE;
}

gboolean plugin_create_functions(Job *job, GError **error) {
    for (const PluginFunction *function = PLUGIN_FUNCTIONS; function->name; function++) {
        if (!create_function(job, function, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

gboolean plugin_add_hook(Job *job, GError **error) {
    g_autofree char *hooks = NULL;
    if (!setting_read(job, PLUGIN_HOOK_KEY, &hooks, error)) {
        return FALSE;
    }
    g_autofree char *with_ours = list_with(hooks, PLUGIN_HOOK);
    return list_contains(hooks, PLUGIN_HOOK) ||
           setting_require(job, PLUGIN_HOOK_KEY, with_ours, error);
}

gboolean plugin_enable(Job *job, const char *jar, GError **error) {
    g_autofree char *added = NULL;
    Engine engine = ENGINE_TEZ;
    return plugin_add_classes(job, jar, &added, error) && plugin_create_functions(job, error) &&
           job_engine(job, &engine, error) &&
           (engine == ENGINE_SPARK_SQL || plugin_add_hook(job, error));
}

char *list_without(const char *list, const char *item) {
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", -1);
    GString *kept = g_string_new("");
    for (char **other = items; *other; other++) {
        if (*g_strstrip(*other) && g_strcmp0(*other, item) != 0) {
            g_string_append_printf(kept, "%s%s", kept->len ? "," : "", *other);
        }
    }
    return g_string_free(kept, FALSE);
}

gboolean list_contains(const char *list, const char *item) {
    g_autofree char *all = list_without(list, NULL);
    g_autofree char *others = list_without(list, item);
    return strcmp(all, others) != 0;
}

char *list_with(const char *list, const char *item) {
    g_autofree char *all = list_without(list, NULL);
    return list_contains(all, item) ? g_steal_pointer(&all)
                                    : g_strconcat(all, *all ? "," : "", item, NULL);
}
