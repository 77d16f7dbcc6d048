/* Sets are combined by a tree of two-way merges, so a key is decoded and encoded only once. */
#include "stored/container.h"
#include "stored/workspace.h"

typedef struct {
    /* First, so that the stream's functions can find the merge. */
    hn_stream stream;
    hn_stream *left;
    hn_stream *right;
    unsigned keep;
    /* The sides whose string is used up. They advance late, since the merge lends that string. */
    bool left_is_used;
    bool right_is_used;
    hn_piece_room room;
} merge;

/* The empty assembly keeps the compiler from turning the mask back into a branch. */
static inline uint64_t blend(uint64_t mask, uint64_t if_set, uint64_t if_clear) {
    __asm__("" : "+r"(mask));
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

/* Without branches, since which side comes next follows no pattern. Returns the new count. */
static size_t merge_words(merge *node, size_t count) {
    hn_piece *left = &node->left->piece;
    hn_piece *right = &node->right->piece;
    const uint64_t *a = left->words;
    const uint64_t *b = right->words;
    const size_t a_count = left->count;
    const size_t b_count = right->count;
    const size_t keep = node->keep;
    uint64_t *out = node->room.words;
    size_t i = 0;
    size_t j = 0;
    uint64_t x = a[0];
    uint64_t y = b[0];
    while (i < a_count && j < b_count && count < HN_PIECE_WORDS) {
        /* Loaded before the comparison, which would otherwise wait for a load at every step. */
        const uint64_t next_x = a[i + 1];
        const uint64_t next_y = b[j + 1];
        const uint64_t left_stays = 0 - (uint64_t)(y < x);
        const uint64_t right_stays = 0 - (uint64_t)(x < y);
        out[count] = x < y ? x : y;
        count += keep >> (1 + right_stays - left_stays) & 1;
        i += 1 + left_stays;
        j += 1 + right_stays;
        x = blend(left_stays, x, next_x);
        y = blend(right_stays, y, next_y);
    }
    *left = (hn_piece){.words = a + i, .count = a_count - i};
    *right = (hn_piece){.words = b + j, .count = b_count - j};
    return count;
}

/* Takes the chunk that the stream is at, as a bitmap: the stream's own, or else in `room`. */
static hn_status take_bitmap(hn_stream *stream, uint64_t *room, const uint64_t **bits) {
    const uint64_t chunk = hn_piece_first_chunk(&stream->piece);
    *bits = stream->piece.bits;
    if (*bits != NULL) {
        stream->piece = (hn_piece){0};
        return HN_OK;
    }
    memset(room, 0, HN_BITMAP_BYTES);
    *bits = room;
    while (stream->piece.count > 0 && hn_piece_first_chunk(&stream->piece) == chunk) {
        const hn_piece words = hn_piece_take_words(&stream->piece, chunk + 1, SIZE_MAX);
        hn_set_bits(room, words.words, words.count);
        HN_TRY(hn_stream_fill(stream));
    }
    return HN_OK;
}

/* Both sides are at the same chunk, and at least one has it as a bitmap. */
static hn_status merge_bitmaps(merge *node, uint64_t chunk) {
    const uint64_t *a = NULL;
    const uint64_t *b = NULL;
    uint64_t *out = node->room.bits;
    HN_TRY(take_bitmap(node->left, out, &a));
    HN_TRY(take_bitmap(node->right, out, &b));
    const uint64_t left = node->keep & HN_LEFT ? UINT64_MAX : 0;
    const uint64_t both = node->keep & HN_BOTH ? UINT64_MAX : 0;
    const uint64_t right = node->keep & HN_RIGHT ? UINT64_MAX : 0;
    for (size_t i = 0; i < HN_BITMAP_WORDS; i++) {
        out[i] = (a[i] & ~b[i] & left) | (a[i] & b[i] & both) | (~a[i] & b[i] & right);
    }
    node->stream.piece = (hn_piece){.bits = out, .chunk = chunk};
    return HN_OK;
}

static hn_status next_piece(hn_stream *stream) {
    merge *node = (merge *)stream;
    size_t count = 0;
    while (count < HN_PIECE_WORDS) {
        HN_TRY(hn_stream_fill(node->left));
        HN_TRY(hn_stream_fill(node->right));
        if (node->left->piece.count > 0 && node->right->piece.count > 0) {
            count = merge_words(node, count);
            continue;
        }
        const uint64_t left_chunk = hn_piece_first_chunk(&node->left->piece);
        const uint64_t right_chunk = hn_piece_first_chunk(&node->right->piece);
        if (left_chunk == right_chunk) {
            if (count > 0 || left_chunk == HN_NO_CHUNK) {
                break;
            }
            return merge_bitmaps(node, left_chunk);
        }
        /* One side has keys in a chunk where the other has none. */
        const bool is_left = left_chunk < right_chunk;
        hn_stream *first = is_left ? node->left : node->right;
        const bool kept = (node->keep & (is_left ? HN_LEFT : HN_RIGHT)) != 0;
        if (first->piece.bits == NULL) {
            const hn_piece alone = hn_piece_take_words(
                &first->piece, is_left ? right_chunk : left_chunk, HN_PIECE_WORDS - count);
            memcpy(node->room.words + count, alone.words, alone.count * sizeof *alone.words);
            count += kept ? alone.count : 0;
        } else if (!kept) {
            first->piece = (hn_piece){0};
        } else if (count == 0) {
            return hn_stream_take(first, &stream->piece);
        } else {
            break;
        }
    }
    stream->piece = (hn_piece){.words = node->room.words, .count = count};
    return HN_OK;
}

static hn_status next_string(hn_stream *stream) {
    merge *node = (merge *)stream;
    for (;;) {
        HN_TRY(node->left_is_used ? node->left->next_string(node->left) : HN_OK);
        HN_TRY(node->right_is_used ? node->right->next_string(node->right) : HN_OK);
        const hn_span a = node->left->string;
        const hn_span b = node->right->string;
        const int order = b.data == NULL ? -1 : a.data == NULL ? 1 : hn_compare_strings(a, b);
        node->left_is_used = order <= 0;
        node->right_is_used = order >= 0;
        stream->string = order <= 0 ? a : b;
        const unsigned place = order < 0 ? HN_LEFT : order == 0 ? HN_BOTH : HN_RIGHT;
        if (stream->string.data == NULL || (node->keep & place) != 0) {
            return HN_OK;
        }
    }
}

/* Joins the readers through the first count - 1 of `merges`. */
static hn_stream *join(hn_reader *readers, size_t count, merge *merges, hn_set_operator keep) {
    if (count == 1) {
        return &readers->stream;
    }
    const size_t half = count / 2;
    merges->stream = (hn_stream){.next_piece = next_piece, .next_string = next_string};
    merges->left = join(readers, half, merges + 1, keep);
    merges->right = join(readers + half, count - half, merges + half, keep);
    merges->keep = keep;
    merges->left_is_used = true;
    merges->right_is_used = true;
    return &merges->stream;
}

static hn_status write_stream(hn_writer *writer, hn_stream *stream) {
    hn_piece piece;
    do {
        HN_TRY(hn_stream_take(stream, &piece));
        HN_TRY(hn_writer_add_piece(writer, piece));
    } while (!hn_piece_is_empty(&piece));
    for (;;) {
        HN_TRY(stream->next_string(stream));
        if (stream->string.data == NULL) {
            return HN_OK;
        }
        HN_TRY(hn_writer_add_string(writer, stream->string));
    }
}

hn_status hn_stored_combine(hn_stored *stored, hn_set_operator keep, const hn_remote_bytes *sets,
                            size_t count, hn_value_sink sink) {
    hn_context *context = stored->context;
    HN_TRY(hn_buffer_extend(&stored->operands, context, count * sizeof(hn_reader)));
    hn_reader *readers = (hn_reader *)stored->operands.data;
    hn_span kind = {0};
    for (size_t i = 0; i < count; i++) {
        HN_TRY(hn_reader_open(&readers[i], context, sets[i]));
        HN_TRY(hn_match_kinds(context, "combine", kind, readers[i].header.kind));
        kind = kind.size > 0 ? kind : readers[i].header.kind;
        HN_TRY(hn_reader_start(&readers[i]));
    }
    HN_TRY(hn_writer_open(&stored->writer, context, sink));
    if (count > 0) {
        HN_TRY(hn_buffer_extend(&stored->merges, context, (count - 1) * sizeof(merge)));
        merge *merges = (merge *)stored->merges.data;
        HN_TRY(write_stream(&stored->writer, join(readers, count, merges, keep)));
    }
    return hn_writer_end(&stored->writer, kind);
}
