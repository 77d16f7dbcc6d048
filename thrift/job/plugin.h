/* Brings the plugin into a session. */
#pragma once

#include "job/job.h"

#define PLUGIN_HOOK "hivenative.PlanHook"
#define PLUGIN_HOOK_KEY "hive.semantic.analyzer.hook"

typedef struct {
    const char *name;
    const char *class_name;
} PluginFunction;

/* Ends with a NULL name. */
extern const PluginFunction PLUGIN_FUNCTIONS[];

/* The jar as a URI for the server: `given`, or if that is NULL the one next to this program. */
char *plugin_jar_uri(const char *given, GError **error);

/* Makes the plugin's classes loadable. Without `jar`, the server's own copy serves if it has one.
 * `added` gets the URI that had to be added, or NULL. */
gboolean plugin_add_classes(Job *job, const char *jar, char **added, GError **error);

gboolean plugin_create_functions(Job *job, GError **error);

/* Appends the hook to the site's hooks. */
gboolean plugin_add_hook(Job *job, GError **error);

/* All three of the above. Spark's Thrift Server gets no hook. */
gboolean plugin_enable(Job *job, const char *jar, GError **error);

/* A comma-separated list, which may be NULL, with or without `item`. */
gboolean list_contains(const char *list, const char *item);
char *list_with(const char *list, const char *item);
char *list_without(const char *list, const char *item);
