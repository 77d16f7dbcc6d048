#include <string.h>

#include "advice/rules/rules.h"
#include "sql/text.h"

/* Much used, but with defaults in code, so that the server does not list them. */
#define UNLISTED_KEYS                                                                              \
    "mapred.reduce.tasks\nmapred.job.queue.name\nmapreduce.map.java.opts\n"                        \
    "mapreduce.reduce.java.opts\ntez.queue.name\ntez.runtime.io.sort.mb\ntez.grouping.min-size\n"  \
    "tez.grouping.max-size\ntez.am.resource.memory.mb\nspark.executor.memory\n"                    \
    "spark.executor.cores\nspark.executor.instances\nspark.driver.memory\n"

/* The known key that is nearest to `key`, and at most `limit` slips away; or NULL. */
static char *intended_key(Catalog *catalog, const char *key, guint limit) {
    g_autofree char *listed = job_query_text(catalog->job, &catalog->error, "SET -v");
    g_autofree char *all = g_strconcat(UNLISTED_KEYS, listed, NULL);
    g_auto(GStrv) lines = g_strsplit(all, "\n", -1);
    const char *nearest = NULL;
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "=")] = '\0';
        gsize length = strlen(*line);
        guint distance = MAX(length, strlen(key)) - MIN(length, strlen(key)) <= limit
                             ? text_distance(key, *line)
                             : G_MAXUINT;
        /* The server also lists what the script itself has set. */
        if (distance <= limit && !g_hash_table_contains(catalog->job->chosen, *line)) {
            nearest = *line;
            limit = distance;
        }
    }
    return g_strdup(nearest);
}

static gboolean is_for_another_engine(const char *key, const char *engine) {
    return text_matches("^(hive\\.)?spark\\.", key)
               ? !text_matches("^spark", engine)
               : text_matches("^(hive\\.)?tez\\.", key) && !text_matches("^tez$", engine);
}

void rule_useless_setting(Inspection *inspection, const char *key, const Outcome *outcome,
                          const char *engine) {
    Finding finding = {.rule = "useless-setting", .severity = SEVERITY_WARNING};
    g_autofree char *intended = NULL;
    g_autofree char *line = g_strconcat("\n", key, "\n", NULL);
    if (outcome && !outcome->previous && text_matches("^[\\w-]+(\\.[\\w-]+){2,}$", key) &&
        !strstr("\n" UNLISTED_KEYS, line)) {
        /* Hive vouches for its own keys. Any other may well be real, so only one slip counts. */
        if (outcome->verdict == SETTING_REFUSED && strstr(outcome->detail, "no such key")) {
            intended = intended_key(inspection->catalog, key, 3);
        } else if (!g_str_has_prefix(key, "hive.")) {
            intended = intended_key(inspection->catalog, key, 1);
        }
    }
    if (!outcome) {
        g_autofree char *name = g_strndup(key, strcspn(key, " \t\n")); /* The rest may be secret. */
        finding.message = g_strdup_printf("SET %s has no value, so it only reads", name);
        finding.fix = g_strdup_printf("Write SET %s=VALUE, or remove it.", name);
    } else if (intended) {
        finding.message = g_strdup_printf("%s is not a known key", key);
        finding.fix = g_strdup_printf("Write %s.", intended);
    } else if (outcome->verdict != SETTING_APPLIED) {
        finding.message = g_strdup_printf("%s does not take: %s", key, outcome->detail);
        finding.fix = g_strdup("Mend the setting, or remove it.");
    } else if (is_for_another_engine(key, engine)) {
        finding.message = g_strdup_printf("%s has no effect on the engine %s", key, engine);
        finding.fix = g_strdup("Remove it. 'hive-tune settings --profile NAME' gives the keys for "
                               "this engine.");
    } else {
        return;
    }
    inspection_report(inspection, finding);
}
