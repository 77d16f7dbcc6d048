#include "client/link.h"

#include "client/error.h"

gpointer hs2_link_new(gsize size, Hs2Link methods) {
    Hs2Link *link = g_malloc0(size);
    *link = methods;
    link->inbox = g_byte_array_sized_new(1024);
    return link;
}

void hs2_link_free(Hs2Link *link) {
    while (link) {
        Hs2Link *lower = link->lower;
        if (link->clear) {
            link->clear(link);
        }
        g_byte_array_unref(link->inbox);
        g_free(link);
        link = lower;
    }
}

void hs2_link_set_timeout(Hs2Link *link, guint seconds) {
    for (; link; link = link->lower) {
        link->timeout = seconds;
    }
}

const guint8 *hs2_link_peek(Hs2Link *link, gsize length, GError **error) {
    if (length > HS2_MAX_REPLY) {
        hs2_fail(error, HS2_ERROR_LOST, "the server announced a reply of over %zu MiB",
                 HS2_MAX_REPLY >> 20);
        return NULL;
    }
    while (link->inbox->len - link->position < length) {
        g_byte_array_remove_range(link->inbox, 0, (guint)link->position);
        link->position = 0;
        if (!link->receive(link, error)) {
            return NULL;
        }
    }
    return link->inbox->data + link->position;
}

const guint8 *hs2_link_take(Hs2Link *link, gsize length, GError **error) {
    const guint8 *bytes = hs2_link_peek(link, length, error);
    if (bytes) {
        link->position += length;
    }
    return bytes;
}

gboolean hs2_link_fail_foreign(guint8 first_byte, GError **error) {
    const char *reason = "the reply is not HiveServer2's; check the host, port and httpPath";
    if (first_byte == 0x15) { /* A TLS alert. */
        reason = "the server expects TLS; add ;ssl=true to the URL";
    } else if (first_byte == 'H') {
        reason = "the server speaks HTTP; add ;transportMode=http;httpPath=cliservice to the URL";
    } else if (first_byte == 3 || first_byte == 4) { /* SASL's BAD and ERROR. */
        reason = "the server expects SASL; remove ;auth=noSasl from the URL";
    }
    return hs2_fail(error, HS2_ERROR_LOST, "%s", reason);
}

guint64 hs2_big_endian(const guint8 *bytes, gsize length) {
    guint64 value = 0;
    for (gsize i = 0; i < length; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}
