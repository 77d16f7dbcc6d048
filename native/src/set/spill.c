/*
 * Each spill writes one run for each set: pieces of blocks, then a directory. A directory is an
 * array of extents: the directory of the set's previous run, then each piece. So memory holds
 * only one extent for a set, however often it spills.
 */
#include "set/spill.h"

#include "set/slicer.h"

#define SLICES 256
/* A smaller run is not worth a piece for each slice; it is filtered when it is read. */
#define SLICED_FROM_BYTES ((uint64_t)16 << 10)
#define UNSLICED UINT32_MAX

typedef struct {
    uint64_t offset;
    /* 0 for no extent. */
    uint32_t size;
    uint32_t slice;
} extent;

static extent *head_of(const hn_spill *spill, uint32_t set) {
    return (extent *)spill->heads.data + set;
}

void hn_spill_init(hn_spill *spill, hn_context *context, const char *folder) {
    *spill = (hn_spill){0};
    hn_temp_file_init(&spill->file, context, folder);
}

void hn_spill_clear(hn_spill *spill) {
    hn_temp_file_clear(&spill->file);
    hn_buffer_free(&spill->heads, spill->file.context);
    hn_buffer_free(&spill->directory, spill->file.context);
    hn_buffer_free(&spill->piece, spill->file.context);
    spill->sets_on_disk = 0;
}

bool hn_spill_holds(const hn_spill *spill, uint32_t set) {
    return set < spill->heads.size / sizeof(extent) && head_of(spill, set)->size != 0;
}

void hn_spill_forget(hn_spill *spill, uint32_t set) {
    if (hn_spill_holds(spill, set)) {
        *head_of(spill, set) = (extent){0};
        if (--spill->sets_on_disk == 0) {
            hn_spill_clear(spill);
        }
    }
}

static hn_status write_piece(void *receiver, uint32_t slice, hn_span piece) {
    hn_spill *spill = receiver;
    extent written = {.size = (uint32_t)piece.size, .slice = slice};
    HN_TRY(hn_temp_file_append(&spill->file, piece.data, piece.size, &written.offset));
    return hn_buffer_append(&spill->directory, spill->file.context, &written, sizeof written);
}

static hn_status write_unsliced(void *consumer, hn_keys *keys) {
    hn_spill *spill = consumer;
    spill->piece.size = 0;
    HN_TRY(hn_partial_append(&spill->piece, spill->file.context, keys));
    return write_piece(spill, UNSLICED, (hn_span){spill->piece.data, spill->piece.size});
}

static hn_status write_run(hn_spill *spill, hn_slicer *slicer, const hn_sets *sets, uint32_t set,
                           hn_keys *scratch) {
    const uint64_t bytes = hn_sets_estimate_bytes(sets, set);
    if (bytes == 0) {
        return HN_OK;
    }
    extent *head = head_of(spill, set);
    spill->directory.size = 0;
    HN_TRY(hn_buffer_append(&spill->directory, spill->file.context, head, sizeof *head));
    if (bytes < SLICED_FROM_BYTES) {
        HN_TRY(hn_sets_visit(sets, set, scratch, (hn_key_sink){write_unsliced, spill}));
    } else {
        HN_TRY(hn_sets_visit(sets, set, scratch, hn_slicer_sink(slicer)));
        HN_TRY(hn_slicer_flush(slicer));
    }
    extent directory = {.size = (uint32_t)spill->directory.size};
    HN_TRY(hn_temp_file_append(&spill->file, spill->directory.data, directory.size,
                               &directory.offset));
    spill->sets_on_disk += head->size == 0;
    *head = directory;
    return HN_OK;
}

hn_status hn_spill_write(hn_spill *spill, const hn_sets *sets, hn_keys *scratch) {
    hn_context *context = spill->file.context;
    const size_t end = hn_sets_end(sets);
    HN_TRY(hn_buffer_extend(&spill->heads, context, end * sizeof(extent)));
    hn_slicer slicer = {
        .context = context, .count = SLICES, .emit = write_piece, .receiver = spill};
    hn_status status = hn_slicer_open(&slicer);
    for (size_t set = 0; status == HN_OK && set < end; set++) {
        status = write_run(spill, &slicer, sets, (uint32_t)set, scratch);
    }
    hn_slicer_close(&slicer);
    return status;
}

typedef struct {
    hn_hash_range range;
    hn_key_sink sink;
} range_filter;

static hn_status keep_range(void *consumer, hn_keys *keys) {
    const range_filter *filter = consumer;
    uint64_t hashes[HN_BATCH_ROWS];
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        hn_keys_hash(keys, lane, hashes);
        size_t kept = 0;
        for (size_t i = 0; i < keys->counts[lane]; i++) {
            if (lane == HN_STRINGS) {
                keys->strings[kept] = keys->strings[i];
            } else {
                keys->words[lane][kept] = keys->words[lane][i];
            }
            const uint32_t half = (uint32_t)hashes[i];
            kept += half >= filter->range.first && half < filter->range.end;
        }
        keys->counts[lane] = kept;
    }
    return filter->sink.consume(filter->sink.consumer, keys);
}

static hn_status read_piece(hn_spill *spill, extent piece, uint32_t set, range_filter *filter,
                            hn_keys *scratch) {
    const uint64_t step = HN_HASH_RANGE_END / SLICES;
    const hn_hash_range held = piece.slice == UNSLICED
                                   ? (hn_hash_range){0, HN_HASH_RANGE_END}
                                   : (hn_hash_range){piece.slice * step, (piece.slice + 1) * step};
    const hn_hash_range wanted = filter->range;
    if (held.end <= wanted.first || held.first >= wanted.end) {
        return HN_OK;
    }
    const bool all_wanted = held.first >= wanted.first && held.end <= wanted.end;
    hn_block_reader reader = {spill->file.context, scratch,
                              all_wanted ? filter->sink : (hn_key_sink){keep_range, filter}};
    HN_TRY(hn_temp_file_read(&spill->file, piece.offset, piece.size, &spill->piece));
    hn_span in = {spill->piece.data, spill->piece.size};
    hn_keys_clear(scratch);
    HN_TRY(hn_read_blocks(&reader, &in, set));
    if (in.size != 0) {
        return hn_fail(reader.context, HN_IO_ERROR, "a spill file in %s is damaged",
                       spill->file.folder);
    }
    return hn_block_reader_flush(&reader);
}

hn_status hn_spill_read(hn_spill *spill, uint32_t set, hn_hash_range range, hn_keys *scratch,
                        hn_key_sink sink) {
    range_filter filter = {range, sink};
    for (extent run = *head_of(spill, set); run.size != 0;) {
        HN_TRY(hn_temp_file_read(&spill->file, run.offset, run.size, &spill->directory));
        const extent *entries = (const extent *)spill->directory.data;
        for (size_t i = 1; i < run.size / sizeof(extent); i++) {
            HN_TRY(read_piece(spill, entries[i], set, &filter, scratch));
        }
        run = entries[0];
    }
    return HN_OK;
}
