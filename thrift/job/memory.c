#include "job/memory.h"

#include <string.h>

#include "sql/text.h"

static const struct {
    const char *key;
    const char *java_options; /* NULL for Spark, whose key is the heap itself. */
} CONTAINERS[] = {
    {"hive.tez.container.size", "hive.tez.java.opts"},
    {"mapreduce.map.memory.mb", "mapreduce.map.java.opts"},
    {"mapreduce.reduce.memory.mb", "mapreduce.reduce.java.opts"},
    {"spark.executor.memory", NULL},
    {"spark.driver.memory", NULL},
};

gboolean memory_limit(Job *job, gint64 *megabytes, GError **error) {
    *megabytes = G_MAXINT32;
    return setting_read_number(job, "yarn.scheduler.maximum-allocation-mb", megabytes, error);
}

gint64 memory_parse(const char *text) {
    if (!text || !text_matches("^[0-9]{1,9}([mgt]b?)?$", text)) {
        return 0;
    }
    char *unit = NULL;
    gint64 number = g_ascii_strtoll(text, &unit, 10);
    static const char UNITS[] = "mgt";
    return *unit ? number << (10 * (strchr(UNITS, g_ascii_tolower(*unit)) - UNITS)) : number;
}

static void cap(Setting *setting, gint64 megabytes, const char *unit, gint64 limit) {
    g_autofree char *reason = setting->reason;
    g_free(setting->value);
    setting->value = g_strdup_printf("%" G_GINT64_FORMAT "%s", megabytes, unit);
    setting->reason = g_strdup_printf(
        "%s Capped by YARN's largest container, %" G_GINT64_FORMAT " MB.", reason, limit);
}

/* A fixed -Xmx of the site's would keep the old heap in the new container. */
static gboolean add_heap(Job *job, GPtrArray *settings, const char *key, gint64 container,
                         GError **error) {
    g_autofree char *options = NULL;
    if (!setting_read(job, key, &options, error)) {
        return FALSE;
    }
    g_autofree char *others =
        g_strstrip(text_replace("\\s*-Xm[xs]\\S+", options ? options : "", ""));
    settings_put(settings, key,
                 g_strdup_printf("%s%s-Xmx%.0fm", others, *others ? " " : "",
                                 (double)container * MEMORY_HEAP_SHARE),
                 g_strdup_printf("The heap gets %.0f%% of the container, which leaves room for "
                                 "native memory.",
                                 MEMORY_HEAP_SHARE * 100));
    return TRUE;
}

gboolean memory_fit(Job *job, GPtrArray *settings, GError **error) {
    for (gsize i = 0; i < G_N_ELEMENTS(CONTAINERS); i++) {
        Setting *setting = settings_find(settings, CONTAINERS[i].key);
        gint64 wanted = setting ? memory_parse(setting->value) : 0;
        gint64 limit = 0;
        if (wanted == 0) {
            continue;
        }
        if (!memory_limit(job, &limit, error)) {
            return FALSE;
        }
        const char *java_options = CONTAINERS[i].java_options;
        /* Spark asks YARN for its heap plus an overhead: a tenth, or 384 MB at least. */
        gint64 most = java_options ? limit : MIN(limit * 10 / 11, limit - 384);
        if (wanted > most) {
            cap(setting, most, java_options ? "" : "m", limit);
        }
        if (limit == G_MAXINT32) {
            g_autofree char *reason = setting->reason;
            setting->reason = g_strconcat(
                reason, " This server does not tell the cluster's limit, so check it.", NULL);
        }
        if (java_options && !settings_find(settings, java_options) &&
            !g_hash_table_contains(job->chosen, java_options) &&
            !add_heap(job, settings, java_options, MIN(wanted, most), error)) {
            return FALSE;
        }
    }
    return TRUE;
}
