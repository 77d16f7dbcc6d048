#include "client/url.h"

#include <string.h>

#include "client/error.h"
#include "client/url_options.h"

static const char SCHEME[] = "jdbc:hive2://";

static void pair_free(gpointer data) {
    Hs2Pair *pair = data;
    g_free(pair->key);
    g_free(pair->value);
    g_free(pair);
}

GPtrArray *hs2_pairs_new(void) {
    return g_ptr_array_new_with_free_func(pair_free);
}

void hs2_pairs_add(GPtrArray *pairs, const char *key, const char *value) {
    Hs2Pair *pair = g_new(Hs2Pair, 1);
    *pair = (Hs2Pair){g_strdup(key), g_strdup(value)};
    g_ptr_array_add(pairs, pair);
}

GHashTable *hs2_options_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

const char *hs2_option(GHashTable *options, const char *name, const char *fallback) {
    const char *value = g_hash_table_lookup(options, name);
    return value ? value : fallback;
}

gboolean hs2_option_is(GHashTable *options, const char *name, const char *value) {
    return g_ascii_strcasecmp(hs2_option(options, name, ""), value) == 0;
}

guint hs2_option_number(GHashTable *options, const char *name, guint fallback) {
    const char *value = hs2_option(options, name, NULL);
    return value ? (guint)g_ascii_strtoull(value, NULL, 10) : fallback;
}

static guint16 default_port(GHashTable *options) {
    if (hs2_option(options, "serviceDiscoveryMode", NULL)) {
        return 2181;
    }
    return hs2_option_is(options, "transportMode", "http") ? 10001 : 10000;
}

Hs2Endpoint *hs2_endpoint_parse(const char *address, GHashTable *options, GError **error) {
    g_autoptr(GRegex) form =
        g_regex_new("^\\s*(?|\\[([0-9A-Fa-f:.]+)\\]|([A-Za-z0-9._-]+))(?::([0-9]+))?\\s*$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, address, 0, &match)) {
        hs2_fail(error, HS2_ERROR_USAGE,
                 "a server must be written as HOST, HOST:PORT or [IPV6]:PORT");
        return NULL;
    }
    g_autofree char *digits = g_match_info_fetch(match, 2);
    guint64 port = default_port(options);
    if (digits && *digits && !g_ascii_string_to_unsigned(digits, 10, 1, G_MAXUINT16, &port, NULL)) {
        hs2_fail(error, HS2_ERROR_USAGE, "a port must be from 1 to 65535");
        return NULL;
    }
    Hs2Endpoint *endpoint = g_new(Hs2Endpoint, 1);
    *endpoint =
        (Hs2Endpoint){g_match_info_fetch(match, 1), (guint16)port, g_hash_table_ref(options)};
    return endpoint;
}

void hs2_endpoint_free(Hs2Endpoint *endpoint) {
    g_free(endpoint->host);
    g_hash_table_unref(endpoint->options);
    g_free(endpoint);
}

char *hs2_endpoint_address(const Hs2Endpoint *endpoint) {
    return g_strdup_printf(strchr(endpoint->host, ':') ? "[%s]:%u" : "%s:%u", endpoint->host,
                           endpoint->port);
}

/* Ends `text` at the first `separator`, and returns what followed it. */
static char *cut(char *text, char separator) {
    char *found = strchr(text, separator);
    if (!found) {
        return text + strlen(text);
    }
    *found = '\0';
    return found + 1;
}

static char *unescape(const char *text, GError **error) {
    char *plain = g_uri_unescape_string(text, NULL);
    if (plain && g_utf8_validate(plain, -1, NULL)) {
        return plain;
    }
    g_free(plain);
    hs2_fail(error, HS2_ERROR_USAGE, "the URL has a bad %%-escape; write a percent sign as %%25");
    return NULL;
}

static gboolean parse_pairs(const char *list, GPtrArray *pairs, GError **error) {
    g_auto(GStrv) items = g_strsplit(list, ";", -1);
    for (char **item = items; *item; item++) {
        if (!*g_strchug(*item)) {
            continue;
        }
        if (!strchr(*item, '=') || **item == '=') {
            return hs2_fail(error, HS2_ERROR_USAGE,
                            "a part of the URL is not KEY=VALUE; inside a value, write ';' as "
                            "%%3B, '?' as %%3F and '#' as %%23");
        }
        g_autofree char *value = unescape(cut(*item, '='), error);
        g_autofree char *key = value ? unescape(g_strchomp(*item), error) : NULL;
        if (!key) {
            return FALSE;
        }
        hs2_pairs_add(pairs, key, value);
    }
    return TRUE;
}

/* Old URLs choose the transport among the Hive settings. */
static void move_transport_settings(GPtrArray *hiveconf, GPtrArray *options) {
    for (guint i = hiveconf->len; i-- > 0;) {
        const Hs2Pair *pair = hiveconf->pdata[i];
        const char *option = hs2_option_for_server_setting(pair->key);
        if (option) {
            hs2_pairs_add(options, option, pair->value);
            g_ptr_array_remove_index(hiveconf, i);
        }
    }
}

static gboolean parse_endpoints(Hs2Url *url, const char *authority, GError **error) {
    if (!*authority) {
        return hs2_fail(error, HS2_ERROR_USAGE,
                        "the URL names no server (embedded mode needs a JVM); write "
                        "jdbc:hive2://HOST:10000/");
    }
    g_auto(GStrv) addresses = g_strsplit(authority, ",", -1);
    for (char **address = addresses; *address; address++) {
        Hs2Endpoint *endpoint = hs2_endpoint_parse(*address, url->options, error);
        if (!endpoint) {
            return FALSE;
        }
        g_ptr_array_add(url->endpoints, endpoint);
    }
    return TRUE;
}

Hs2Url *hs2_url_parse(const char *text, GError **error) {
    g_autofree char *copy = g_strstrip(g_strdup(text));
    if (g_ascii_strncasecmp(copy, SCHEME, strlen(SCHEME)) != 0) {
        hs2_fail(error, HS2_ERROR_USAGE, "the URL must start with %s", SCHEME);
        return NULL;
    }
    char *authority = copy + strlen(SCHEME);
    const char *hivevar = cut(authority, '#');
    const char *hiveconf = cut(authority, '?');
    const char *session = cut(authority, ';');
    const char *database = cut(authority, '/');

    g_autoptr(Hs2Url) url = g_new(Hs2Url, 1);
    *url = (Hs2Url){g_ptr_array_new_with_free_func((GDestroyNotify)hs2_endpoint_free), NULL,
                    hs2_options_new(), hs2_pairs_new(), hs2_pairs_new()};
    g_autoptr(GPtrArray) options = hs2_pairs_new();
    /* As in the driver, options may follow the slash directly. */
    if (strchr(database, '=')) {
        if (!parse_pairs(database, options, error)) {
            return NULL;
        }
    } else if (*database) {
        url->database = unescape(database, error);
        if (!url->database) {
            return NULL;
        }
    }
    if (!parse_pairs(session, options, error) || !parse_pairs(hiveconf, url->hiveconf, error) ||
        !parse_pairs(hivevar, url->hivevar, error)) {
        return NULL;
    }
    move_transport_settings(url->hiveconf, options);
    if (!hs2_options_accept(url->options, options, error) ||
        !parse_endpoints(url, authority, error)) {
        return NULL;
    }
    return g_steal_pointer(&url);
}

void hs2_url_free(Hs2Url *url) {
    g_ptr_array_unref(url->endpoints);
    g_free(url->database);
    g_hash_table_unref(url->options);
    g_ptr_array_unref(url->hiveconf);
    g_ptr_array_unref(url->hivevar);
    g_free(url);
}
