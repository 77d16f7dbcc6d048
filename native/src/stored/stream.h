/*
 * A set's keys in ascending order: all of its words, a piece at a time, then its strings.
 *
 * A chunk is the 65,536 words that share their upper 48 bits. Its keys come either as one bitmap
 * or as plain words, never as both.
 */
#ifndef HN_STORED_STREAM_H
#define HN_STORED_STREAM_H

#include "core/bytes.h"
#include "core/context.h"

#define HN_CHUNK_SHIFT 16
#define HN_CHUNK_KEYS ((size_t)1 << HN_CHUNK_SHIFT)
#define HN_BITMAP_WORDS (HN_CHUNK_KEYS / 64)
#define HN_BITMAP_BYTES (HN_CHUNK_KEYS / 8)
/* Above the number of any chunk. */
#define HN_NO_CHUNK (UINT64_C(1) << 48)
#define HN_PIECE_WORDS ((size_t)1024)

/* `count` ascending words, or else the bitmap of `chunk`, or else nothing. */
typedef struct {
    const uint64_t *words;
    size_t count;
    const uint64_t *bits;
    uint64_t chunk;
} hn_piece;

/* Room for a piece in either form. A merge reads one word past the last, which `bits` allows. */
typedef struct {
    uint64_t words[HN_PIECE_WORDS];
    uint64_t bits[HN_BITMAP_WORDS];
} hn_piece_room;

typedef struct hn_stream hn_stream;
struct hn_stream {
    /* Replaces a piece that is used up. It stays empty once the words have ended. */
    hn_status (*next_piece)(hn_stream *stream);
    /* Only after that. `string.data` is NULL once the strings have ended. */
    hn_status (*next_string)(hn_stream *stream);
    /* Each is valid until it is replaced. The consumer takes from the front of the piece. */
    hn_piece piece;
    hn_span string;
};

static inline bool hn_piece_is_empty(const hn_piece *piece) {
    return piece->count == 0 && piece->bits == NULL;
}

static inline uint64_t hn_piece_first_chunk(const hn_piece *piece) {
    if (piece->count > 0) {
        return piece->words[0] >> HN_CHUNK_SHIFT;
    }
    return piece->bits != NULL ? piece->chunk : HN_NO_CHUNK;
}

/* Takes up to `most` of the words that lie before a chunk. */
static inline hn_piece hn_piece_take_words(hn_piece *piece, uint64_t before_chunk, size_t most) {
    hn_piece taken = {.words = piece->words};
    while (taken.count < piece->count && taken.count < most &&
           piece->words[taken.count] >> HN_CHUNK_SHIFT < before_chunk) {
        taken.count++;
    }
    piece->words += taken.count;
    piece->count -= taken.count;
    return taken;
}

/* Afterwards the piece is empty only if the words have ended. */
HN_MUST_CHECK static inline hn_status hn_stream_fill(hn_stream *stream) {
    return hn_piece_is_empty(&stream->piece) ? stream->next_piece(stream) : HN_OK;
}

/* Takes all that the stream has at hand; nothing once its words have ended. */
HN_MUST_CHECK static inline hn_status hn_stream_take(hn_stream *stream, hn_piece *piece) {
    HN_TRY(hn_stream_fill(stream));
    *piece = stream->piece;
    stream->piece = (hn_piece){0};
    return HN_OK;
}

/* The order of strings: by unsigned bytes, and a prefix first. */
static inline int hn_compare_strings(hn_span a, hn_span b) {
    const size_t common = a.size < b.size ? a.size : b.size;
    const int order = common == 0 ? 0 : memcmp(a.data, b.data, common);
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

#endif
