/* Calls in Thrift's binary protocol, with readers that are safe on any reply. */
#pragma once

#include <thrift/c_glib/protocol/thrift_binary_protocol.h>

#include "client/link.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThriftBinaryProtocol, g_object_unref)
G_DECLARE_FINAL_TYPE(Hs2Protocol, hs2_protocol, HS2, PROTOCOL, ThriftBinaryProtocol)

/* Takes `link`. */
Hs2Protocol *hs2_protocol_new(Hs2Link *link);

/* `request` and `reply` are generated structs. Each send is followed by one receive. After an
 * error other than HS2_ERROR_STATEMENT, every later call fails at once with that same error. */
gboolean hs2_protocol_send(Hs2Protocol *self, const char *method, gpointer request, GError **error);
gboolean hs2_protocol_receive(Hs2Protocol *self, gpointer reply, GError **error);

/* The bytes of the last reply. */
gsize hs2_protocol_reply_size(const Hs2Protocol *self);
