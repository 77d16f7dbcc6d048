#include "client/url_options.h"

#include <string.h>

#include "client/error.h"
#include "client/url.h"

#define BOOLEAN "true|false", "true or false"
#define NUMBER "[0-9]{1,9}", "a number"
#define ANY "(?s).*", ""
#define QOP "auth(-int|-conf)?"

static const struct {
    const char *name;
    const char *pattern;
    const char *expected;
} OPTIONS[] = {
    {"applicationName", ANY},
    {"auth", "noSasl|none|plain|ldap|pam|custom|kerberos",
     "noSasl, none, ldap, pam, custom or kerberos (for a delegation token or single sign-on, log "
     "in with kinit or a password instead)"},
    {"cookieAuth", BOOLEAN},
    {"cookieName", ANY}, /* Every cookie goes back to the server, whatever its name. */
    {"fetchSize", NUMBER},
    {"hive.server2.proxy.user", ANY},
    {"httpPath", "[^\\r\\n]*", "a path"},
    {"initFile", ANY},
    {"kerberosAuthType", "fromSubject|kerberos", "fromSubject, which means the ticket cache"},
    {"keyStorePassword", ANY},
    {"password", ANY},
    {"principal", "[^/@]+/[^/@]+(@.+)?", "SERVICE/HOST@REALM, such as hive/_HOST@EXAMPLE.COM"},
    {"retries", NUMBER},
    {"retryInterval", NUMBER},
    {"saslQop", QOP "(," QOP ")*", "auth, auth-int or auth-conf"},
    {"serviceDiscoveryMode", "zooKeeper",
     "zooKeeper (in place of zooKeeperHA, list the servers themselves, as in "
     "jdbc:hive2://hs1:10000,hs2:10000/, and the active one is found)"},
    {"socketTimeout", NUMBER},
    {"ssl", BOOLEAN},
    {"sslKeyStore", ANY},
    {"sslTrustStore", ANY},
    {"transportMode", "binary|http", "binary or http"},
    {"trustStorePassword", ANY}, /* PEM certificates need none. */
    {"trustStoreType", ANY},     /* The file's content decides. */
    {"twoWay", BOOLEAN},
    {"user", ANY},
    {"wmPool", ANY},
    {"zooKeeperNamespace", ANY},
};

static const char *const SERVER_SETTINGS[][2] = {
    {"hive.server2.transport.mode", "transportMode"},
    {"hive.server2.thrift.http.path", "httpPath"},
    {"hive.server2.thrift.sasl.qop", "saslQop"},
    {"hive.server2.use.SSL", "ssl"},
    {"sasl.qop", "saslQop"},
};

const char *hs2_option_for_server_setting(const char *key) {
    for (gsize i = 0; i < G_N_ELEMENTS(SERVER_SETTINGS); i++) {
        if (strcmp(key, SERVER_SETTINGS[i][0]) == 0) {
            return SERVER_SETTINGS[i][1];
        }
    }
    return NULL;
}

static gboolean matches(const char *pattern, const char *text) {
    g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
    return g_regex_match_simple(whole, text, G_REGEX_CASELESS, 0);
}

static gboolean store(GHashTable *options, const char *name, const char *value, GError **error) {
    return g_hash_table_insert(options, g_strdup(name), g_strdup(value)) ||
           hs2_fail(error, HS2_ERROR_USAGE, "the URL gives %s twice", name);
}

static gboolean accept_header(GHashTable *options, const Hs2Pair *pair, GError **error) {
    gboolean cookie = g_str_has_prefix(pair->key, HS2_COOKIE_OPTION);
    if (!matches("http\\.\\w+\\.[a-z0-9_.-]+", pair->key) ||
        !matches(cookie ? "[^[:cntrl:];]*" : "[^[:cntrl:]]*", pair->value)) {
        return hs2_fail(error, HS2_ERROR_USAGE,
                        "an http.header or http.cookie option has a character that HTTP forbids");
    }
    return store(options, pair->key, pair->value, error);
}

static gboolean accept_option(GHashTable *options, const Hs2Pair *pair, gboolean after_password,
                              GError **error) {
    if (g_str_has_prefix(pair->key, HS2_HEADER_OPTION) ||
        g_str_has_prefix(pair->key, HS2_COOKIE_OPTION)) {
        return accept_header(options, pair, error);
    }
    const char *alias = hs2_option_for_server_setting(pair->key);
    for (gsize i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        if (g_ascii_strcasecmp(alias ? alias : pair->key, OPTIONS[i].name) != 0) {
            continue;
        }
        if (!matches(OPTIONS[i].pattern, pair->value)) {
            return hs2_fail(error, HS2_ERROR_USAGE, "in the URL, %s must be %s", OPTIONS[i].name,
                            OPTIONS[i].expected);
        }
        return store(options, OPTIONS[i].name, pair->value, error);
    }
    if (after_password) { /* It may be the rest of a password with a semicolon. */
        return hs2_fail(error, HS2_ERROR_USAGE,
                        "the URL option after the password is not supported; inside a password, "
                        "write ';' as %%3B");
    }
    if (strchr(pair->key, '.')) {
        return hs2_fail(error, HS2_ERROR_USAGE,
                        "%s is not a connection option; as a setting it goes after '?' in the "
                        "URL, or in --hiveconf %s=VALUE",
                        pair->key, pair->key);
    }
    return hs2_fail(error, HS2_ERROR_USAGE,
                    "the URL option %s is not supported; 'man hive-tune' lists those that are",
                    pair->key);
}

gboolean hs2_options_accept(GHashTable *options, const GPtrArray *given, GError **error) {
    gboolean after_password = FALSE;
    for (guint i = 0; i < given->len; i++) {
        const Hs2Pair *pair = given->pdata[i];
        if (!accept_option(options, pair, after_password, error)) {
            return FALSE;
        }
        after_password = matches(".*password", pair->key);
    }
    return TRUE;
}

static gboolean check_store(GHashTable *options, const char *name, GError **error) {
    const char *path = hs2_option(options, name, NULL);
    if (!path) {
        return TRUE;
    }
    g_autofree char *content = NULL;
    gsize length = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &content, &length, &cause)) {
        return hs2_fail(error, HS2_ERROR_USAGE, "%s: %s", name, cause->message);
    }
    if (g_strstr_len(content, (gssize)length, "-----BEGIN ")) {
        return TRUE;
    }
    g_autofree char *file = g_shell_quote(path);
    g_autofree char *command =
        strcmp(name, "sslTrustStore") == 0
            ? g_strdup_printf("keytool -list -rfc -keystore %s > store.pem", file)
            : g_strdup_printf(
                  "(umask 077 && keytool -importkeystore -srckeystore %s -destkeystore store.p12 "
                  "-deststoretype PKCS12 && openssl pkcs12 -in store.p12 -nodes -out store.pem)",
                  file);
    return hs2_fail(error, HS2_ERROR_USAGE,
                    "%s must be a PEM file, not a Java key store. Convert it with\n  %s\nand "
                    "write %s=store.pem",
                    name, command, name);
}

static gboolean require(gboolean given, gboolean met, const char *message, GError **error) {
    return !given || met || hs2_fail(error, HS2_ERROR_USAGE, "in the URL, %s", message);
}

gboolean hs2_options_check_usable(GHashTable *options, GError **error) {
    gboolean tls = hs2_option_is(options, "ssl", "true");
    gboolean http = hs2_option_is(options, "transportMode", "http");
    gboolean kerberos = g_hash_table_contains(options, "principal");
    gboolean key = g_hash_table_contains(options, "sslKeyStore");
    gboolean protection = g_hash_table_contains(options, "saslQop") &&
                          !matches("(.*,)?auth(,.*)?", hs2_option(options, "saslQop", ""));
    return require(key || g_hash_table_contains(options, "sslTrustStore"), tls,
                   "a key or trust store needs ssl=true", error) &&
           require(hs2_option_is(options, "twoWay", "true"), key, "twoWay needs sslKeyStore",
                   error) &&
           require(hs2_option_is(options, "auth", "kerberos"), kerberos,
                   "auth=kerberos needs principal=hive/_HOST@REALM", error) &&
           require(hs2_option_is(options, "auth", "noSasl"), !kerberos,
                   "auth=noSasl contradicts principal", error) &&
           require(protection && !tls, kerberos && !http,
                   "saslQop protects only Kerberos on the binary transport; use ssl=true", error) &&
           check_store(options, "sslTrustStore", error) &&
           check_store(options, "sslKeyStore", error);
}
