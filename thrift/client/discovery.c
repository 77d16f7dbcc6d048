#include "client/discovery.h"

#include <string.h>
#define THREADED /* Declares the synchronous calls. */
#include <zookeeper/zookeeper.h>

#include "client/error.h"
#include "client/link.h"
#include "client/url_options.h"

enum { MAX_ENTRY = 16 * 1024 };

static void put(GHashTable *table, const char *key, const char *value) {
    if (key && value) {
        g_hash_table_insert(table, g_strdup(key), g_strdup(value));
    }
}

static void copy_option(gpointer key, gpointer value, gpointer options) {
    put(options, key, value);
}

Hs2Endpoint *hs2_discovery_parse(const char *entry, GHashTable *url_options, GError **error) {
    g_autoptr(GHashTable) published = hs2_options_new();
    g_autoptr(GHashTable) options = hs2_options_new();
    g_auto(GStrv) items = g_strsplit(entry, ";", -1);
    for (char **item = items; *item; item++) {
        char *equals = strchr(*item, '=');
        if (equals) {
            *equals = '\0';
            put(published, *item, equals + 1);
            put(options, hs2_option_for_server_setting(*item), equals + 1);
        }
    }
    if (hs2_option_is(published, "hive.server2.authentication", "NOSASL")) {
        put(options, "auth", "noSasl");
    }
    put(options, "principal",
        hs2_option(published, "hive.server2.authentication.kerberos.principal", NULL));
    if (!g_hash_table_contains(options, "principal")) {
        g_hash_table_remove(options, "saslQop"); /* Servers publish it even where it is idle. */
    }
    g_hash_table_foreach(url_options, copy_option, options);
    g_hash_table_remove(options, "serviceDiscoveryMode");
    if (g_hash_table_size(published) == 0) {
        return hs2_endpoint_parse(entry, options, error);
    }
    const char *host = hs2_option(published, "hive.server2.thrift.bind.host", "");
    const char *port_key = hs2_option_is(options, "transportMode", "http")
                               ? "hive.server2.thrift.http.port"
                               : "hive.server2.thrift.port";
    g_autofree char *address = g_strdup_printf(strchr(host, ':') ? "[%s]:%s" : "%s:%s", host,
                                               hs2_option(published, port_key, ""));
    return hs2_endpoint_parse(address, options, error);
}

static void discard_log(const char *message G_GNUC_UNUSED) {
}

static zhandle_t *connect_to(const Hs2Endpoint *member, guint timeout, GError **error) {
    /* The library retries a dead member in silence; a plain connection fails at once, with why. */
    g_autoptr(GHashTable) no_options = hs2_options_new();
    Hs2Endpoint plain = {member->host, member->port, no_options};
    g_autoptr(Hs2Link) probe = hs2_socket_link_new(&plain, timeout, error);
    if (!probe) {
        return NULL;
    }
    g_autofree char *address = g_strdup_printf("%s:%u", member->host, member->port);
    zhandle_t *zookeeper =
        zookeeper_init2(address, NULL, (int)timeout * 1000, NULL, NULL, 0, discard_log);
    gint64 deadline = g_get_monotonic_time() + ((gint64)timeout * G_USEC_PER_SEC);
    while (zookeeper && g_get_monotonic_time() < deadline) {
        if (zoo_state(zookeeper) == ZOO_CONNECTED_STATE) {
            return zookeeper;
        }
        g_usleep(1000);
    }
    if (zookeeper) {
        zookeeper_close(zookeeper);
    }
    hs2_fail(error, HS2_ERROR_CONNECT, "no ZooKeeper session within %u s", timeout);
    return NULL;
}

static GPtrArray *read_servers(zhandle_t *zookeeper, GHashTable *options, GError **error) {
    g_autofree char *root =
        g_build_path("/", "/", hs2_option(options, "zooKeeperNamespace", "hiveserver2"), NULL);
    struct String_vector children = {0};
    int status = zoo_get_children(zookeeper, root, 0, &children);
    g_autoptr(GPtrArray) servers =
        g_ptr_array_new_with_free_func((GDestroyNotify)hs2_endpoint_free);
    for (int i = 0; i < children.count; i++) {
        g_autofree char *path = g_build_path("/", root, children.data[i], NULL);
        g_autofree char *entry = g_malloc0(MAX_ENTRY + 1);
        int length = MAX_ENTRY;
        /* A server may have left by now, and some children are not servers. */
        Hs2Endpoint *server = zoo_get(zookeeper, path, 0, entry, &length, NULL) == ZOK
                                  ? hs2_discovery_parse(entry, options, NULL)
                                  : NULL;
        if (server) {
            g_ptr_array_insert(servers, g_random_int_range(0, (gint32)servers->len + 1), server);
        }
    }
    deallocate_String_vector(&children);
    if (servers->len == 0) {
        hs2_fail(error, HS2_ERROR_CONNECT,
                 "no server is registered under %s (%s); check zooKeeperNamespace", root,
                 status == ZOK ? "it is empty" : zerror(status));
        return NULL;
    }
    return g_steal_pointer(&servers);
}

GPtrArray *hs2_discover(const Hs2Url *url, guint timeout, GError **error) {
    g_autoptr(GString) failures = g_string_new("");
    for (guint i = 0; i < url->endpoints->len; i++) {
        g_autoptr(GError) cause = NULL;
        zhandle_t *zookeeper = connect_to(url->endpoints->pdata[i], timeout, &cause);
        if (zookeeper) {
            GPtrArray *servers = read_servers(zookeeper, url->options, &cause);
            zookeeper_close(zookeeper);
            if (servers) {
                return servers;
            }
        }
        g_autofree char *address = hs2_endpoint_address(url->endpoints->pdata[i]);
        g_string_append_printf(failures, "%sZooKeeper %s: %s", i ? "\n  " : "", address,
                               cause->message);
    }
    hs2_fail(error, HS2_ERROR_CONNECT, "%s", failures->str);
    return NULL;
}
