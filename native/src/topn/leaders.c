#include "topn/leaders.h"

#include "core/cpu.h"
#include "core/ids.h"
#include "core/pool.h"
#include "topn/ranking.h"

#define ENTRIES_PER_LINE (HN_CACHE_LINE / sizeof(hn_entry))
#define MOST_LOG2_LINES 29
/* Up to this many groups stay in the processor's cache without help. */
#define CACHED_GROUPS 4096
#define GROUPS_AHEAD ((size_t)8)

typedef struct {
    hn_entry *entries;
    uint32_t count;
    uint8_t log2_lines;
    /* Whether entries[0] is the bound: a row that comes after it cannot win. */
    bool bounded;
} group_rows;

struct hn_leaders {
    hn_context *context;
    const hn_top_plan *plan;
    hn_records records;
    hn_pool blocks;
    /* For each group: the least score that may win, kept apart to be dense; and a group_rows. */
    hn_buffer bounds;
    hn_buffer groups;
    uint32_t arrivals;
    uint64_t scores[HN_BATCH_ROWS];
};

static uint64_t *bounds_of(const hn_leaders *leaders) {
    return (uint64_t *)leaders->bounds.data;
}

static group_rows *groups_of(const hn_leaders *leaders) {
    return (group_rows *)leaders->groups.data;
}

static size_t group_count(const hn_leaders *leaders) {
    return leaders->groups.size / sizeof(group_rows);
}

static size_t capacity_of(const group_rows *group) {
    return group->entries == NULL ? 0 : ENTRIES_PER_LINE << group->log2_lines;
}

hn_status hn_leaders_create(hn_context *context, const hn_top_plan *plan, hn_leaders **leaders) {
    if (plan->n == 0 || plan->key_count > plan->width) {
        return hn_fail(context, HN_INVALID, "a top-N's plan is malformed");
    }
    HN_TRY(hn_alloc(context, sizeof **leaders, (void **)leaders));
    (*leaders)->context = context;
    (*leaders)->plan = plan;
    hn_records_init(&(*leaders)->records, context, plan);
    return HN_OK;
}

void hn_leaders_clear(hn_leaders *leaders) {
    hn_records_clear(&leaders->records);
    hn_pool_clear(&leaders->blocks, leaders->context);
    hn_buffer_free(&leaders->bounds, leaders->context);
    hn_buffer_free(&leaders->groups, leaders->context);
    leaders->arrivals = 0;
    hn_note_flush(leaders->context);
}

void hn_leaders_destroy(hn_leaders *leaders) {
    if (leaders != NULL) {
        hn_leaders_clear(leaders);
        hn_free(leaders->context, leaders, sizeof *leaders);
    }
}

void hn_leaders_reset(hn_leaders *leaders, uint32_t group) {
    if (group >= group_count(leaders) || groups_of(leaders)[group].entries == NULL) {
        return;
    }
    group_rows *rows = &groups_of(leaders)[group];
    for (size_t i = 0; i < rows->count; i++) {
        hn_records_drop(&leaders->records, rows->entries[i].record);
    }
    hn_pool_give(&leaders->blocks, leaders->context, rows->log2_lines, rows->entries);
    *rows = (group_rows){0};
    bounds_of(leaders)[group] = 0;
}

static hn_status make_groups_exist(hn_leaders *leaders, const uint32_t *groups, size_t count) {
    const size_t needed = hn_ids_needed(groups, count, group_count(leaders));
    if (needed == group_count(leaders)) {
        return HN_OK;
    }
    const size_t added = needed - group_count(leaders);
    hn_context *context = leaders->context;
    HN_TRY(hn_buffer_admit(&leaders->bounds, context, added * sizeof(uint64_t)));
    HN_TRY(hn_buffer_admit(&leaders->groups, context, added * sizeof(group_rows)));
    HN_TRY(hn_buffer_extend(&leaders->bounds, context, needed * sizeof(uint64_t)));
    return hn_buffer_extend(&leaders->groups, context, needed * sizeof(group_rows));
}

/* The group is in order, as far as it takes to tell its winners from the rest. */
static void drop_losers(hn_leaders *leaders, uint32_t id) {
    group_rows *group = &groups_of(leaders)[id];
    hn_entry *entries = group->entries;
    const size_t winners =
        hn_count_winners(&leaders->records, entries, group->count, &group->bounded);
    const size_t losers = group->count - winners;
    for (size_t i = 0; i < losers; i++) {
        hn_records_drop(&leaders->records, entries[i].record);
    }
    for (size_t i = 0; i < winners; i++) {
        entries[i] = entries[losers + i];
    }
    group->count = (uint32_t)winners;
    if (group->bounded) {
        bounds_of(leaders)[id] = entries[0].score;
    }
}

/* Leaves a group sorted, with only its winners. */
static hn_status settle(hn_leaders *leaders, uint32_t id) {
    const group_rows *group = &groups_of(leaders)[id];
    HN_TRY(hn_sort_entries(&leaders->records, group->entries, group->count));
    drop_losers(leaders, id);
    return HN_OK;
}

/* Leaves at least half of a full group's block free, so that the next sort is as far off. */
static hn_status make_room(hn_leaders *leaders, uint32_t id) {
    group_rows *group = &groups_of(leaders)[id];
    const hn_top_plan *plan = leaders->plan;
    if (group->count >= plan->n) {
        HN_TRY(plan->ties == HN_ROW_NUMBER
                   ? hn_split_entries(&leaders->records, group->entries, group->count,
                                      group->count - plan->n)
                   : hn_sort_entries(&leaders->records, group->entries, group->count));
        drop_losers(leaders, id);
    }
    hn_entry *old = group->entries;
    if (old != NULL && group->count <= capacity_of(group) / 2) {
        return HN_OK;
    }
    const unsigned log2_lines = old == NULL ? 0 : group->log2_lines + 1U;
    if (log2_lines > MOST_LOG2_LINES) {
        return hn_fail(leaders->context, HN_INVALID, "one group has too many top-N rows");
    }
    HN_TRY(hn_pool_take(&leaders->blocks, leaders->context, log2_lines, (void **)&group->entries));
    if (old != NULL) {
        memcpy(group->entries, old, group->count * sizeof *old);
        hn_pool_give(&leaders->blocks, leaders->context, group->log2_lines, old);
    }
    group->log2_lines = (uint8_t)log2_lines;
    return HN_OK;
}

/* Whether groups are so small that it is quickest to keep each sorted, with only its winners. */
static inline bool stays_settled(const hn_leaders *leaders) {
    return leaders->plan->n <= ENTRIES_PER_LINE && leaders->plan->ties == HN_ROW_NUMBER;
}

/* For a settled group of n rows. */
static inline void replace_last(hn_leaders *leaders, group_rows *group, hn_entry entry) {
    hn_entry *entries = group->entries;
    if (!HN_LIKELY(hn_beats(&leaders->records, &entry, &entries[0]))) {
        hn_records_drop(&leaders->records, entry.record);
        return;
    }
    hn_records_drop(&leaders->records, entries[0].record);
    size_t at = 0;
    for (; at + 1 < group->count && hn_beats(&leaders->records, &entry, &entries[at + 1]); at++) {
        entries[at] = entries[at + 1];
    }
    entries[at] = entry;
}

HN_ALWAYS_INLINE hn_status append(hn_leaders *leaders, uint32_t id, uint64_t score,
                                  hn_record_id record) {
    group_rows *group = &groups_of(leaders)[id];
    const hn_entry entry = {score, record, leaders->arrivals++};
    if (stays_settled(leaders) && group->bounded) {
        replace_last(leaders, group, entry);
        bounds_of(leaders)[id] = group->entries[0].score;
        return HN_OK;
    }
    if (!HN_LIKELY(group->count < capacity_of(group))) {
        HN_TRY(make_room(leaders, id));
    }
    group->entries[group->count++] = entry;
    return stays_settled(leaders) && group->count == leaders->plan->n ? settle(leaders, id) : HN_OK;
}

/* For a row with its group's bound as its score. The batch may lack the payload. */
static bool may_beat_bound(const hn_leaders *leaders, const hn_batch *batch, size_t row,
                           const group_rows *group) {
    if (!group->bounded) {
        return true;
    }
    const hn_top_plan *plan = leaders->plan;
    const bool payload_decides = plan->ties == HN_ROW_NUMBER && plan->breaks_ties;
    const size_t compared = payload_decides ? batch->width : plan->key_count;
    for (size_t i = 0; i < compared; i++) {
        const hn_cell ours = hn_column_cell(&batch->columns[i], row);
        const hn_cell bound = hn_record_cell(&leaders->records, group->entries[0].record, i);
        const int order = hn_compare_cells(&plan->fields[i], &ours, &bound);
        if (order != 0) {
            return order > 0;
        }
    }
    return plan->ties != HN_ROW_NUMBER || (payload_decides && compared < plan->width);
}

static hn_status choose(hn_leaders *leaders, const hn_batch *batch, size_t width, size_t first,
                        const uint32_t *groups, uint32_t *chosen, size_t *count) {
    const hn_top_plan *plan = leaders->plan;
    const size_t rows = batch->rows;
    bool matches = batch->width == width && first <= rows;
    for (size_t i = 0; matches && i < width; i++) {
        matches = batch->columns[i].kind == hn_field_kind(&plan->fields[i]);
    }
    if (!matches) {
        return hn_fail(leaders->context, HN_INVALID, "a batch has the wrong top-N columns");
    }
    HN_TRY(make_groups_exist(leaders, groups + first, rows - first));
    const uint64_t *scores = leaders->scores;
    if (plan->key_count > 0) {
        hn_score_column(&plan->fields[0], &batch->columns[0], rows, leaders->scores);
    }
    const uint64_t *bounds = bounds_of(leaders);
    size_t kept = 0;
    for (size_t start = first; start < rows; start += 64) {
        /* Into bits, so that no branch and no store's address waits for a bound to arrive. */
        uint64_t passed = 0;
        for (size_t row = start + 64 < rows ? start + 64 : rows; row-- > start;) {
            passed = passed << 1 | (scores[row] >= bounds[groups[row]]);
        }
        for (; passed != 0; passed &= passed - 1) {
            const size_t row = start + (size_t)__builtin_ctzll(passed);
            const group_rows *group = &groups_of(leaders)[groups[row]];
            __builtin_prefetch(group);
            if (HN_LIKELY(scores[row] > bounds[groups[row]]) ||
                may_beat_bound(leaders, batch, row, group)) {
                chosen[kept++] = (uint32_t)row;
            }
        }
    }
    *count = kept;
    return HN_OK;
}

hn_status hn_leaders_select(hn_leaders *leaders, const hn_batch *keys, const uint32_t *groups,
                            uint32_t *chosen, size_t *count) {
    return choose(leaders, keys, leaders->plan->key_count, 0, groups, chosen, count);
}

/* In passes, since each needs what the last has fetched: the blocks, then the rows to drop. */
static void prefetch_groups(const hn_leaders *leaders, const uint32_t *groups,
                            const uint32_t *chosen, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const group_rows *group = &groups_of(leaders)[groups[chosen[i]]];
        if (group->entries != NULL) {
            __builtin_prefetch(group->entries + group->count - 1, 1);
        }
    }
    for (size_t i = 0; stays_settled(leaders) && i < count; i++) {
        const group_rows *group = &groups_of(leaders)[groups[chosen[i]]];
        if (group->bounded) {
            const uint8_t *last = hn_record_start(&leaders->records, group->entries[0].record);
            __builtin_prefetch(last, 1);
            __builtin_prefetch(last + leaders->records.bytes_at - 1, 1);
        }
    }
}

static hn_status add_rows(hn_leaders *leaders, const hn_batch *batch, const uint32_t *groups,
                          hn_progress *progress) {
    uint32_t chosen[HN_BATCH_ROWS] = {0};
    hn_record_id records[HN_BATCH_ROWS];
    size_t count = 0;
    HN_TRY(hn_admit_held(leaders->context));
    HN_TRY(choose(leaders, batch, leaders->plan->width, progress->done, groups, chosen, &count));
    HN_TRY(hn_records_add(&leaders->records, batch, chosen, count, records));
    if (group_count(leaders) > CACHED_GROUPS) {
        prefetch_groups(leaders, groups, chosen, count);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = chosen[i];
        const hn_status status = append(leaders, groups[row], leaders->scores[row], records[i]);
        if (status != HN_OK) {
            *progress = (hn_progress){row, progress->taken + i};
            return status;
        }
    }
    *progress = (hn_progress){batch->rows, progress->taken + count};
    return HN_OK;
}

hn_status hn_leaders_add(hn_leaders *leaders, const hn_batch *batch, const uint32_t *groups,
                         hn_progress *progress) {
    leaders->context->overdraft = leaders->records.arena.size == 0;
    const hn_status status = add_rows(leaders, batch, groups, progress);
    leaders->context->overdraft = false;
    return status;
}

/* Settles a group that need not exist. */
static hn_status winners_of(hn_leaders *leaders, uint32_t group, group_rows *winners) {
    *winners = (group_rows){0};
    if (group >= group_count(leaders)) {
        return HN_OK;
    }
    /* Callers mostly go through the groups in order. */
    if (group + GROUPS_AHEAD < group_count(leaders)) {
        const group_rows *later = &groups_of(leaders)[group + GROUPS_AHEAD];
        for (size_t i = 0; i < later->count && i < ENTRIES_PER_LINE; i++) {
            __builtin_prefetch(hn_record_start(&leaders->records, later->entries[i].record));
        }
    }
    if (!stays_settled(leaders) || !groups_of(leaders)[group].bounded) {
        HN_TRY(settle(leaders, group));
    }
    *winners = groups_of(leaders)[group];
    return HN_OK;
}

hn_status hn_leaders_pack(hn_leaders *leaders, uint32_t group, hn_buffer *partial) {
    group_rows winners;
    HN_TRY(winners_of(leaders, group, &winners));
    for (size_t i = 0; i < winners.count; i++) {
        const hn_span record = hn_record_bytes(&leaders->records, winners.entries[i].record);
        HN_TRY(hn_buffer_append(partial, leaders->context, record.data, record.size));
    }
    return HN_OK;
}

bool hn_leaders_can_merge(const hn_leaders *leaders, size_t size) {
    /* The caller's copy, the records, and their entries. */
    return hn_admit(leaders->context, 4 * size) == HN_OK;
}

static hn_status merge_rows(hn_leaders *leaders, uint32_t group, hn_span partial) {
    hn_context *context = leaders->context;
    const hn_top_plan *plan = leaders->plan;
    const size_t limit = context->used + hn_memory_budget(context->memory);
    HN_TRY(make_groups_exist(leaders, &group, 1));
    while (partial.size > 0) {
        hn_record_id record = 0;
        HN_TRY(hn_records_read(&leaders->records, &partial, &record));
        uint64_t score = 0;
        if (plan->key_count > 0) {
            const hn_cell key = hn_record_cell(&leaders->records, record, 0);
            score = hn_score_cell(&plan->fields[0], &key);
        }
        if (score < bounds_of(leaders)[group]) {
            hn_records_drop(&leaders->records, record);
            continue;
        }
        HN_TRY(append(leaders, group, score, record));
        if (context->used > limit) {
            return hn_fail(context, HN_INVALID,
                           "one group's first rows do not fit the memory budget."
                           " Lower n, or raise hivenative.memory.mb");
        }
    }
    return HN_OK;
}

hn_status hn_leaders_merge(hn_leaders *leaders, uint32_t group, hn_span partial) {
    leaders->context->overdraft = true;
    const hn_status status = merge_rows(leaders, group, partial);
    leaders->context->overdraft = false;
    return status;
}

hn_status hn_leaders_emit(hn_leaders *leaders, uint32_t group, const hn_row_head *head,
                          hn_rows *rows) {
    group_rows winners;
    HN_TRY(winners_of(leaders, group, &winners));
    const size_t number_column = rows->width - 1;
    uint64_t number = 0;
    for (size_t ahead = 0; ahead < winners.count; ahead++) {
        const hn_entry *entry = &winners.entries[winners.count - 1 - ahead];
        number = hn_next_number(&leaders->records, entry, ahead, number);
        if (head != NULL) {
            HN_TRY(head->put(head->source, group, rows));
        }
        HN_TRY(hn_records_put(&leaders->records, entry->record, rows,
                              number_column - leaders->plan->width));
        hn_rows_put_long(rows, number_column, (int64_t)number);
        HN_TRY(hn_rows_end_row(rows));
    }
    return HN_OK;
}
