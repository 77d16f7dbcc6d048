/* The library's readers trust lengths and nesting, and generated code leaks when a reader fails.
 * So these never fail: the first fault is kept, every later read gives zeros and empty containers,
 * and the generated code unwinds by its ordinary path. */
#include "client/protocol.h"

#include <string.h>

#include "client/error.h"
#include "client/outbox.h"
#include "wire_hs2_types.h"

enum {
    MAX_DEPTH = 32,
    /* One byte on the wire can cost a kilobyte of objects. A result needs about 6 a column. */
    MAX_STRUCTS = 200000,
};

struct _Hs2Protocol {
    ThriftBinaryProtocol parent;
    Hs2Link *link;
    GByteArray *outbox; /* Filled by the inherited writers. */
    GError *fault;
    gint32 sequence;
    gsize reply_size;
    guint structs;
    guint depth;
    guint64 fields_seen[MAX_DEPTH + 1]; /* By depth, a bit for each field id below 64. */
};

G_DEFINE_TYPE(Hs2Protocol, hs2_protocol, THRIFT_TYPE_BINARY_PROTOCOL)

#define SELF(protocol) ((Hs2Protocol *)(protocol))
#define NO_ERROR GError **error G_GNUC_UNUSED

static void reject(Hs2Protocol *self, const char *what) {
    if (!self->fault) {
        hs2_fail(&self->fault, HS2_ERROR_LOST, "the server's reply is malformed: %s", what);
    }
}

static const guint8 *take(Hs2Protocol *self, gsize length) {
    self->reply_size += length;
    if (self->reply_size > HS2_MAX_REPLY) {
        reject(self, "it is over the limit of 512 MiB");
    }
    return self->fault ? NULL : hs2_link_take(self->link, length, &self->fault);
}

static guint64 take_number(Hs2Protocol *self, gsize length) {
    const guint8 *bytes = take(self, length);
    return bytes ? hs2_big_endian(bytes, length) : 0;
}

static guint32 take_size(Hs2Protocol *self) {
    guint64 size = take_number(self, 4);
    if (size > G_MAXINT32) {
        reject(self, "a length is negative");
        return 0;
    }
    return (guint32)size;
}

/* The fewest bytes that a value of `type` takes; 0 if there is no such type. */
static gsize least_size(guint64 type) {
    static const guint8 SIZES[] = {
        [T_BOOL] = 1,   [T_BYTE] = 1,   [T_DOUBLE] = 8, [T_I16] = 2, [T_I32] = 4, [T_I64] = 8,
        [T_STRING] = 4, [T_STRUCT] = 1, [T_MAP] = 6,    [T_SET] = 5, [T_LIST] = 5};
    return type < G_N_ELEMENTS(SIZES) ? SIZES[type] : 0;
}

static ThriftType take_type(Hs2Protocol *self) {
    guint64 type = take_number(self, 1);
    if (type != T_STOP && least_size(type) == 0) {
        reject(self, "a type is unknown");
        return T_STOP;
    }
    return (ThriftType)type;
}

static void descend(Hs2Protocol *self) {
    if (++self->depth > MAX_DEPTH) {
        reject(self, "it is nested too deeply");
    } else {
        self->fields_seen[self->depth] = 0;
    }
}

static gint32 ascend(ThriftProtocol *protocol, NO_ERROR) {
    SELF(protocol)->depth--;
    return 0;
}

/* Enters a container, whose size counts only once that many bytes have really arrived. */
static guint32 take_count(Hs2Protocol *self, ThriftType first, ThriftType second) {
    guint32 count = take_size(self);
    descend(self);
    if (count > 0 && (first == T_STOP || second == T_STOP)) {
        reject(self, "a container has no element type");
    }
    if (first == T_STRUCT && count > MAX_STRUCTS) {
        reject(self, "it has too many parts");
    }
    if (self->fault || !hs2_link_peek(self->link, count * least_size(first), &self->fault)) {
        return 0;
    }
    return count;
}

static gint32 read_list_begin(ThriftProtocol *protocol, ThriftType *type, guint32 *size, NO_ERROR) {
    *type = take_type(SELF(protocol));
    *size = take_count(SELF(protocol), *type, *type);
    return 0;
}

static gint32 read_map_begin(ThriftProtocol *protocol, ThriftType *key, ThriftType *value,
                             guint32 *size, NO_ERROR) {
    *key = take_type(SELF(protocol));
    *value = take_type(SELF(protocol));
    *size = take_count(SELF(protocol), *key, *value);
    return 0;
}

static gint32 read_struct_begin(ThriftProtocol *protocol, gchar **name, NO_ERROR) {
    Hs2Protocol *self = SELF(protocol);
    *name = NULL;
    if (++self->structs > MAX_STRUCTS) {
        reject(self, "it has too many parts");
    }
    descend(self);
    return 0;
}

static gint32 read_field_begin(ThriftProtocol *protocol, gchar **name, ThriftType *type, gint16 *id,
                               NO_ERROR) {
    Hs2Protocol *self = SELF(protocol);
    *name = NULL;
    *type = take_type(self);
    guint64 number = *type == T_STOP ? 0 : take_number(self, 2);
    *id = (gint16)number;
    if (*type != T_STOP && number < 64 && !self->fault) {
        /* Generated code frees a repeated binary field with the wrong function. */
        guint64 bit = (guint64)1 << number;
        if (self->fields_seen[self->depth] & bit) {
            reject(self, "a field is repeated");
        }
        self->fields_seen[self->depth] |= bit;
    }
    if (self->fault) {
        *type = T_STOP;
    }
    return 0;
}

#define DEFINE_INTEGER_READER(name, Type, length)                                                  \
    static gint32 name(ThriftProtocol *protocol, Type value[], NO_ERROR) {                         \
        *value = (Type)take_number(SELF(protocol), length);                                        \
        return 0;                                                                                  \
    }

DEFINE_INTEGER_READER(read_bool, gboolean, 1)
DEFINE_INTEGER_READER(read_byte, gint8, 1)
DEFINE_INTEGER_READER(read_i16, gint16, 2)
DEFINE_INTEGER_READER(read_i32, gint32, 4)
DEFINE_INTEGER_READER(read_i64, gint64, 8)

static gint32 read_double(ThriftProtocol *protocol, gdouble *value, NO_ERROR) {
    guint64 bits = take_number(SELF(protocol), sizeof bits);
    memcpy(value, &bits, sizeof bits);
    return 0;
}

static gint32 read_binary(ThriftProtocol *protocol, gpointer *data, guint32 *length, NO_ERROR) {
    guint32 size = take_size(SELF(protocol));
    const guint8 *bytes = take(SELF(protocol), size);
    *length = bytes ? size : 0;
    *data = g_memdup2(bytes, *length);
    return 0;
}

static gint32 read_string(ThriftProtocol *protocol, gchar **text, NO_ERROR) {
    guint32 size = take_size(SELF(protocol));
    const guint8 *bytes = take(SELF(protocol), size);
    *text = bytes ? g_utf8_make_valid((const char *)bytes, size) : g_strdup("");
    return 0;
}

static void hs2_protocol_finalize(GObject *object) {
    Hs2Protocol *self = SELF(object);
    hs2_link_free(self->link);
    g_clear_error(&self->fault);
    g_byte_array_unref(self->outbox);
    G_OBJECT_CLASS(hs2_protocol_parent_class)->finalize(object);
}

static void hs2_protocol_class_init(Hs2ProtocolClass *class) {
    G_OBJECT_CLASS(class)->finalize = hs2_protocol_finalize;
    ThriftProtocolClass *methods = THRIFT_PROTOCOL_CLASS(class);
    methods->read_struct_begin = read_struct_begin;
    methods->read_field_begin = read_field_begin;
    methods->read_map_begin = read_map_begin;
    methods->read_list_begin = methods->read_set_begin = read_list_begin;
    methods->read_struct_end = methods->read_map_end = ascend;
    methods->read_list_end = methods->read_set_end = ascend;
    methods->read_bool = read_bool;
    methods->read_byte = read_byte;
    methods->read_i16 = read_i16;
    methods->read_i32 = read_i32;
    methods->read_i64 = read_i64;
    methods->read_double = read_double;
    methods->read_binary = read_binary;
    methods->read_string = read_string;
}

static void hs2_protocol_init(Hs2Protocol *self G_GNUC_UNUSED) {
}

Hs2Protocol *hs2_protocol_new(Hs2Link *link) {
    GByteArray *outbox = g_byte_array_new();
    ThriftTransport *buffer = hs2_outbox_new(outbox);
    Hs2Protocol *self = g_object_new(hs2_protocol_get_type(), "transport", buffer, NULL);
    self->link = link;
    self->outbox = outbox;
    g_object_unref(buffer);
    return self;
}

static gboolean is_sound(const Hs2Protocol *self, GError **error) {
    if (self->fault) {
        g_propagate_error(error, g_error_copy(self->fault));
    }
    return !self->fault;
}

gboolean hs2_protocol_send(Hs2Protocol *self, const char *method, gpointer request,
                           GError **error) {
    ThriftProtocol *protocol = THRIFT_PROTOCOL(self);
    GError **fault = &self->fault;
    g_byte_array_set_size(self->outbox, 0);
    if (!*fault &&
        thrift_protocol_write_message_begin(protocol, method, T_CALL, ++self->sequence, fault) >=
            0 &&
        thrift_protocol_write_field_begin(protocol, "request", T_STRUCT, 1, fault) >= 0 &&
        thrift_struct_write(request, protocol, fault) >= 0 &&
        thrift_protocol_write_field_stop(protocol, fault) >= 0) {
        self->link->send(self->link, self->outbox->data, self->outbox->len, fault);
    }
    return is_sound(self, error);
}

static ThriftMessageType read_envelope(Hs2Protocol *self) {
    const guint8 *header = take(self, 4);
    if (!header) {
        return T_REPLY;
    }
    if (header[0] != 0x80 || header[1] != 1) {
        hs2_link_fail_foreign(header[0], &self->fault);
        return T_REPLY;
    }
    ThriftMessageType type = header[3];
    take(self, take_size(self)); /* The method's name: the sequence number says more. */
    if ((gint32)take_number(self, 4) != self->sequence ||
        (type != T_REPLY && type != T_EXCEPTION)) {
        reject(self, "it does not answer the request");
    }
    return type;
}

/* A result is a struct whose field 0 is the method's value. */
static void read_result(Hs2Protocol *self, gpointer reply) {
    ThriftProtocol *protocol = THRIFT_PROTOCOL(self);
    gboolean found = FALSE;
    descend(self);
    for (;;) {
        char *name = NULL;
        ThriftType type = T_STOP;
        gint16 id = 0;
        read_field_begin(protocol, &name, &type, &id, NULL);
        if (type == T_STOP) {
            break;
        }
        if (id == 0 && type == T_STRUCT) {
            found = thrift_struct_read(reply, protocol, NULL) >= 0;
        } else {
            thrift_protocol_skip(protocol, type, NULL);
        }
    }
    if (!found) {
        reject(self, "it has no result");
    }
}

gboolean hs2_protocol_receive(Hs2Protocol *self, gpointer reply, GError **error) {
    self->reply_size = self->structs = self->depth = 0;
    if (read_envelope(self) != T_EXCEPTION) {
        read_result(self, reply);
        return is_sound(self, error);
    }
    g_autoptr(GObject) object = g_object_new(WIRE_TYPE_FAILURE, NULL);
    thrift_struct_read(THRIFT_STRUCT(object), THRIFT_PROTOCOL(self), NULL);
    const char *message = WIRE_FAILURE(object)->message;
    return is_sound(self, error) &&
           hs2_fail(error, HS2_ERROR_STATEMENT, "%s", message ? message : "the call failed");
}

gsize hs2_protocol_reply_size(const Hs2Protocol *self) {
    return self->reply_size;
}
