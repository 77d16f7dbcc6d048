/* Finds the servers that have registered in ZooKeeper. */
#pragma once

#include "client/url.h"

/* Hs2Endpoint, at least one, in random order so that clients spread over the servers. */
GPtrArray *hs2_discover(const Hs2Url *url, guint timeout, GError **error);

/* Reads a server's entry: host:port, or its settings. The URL's options win over those. */
Hs2Endpoint *hs2_discovery_parse(const char *entry, GHashTable *url_options, GError **error);
