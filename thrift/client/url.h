/* JDBC URLs: jdbc:hive2://host:port[,host:port]/database;options?hiveconf#hivevar */
#pragma once

#include <glib.h>

typedef struct {
    char *key;
    char *value;
} Hs2Pair;

GPtrArray *hs2_pairs_new(void);
void hs2_pairs_add(GPtrArray *pairs, const char *key, const char *value);

/* One server, and the options to reach it with. */
typedef struct {
    char *host; /* An IPv6 address has no brackets. */
    guint16 port;
    GHashTable *options; /* Keyed by the driver's spelling, whatever case the URL used. */
} Hs2Endpoint;

typedef struct {
    GPtrArray *endpoints; /* Hs2Endpoint, at least one. With discovery they are ZooKeeper's. */
    char *database;       /* NULL for the server's default. */
    GHashTable *options;
    GPtrArray *hiveconf; /* Hs2Pair, in the URL's order. */
    GPtrArray *hivevar;
} Hs2Url;

/* Refuses every option that the client cannot honour. No message repeats a password. */
Hs2Url *hs2_url_parse(const char *text, GError **error);
void hs2_url_free(Hs2Url *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Url, hs2_url_free)

/* `address` is host[:port]. Takes a reference on `options`, which choose the default port. */
Hs2Endpoint *hs2_endpoint_parse(const char *address, GHashTable *options, GError **error);
void hs2_endpoint_free(Hs2Endpoint *endpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Endpoint, hs2_endpoint_free)

/* host:port, as it stands in a URL. */
char *hs2_endpoint_address(const Hs2Endpoint *endpoint);

GHashTable *hs2_options_new(void);
const char *hs2_option(GHashTable *options, const char *name, const char *fallback);
gboolean hs2_option_is(GHashTable *options, const char *name, const char *value);
guint hs2_option_number(GHashTable *options, const char *name, guint fallback);
