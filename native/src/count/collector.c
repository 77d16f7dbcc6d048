#include "count/collector.h"

#include "core/hash.h"
#include "key/groups.h"
#include "set/sets.h"
#include "set/slicer.h"

/* What the partials of one row may take together, give or take a batch of keys. */
#define ROW_BYTES ((size_t)128 << 10)

struct hn_collector {
    hn_context *context;
    const hn_count_plan *plan;
    uint32_t buckets;
    size_t input_width;
    bool has_plain_counts;
    hn_groups *groups;
    hn_sets sets;
    /* A uint64_t for each set's number, of which the plain counts' are used. */
    hn_buffer totals;

    hn_buffer label;
    hn_keys keys;
    uint32_t group_ids[HN_BATCH_ROWS];
    uint32_t set_ids[HN_BATCH_ROWS];
    hn_set_cursor cursors[];
};

static size_t struct_size(const hn_count_plan *plan) {
    return sizeof(hn_collector) + plan->count_count * sizeof(hn_set_cursor);
}

hn_status hn_collector_create(hn_context *context, const hn_count_plan *plan, uint32_t buckets,
                              hn_collector **collector) {
    HN_TRY(hn_alloc(context, struct_size(plan), (void **)collector));
    hn_collector *created = *collector;
    created->context = context;
    created->plan = plan;
    created->buckets = buckets;
    created->input_width = plan->key_count;
    for (size_t i = 0; i < plan->count_count; i++) {
        created->input_width += plan->counts[i].arguments;
        created->has_plain_counts |= !plan->counts[i].distinct;
    }
    hn_sets_init(&created->sets, context);
    return hn_groups_create(context, plan->key_kinds, plan->key_count, &created->groups);
}

void hn_collector_destroy(hn_collector *collector) {
    if (collector != NULL) {
        hn_context *context = collector->context;
        hn_groups_destroy(collector->groups);
        hn_sets_clear(&collector->sets);
        hn_buffer_free(&collector->totals, context);
        hn_buffer_free(&collector->label, context);
        hn_keys_free(&collector->keys, context);
        hn_free(context, collector, struct_size(collector->plan));
    }
}

static uint32_t set_of(const hn_collector *collector, uint32_t group, size_t count) {
    return group * (uint32_t)collector->plan->count_count + (uint32_t)count;
}

static uint64_t total_of(const hn_collector *collector, uint32_t group, size_t count) {
    const uint64_t *totals = (const uint64_t *)collector->totals.data;
    return collector->has_plain_counts ? totals[set_of(collector, group, count)] : 0;
}

static hn_status assign_groups(hn_collector *collector, const hn_batch *keys) {
    HN_TRY(hn_groups_assign(collector->groups, keys, collector->group_ids));
    const size_t groups = hn_groups_count(collector->groups);
    HN_TRY(hn_check_set_numbers(collector->plan, collector->context, groups));
    const size_t totals = collector->has_plain_counts ? groups * collector->plan->count_count : 0;
    return hn_buffer_extend(&collector->totals, collector->context, totals * sizeof(uint64_t));
}

static hn_status add_keys(hn_collector *collector, const hn_batch *arguments, size_t count) {
    const uint32_t *owners = collector->group_ids;
    if (collector->plan->count_count > 1) {
        const uint32_t stride = (uint32_t)collector->plan->count_count;
        for (size_t row = 0, rows = arguments->rows; row < rows; row++) {
            collector->set_ids[row] = collector->group_ids[row] * stride + (uint32_t)count;
        }
        owners = collector->set_ids;
    }
    HN_TRY(hn_keys_encode(&collector->keys, collector->context, arguments, owners));
    return hn_sets_insert(&collector->sets, &collector->keys);
}

static void add_plain_count(hn_collector *collector, hn_batch arguments, size_t count) {
    uint64_t *totals = (uint64_t *)collector->totals.data + count;
    const size_t stride = collector->plan->count_count;
    for (size_t row = 0; row < arguments.rows; row++) {
        totals[collector->group_ids[row] * stride] += !hn_batch_row_has_null(&arguments, row);
    }
}

static hn_status add_counts(hn_collector *collector, const hn_batch *batch, bool distinct) {
    const hn_count_plan *plan = collector->plan;
    size_t column = plan->key_count;
    for (size_t i = 0; i < plan->count_count; column += plan->counts[i++].arguments) {
        const hn_batch arguments = hn_batch_columns(batch, column, plan->counts[i].arguments);
        if (distinct && plan->counts[i].distinct) {
            HN_TRY(add_keys(collector, &arguments, i));
        } else if (!distinct && !plan->counts[i].distinct) {
            add_plain_count(collector, arguments, i);
        }
    }
    return HN_OK;
}

/* Plain counts come last, past any HN_OVER_BUDGET: all else is harmless when it is repeated. */
static hn_status try_add(hn_collector *collector, const hn_batch *batch) {
    const hn_batch keys = hn_batch_columns(batch, 0, collector->plan->key_count);
    HN_TRY(assign_groups(collector, &keys));
    HN_TRY(add_counts(collector, batch, true));
    return add_counts(collector, batch, false);
}

hn_status hn_collector_add(hn_collector *collector, const hn_batch *batch, hn_batch_sink sink) {
    if (batch->width != collector->input_width) {
        return hn_fail(collector->context, HN_INVALID, "a batch has the wrong number of columns");
    }
    hn_status status = batch->rows == 0 ? HN_OK : try_add(collector, batch);
    if (status == HN_OVER_BUDGET) {
        HN_TRY(hn_collector_flush(collector, sink));
        collector->context->overdraft = true;
        status = try_add(collector, batch);
        collector->context->overdraft = false;
    }
    return status;
}

hn_status hn_collector_add_groups(hn_collector *collector, const hn_batch *keys) {
    collector->context->overdraft = true;
    const hn_status status = assign_groups(collector, keys);
    collector->context->overdraft = false;
    return status;
}

/* Puts the next keys of a set in the row. `room` is what the row may still take. */
static hn_status put_partial(hn_collector *collector, hn_rows *rows, uint32_t group, size_t count,
                             size_t *room) {
    const size_t column = collector->plan->key_count + count;
    const uint32_t set = set_of(collector, group, count);
    hn_set_cursor *cursor = &collector->cursors[count];
    if (*room == 0 || !hn_sets_scan(&collector->sets, set, cursor, &collector->keys)) {
        hn_rows_put_null(rows, column);
        return HN_OK;
    }
    hn_buffer *out = hn_rows_begin_bytes(rows, column);
    const size_t full = out->size + *room;
    HN_TRY(hn_partial_begin(out, collector->context));
    do {
        HN_TRY(hn_partial_append(out, collector->context, &collector->keys));
    } while (out->size < full && hn_sets_scan(&collector->sets, set, cursor, &collector->keys));
    *room = out->size < full ? full - out->size : 0;
    hn_rows_end_bytes(rows, column);
    return HN_OK;
}

static hn_status send_group_as_rows(hn_collector *collector, hn_rows *rows, uint32_t group) {
    const hn_count_plan *plan = collector->plan;
    memset(collector->cursors, 0, plan->count_count * sizeof(hn_set_cursor));
    for (bool first = true;; first = false) {
        size_t room = ROW_BYTES;
        HN_TRY(hn_groups_put_key(collector->groups, group, rows));
        for (size_t i = 0; i < plan->count_count; i++) {
            if (plan->counts[i].distinct) {
                HN_TRY(put_partial(collector, rows, group, i, &room));
            } else {
                hn_rows_put_long(rows, plan->key_count + i,
                                 first ? (int64_t)total_of(collector, group, i) : 0);
            }
        }
        HN_TRY(hn_rows_end_row(rows));
        if (room > 0) {
            return HN_OK;
        }
    }
}

static hn_status send_group_to_buckets(hn_collector *collector, hn_slicer *slicer, uint32_t group) {
    const size_t counts = collector->plan->count_count;
    const hn_span key = hn_groups_key(collector->groups, group);
    /* Without this, many groups that share a few keys would fill only a few buckets. */
    const uint32_t offset = (uint32_t)(hn_fixed_hash_bytes(key) >> 32);
    HN_TRY(hn_buffer_reserve(&collector->label, collector->context,
                             1 + key.size + (counts + 1) * HN_VARINT_MAX));
    uint8_t *label = collector->label.data;
    uint8_t *after_key = hn_put_span(label + 1, key);

    bool announced = false;
    label[0] = HN_KEYS_LABEL;
    for (size_t i = 0; i < counts; i++) {
        const uint32_t set = set_of(collector, group, i);
        if (hn_sets_count(&collector->sets, set) > 0) {
            const uint8_t *end = hn_put_varint(after_key, i);
            hn_slicer_label(slicer, (hn_span){label, (size_t)(end - label)}, offset);
            HN_TRY(hn_sets_visit(&collector->sets, set, &collector->keys, hn_slicer_sink(slicer)));
            announced = true;
        }
    }
    if (announced && !collector->has_plain_counts) {
        return HN_OK;
    }
    label[0] = HN_TOTALS_LABEL;
    uint8_t *end = after_key;
    for (size_t i = 0; i < counts; i++) {
        end = hn_put_varint(end, total_of(collector, group, i));
    }
    hn_slicer_label(slicer, (hn_span){label, (size_t)(end - label)}, offset);
    return hn_slicer_add_label(slicer);
}

static hn_status put_piece(void *receiver, uint32_t bucket, hn_span piece) {
    hn_rows_put_long(receiver, 0, bucket);
    HN_TRY(hn_rows_put_bytes(receiver, 1, piece));
    return hn_rows_end_row(receiver);
}

static hn_status send_to_buckets(hn_collector *collector, hn_rows *rows) {
    hn_slicer slicer = {.context = collector->context,
                        .count = collector->buckets,
                        .hash_shift = 32,
                        .emit = put_piece,
                        .receiver = rows};
    hn_status status = hn_slicer_open(&slicer);
    for (uint32_t i = 0; status == HN_OK && i < hn_groups_count(collector->groups); i++) {
        status = send_group_to_buckets(collector, &slicer, i);
    }
    if (status == HN_OK) {
        status = hn_slicer_flush(&slicer);
    }
    hn_slicer_close(&slicer);
    return status;
}

static hn_status send_everything(hn_collector *collector, hn_rows *rows, hn_batch_sink sink) {
    const hn_count_plan *plan = collector->plan;
    if (collector->buckets > 0) {
        HN_TRY(hn_rows_open(rows, collector->context, 2, sink));
        HN_TRY(send_to_buckets(collector, rows));
    } else {
        HN_TRY(hn_rows_open(rows, collector->context, plan->key_count + plan->count_count, sink));
        for (uint32_t i = 0; i < hn_groups_count(collector->groups); i++) {
            HN_TRY(send_group_as_rows(collector, rows, i));
        }
    }
    return hn_rows_flush(rows);
}

hn_status hn_collector_flush(hn_collector *collector, hn_batch_sink sink) {
    hn_rows rows;
    const hn_status status = send_everything(collector, &rows, sink);
    hn_rows_close(&rows);
    hn_groups_clear(collector->groups);
    hn_buffer_free(&collector->totals, collector->context);
    hn_sets_clear(&collector->sets);
    return status;
}
