#include "set/slicer.h"

#include "core/cpu.h"
#include "core/hash.h"

#define SMALLEST_PIECE ((size_t)512)
#define LARGEST_PIECE ((size_t)64 << 10)

struct hn_slice {
    hn_buffer piece;
    uint64_t label_number;
    /* The open block. Its header is written when it closes. */
    uint32_t block_start;
    uint16_t block_count;
    uint8_t block_tag;
};

hn_status hn_slicer_open(hn_slicer *slicer) {
    const size_t share = hn_memory_budget(slicer->context->memory) / 8 / slicer->count;
    /* Buffers double, so a piece that just fits a power of two wastes none of the share. */
    size_t block = SMALLEST_PIECE;
    while (2 * block <= share && block < LARGEST_PIECE) {
        block *= 2;
    }
    slicer->piece_size = block - HN_PADDING;
    return hn_alloc(slicer->context, slicer->count * sizeof(hn_slice), (void **)&slicer->slices);
}

void hn_slicer_close(hn_slicer *slicer) {
    for (size_t i = 0; slicer->slices != NULL && i < slicer->count; i++) {
        hn_buffer_free(&slicer->slices[i].piece, slicer->context);
    }
    hn_free(slicer->context, slicer->slices, slicer->count * sizeof(hn_slice));
    slicer->slices = NULL;
}

void hn_slicer_label(hn_slicer *slicer, hn_span label, uint32_t offset) {
    slicer->label = label;
    slicer->label_offset = offset;
    slicer->label_number++;
}

static void close_block(hn_slice *slice) {
    if (slice->block_count > 0) {
        hn_put_block_header(slice->piece.data + slice->block_start, slice->block_tag,
                            slice->block_count);
    }
    slice->block_count = 0;
    slice->block_tag = 0;
}

static hn_status emit(hn_slicer *slicer, hn_slice *slice) {
    close_block(slice);
    const hn_span piece = {slice->piece.data, slice->piece.size};
    slice->piece.size = 0;
    slice->label_number = 0;
    if (piece.size > 0) {
        HN_TRY(slicer->emit(slicer->receiver, (uint32_t)(slice - slicer->slices), piece));
    }
    /* Otherwise huge keys would leave a huge buffer behind in every slice. */
    if (slice->piece.capacity > 2 * slicer->piece_size) {
        hn_buffer_free(&slice->piece, slicer->context);
    }
    return HN_OK;
}

/* Leaves the slice under the current label, with no open block and room for `size` bytes. */
static hn_status prepare(hn_slicer *slicer, hn_slice *slice, size_t size) {
    close_block(slice);
    size += slicer->label.size;
    if (slice->piece.size + size > slicer->piece_size) {
        HN_TRY(emit(slicer, slice));
    }
    /* Pieces grow by doubling, so that a small flush touches little memory. */
    if (slice->piece.capacity - slice->piece.size < size || slice->piece.data == NULL) {
        HN_TRY(hn_buffer_reserve(&slice->piece, slicer->context, size));
    }
    if (slice->label_number != slicer->label_number && slicer->label.size > 0) {
        memcpy(hn_buffer_end(&slice->piece), slicer->label.data, slicer->label.size);
        slice->piece.size += slicer->label.size;
    }
    slice->label_number = slicer->label_number;
    return HN_OK;
}

static inline hn_slice *slice_of(const hn_slicer *slicer, uint64_t hash) {
    const uint32_t half = (uint32_t)(hash >> slicer->hash_shift) + slicer->label_offset;
    return &slicer->slices[hn_scale_hash(half, slicer->count)];
}

hn_status hn_slicer_add_label(hn_slicer *slicer) {
    return prepare(slicer, slice_of(slicer, 0), 0);
}

/* Leaves the slice with an open block that has just counted a key of up to `size` bytes. */
HN_ALWAYS_INLINE hn_status make_room(hn_slicer *slicer, hn_slice *slice, uint8_t tag, size_t size) {
    const size_t end = slice->piece.size + size;
    if (!HN_LIKELY(slice->label_number == slicer->label_number && slice->block_tag == tag &&
                   slice->block_count < HN_BATCH_ROWS && end <= slice->piece.capacity &&
                   end <= slicer->piece_size)) {
        HN_TRY(prepare(slicer, slice, HN_BLOCK_HEADER + size));
        slice->block_start = (uint32_t)slice->piece.size;
        slice->block_tag = tag;
        slice->piece.size += HN_BLOCK_HEADER;
    }
    slice->block_count++;
    return HN_OK;
}

static hn_status add_words(hn_slicer *slicer, const hn_keys *keys, hn_lane lane,
                           const uint64_t *hashes) {
    const uint8_t width = hn_block_tag(keys, lane);
    for (size_t i = 0; i < keys->counts[lane]; i++) {
        hn_slice *slice = slice_of(slicer, hashes[i]);
        HN_TRY(make_room(slicer, slice, width, width));
        uint8_t *at = hn_buffer_end(&slice->piece);
        slice->piece.size += width;
        hn_store64(at, keys->words[lane][i]);
    }
    return HN_OK;
}

static hn_status add_strings(hn_slicer *slicer, const hn_keys *keys, const uint64_t *hashes) {
    for (size_t i = 0; i < keys->counts[HN_STRINGS]; i++) {
        hn_slice *slice = slice_of(slicer, hashes[i]);
        const hn_span string = keys->strings[i];
        HN_TRY(make_room(slicer, slice, HN_STRINGS_TAG, HN_VARINT_MAX + string.size));
        hn_buffer_set_end(&slice->piece, hn_put_span(hn_buffer_end(&slice->piece), string));
        if (slice->piece.size > slicer->piece_size) {
            HN_TRY(emit(slicer, slice));
        }
    }
    return HN_OK;
}

static hn_status add_keys(void *consumer, hn_keys *keys) {
    uint64_t hashes[HN_BATCH_ROWS];
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        if (keys->counts[lane] > 0) {
            hn_keys_hash(keys, lane, hashes);
            HN_TRY(lane == HN_STRINGS ? add_strings(consumer, keys, hashes)
                                      : add_words(consumer, keys, lane, hashes));
        }
    }
    return HN_OK;
}

hn_key_sink hn_slicer_sink(hn_slicer *slicer) {
    return (hn_key_sink){add_keys, slicer};
}

hn_status hn_slicer_flush(hn_slicer *slicer) {
    for (size_t i = 0; i < slicer->count; i++) {
        HN_TRY(emit(slicer, &slicer->slices[i]));
    }
    return HN_OK;
}
