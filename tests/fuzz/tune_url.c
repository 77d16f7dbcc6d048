/* JDBC URLs, and the entries that servers publish in ZooKeeper. */
#include "client/discovery.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Hs2Url) url = hs2_url_parse(text, &error);
    g_assert(url ? url->endpoints->len > 0 && !error : error != NULL);
    g_autoptr(GHashTable) options = hs2_options_new();
    g_autoptr(Hs2Endpoint) published = hs2_discovery_parse(text, options, NULL);
    g_assert(!published || published->port > 0);
    return 0;
}
