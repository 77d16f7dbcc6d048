/* One fetch of a result's rows, kept by column as the server sent them. */
#pragma once

#include "wire_hs2_types.h"

/* The types whose text needs telling apart; the values are the protocol's. */
typedef enum {
    HS2_TYPE_BOOLEAN = 0,
    HS2_TYPE_FLOAT = 5,
    HS2_TYPE_DOUBLE = 6, /* The integer types lie between BOOLEAN and FLOAT. */
    HS2_TYPE_STRING = 7,
    HS2_TYPE_TIMESTAMP = 8,
    HS2_TYPE_BINARY = 9,
    HS2_TYPE_DECIMAL = 15,
} Hs2Type;

typedef struct Hs2Batch Hs2Batch;

/* Keeps a reference on `rows`. Fails if its columns are ragged or of no known kind. */
Hs2Batch *hs2_batch_new(WireRowSet *rows, GError **error);
void hs2_batch_free(Hs2Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Batch, hs2_batch_free)

guint hs2_batch_rows(const Hs2Batch *batch);
guint hs2_batch_columns(const Hs2Batch *batch);

/* Appends a value as JDBC prints one of `type`. For NULL it appends nothing and returns FALSE. */
gboolean hs2_batch_append(const Hs2Batch *batch, guint row, guint column, Hs2Type type,
                          GString *out);
