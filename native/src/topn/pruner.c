#include "topn/pruner.h"

#include "key/groups.h"

struct hn_pruner {
    hn_context *context;
    size_t group_width;
    size_t output_width;
    hn_groups *groups;
    hn_leaders *leaders;
    uint32_t ids[HN_BATCH_ROWS];
};

hn_status hn_pruner_create(hn_context *context, const hn_column_kind *group_kinds,
                           size_t group_width, const hn_top_plan *plan, hn_pruner **pruner) {
    HN_TRY(hn_alloc(context, sizeof **pruner, (void **)pruner));
    (*pruner)->context = context;
    (*pruner)->group_width = group_width;
    (*pruner)->output_width = group_width + plan->width + 1;
    HN_TRY(hn_groups_create(context, group_kinds, group_width, &(*pruner)->groups));
    return hn_leaders_create(context, plan, &(*pruner)->leaders);
}

void hn_pruner_destroy(hn_pruner *pruner) {
    if (pruner != NULL) {
        hn_groups_destroy(pruner->groups);
        hn_leaders_destroy(pruner->leaders);
        hn_free(pruner->context, pruner, sizeof *pruner);
    }
}

size_t hn_pruner_groups(const hn_pruner *pruner) {
    return hn_groups_count(pruner->groups);
}

/* Finds each row's group, and gives the columns that follow the group's keys. */
static hn_status assign(hn_pruner *pruner, const hn_batch *batch, hn_batch *fields) {
    if (batch->width < pruner->group_width) {
        return hn_fail(pruner->context, HN_INVALID, "a batch has the wrong top-N columns");
    }
    const hn_batch keys = hn_batch_columns(batch, 0, pruner->group_width);
    *fields = hn_batch_columns(batch, keys.width, batch->width - keys.width);
    pruner->context->overdraft = hn_pruner_groups(pruner) == 0;
    const hn_status status = hn_groups_assign(pruner->groups, &keys, pruner->ids);
    pruner->context->overdraft = false;
    return status;
}

hn_status hn_pruner_select(hn_pruner *pruner, const hn_batch *keys, uint32_t *chosen,
                           size_t *count) {
    hn_batch sort_keys;
    hn_status status = assign(pruner, keys, &sort_keys);
    if (status == HN_OK) {
        status = hn_leaders_select(pruner->leaders, &sort_keys, pruner->ids, chosen, count);
    }
    if (status != HN_OVER_BUDGET) {
        return status;
    }
    /* Adding them will flush. */
    for (*count = 0; *count < keys->rows; ++*count) {
        chosen[*count] = (uint32_t)*count;
    }
    return HN_OK;
}

static hn_status add_rest(hn_pruner *pruner, const hn_batch *batch, hn_progress *progress) {
    hn_batch fields;
    HN_TRY(assign(pruner, batch, &fields));
    return hn_leaders_add(pruner->leaders, &fields, pruner->ids, progress);
}

hn_status hn_pruner_add(hn_pruner *pruner, const hn_batch *batch, hn_batch_sink sink,
                        size_t *taken) {
    hn_progress progress = {0};
    hn_status status = add_rest(pruner, batch, &progress);
    if (status == HN_OVER_BUDGET) {
        HN_TRY(hn_pruner_flush(pruner, sink));
        status = add_rest(pruner, batch, &progress);
    }
    *taken = progress.taken;
    return status;
}

static hn_status put_group_key(const void *groups, uint32_t group, hn_rows *rows) {
    return hn_groups_put_key(groups, group, rows);
}

hn_status hn_pruner_flush(hn_pruner *pruner, hn_batch_sink sink) {
    const hn_row_head head = {put_group_key, pruner->groups};
    hn_rows rows;
    hn_status status = hn_rows_open(&rows, pruner->context, pruner->output_width, sink);
    for (size_t group = 0; status == HN_OK && group < hn_pruner_groups(pruner); group++) {
        status = hn_leaders_emit(pruner->leaders, (uint32_t)group, &head, &rows);
    }
    if (status == HN_OK) {
        status = hn_rows_flush(&rows);
    }
    hn_rows_close(&rows);
    hn_groups_clear(pruner->groups);
    hn_leaders_clear(pruner->leaders);
    return status;
}
