/*
 * The form in which keys travel between tasks and to spill files. It lasts only for one query.
 *
 *   partial   HN_PARTIAL_MARK, then blocks, in several of which a key may stand; or nothing
 *   block     a tag, a 16-bit count from 1 to HN_BATCH_ROWS, then the keys
 *   tag 1-8   words of that many bytes each
 *   tag 9     strings, each behind its size as a varint
 */
#ifndef HN_SET_PARTIAL_H
#define HN_SET_PARTIAL_H

#include "key/keys.h"

#define HN_PARTIAL_MARK 0xd1
#define HN_BLOCK_HEADER 3
#define HN_STRINGS_TAG 9

/* The tag of the smallest block that holds any key of a lane that is not empty. */
uint8_t hn_block_tag(const hn_keys *keys, hn_lane lane);

static inline void hn_put_block_header(uint8_t *to, uint8_t tag, size_t count) {
    to[0] = tag;
    to[1] = (uint8_t)count;
    to[2] = (uint8_t)(count >> 8);
}

static inline bool hn_starts_with_block(hn_span in) {
    return in.size > 0 && in.data[0] >= 1 && in.data[0] <= HN_STRINGS_TAG;
}

HN_MUST_CHECK hn_status hn_partial_begin(hn_buffer *out, hn_context *context);
HN_MUST_CHECK hn_status hn_partial_append(hn_buffer *out, hn_context *context, const hn_keys *keys);

/* Gathers the keys of many blocks, however small, into full batches for a sink. */
typedef struct {
    hn_context *context;
    hn_keys *pending;
    hn_key_sink sink;
} hn_block_reader;

/*
 * Reads the blocks at the front of `in`, and stops at anything else. `in` is not trusted, is
 * followed by padding, and must stay valid until hn_block_reader_flush.
 */
HN_MUST_CHECK hn_status hn_read_blocks(hn_block_reader *reader, hn_span *in, uint32_t owner);
/* How many bytes at the front of `in` are whole blocks, going by their sizes alone. */
size_t hn_whole_blocks_size(hn_span in);
/* As hn_read_blocks, for a whole partial. */
HN_MUST_CHECK hn_status hn_read_partial(hn_block_reader *reader, hn_span partial, uint32_t owner);
HN_MUST_CHECK hn_status hn_block_reader_flush(hn_block_reader *reader);

/* Returns HN_INVALID. */
HN_MUST_CHECK hn_status hn_damaged_partial(hn_context *context, const char *fault);

#endif
