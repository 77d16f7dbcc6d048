/* The header of a stored set. */
#ifndef HN_STORED_HEADER_H
#define HN_STORED_HEADER_H

#include "stored/io.h"

#define HN_INTEGER_KIND ((hn_span){(const uint8_t *)"int", 3})

typedef struct {
    uint64_t count;
    uint64_t body_checksum;
    /* Printable ASCII. Empty exactly when the set is. */
    hn_span kind;
} hn_header;

/* Checks the header, and leaves `in` at the body. `kind_copy` is where the kind is kept. */
HN_MUST_CHECK hn_status hn_header_read(hn_input *in, hn_buffer *kind_copy, hn_header *header);

/* Puts the header before the body that `out` has been given. */
HN_MUST_CHECK hn_status hn_header_write(hn_output *out, hn_buffer *scratch, hn_header header);

/* Refuses two kinds that differ, unless one is empty. `use` is a verb, such as "combine". */
HN_MUST_CHECK hn_status hn_match_kinds(hn_context *context, const char *use, hn_span kind,
                                       hn_span other);

#endif
