/* What an hn_stored holds. Private to stored/. Each part grows when it is first needed. */
#ifndef HN_STORED_WORKSPACE_H
#define HN_STORED_WORKSPACE_H

#include "stored/reader.h"
#include "stored/unpacked.h"
#include "stored/writer.h"

struct hn_stored {
    hn_writer writer;
    hn_context *context;
    hn_reader reader;

    /* algebra.c: an hn_reader for each operand, and the merges that join them. */
    hn_buffer operands;
    hn_buffer merges;

    /* build.c: the keys that wait to be sorted. Others use `words` and `scratch` in passing. */
    hn_buffer words;
    hn_buffer strings;
    hn_buffer string_ends;
    hn_buffer scratch;

    /* lookup.c: the sets that it has seen, their marks, and an hn_keys. */
    hn_buffer indexes;
    size_t index_count;
    hn_buffer marks;
    hn_buffer keys;
    hn_unpacked unpacked;

    /* roaring_writer.c and roaring_reader.c: the containers of one 32-bit bitmap. */
    hn_buffer directory;
};

#endif
