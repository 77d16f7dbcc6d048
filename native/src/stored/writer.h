/* Turns ascending keys into a stored set. The bytes do not depend on how the keys were batched. */
#ifndef HN_STORED_WRITER_H
#define HN_STORED_WRITER_H

#include "stored/io.h"
#include "stored/stream.h"

#include <xxhash.h>

/* Zeroed, it is ready to be opened. It can be opened again and again. */
typedef struct {
    XXH3_state_t checksum;
    hn_output out;
    uint64_t count;
    /* The least word that may follow those that are written. */
    uint64_t least;
    /* Words not yet written: `listed` that wait for a full list, then those of the last chunk. */
    hn_buffer waiting;
    size_t listed;
    size_t strings;
    hn_buffer last_string;
} hn_writer;

HN_MUST_CHECK hn_status hn_writer_open(hn_writer *writer, hn_context *context, hn_value_sink sink);

/* All pieces come before any string. */
HN_MUST_CHECK hn_status hn_writer_add_piece(hn_writer *writer, hn_piece piece);
HN_MUST_CHECK hn_status hn_writer_add_string(hn_writer *writer, hn_span string);

HN_MUST_CHECK hn_status hn_writer_end(hn_writer *writer, hn_span kind);

void hn_writer_free(hn_writer *writer, hn_context *context);

#endif
