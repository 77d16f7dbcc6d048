/*
 * Looks keys up in stored sets, through an index that says where in their bytes to read. A set
 * that is searched much is unpacked instead.
 */
#include "stored/segment.h"
#include "stored/workspace.h"

/* Marks are this many bytes apart, or further in a set that would have too many. */
#define LEAST_STRIDE ((size_t)128)
#define MOST_MARKS ((size_t)1 << 18)
/* An open-addressed table, which is emptied when it is half full. */
#define INDEX_SLOTS ((size_t)8192)

typedef struct {
    /* A size of 0 is a free slot. */
    hn_set_identity of;
    /* Its marks, by number: those of words, those of strings, and at `end` one for its end. */
    uint32_t first;
    uint32_t first_of_strings;
    uint32_t end;
} set_index;

static uint32_t mark_count(const hn_stored *stored) {
    return (uint32_t)(stored->marks.size / sizeof(hn_reader_mark));
}

static hn_reader_mark position_of(const hn_reader *reader) {
    return (hn_reader_mark){reader->least, (uint32_t)hn_input_offset(&reader->in),
                            reader->in_strings};
}

/* Keeps the mark if it has reached `due`, the offset at which the next one is wanted. */
static hn_status offer_mark(hn_stored *stored, hn_reader_mark mark, size_t *due) {
    if (mark.offset < *due) {
        return HN_OK;
    }
    *due = mark.offset + LEAST_STRIDE + stored->reader.in.source.size / MOST_MARKS;
    return hn_buffer_append(&stored->marks, stored->context, &mark, sizeof mark);
}

static hn_status make_index(hn_stored *stored, set_index *index) {
    hn_reader *reader = &stored->reader;
    HN_TRY(hn_reader_start(reader));
    index->first = mark_count(stored);
    for (size_t due = 0;;) {
        const hn_reader_mark mark = position_of(reader);
        HN_TRY(hn_reader_next_segment(reader));
        if (hn_piece_is_empty(&reader->stream.piece)) {
            break;
        }
        HN_TRY(offer_mark(stored, mark, &due));
    }
    index->first_of_strings = mark_count(stored);
    for (size_t due = 0, strings = 0;; strings++) {
        const hn_reader_mark mark = position_of(reader);
        HN_TRY(reader->stream.next_string(&reader->stream));
        if (reader->stream.string.data == NULL) {
            index->end = mark_count(stored);
            return offer_mark(stored, mark, &(size_t){0});
        }
        HN_TRY(strings % HN_STRING_RESTART == 0 ? offer_mark(stored, mark, &due) : HN_OK);
    }
}

static set_index *slot_for(const hn_stored *stored, const set_index *wanted) {
    for (size_t at = wanted->of.checksum % INDEX_SLOTS;; at = (at + 1) % INDEX_SLOTS) {
        set_index *slot = (set_index *)stored->indexes.data + at;
        if (slot->of.size == 0 || hn_same_set(slot->of, wanted->of)) {
            return slot;
        }
    }
}

/* The index of the set whose header the reader has just read. */
static hn_status find_index(hn_stored *stored, set_index *index) {
    const hn_reader *reader = &stored->reader;
    HN_TRY(hn_buffer_extend(&stored->indexes, stored->context, INDEX_SLOTS * sizeof *index));
    *index = (set_index){.of = hn_reader_identity(reader)};
    const set_index *known = slot_for(stored, index);
    if (known->of.size != 0) {
        *index = *known;
        return HN_OK;
    }
    if (stored->index_count == INDEX_SLOTS / 2 ||
        stored->marks.size > hn_memory_budget(stored->context->memory) / 4) {
        memset(stored->indexes.data, 0, stored->indexes.size);
        stored->index_count = 0;
        stored->marks.size = 0;
    }
    HN_TRY(make_index(stored, index));
    *slot_for(stored, index) = *index;
    stored->index_count++;
    return HN_OK;
}

static void select_mark(hn_stored *stored, size_t mark) {
    const hn_reader_mark *marks = (const hn_reader_mark *)stored->marks.data;
    hn_reader_select(&stored->reader, marks[mark], marks[mark + 1].offset);
}

static bool piece_has(const hn_piece *piece, uint64_t word) {
    if (piece->bits != NULL) {
        return piece->chunk == word >> HN_CHUNK_SHIFT &&
               (piece->bits[word % HN_CHUNK_KEYS / 64] >> word % 64 & 1) != 0;
    }
    size_t low = 0;
    for (size_t count = piece->count; count > 1; count -= count / 2) {
        low += piece->words[low + count / 2] <= word ? count / 2 : 0;
    }
    return piece->count > 0 && piece->words[low] == word;
}

static hn_status find_word(hn_stored *stored, const set_index *index, uint64_t word,
                           uint8_t *found) {
    const hn_reader_mark *marks = (const hn_reader_mark *)stored->marks.data;
    hn_reader *reader = &stored->reader;
    if (index->first == index->first_of_strings) {
        return HN_OK;
    }
    size_t low = index->first;
    for (size_t count = index->first_of_strings - low; count > 1; count -= count / 2) {
        low += marks[low + count / 2].least <= word ? count / 2 : 0;
    }
    select_mark(stored, low);
    do {
        HN_TRY(hn_reader_next_segment(reader));
        *found = piece_has(&reader->stream.piece, word);
    } while (!*found && reader->least <= word && !hn_piece_is_empty(&reader->stream.piece));
    return HN_OK;
}

/* Reads the next string, and compares it with the wanted one. The end is above all strings. */
static hn_status compare_next(hn_stream *stream, hn_span wanted, int *order) {
    HN_TRY(stream->next_string(stream));
    *order = stream->string.data == NULL ? 1 : hn_compare_strings(stream->string, wanted);
    return HN_OK;
}

static hn_status find_string(hn_stored *stored, const set_index *index, hn_span string,
                             uint8_t *found) {
    if (index->first_of_strings == index->end) {
        return HN_OK;
    }
    int order = 0;
    size_t low = index->first_of_strings;
    for (size_t count = index->end - low; count > 1; count -= count / 2) {
        select_mark(stored, low + count / 2);
        HN_TRY(compare_next(&stored->reader.stream, string, &order));
        low += order <= 0 ? count / 2 : 0;
    }
    select_mark(stored, low);
    do {
        HN_TRY(compare_next(&stored->reader.stream, string, &order));
    } while (order < 0);
    *found = order == 0;
    return HN_OK;
}

hn_status hn_stored_contains(hn_stored *stored, hn_remote_bytes set, hn_span kind,
                             const hn_batch *keys, uint8_t *found) {
    hn_context *context = stored->context;
    set_index index;
    HN_TRY(hn_reader_open(&stored->reader, context, set));
    HN_TRY(hn_match_kinds(context, "search", stored->reader.header.kind, kind));
    HN_TRY(find_index(stored, &index));
    if (keys->rows == 0) {
        return HN_OK;
    }

    uint32_t row_numbers[HN_BATCH_ROWS];
    for (uint32_t row = 0; row < keys->rows; row++) {
        row_numbers[row] = row;
        found[row] = 0;
    }
    HN_TRY(hn_buffer_extend(&stored->keys, context, sizeof(hn_keys)));
    hn_keys *encoded = (hn_keys *)stored->keys.data;
    HN_TRY(hn_unpacked_consider(&stored->unpacked, &stored->reader, keys->rows, encoded,
                                &stored->words));
    HN_TRY(hn_keys_encode(encoded, context, keys, row_numbers));
    if (stored->unpacked.state == HN_UNPACKED) {
        hn_sets_find(&stored->unpacked.keys, 0, encoded, found);
        return HN_OK;
    }
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        for (size_t i = 0; i < encoded->counts[lane]; i++) {
            uint8_t *answer = &found[encoded->owners[lane][i]];
            HN_TRY(lane == HN_STRINGS ? find_string(stored, &index, encoded->strings[i], answer)
                                      : find_word(stored, &index, encoded->words[lane][i], answer));
        }
    }
    return HN_OK;
}
