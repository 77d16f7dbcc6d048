#include "job/profile.h"

#include <gio/gio.h>
#include <string.h>

#include "client/error.h"
#include "sql/text.h"

#define BUILT_IN "/hive-tune/profiles/"
#define ENGINE "(all|tez|mr|spark|spark-sql)"

static char *profile_text(const char *name, GError **error) {
    g_autofree char *resource = g_strconcat(BUILT_IN, name, ".conf", NULL);
    g_autoptr(GBytes) built_in = g_resources_lookup_data(resource, 0, NULL);
    if (built_in) {
        return g_strndup(g_bytes_get_data(built_in, NULL), g_bytes_get_size(built_in));
    }
    if (g_file_test(name, G_FILE_TEST_EXISTS)) {
        return text_load(name, error);
    }
    hs2_fail(error, HS2_ERROR_USAGE,
             "the profile %s is no file, nor one of large-memory, skew, fail-fast, patient and "
             "external-shuffle",
             name);
    return NULL;
}

GKeyFile *profile_load(const char *name, GError **error) {
    g_autofree char *text = profile_text(name, error);
    if (!text) {
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint i = 0; lines[i]; i++) { /* GLib's message has no line number, and quotes values. */
        if (!text_matches("^\\s*($|#|[\\w.:-]+\\s*=|\\[\\s*" ENGINE "(\\s*,\\s*" ENGINE
                          ")*\\s*\\]\\s*$)",
                          lines[i])) {
            hs2_fail(error, HS2_ERROR_USAGE,
                     "%s:%u: expected KEY=VALUE, a # comment, or a section: [all], [tez], [mr], "
                     "[spark] or [spark-sql]",
                     name, i + 1);
            return NULL;
        }
    }
    g_autofree char *with_section = g_strconcat("[all]\n", text, NULL);
    g_autoptr(GKeyFile) profile = g_key_file_new();
    if (!g_key_file_load_from_data(profile, with_section, strlen(with_section),
                                   G_KEY_FILE_KEEP_COMMENTS, NULL)) {
        hs2_fail(error, HS2_ERROR_USAGE, "%s is not a key file", name);
        return NULL;
    }
    return g_steal_pointer(&profile);
}

static void select_section(GKeyFile *profile, const char *section, GPtrArray *settings) {
    g_auto(GStrv) keys = g_key_file_get_keys(profile, section, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = g_key_file_get_value(profile, section, *key, NULL);
        g_autofree char *comment = g_key_file_get_comment(profile, section, *key, NULL);
        char *reason = g_strstrip(text_replace("\\s+", comment ? comment : "", " "));
        if (!*reason) {
            g_free(reason);
            reason = g_strdup("From the profile.");
        }
        settings_put(settings, *key, text_replace("\\s+(#.*)?$", value, ""), reason);
    }
}

void profile_select(GKeyFile *profile, Engine engine, GPtrArray *settings) {
    g_auto(GStrv) sections = g_key_file_get_groups(profile, NULL);
    g_autofree char *wanted = g_strdup_printf("(^|,)\\s*(all|%s)\\s*(,|$)", ENGINE_NAMES[engine]);
    for (char **section = sections; *section; section++) {
        if (text_matches(wanted, *section)) {
            select_section(profile, *section, settings);
        }
    }
}
