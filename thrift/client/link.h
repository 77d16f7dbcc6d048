/* A link carries bytes to and from a server: a socket, SASL frames on a socket, or HTTP. */
#pragma once

#include "client/url.h"

/* No reply is read past this size. Fetches aim at a few megabytes, so only a row gets this big. */
#define HS2_MAX_REPLY ((gsize)512 << 20)

typedef struct Hs2Link Hs2Link;

struct Hs2Link {
    /* Sends one whole message. */
    gboolean (*send)(Hs2Link *link, const guint8 *data, gsize length, GError **error);
    /* Appends what comes next to `inbox`. The end of the stream is an error. */
    gboolean (*receive)(Hs2Link *link, GError **error);
    /* Releases what the implementation added to this struct, if anything. */
    void (*clear)(Hs2Link *link);
    Hs2Link *lower; /* Owned: the link that this one runs on, or NULL. */
    guint timeout;  /* Seconds of silence that make a call fail; 0 for no limit. */
    GByteArray *inbox;
    gsize position; /* Of the first unread byte in `inbox`. */
};

/* `size` is that of the implementation's struct, which starts with an Hs2Link. */
gpointer hs2_link_new(gsize size, Hs2Link methods);
void hs2_link_free(Hs2Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Link, hs2_link_free)

void hs2_link_set_timeout(Hs2Link *link, guint seconds);

/* The next `length` bytes, valid until the next call. Memory grows only as they really arrive. */
const guint8 *hs2_link_peek(Hs2Link *link, gsize length, GError **error);
const guint8 *hs2_link_take(Hs2Link *link, gsize length, GError **error);

/* Explains a reply whose first byte is that of another protocol. */
gboolean hs2_link_fail_foreign(guint8 first_byte, GError **error);

guint64 hs2_big_endian(const guint8 *bytes, gsize length);

/* TCP, and with ssl=true TLS, with the certificate chain and the host name checked. */
Hs2Link *hs2_socket_link_new(const Hs2Endpoint *endpoint, guint timeout, GError **error);

/* Logs in with Negotiate if the endpoint has a principal, and else with Basic. */
Hs2Link *hs2_http_link_new(const Hs2Endpoint *endpoint, const char *user, const char *password,
                           guint timeout, GError **error);

/* These log in, and own `lower` even when they fail. */
Hs2Link *hs2_sasl_plain_link_new(Hs2Link *lower, const char *user, const char *password,
                                 GError **error);
Hs2Link *hs2_sasl_kerberos_link_new(Hs2Link *lower, const Hs2Endpoint *endpoint, GError **error);
