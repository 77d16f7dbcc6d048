/* Scripts: decoding, splitting, SET and variables. */
#include <string.h>

#include "sql/query.h"
#include "sql/script.h"
#include "sql/text.h"
#include "sql/variables.h"

static gboolean look_up(const char *name, char **value, gpointer data G_GNUC_UNUSED,
                        GError **error G_GNUC_UNUSED) {
    *value = *name == 'u' ? NULL : g_strdup(*name == 'r' ? "${r}" : "v");
    return TRUE;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    g_autofree char *text = text_decode("fuzz", (const char *)data, size, NULL);
    g_autoptr(GPtrArray) script = script_new();
    if (!text || !script_parse(script, "fuzz", text, NULL)) {
        return 0;
    }
    for (guint i = 0; i < script->len; i++) {
        const Statement *statement = script->pdata[i];
        g_assert(*statement->text && g_utf8_validate(statement->text, -1, NULL));
        g_autofree char *key = NULL;
        g_autofree char *value = NULL;
        g_assert(sql_parse_set(statement->text, &key, &value) == (key != NULL));
        g_free(sql_query_part(statement->text));
        g_free(variables_expand(statement->text, look_up, NULL, NULL));
    }
    return 0;
}
