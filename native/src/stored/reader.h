/* A stored set as a stream. It checks all that it reads. */
#ifndef HN_STORED_READER_H
#define HN_STORED_READER_H

#include "stored/header.h"
#include "stored/stream.h"

/* Zeroed, it is ready to be opened. It can be opened again and again. */
typedef struct {
    /* First, so that the stream's functions can find the reader. */
    hn_stream stream;
    hn_input in;
    hn_header header;
    hn_buffer kind;
    /* Whether all of the body is being read, so that its count can be checked. */
    bool whole;
    uint64_t keys_read;
    /* The least word that may follow, unless the greatest of all has been passed. */
    uint64_t least;
    bool past_greatest;
    bool in_strings;
    size_t strings_read;
    hn_buffer string;
    hn_piece_room room;
} hn_reader;

/* Reads only the header. Go on with hn_reader_start or hn_reader_select. */
HN_MUST_CHECK hn_status hn_reader_open(hn_reader *reader, hn_context *context, hn_remote_bytes set);
/* Checks the body's checksum, and starts the stream. */
HN_MUST_CHECK hn_status hn_reader_start(hn_reader *reader);

/* Tells one set from another. No set has a size of 0. */
typedef struct {
    uint64_t checksum;
    uint64_t count;
    size_t size;
} hn_set_identity;

static inline hn_set_identity hn_reader_identity(const hn_reader *reader) {
    return (hn_set_identity){reader->header.body_checksum, reader->header.count,
                             reader->in.source.size};
}

static inline bool hn_same_set(hn_set_identity a, hn_set_identity b) {
    return a.checksum == b.checksum && a.count == b.count && a.size == b.size;
}

/* Where a segment, or a string that shares no prefix, starts; with the reader's `least` there. */
typedef struct {
    uint64_t least;
    uint32_t offset;
    bool in_strings;
} hn_reader_mark;

/* Starts a stream of just the keys from a mark up to the offset of another. */
void hn_reader_select(hn_reader *reader, hn_reader_mark from, size_t end);

/* As the stream's next_piece, for exactly one segment. */
HN_MUST_CHECK hn_status hn_reader_next_segment(hn_reader *reader);

/* What they are given is valid only during the call. */
typedef struct {
    hn_status (*words)(void *visitor, const uint64_t *words, size_t count);
    hn_status (*string)(void *visitor, hn_span string);
    void *visitor;
} hn_key_visitor;

/* Gives all keys of a stream that has just started. Bitmaps are spelt out in `scratch`. */
HN_MUST_CHECK hn_status hn_reader_visit(hn_reader *reader, hn_buffer *scratch, hn_key_visitor to);

void hn_reader_free(hn_reader *reader, hn_context *context);

#endif
