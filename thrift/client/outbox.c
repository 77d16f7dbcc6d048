#include "client/outbox.h"

typedef struct {
    ThriftTransport parent;
    GByteArray *bytes;
} Hs2Outbox;

typedef ThriftTransportClass Hs2OutboxClass;

G_DEFINE_TYPE(Hs2Outbox, hs2_outbox, THRIFT_TYPE_TRANSPORT)

static gboolean append(ThriftTransport *transport, gpointer data, guint32 length,
                       GError **error G_GNUC_UNUSED) {
    g_byte_array_append(((Hs2Outbox *)transport)->bytes, data, length);
    return TRUE;
}

static void hs2_outbox_class_init(Hs2OutboxClass *class) {
    class->write = append;
}

static void hs2_outbox_init(Hs2Outbox *self G_GNUC_UNUSED) {
}

ThriftTransport *hs2_outbox_new(GByteArray *bytes) {
    Hs2Outbox *self = g_object_new(hs2_outbox_get_type(), NULL);
    self->bytes = bytes;
    return &self->parent;
}
