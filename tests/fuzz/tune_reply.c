/* All that a server can send: a SASL login, then frames that hold the reply to a fetch. */
#include "../tune/memory_link.h"
#include "client/batch.h"
#include "client/session_private.h"

static void print_all(const Hs2Batch *batch) {
    static const Hs2Type TYPES[] = {HS2_TYPE_STRING, HS2_TYPE_DECIMAL, HS2_TYPE_TIMESTAMP};
    g_autoptr(GString) text = g_string_new("");
    for (guint row = 0; row < hs2_batch_rows(batch); row++) {
        for (guint column = 0; column < hs2_batch_columns(batch); column++) {
            hs2_batch_append(batch, row, column, TYPES[row % G_N_ELEMENTS(TYPES)], text);
        }
    }
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    Hs2Link *link = hs2_sasl_plain_link_new(memory_link_new(data, size), "user", "password", NULL);
    if (!link) {
        return 0;
    }
    g_autoptr(Hs2Protocol) protocol = hs2_protocol_new(link);
    HS2_MESSAGE(WireStatus, request, WIRE_TYPE_STATUS);
    HS2_MESSAGE(WireFetchReply, reply, WIRE_TYPE_FETCH_REPLY);
    if (hs2_protocol_send(protocol, "FetchResults", request, NULL) &&
        hs2_protocol_receive(protocol, reply, NULL)) {
        g_autoptr(Hs2Batch) batch = hs2_batch_new(reply->rows, NULL);
        if (batch) {
            print_all(batch);
        }
    }
    return 0;
}
