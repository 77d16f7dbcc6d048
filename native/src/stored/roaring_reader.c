#include "stored/roaring.h"

static bool is_cookie(uint64_t front) {
    return (uint32_t)front == HN_NO_RUNS_COOKIE || (uint16_t)front == HN_RUNS_COOKIE;
}

static hn_status foreign(const hn_input *in) {
    return hn_fail(in->context, HN_INVALID,
                   "a value of %zu bytes is not a %s in Roaring's portable format", in->source.size,
                   in->name);
}

/* Reads all that precedes the containers. An offset that is left out is 0. */
static hn_status read_directory(hn_stored *stored) {
    hn_input *in = &stored->reader.in;
    uint64_t cookie = 0;
    HN_TRY(hn_input_left(in) < 4 ? foreign(in) : hn_input_number(in, 4, &cookie));
    if (!is_cookie(cookie)) {
        return foreign(in);
    }
    const bool has_runs = cookie != HN_NO_RUNS_COOKIE;
    uint64_t count = (cookie >> 16) + 1;
    HN_TRY(has_runs ? HN_OK : hn_input_number(in, 4, &count));
    if (count > HN_CHUNK_KEYS) {
        return hn_damaged(in, "it has too many containers");
    }
    const bool has_offsets = hn_roaring_has_offsets(has_runs, count);
    const size_t flags_size = has_runs ? (count + 7) / 8 : 0;
    hn_span bytes = {0};
    HN_TRY(hn_input_take(in, flags_size + count * (has_offsets ? 8 : 4), &bytes));
    stored->directory.size = 0;
    HN_TRY(hn_buffer_extend(&stored->directory, stored->context, count * sizeof(hn_roaring_entry)));
    hn_roaring_entry *entries = (hn_roaring_entry *)stored->directory.data;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *at = bytes.data + flags_size + 4 * i;
        entries[i] = (hn_roaring_entry){
            .chunk = (uint16_t)hn_number_at(at, 2),
            .count_less_one = (uint16_t)hn_number_at(at + 2, 2),
            .offset = has_offsets ? (uint32_t)hn_number_at(at + 4 * count, 4) : 0,
            .is_runs = has_runs && (bytes.data[i / 8] >> i % 8 & 1) != 0};
        if (i > 0 && entries[i].chunk <= entries[i - 1].chunk) {
            return hn_damaged(in, "its containers are out of order");
        }
    }
    return HN_OK;
}

static hn_status take_array(hn_stored *stored, uint64_t chunk, size_t count, hn_piece *piece) {
    hn_input *in = &stored->reader.in;
    hn_span bytes = {0};
    HN_TRY(hn_input_take(in, 2 * count, &bytes));
    HN_TRY(hn_buffer_extend(&stored->words, stored->context, count * sizeof(uint64_t)));
    uint64_t *words = (uint64_t *)stored->words.data;
    for (size_t i = 0; i < count; i++) {
        words[i] = chunk << HN_CHUNK_SHIFT | hn_number_at(bytes.data + 2 * i, 2);
        if (i > 0 && words[i] <= words[i - 1]) {
            return hn_damaged(in, "its values are out of order");
        }
    }
    *piece = (hn_piece){.words = words, .count = count};
    return HN_OK;
}

static hn_status read_bucket(hn_stored *stored, uint64_t bucket) {
    hn_input *in = &stored->reader.in;
    const size_t start = hn_input_offset(in);
    HN_TRY(read_directory(stored));
    const hn_roaring_entry *entries = (const hn_roaring_entry *)stored->directory.data;
    for (size_t i = 0; i < stored->directory.size / sizeof *entries; i++) {
        const uint64_t chunk = bucket << HN_BUCKET_SHIFT | entries[i].chunk;
        const size_t count = (size_t)entries[i].count_less_one + 1;
        if (entries[i].offset != 0 && entries[i].offset != hn_input_offset(in) - start) {
            return hn_damaged(in, "a container is not at its offset");
        }
        hn_piece piece = {0};
        if (entries[i].is_runs || count > HN_LARGEST_ARRAY) {
            const hn_container_form form = entries[i].is_runs ? HN_RUNS : HN_BITMAP;
            HN_TRY(hn_take_container(in, form, chunk, &stored->reader.room, &piece));
        } else {
            HN_TRY(take_array(stored, chunk, count, &piece));
        }
        if (hn_piece_count(&piece) != count) {
            return hn_damaged(in, "a container does not match its count");
        }
        HN_TRY(hn_writer_add_piece(&stored->writer, piece));
    }
    return HN_OK;
}

static hn_status read_buckets(hn_stored *stored) {
    hn_input *in = &stored->reader.in;
    uint64_t buckets = 0;
    HN_TRY(hn_input_left(in) < 8 ? foreign(in) : hn_input_number(in, 8, &buckets));
    if (buckets > hn_input_left(in)) {
        return foreign(in);
    }
    for (uint64_t least = 0; buckets > 0; buckets--) {
        uint64_t bucket = 0;
        HN_TRY(hn_input_number(in, 4, &bucket));
        if (bucket < least) {
            return hn_damaged(in, "its buckets are not in ascending unsigned order");
        }
        least = bucket + 1;
        HN_TRY(read_bucket(stored, bucket));
    }
    return HN_OK;
}

hn_status hn_stored_from_bitmap(hn_stored *stored, hn_remote_bytes bitmap, hn_bitmap_format format,
                                hn_value_sink sink) {
    hn_input *in = &stored->reader.in;
    const bool narrow = format == HN_ROARING32;
    hn_input_open(in, stored->context, bitmap, narrow ? "roaring32 bitmap" : "roaring64 bitmap");
    HN_TRY(hn_writer_open(&stored->writer, stored->context, sink));
    HN_TRY(narrow ? read_bucket(stored, 0) : read_buckets(stored));
    if (hn_input_left(in) > 0) {
        return hn_damaged(in, "it has extra bytes at its end");
    }
    return hn_writer_end(&stored->writer, HN_INTEGER_KIND);
}
