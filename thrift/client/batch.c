#include "client/batch.h"

#include "client/error.h"
#include "client/java_text.h"

typedef enum { BOOLS, BYTES, SHORTS, INTS, LONGS, DOUBLES, STRINGS, UNKNOWN } Kind;

typedef struct {
    Kind kind;
    gconstpointer values;
    guint length;
    const GByteArray *nulls; /* May be NULL or short: a missing bit means a value. */
} Column;

struct Hs2Batch {
    WireRowSet *owner;
    guint column_count;
    Column columns[];
};

#define NUMBERS(kind, wire)                                                                        \
    ((Column){kind, (wire)->values->data, (wire)->values->len, (wire)->nulls})

static Column view(const WireColumn *wire) {
    if (wire->__isset_strings || wire->__isset_binaries) {
        const WireBytesColumn *bytes = wire->__isset_strings ? wire->strings : wire->binaries;
        return (Column){STRINGS, bytes->values->pdata, bytes->values->len, bytes->nulls};
    }
    if (wire->__isset_bools) {
        return NUMBERS(BOOLS, wire->bools);
    }
    if (wire->__isset_bytes) {
        return NUMBERS(BYTES, wire->bytes);
    }
    if (wire->__isset_shorts) {
        return NUMBERS(SHORTS, wire->shorts);
    }
    if (wire->__isset_ints) {
        return NUMBERS(INTS, wire->ints);
    }
    if (wire->__isset_longs) {
        return NUMBERS(LONGS, wire->longs);
    }
    return wire->__isset_doubles ? NUMBERS(DOUBLES, wire->doubles) : (Column){.kind = UNKNOWN};
}

Hs2Batch *hs2_batch_new(WireRowSet *rows, GError **error) {
    guint count = rows->columns->len;
    g_autoptr(Hs2Batch) batch = g_malloc0(sizeof(Hs2Batch) + (count * sizeof(Column)));
    batch->owner = g_object_ref(rows);
    batch->column_count = count;
    for (guint i = 0; i < count; i++) {
        batch->columns[i] = view(rows->columns->pdata[i]);
        if (batch->columns[i].kind == UNKNOWN ||
            batch->columns[i].length != batch->columns[0].length) {
            hs2_fail(error, HS2_ERROR_LOST,
                     "the server's reply is malformed: column %u does not fit the others", i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&batch);
}

void hs2_batch_free(Hs2Batch *batch) {
    g_object_unref(batch->owner);
    g_free(batch);
}

guint hs2_batch_rows(const Hs2Batch *batch) {
    return batch->column_count ? batch->columns[0].length : 0;
}

guint hs2_batch_columns(const Hs2Batch *batch) {
    return batch->column_count;
}

static void append_bytes(GString *out, const GByteArray *value, Hs2Type type) {
    if (value->len == 0) {
        return;
    }
    const char *text = (const char *)value->data;
    if (type == HS2_TYPE_DECIMAL) {
        java_append_decimal(out, text, value->len);
    } else if (type == HS2_TYPE_TIMESTAMP) {
        java_append_timestamp(out, text, value->len);
    } else {
        g_string_append_len(out, text, value->len);
    }
}

gboolean hs2_batch_append(const Hs2Batch *batch, guint row, guint column, Hs2Type type,
                          GString *out) {
    const Column *source = &batch->columns[column];
    const GByteArray *nulls = source->nulls;
    if (nulls && row / 8 < nulls->len && (nulls->data[row / 8] >> (row % 8) & 1)) {
        return FALSE;
    }
    switch (source->kind) {
    case BOOLS:
        g_string_append(out, ((const gboolean *)source->values)[row] ? "true" : "false");
        break;
    case BYTES:
        java_append_long(out, ((const gint8 *)source->values)[row]);
        break;
    case SHORTS:
        java_append_long(out, ((const gint16 *)source->values)[row]);
        break;
    case INTS:
        java_append_long(out, ((const gint32 *)source->values)[row]);
        break;
    case LONGS:
        java_append_long(out, ((const gint64 *)source->values)[row]);
        break;
    case DOUBLES:
        java_append_double(out, ((const double *)source->values)[row]);
        break;
    default:
        append_bytes(out, ((GByteArray *const *)source->values)[row], type);
    }
    return TRUE;
}
