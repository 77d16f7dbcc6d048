#include "set/partial.h"

uint8_t hn_block_tag(const hn_keys *keys, hn_lane lane) {
    if (lane == HN_STRINGS) {
        return HN_STRINGS_TAG;
    }
    uint64_t bits = 1;
    for (size_t i = 0; i < keys->counts[lane]; i++) {
        bits |= keys->words[lane][i];
    }
    return (uint8_t)(8 - __builtin_clzll(bits) / 8);
}

hn_status hn_partial_begin(hn_buffer *out, hn_context *context) {
    const uint8_t mark = HN_PARTIAL_MARK;
    return hn_buffer_append(out, context, &mark, sizeof mark);
}

static hn_status append_block(hn_buffer *out, hn_context *context, const hn_keys *keys,
                              hn_lane lane) {
    const size_t count = keys->counts[lane];
    const uint8_t tag = hn_block_tag(keys, lane);
    size_t bound = HN_BLOCK_HEADER + count * HN_VARINT_MAX;
    for (size_t i = 0; lane == HN_STRINGS && i < count; i++) {
        bound += keys->strings[i].size;
    }
    HN_TRY(hn_buffer_reserve(out, context, bound));
    uint8_t *at = hn_buffer_end(out);
    hn_put_block_header(at, tag, count);
    at += HN_BLOCK_HEADER;
    for (size_t i = 0; i < count; i++) {
        if (lane == HN_STRINGS) {
            at = hn_put_span(at, keys->strings[i]);
        } else {
            hn_store64(at, keys->words[lane][i]);
            at += tag;
        }
    }
    hn_buffer_set_end(out, at);
    return HN_OK;
}

hn_status hn_partial_append(hn_buffer *out, hn_context *context, const hn_keys *keys) {
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        if (keys->counts[lane] > 0) {
            HN_TRY(append_block(out, context, keys, lane));
        }
    }
    return HN_OK;
}

hn_status hn_damaged_partial(hn_context *context, const char *fault) {
    return hn_fail(context, HN_INVALID,
                   "a partial count is damaged, or comes from another release: %s", fault);
}

static hn_status read_words(hn_block_reader *reader, hn_span *in, size_t width, size_t count,
                            uint32_t owner) {
    hn_span packed;
    if (!hn_take_bytes(in, width * count, &packed)) {
        return hn_damaged_partial(reader->context, "it ends inside a block");
    }
    hn_keys *keys = reader->pending;
    const hn_lane lane = width > sizeof(uint32_t) ? HN_WIDE : HN_NARROW;
    uint64_t *words = keys->words[lane] + keys->counts[lane];
    uint32_t *owners = keys->owners[lane] + keys->counts[lane];
    const uint64_t mask = hn_low_bytes(UINT64_MAX, width);
    bool any_narrow = false;
    for (size_t i = 0; i < count; i++) {
        words[i] = hn_load64(packed.data + i * width) & mask;
        owners[i] = owner;
        any_narrow |= words[i] <= UINT32_MAX;
    }
    /* In the wrong lane, a key would be counted a second time. */
    if (lane == HN_WIDE && any_narrow) {
        return hn_damaged_partial(reader->context, "a key is in the wrong form");
    }
    keys->counts[lane] += count;
    return HN_OK;
}

static hn_status read_strings(hn_block_reader *reader, hn_span *in, size_t count, uint32_t owner) {
    for (size_t i = 0; i < count; i++) {
        hn_span string;
        if (!hn_take_span(in, &string)) {
            return hn_damaged_partial(reader->context, "it ends inside a block");
        }
        if (string.size <= HN_LONGEST_PACKED) {
            return hn_damaged_partial(reader->context, "a key is in the wrong form");
        }
        hn_keys_add_string(reader->pending, string, owner);
    }
    return HN_OK;
}

static bool take_header(hn_span *in, uint8_t *tag, size_t *count) {
    hn_span header;
    if (!hn_take_bytes(in, HN_BLOCK_HEADER, &header)) {
        return false;
    }
    *tag = header.data[0];
    *count = header.data[1] | (size_t)header.data[2] << 8;
    return true;
}

static bool skip_block(hn_span *in) {
    uint8_t tag = 0;
    size_t count = 0;
    hn_span skipped;
    bool whole = take_header(in, &tag, &count);
    if (tag != HN_STRINGS_TAG) {
        return whole && hn_take_bytes(in, tag * count, &skipped);
    }
    for (size_t i = 0; whole && i < count; i++) {
        whole = hn_take_span(in, &skipped);
    }
    return whole;
}

size_t hn_whole_blocks_size(hn_span in) {
    const size_t size = in.size;
    size_t whole = 0;
    while (hn_starts_with_block(in) && skip_block(&in)) {
        whole = size - in.size;
    }
    return whole;
}

hn_status hn_read_blocks(hn_block_reader *reader, hn_span *in, uint32_t owner) {
    while (hn_starts_with_block(*in)) {
        uint8_t tag = 0;
        size_t count = 0;
        if (!take_header(in, &tag, &count)) {
            return hn_damaged_partial(reader->context, "it ends inside a block");
        }
        if (count == 0 || count > HN_BATCH_ROWS) {
            return hn_damaged_partial(reader->context, "a block has an impossible size");
        }
        const size_t *pending = reader->pending->counts;
        if (pending[HN_NARROW] + pending[HN_WIDE] + pending[HN_STRINGS] + count > HN_BATCH_ROWS) {
            HN_TRY(hn_block_reader_flush(reader));
        }
        HN_TRY(tag == HN_STRINGS_TAG ? read_strings(reader, in, count, owner)
                                     : read_words(reader, in, tag, count, owner));
    }
    return HN_OK;
}

hn_status hn_read_partial(hn_block_reader *reader, hn_span partial, uint32_t owner) {
    uint8_t mark = 0;
    if (hn_take_byte(&partial, &mark) && mark != HN_PARTIAL_MARK) {
        return hn_damaged_partial(reader->context, "its first byte is wrong");
    }
    HN_TRY(hn_read_blocks(reader, &partial, owner));
    return partial.size == 0 ? HN_OK
                             : hn_damaged_partial(reader->context, "a block has an unknown tag");
}

hn_status hn_block_reader_flush(hn_block_reader *reader) {
    const hn_status status = reader->sink.consume(reader->sink.consumer, reader->pending);
    hn_keys_clear(reader->pending);
    return status;
}
