#include "count/merger.h"

#include "core/temp_file.h"
#include "key/groups.h"
#include "set/store.h"

/* What a group takes beside its key and its totals, on average. */
#define GROUP_BYTES 64
/* With fewer groups in a pass, the passes' fixed cost would outweigh all other work. */
#define SMALLEST_GROUP_ROOM ((size_t)128 << 10)
#define DEFERRED_PIECE ((size_t)64 << 10)
/* The groups of this many records are looked up together. */
#define RECORDS_AT_ONCE 256

struct hn_merger {
    hn_context *context;
    const hn_count_plan *plan;
    int64_t bucket;

    /* These outlast buckets, so that a group leaves in one row rather than one for each bucket. */
    hn_groups *groups;
    /* A uint64_t for each count of each group. */
    hn_buffer totals;
    /* A uint32_t for each group: its place in `present` + 1, or 0. */
    hn_buffer places;
    size_t group_bytes;
    size_t group_room;

    /*
     * Once the groups fill their room, the records of all further ones wait on disk for another
     * pass over the bucket. A file is a series of pieces, each behind its size as a uint64_t.
     */
    hn_temp_file deferred;
    hn_buffer deferring;
    hn_buffer folder;

    /* The groups with keys in this bucket, as uint32_t. Sets are numbered by place in it. */
    hn_buffer present;
    hn_store *store;
    hn_keys pending;
};

hn_status hn_merger_create(hn_context *context, const hn_count_plan *plan, const char *spill_folder,
                           hn_merger **merger) {
    HN_TRY(hn_alloc(context, sizeof(hn_merger), (void **)merger));
    hn_merger *created = *merger;
    created->context = context;
    created->plan = plan;
    const size_t half = hn_memory_budget(context->memory) / 2;
    created->group_room = half > SMALLEST_GROUP_ROOM ? half : SMALLEST_GROUP_ROOM;
    const hn_status copied =
        hn_buffer_append(&created->folder, context, spill_folder, strlen(spill_folder) + 1);
    hn_temp_file_init(&created->deferred, context, (const char *)created->folder.data);
    HN_TRY(copied);
    HN_TRY(hn_groups_create(context, plan->key_kinds, plan->key_count, &created->groups));
    return hn_store_create(context, spill_folder, &created->store);
}

static void forget_totals(hn_merger *merger) {
    hn_buffer_free(&merger->totals, merger->context);
    hn_buffer_free(&merger->places, merger->context);
    hn_buffer_free(&merger->present, merger->context);
    merger->group_bytes = 0;
}

void hn_merger_destroy(hn_merger *merger) {
    if (merger != NULL) {
        forget_totals(merger);
        hn_temp_file_clear(&merger->deferred);
        hn_buffer_free(&merger->deferring, merger->context);
        hn_buffer_free(&merger->folder, merger->context);
        hn_groups_destroy(merger->groups);
        hn_store_destroy(merger->store);
        hn_free(merger->context, merger, sizeof *merger);
    }
}

static uint64_t *totals_of(const hn_merger *merger, uint32_t group) {
    return (uint64_t *)merger->totals.data + (size_t)group * merger->plan->count_count;
}

static uint32_t *place_of(const hn_merger *merger, uint32_t group) {
    return (uint32_t *)merger->places.data + group;
}

static hn_status add_group(hn_merger *merger, hn_span key, uint32_t *group) {
    hn_context *context = merger->context;
    const size_t totals_size = merger->plan->count_count * sizeof(uint64_t);
    /* Groups keep to a room of their own, and the sets spill to make it. */
    context->overdraft = true;
    const hn_status status = hn_groups_intern(merger->groups, key, group);
    context->overdraft = false;
    HN_TRY(status);
    merger->group_bytes += GROUP_BYTES + key.size + totals_size;
    const size_t groups = (size_t)*group + 1;
    HN_TRY(hn_check_set_numbers(merger->plan, context, groups));
    HN_TRY(hn_buffer_extend(&merger->totals, context, groups * totals_size));
    return hn_buffer_extend(&merger->places, context, groups * sizeof(uint32_t));
}

static hn_status write_deferring(hn_merger *merger) {
    const uint64_t size = merger->deferring.size;
    uint64_t offset = 0;
    merger->deferring.size = 0;
    HN_TRY(hn_temp_file_append(&merger->deferred, &size, sizeof size, &offset));
    return hn_temp_file_append(&merger->deferred, merger->deferring.data, size, &offset);
}

/* A label, and the blocks that follow it. */
typedef struct {
    uint8_t tag;
    hn_span whole;
    /* What comes after the group's key. */
    hn_span rest;
} record;

/* Checks only that the record is all there. */
static hn_status take_record(const hn_merger *merger, hn_span *in, record *taken, hn_span *key) {
    const uint8_t *start = in->data;
    *taken = (record){0};
    *key = (hn_span){start, 0};
    uint8_t tag = 0;
    if (!hn_take_byte(in, &tag) || (tag != HN_KEYS_LABEL && tag != HN_TOTALS_LABEL) ||
        !hn_take_span(in, key)) {
        return hn_damaged_partial(merger->context, "a label is missing, or a block is cut short");
    }
    const uint8_t *rest = in->data;
    for (size_t left = tag == HN_KEYS_LABEL ? 1 : merger->plan->count_count; left > 0; left--) {
        uint64_t number = 0;
        if (!hn_take_varint(in, &number)) {
            return hn_damaged_partial(merger->context, "it ends inside a label");
        }
    }
    hn_span blocks;
    (void)hn_take_bytes(in, tag == HN_KEYS_LABEL ? hn_whole_blocks_size(*in) : 0, &blocks);
    *taken = (record){tag, {start, (size_t)(in->data - start)}, {rest, (size_t)(in->data - rest)}};
    return HN_OK;
}

static hn_status defer(hn_merger *merger, hn_span whole) {
    HN_TRY(hn_buffer_append(&merger->deferring, merger->context, whole.data, whole.size));
    return merger->deferring.size >= DEFERRED_PIECE ? write_deferring(merger) : HN_OK;
}

static void read_totals(hn_merger *merger, hn_span in, uint32_t group) {
    uint64_t total = 0;
    for (size_t i = 0; i < merger->plan->count_count && hn_take_varint(&in, &total); i++) {
        totals_of(merger, group)[i] += total;
    }
}

static hn_status read_keys(hn_merger *merger, hn_block_reader *reader, hn_span in, uint32_t group) {
    const size_t counts = merger->plan->count_count;
    uint64_t count = 0;
    if (!hn_take_varint(&in, &count) || count >= counts) {
        return hn_damaged_partial(merger->context, "a label names no count");
    }
    uint32_t *place = place_of(merger, group);
    if (*place == 0) {
        HN_TRY(hn_buffer_append(&merger->present, merger->context, &group, sizeof group));
        *place = (uint32_t)(merger->present.size / sizeof group);
    }
    return hn_read_blocks(reader, &in, (uint32_t)((*place - 1) * counts + count));
}

/* `group` is that of `key`, or HN_NO_GROUP where it is not known yet. */
static hn_status read_record(hn_merger *merger, hn_block_reader *reader, const record *taken,
                             hn_span key, uint32_t group) {
    if (group == HN_NO_GROUP && !hn_groups_find(merger->groups, key, &group)) {
        if (merger->group_bytes >= merger->group_room) {
            return defer(merger, taken->whole);
        }
        HN_TRY(add_group(merger, key, &group));
    }
    if (taken->tag == HN_KEYS_LABEL) {
        return read_keys(merger, reader, taken->rest, group);
    }
    read_totals(merger, taken->rest, group);
    return HN_OK;
}

static hn_status read_piece(hn_merger *merger, hn_block_reader *reader, hn_span in) {
    record records[RECORDS_AT_ONCE];
    hn_span keys[RECORDS_AT_ONCE];
    uint32_t groups[RECORDS_AT_ONCE];
    while (in.size > 0) {
        size_t count = 0;
        for (; in.size > 0 && count < RECORDS_AT_ONCE; count++) {
            HN_TRY(take_record(merger, &in, &records[count], &keys[count]));
        }
        hn_groups_find_most(merger->groups, keys, count, groups);
        for (size_t i = 0; i < count; i++) {
            HN_TRY(read_record(merger, reader, &records[i], keys[i], groups[i]));
        }
    }
    return HN_OK;
}

static hn_status count_sets(hn_merger *merger) {
    const size_t counts = merger->plan->count_count;
    const uint32_t *present = (const uint32_t *)merger->present.data;
    for (size_t place = 0; place < merger->present.size / sizeof *present; place++) {
        for (size_t i = 0; i < counts; i++) {
            const uint32_t set = (uint32_t)(place * counts + i);
            uint64_t count = 0;
            HN_TRY(hn_store_count(merger->store, set, &count));
            hn_store_reset(merger->store, set);
            totals_of(merger, present[place])[i] += count;
        }
        *place_of(merger, present[place]) = 0;
    }
    merger->present.size = 0;
    hn_store_clear(merger->store);
    return HN_OK;
}

static hn_status put_totals(const hn_merger *merger, hn_rows *rows, hn_batch_sink sink) {
    const hn_count_plan *plan = merger->plan;
    HN_TRY(hn_rows_open(rows, merger->context, plan->key_count + plan->count_count, sink));
    for (uint32_t group = 0; group < hn_groups_count(merger->groups); group++) {
        HN_TRY(hn_groups_put_key(merger->groups, group, rows));
        for (size_t i = 0; i < plan->count_count; i++) {
            hn_rows_put_long(rows, plan->key_count + i, (int64_t)totals_of(merger, group)[i]);
        }
        HN_TRY(hn_rows_end_row(rows));
    }
    return hn_rows_flush(rows);
}

static hn_status send_totals(hn_merger *merger, hn_batch_sink sink) {
    hn_rows rows;
    const hn_status status = put_totals(merger, &rows, sink);
    hn_rows_close(&rows);
    hn_groups_clear(merger->groups);
    forget_totals(merger);
    return status;
}

static hn_status read_deferred(hn_merger *merger, hn_temp_file *file, hn_buffer *piece) {
    hn_block_reader reader = {merger->context, &merger->pending, hn_store_sink(merger->store)};
    for (uint64_t offset = 0; offset < hn_temp_file_size(file);) {
        HN_TRY(hn_temp_file_read(file, offset, sizeof(uint64_t), piece));
        HN_TRY(hn_temp_file_read(file, offset + sizeof(uint64_t), hn_load64(piece->data), piece));
        offset += sizeof(uint64_t) + piece->size;
        HN_TRY(read_piece(merger, &reader, (hn_span){piece->data, piece->size}));
        HN_TRY(hn_block_reader_flush(&reader));
    }
    return HN_OK;
}

static hn_status end_bucket(hn_merger *merger, hn_batch_sink sink) {
    HN_TRY(count_sets(merger));
    while (merger->deferring.size > 0 || hn_temp_file_size(&merger->deferred) > 0) {
        HN_TRY(write_deferring(merger));
        HN_TRY(send_totals(merger, sink));
        hn_temp_file waiting = merger->deferred;
        hn_temp_file_init(&merger->deferred, merger->context, waiting.folder);
        hn_buffer piece = {0};
        const hn_status status = read_deferred(merger, &waiting, &piece);
        hn_buffer_free(&piece, merger->context);
        hn_temp_file_clear(&waiting);
        HN_TRY(status);
        HN_TRY(count_sets(merger));
    }
    return HN_OK;
}

static hn_status start_bucket(hn_merger *merger, int64_t bucket, hn_batch_sink sink) {
    /* A bucket that came back would have its keys counted twice. */
    if (bucket < merger->bucket) {
        return hn_fail(merger->context, HN_INVALID, "the buckets of a count arrived out of order");
    }
    merger->bucket = bucket;
    HN_TRY(end_bucket(merger, sink));
    return merger->group_bytes > merger->group_room / 4 * 3 ? send_totals(merger, sink) : HN_OK;
}

hn_status hn_merger_add(hn_merger *merger, const hn_batch *batch, hn_batch_sink sink) {
    const hn_column *buckets = &batch->columns[0];
    const hn_column *pieces = &batch->columns[1];
    hn_block_reader reader = {merger->context, &merger->pending, hn_store_sink(merger->store)};
    hn_keys_clear(reader.pending);
    for (size_t row = 0; row < batch->rows; row++) {
        if (hn_batch_row_has_null(batch, row)) {
            return hn_damaged_partial(merger->context, "it is NULL");
        }
        if (buckets->longs[row] != merger->bucket) {
            HN_TRY(hn_block_reader_flush(&reader));
            HN_TRY(start_bucket(merger, buckets->longs[row], sink));
        }
        HN_TRY(read_piece(merger, &reader, hn_column_span(pieces, row)));
    }
    return hn_block_reader_flush(&reader);
}

hn_status hn_merger_flush(hn_merger *merger, hn_batch_sink sink) {
    HN_TRY(end_bucket(merger, sink));
    return send_totals(merger, sink);
}
