#include "stored/writer.h"

#include "stored/container.h"
#include "stored/header.h"
#include "stored/segment.h"

hn_status hn_writer_open(hn_writer *writer, hn_context *context, hn_value_sink sink) {
    (void)XXH3_64bits_reset(&writer->checksum);
    writer->count = 0;
    writer->least = 0;
    writer->waiting.size = 0;
    writer->listed = 0;
    writer->strings = 0;
    writer->last_string.size = 0;
    HN_TRY(hn_buffer_reserve(&writer->waiting, context, 0));
    return hn_output_open(&writer->out, context, sink);
}

static void add_held_to_checksum(hn_writer *writer) {
    (void)XXH3_64bits_update(&writer->checksum, writer->out.held.data, writer->out.held.size);
}

/* Makes room for `size` bytes at the end of the output. */
static hn_status reserve(hn_writer *writer, size_t size) {
    if (hn_output_is_full(&writer->out)) {
        add_held_to_checksum(writer);
        HN_TRY(hn_output_flush(&writer->out));
    }
    return hn_buffer_reserve(&writer->out.held, writer->out.context, size);
}

static hn_status write_lists(hn_writer *writer, const uint64_t *words, size_t total) {
    hn_buffer *held = &writer->out.held;
    for (size_t done = 0; done < total; done += HN_LIST_WORDS) {
        const size_t count = total - done < HN_LIST_WORDS ? total - done : HN_LIST_WORDS;
        HN_TRY(reserve(writer, HN_LIST_BOUND));
        hn_buffer_set_end(held,
                          hn_put_list(hn_buffer_end(held), words + done, count, writer->least));
        writer->least = words[done + count - 1] + 1;
    }
    writer->count += total;
    return HN_OK;
}

static hn_status write_chunk(hn_writer *writer, const hn_piece *piece, hn_container container) {
    HN_TRY(reserve(writer, 1 + HN_VARINT_MAX + HN_BITMAP_BYTES));
    const uint64_t chunk = hn_piece_first_chunk(piece);
    uint8_t *at = hn_buffer_end(&writer->out.held);
    *at++ = container.form == HN_RUNS ? HN_RUNS_TAG : HN_BITMAP_TAG;
    at = hn_put_varint(at, chunk - (writer->least + HN_CHUNK_KEYS - 1) / HN_CHUNK_KEYS);
    hn_buffer_set_end(&writer->out.held, hn_put_container(at, container.form, piece));
    writer->least = (chunk + 1) << HN_CHUNK_SHIFT;
    writer->count += container.count;
    return HN_OK;
}

/*
 * Decides the form of each waiting chunk that is complete, which the last is only if `all` are,
 * and writes as much as that allows.
 */
static hn_status write_waiting(hn_writer *writer, bool all) {
    uint64_t *words = (uint64_t *)writer->waiting.data;
    const size_t count = writer->waiting.size / sizeof *words;
    size_t complete = count;
    while (!all && complete > writer->listed &&
           words[complete - 1] >> HN_CHUNK_SHIFT == words[count - 1] >> HN_CHUNK_SHIFT) {
        complete--;
    }
    size_t written = 0;
    for (size_t first = writer->listed; first + HN_FEWEST_IN_RUNS <= complete;) {
        const uint64_t chunk = words[first] >> HN_CHUNK_SHIFT;
        if (words[first + HN_FEWEST_IN_RUNS - 1] >> HN_CHUNK_SHIFT != chunk) {
            first++;
            continue;
        }
        hn_piece rest = {.words = words + first, .count = complete - first};
        const hn_piece piece = hn_piece_take_words(&rest, chunk + 1, SIZE_MAX);
        const hn_container container = hn_container_for(&piece);
        if (container.form != HN_ARRAY) {
            HN_TRY(write_lists(writer, words + written, first - written));
            HN_TRY(write_chunk(writer, &piece, container));
            written = first + piece.count;
        }
        first += piece.count;
    }
    writer->listed = (complete - written) % HN_LIST_WORDS;
    const size_t kept_from = complete - writer->listed;
    HN_TRY(write_lists(writer, words + written, kept_from - written));
    writer->waiting.size -= kept_from * sizeof *words;
    memmove(words, words + kept_from, writer->waiting.size);
    return HN_OK;
}

static hn_status write_all_words(hn_writer *writer) {
    HN_TRY(write_waiting(writer, true));
    HN_TRY(write_lists(writer, (const uint64_t *)writer->waiting.data, writer->listed));
    writer->waiting.size = 0;
    writer->listed = 0;
    return HN_OK;
}

/* Within one chunk nothing can be decided, so the words only gather. */
static hn_status write_if_chunk_ended(hn_writer *writer) {
    const uint64_t *words = (const uint64_t *)writer->waiting.data;
    const size_t count = writer->waiting.size / sizeof *words;
    const bool worthwhile = count >= HN_PIECE_WORDS && words[writer->listed] >> HN_CHUNK_SHIFT !=
                                                           words[count - 1] >> HN_CHUNK_SHIFT;
    return worthwhile ? write_waiting(writer, false) : HN_OK;
}

static hn_status add_bitmap(hn_writer *writer, const hn_piece *piece) {
    const hn_container container = hn_container_for(piece);
    if (container.form != HN_ARRAY) {
        HN_TRY(write_all_words(writer));
        return write_chunk(writer, piece, container);
    }
    hn_buffer *waiting = &writer->waiting;
    HN_TRY(hn_buffer_reserve(waiting, writer->out.context, container.count * sizeof(uint64_t)));
    waiting->size += hn_list_bits(piece, (uint64_t *)hn_buffer_end(waiting)) * sizeof(uint64_t);
    return write_if_chunk_ended(writer);
}

hn_status hn_writer_add_piece(hn_writer *writer, hn_piece piece) {
    if (piece.bits != NULL) {
        return add_bitmap(writer, &piece);
    }
    for (size_t done = 0; done < piece.count; done += HN_PIECE_WORDS) {
        const size_t left = piece.count - done;
        const size_t size = (left < HN_PIECE_WORDS ? left : HN_PIECE_WORDS) * sizeof *piece.words;
        HN_TRY(hn_buffer_append(&writer->waiting, writer->out.context, piece.words + done, size));
        HN_TRY(write_if_chunk_ended(writer));
    }
    return HN_OK;
}

hn_status hn_writer_add_string(hn_writer *writer, hn_span string) {
    if (writer->strings == 0) {
        HN_TRY(write_all_words(writer));
    }
    hn_buffer *last = &writer->last_string;
    const size_t sharable = writer->strings % HN_STRING_RESTART == 0 ? 0 : last->size;
    size_t shared = 0;
    while (shared < sharable && shared < string.size && last->data[shared] == string.data[shared]) {
        shared++;
    }
    const hn_span rest = {string.data + shared, string.size - shared};
    HN_TRY(reserve(writer, 1 + 2 * HN_VARINT_MAX + rest.size));
    uint8_t *at = hn_buffer_end(&writer->out.held);
    if (writer->strings++ == 0) {
        *at++ = HN_STRING_SECTION_TAG;
    }
    hn_buffer_set_end(&writer->out.held, hn_put_span(hn_put_varint(at, shared), rest));
    writer->count++;
    last->size = shared;
    return hn_buffer_append(last, writer->out.context, rest.data, rest.size);
}

hn_status hn_writer_end(hn_writer *writer, hn_span kind) {
    HN_TRY(write_all_words(writer));
    add_held_to_checksum(writer);
    const hn_header header = {writer->count, XXH3_64bits_digest(&writer->checksum), kind};
    HN_TRY(hn_header_write(&writer->out, &writer->last_string, header));
    return hn_output_end(&writer->out);
}

void hn_writer_free(hn_writer *writer, hn_context *context) {
    hn_buffer_free(&writer->out.held, context);
    hn_buffer_free(&writer->waiting, context);
    hn_buffer_free(&writer->last_string, context);
}
