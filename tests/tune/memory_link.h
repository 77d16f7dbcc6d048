/* A link whose server has already said all that it will, and which drops what it is sent. */
#pragma once

#include "client/error.h"
#include "client/link.h"

static gboolean memory_send(Hs2Link *link G_GNUC_UNUSED, const guint8 *data G_GNUC_UNUSED,
                            gsize length G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    return TRUE;
}

static gboolean memory_receive(Hs2Link *link G_GNUC_UNUSED, GError **error) {
    return hs2_fail(error, HS2_ERROR_LOST, "end of input");
}

static Hs2Link *memory_link_new(const void *data, gsize length) {
    Hs2Link *link =
        hs2_link_new(sizeof(Hs2Link), (Hs2Link){.send = memory_send, .receive = memory_receive});
    g_byte_array_append(link->inbox, data, (guint)length);
    return link;
}
