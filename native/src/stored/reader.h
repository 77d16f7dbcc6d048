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

void hn_reader_free(hn_reader *reader, hn_context *context);

#endif
