#include "stored/reader.h"

#include "stored/container.h"
#include "stored/segment.h"

#include <xxhash.h>

static void pass_word(hn_reader *reader, uint64_t word) {
    reader->least = word + 1;
    reader->past_greatest = word == UINT64_MAX;
}

static hn_status read_list(hn_reader *reader, size_t count) {
    hn_piece *piece = &reader->stream.piece;
    uint64_t *words = reader->room.words + piece->count;
    HN_TRY(hn_take_list(&reader->in, count, reader->least, words));
    *piece = (hn_piece){.words = reader->room.words, .count = piece->count + count};
    reader->keys_read += count;
    pass_word(reader, words[count - 1]);
    return HN_OK;
}

static hn_status read_chunk(hn_reader *reader, hn_container_form form) {
    uint64_t skipped = 0;
    HN_TRY(hn_input_varint(&reader->in, &skipped));
    const uint64_t first = reader->least / HN_CHUNK_KEYS + (reader->least % HN_CHUNK_KEYS != 0);
    if (skipped >= HN_NO_CHUNK - first) {
        return hn_damaged(&reader->in, "a key has more than 64 bits");
    }
    const uint64_t chunk = first + skipped;
    HN_TRY(hn_take_container(&reader->in, form, chunk, &reader->room, &reader->stream.piece));
    reader->keys_read += reader->whole ? hn_piece_count(&reader->stream.piece) : 0;
    pass_word(reader, chunk << HN_CHUNK_SHIFT | (HN_CHUNK_KEYS - 1));
    return HN_OK;
}

/* A list is added to the piece. For any other segment the piece must be empty. */
static hn_status read_segment(hn_reader *reader) {
    if (reader->in_strings || hn_input_left(&reader->in) == 0) {
        return HN_OK;
    }
    uint64_t tag = 0;
    HN_TRY(hn_input_number(&reader->in, 1, &tag));
    if (tag == HN_STRING_SECTION_TAG) {
        reader->in_strings = true;
        return HN_OK;
    }
    if (tag > HN_STRING_SECTION_TAG || reader->past_greatest) {
        return hn_damaged(&reader->in, "a segment is out of place");
    }
    if (tag < HN_LIST_WORDS) {
        return read_list(reader, tag + 1);
    }
    return read_chunk(reader, tag == HN_RUNS_TAG ? HN_RUNS : HN_BITMAP);
}

hn_status hn_reader_next_segment(hn_reader *reader) {
    reader->stream.piece = (hn_piece){0};
    return read_segment(reader);
}

static hn_status next_piece(hn_stream *stream) {
    hn_reader *reader = (hn_reader *)stream;
    const hn_span *ahead = &reader->in.ahead;
    HN_TRY(hn_reader_next_segment(reader));
    while (stream->piece.count > 0 && stream->piece.count + HN_LIST_WORDS <= HN_PIECE_WORDS &&
           ahead->size > 0 && ahead->data[0] < HN_LIST_WORDS) {
        HN_TRY(read_segment(reader));
    }
    return HN_OK;
}

static hn_status next_string(hn_stream *stream) {
    hn_reader *reader = (hn_reader *)stream;
    hn_input *in = &reader->in;
    if (hn_input_left(in) == 0) {
        stream->string = (hn_span){0};
        return !reader->whole || reader->keys_read == reader->header.count
                   ? HN_OK
                   : hn_damaged(in, "its keys do not match its count");
    }
    uint64_t shared = 0;
    uint64_t size = 0;
    hn_span rest = {0};
    HN_TRY(hn_input_varint(in, &shared));
    HN_TRY(hn_input_varint(in, &size));
    HN_TRY(hn_input_take(in, size, &rest));
    hn_buffer *string = &reader->string;
    const size_t sharable = reader->strings_read++ % HN_STRING_RESTART == 0 ? 0 : string->size;
    if (shared > sharable || shared + size <= HN_LONGEST_PACKED ||
        hn_compare_strings(rest, (hn_span){string->data + shared, string->size - shared}) <= 0) {
        return hn_damaged(in, "its strings are out of order");
    }
    string->size = shared;
    HN_TRY(hn_buffer_append(string, in->context, rest.data, rest.size));
    stream->string = (hn_span){string->data, string->size};
    reader->keys_read++;
    return HN_OK;
}

hn_status hn_reader_open(hn_reader *reader, hn_context *context, hn_remote_bytes set) {
    HN_TRY(hn_buffer_reserve(&reader->string, context, 0));
    hn_input_open(&reader->in, context, set, "stored set");
    return hn_header_read(&reader->in, &reader->kind, &reader->header);
}

void hn_reader_select(hn_reader *reader, hn_reader_mark from, size_t end) {
    hn_input_select(&reader->in, from.offset, end);
    reader->stream = (hn_stream){.next_piece = next_piece, .next_string = next_string};
    reader->whole = false;
    reader->keys_read = 0;
    reader->least = from.least;
    reader->past_greatest = false;
    reader->in_strings = from.in_strings;
    reader->strings_read = 0;
    reader->string.size = 0;
}

hn_status hn_reader_start(hn_reader *reader) {
    hn_input *in = &reader->in;
    const hn_reader_mark body = {.offset = (uint32_t)hn_input_offset(in)};
    XXH3_state_t checksum;
    (void)XXH3_64bits_reset(&checksum);
    for (; hn_input_left(in) > 0; in->ahead.size = 0) {
        HN_TRY(hn_input_fetch(in, 1));
        (void)XXH3_64bits_update(&checksum, in->ahead.data, in->ahead.size);
    }
    if (XXH3_64bits_digest(&checksum) != reader->header.body_checksum) {
        return hn_damaged(in, "its body's checksum does not match");
    }
    hn_reader_select(reader, body, in->source.size);
    reader->whole = true;
    return HN_OK;
}

hn_status hn_reader_visit(hn_reader *reader, hn_buffer *scratch, hn_key_visitor to) {
    hn_stream *stream = &reader->stream;
    hn_piece piece;
    do {
        HN_TRY(hn_stream_take(stream, &piece));
        if (piece.bits != NULL) {
            HN_TRY(hn_buffer_extend(scratch, reader->in.context, HN_CHUNK_KEYS * sizeof(uint64_t)));
            piece.words = (const uint64_t *)scratch->data;
            piece.count = hn_list_bits(&piece, (uint64_t *)scratch->data);
        }
        HN_TRY(to.words(to.visitor, piece.words, piece.count));
    } while (!hn_piece_is_empty(&piece));
    for (;;) {
        HN_TRY(next_string(stream));
        if (stream->string.data == NULL) {
            return HN_OK;
        }
        HN_TRY(to.string(to.visitor, stream->string));
    }
}

void hn_reader_free(hn_reader *reader, hn_context *context) {
    hn_buffer_free(&reader->in.window, context);
    hn_buffer_free(&reader->kind, context);
    hn_buffer_free(&reader->string, context);
}
