#include "stored/roaring.h"

#include <inttypes.h>

/* Takes all keys of the chunk that the stream is at. */
static hn_status take_chunk(hn_stored *stored, hn_piece *whole) {
    hn_stream *stream = &stored->reader.stream;
    if (stream->piece.bits != NULL) {
        return hn_stream_take(stream, whole);
    }
    const uint64_t chunk = hn_piece_first_chunk(&stream->piece);
    hn_buffer *words = &stored->words;
    words->size = 0;
    while (stream->piece.count > 0 && hn_piece_first_chunk(&stream->piece) == chunk) {
        const hn_piece part = hn_piece_take_words(&stream->piece, chunk + 1, SIZE_MAX);
        HN_TRY(hn_buffer_append(words, stored->context, part.words, part.count * sizeof(uint64_t)));
        HN_TRY(hn_stream_fill(stream));
    }
    *whole = (hn_piece){.words = (uint64_t *)words->data, .count = words->size / sizeof(uint64_t)};
    return HN_OK;
}

/* `start` is where in the output the bucket's containers start. */
static hn_status write_container(hn_stored *stored, size_t start) {
    hn_output *out = &stored->writer.out;
    hn_piece piece;
    HN_TRY(take_chunk(stored, &piece));
    const hn_container container = hn_container_for(&piece);
    if (container.count == 0) {
        return hn_damaged(&stored->reader.in, "a chunk is empty");
    }
    const hn_roaring_entry entry = {
        (uint16_t)hn_piece_first_chunk(&piece), (uint16_t)(container.count - 1),
        (uint32_t)(hn_output_size(out) - start), container.form == HN_RUNS};
    HN_TRY(hn_buffer_append(&stored->directory, stored->context, &entry, sizeof entry));
    HN_TRY(hn_output_is_full(out) ? hn_output_flush(out) : HN_OK);
    HN_TRY(hn_buffer_reserve(&out->held, stored->context, HN_BITMAP_BYTES));
    hn_buffer_set_end(&out->held,
                      hn_put_container(hn_buffer_end(&out->held), container.form, &piece));
    return HN_OK;
}

static hn_status insert_directory(hn_stored *stored, size_t start) {
    const hn_roaring_entry *entries = (const hn_roaring_entry *)stored->directory.data;
    const size_t count = stored->directory.size / sizeof *entries;
    bool has_runs = false;
    for (size_t i = 0; i < count; i++) {
        has_runs |= entries[i].is_runs;
    }
    const bool has_offsets = hn_roaring_has_offsets(has_runs, count);
    const size_t front = 4 + (has_runs ? (count + 7) / 8 : 4);
    const size_t size = front + count * (has_offsets ? 8 : 4);
    stored->scratch.size = 0;
    HN_TRY(hn_buffer_extend(&stored->scratch, stored->context, size));
    uint8_t *bytes = stored->scratch.data;
    if (has_runs) {
        hn_put_number(bytes, HN_RUNS_COOKIE | (count - 1) << 16, 4);
    } else {
        hn_store64(bytes, HN_NO_RUNS_COOKIE | (uint64_t)count << 32);
    }
    for (size_t i = 0; i < count; i++) {
        if (entries[i].is_runs) {
            bytes[4 + i / 8] |= (uint8_t)(1 << i % 8);
        }
        uint8_t *at = hn_put_number(bytes + front + 4 * i, entries[i].chunk, 2);
        hn_put_number(at, entries[i].count_less_one, 2);
        if (has_offsets) {
            hn_put_number(bytes + front + 4 * (count + i), size + entries[i].offset, 4);
        }
    }
    return hn_output_insert(&stored->writer.out, start, (hn_span){bytes, size});
}

/* Writes a bucket's keys as a 32-bit bitmap, and leaves the stream filled. */
static hn_status write_bucket(hn_stored *stored, uint64_t bucket) {
    hn_stream *stream = &stored->reader.stream;
    const size_t start = hn_output_size(&stored->writer.out);
    stored->directory.size = 0;
    while (hn_piece_first_chunk(&stream->piece) >> HN_BUCKET_SHIFT == bucket) {
        HN_TRY(write_container(stored, start));
        HN_TRY(hn_stream_fill(stream));
    }
    return insert_directory(stored, start);
}

static hn_status write_32(hn_stored *stored) {
    const hn_piece *beyond = &stored->reader.stream.piece;
    HN_TRY(write_bucket(stored, 0));
    if (hn_piece_is_empty(beyond)) {
        return HN_OK;
    }
    uint64_t key = beyond->bits == NULL ? beyond->words[0] : beyond->chunk << HN_CHUNK_SHIFT;
    for (size_t bit = 0; beyond->bits != NULL && bit < HN_CHUNK_KEYS; bit++) {
        if ((beyond->bits[bit / 64] >> bit % 64 & 1) != 0) {
            key += bit;
            break;
        }
    }
    return hn_fail(stored->context, HN_INVALID,
                   "roaring32 cannot hold the key %" PRId64 ", only 0 to 4294967295. Use roaring64",
                   (int64_t)key);
}

static hn_status write_64(hn_stored *stored) {
    const hn_piece *next = &stored->reader.stream.piece;
    hn_output *out = &stored->writer.out;
    uint64_t buckets = 0;
    for (; !hn_piece_is_empty(next); buckets++) {
        const uint32_t bucket = (uint32_t)(hn_piece_first_chunk(next) >> HN_BUCKET_SHIFT);
        HN_TRY(hn_buffer_append(&out->held, stored->context, &bucket, sizeof bucket));
        HN_TRY(write_bucket(stored, bucket));
    }
    return hn_output_insert(out, 0, (hn_span){(const uint8_t *)&buckets, sizeof buckets});
}

hn_status hn_stored_to_bitmap(hn_stored *stored, hn_remote_bytes set, hn_bitmap_format format,
                              hn_value_sink sink) {
    hn_reader *reader = &stored->reader;
    HN_TRY(hn_reader_open(reader, stored->context, set));
    HN_TRY(
        hn_match_kinds(stored->context, "make a bitmap of", reader->header.kind, HN_INTEGER_KIND));
    HN_TRY(hn_reader_start(reader));
    HN_TRY(hn_stream_fill(&reader->stream));
    HN_TRY(hn_output_open(&stored->writer.out, stored->context, sink));
    HN_TRY(format == HN_ROARING32 ? write_32(stored) : write_64(stored));
    HN_TRY(reader->stream.next_string(&reader->stream));
    if (reader->stream.string.data != NULL) {
        return hn_damaged(&reader->in, "a key does not fit its kind");
    }
    return hn_output_end(&stored->writer.out);
}
