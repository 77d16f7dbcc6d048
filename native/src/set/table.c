/* Growth and scanning, which need to know of a slot only where its home is. */
#include "set/table.h"

#define MOST_LOG2_LINES 28
#define FILLS_ON_STACK 4096
/* As many as one scan can give. */
#define LINES_AT_ONCE 32

HN_ALWAYS_INLINE size_t scan_slots(const void *slots, hn_lane lane, size_t *position, size_t end,
                                   uint64_t *words) {
    const size_t in_line = hn_slots_in_line(lane);
    size_t at = *position;
    size_t count = 0;
    for (; at < end && count + in_line < HN_BATCH_ROWS; at += in_line) {
        size_t filled = 0;
        for (size_t i = 0; i < in_line; i++) {
            const uint64_t word = hn_slot_at(slots, at + i, lane);
            words[count + i] = word;
            filled += word != 0;
        }
        count += filled;
    }
    *position = at;
    return count;
}

size_t hn_table_scan(const hn_table *table, hn_lane lane, size_t *position, uint64_t *words) {
    const size_t end = hn_table_slots(table, lane);
    return lane == HN_NARROW ? scan_slots(table->slots, HN_NARROW, position, end, words)
                             : scan_slots(table->slots, HN_WIDE, position, end, words);
}

typedef struct {
    hn_table table;
    hn_context *context;
    uint64_t seed;
    /* The keys in each new line, which is quicker than rereading a line just written. */
    uint8_t *fills;
    /* Lines below this one still hold the old table's keys. */
    size_t frontier;
    /* The few keys that belong in those lines, from either end of the table. */
    hn_buffer waiting;
} growth;

HN_ALWAYS_INLINE hn_status place_keys(growth *to, const uint64_t *keys, size_t count,
                                      hn_lane lane) {
    const size_t in_line = hn_slots_in_line(lane);
    const hn_table table = to->table;
    const uint64_t seed = to->seed;
    const size_t frontier = to->frontier;
    uint8_t *fills = to->fills;
    uint32_t lines[HN_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        lines[i] = (uint32_t)hn_home_line(&table, seed, keys[i], lane);
    }
    for (size_t i = 0; i < count; i++) {
        size_t line = lines[i];
        while (fills[line] == in_line) {
            line = hn_next_line(&table, line);
        }
        if (HN_LIKELY(line >= frontier)) {
            hn_set_slot(table.slots, line * in_line + fills[line]++, keys[i], lane);
        } else {
            HN_TRY(hn_buffer_append(&to->waiting, to->context, &keys[i], sizeof *keys));
        }
    }
    return HN_OK;
}

/* From the back, since the keys of line n go to lines 2n and 2n + 1. */
HN_ALWAYS_INLINE hn_status spread_keys(growth *to, hn_lane lane) {
    const size_t in_line = hn_slots_in_line(lane);
    uint8_t *slots = to->table.slots;
    uint64_t keys[HN_BATCH_ROWS];
    while (to->frontier > 0) {
        const size_t end = to->frontier;
        to->frontier -= end < LINES_AT_ONCE ? end : LINES_AT_ONCE;
        size_t position = to->frontier * in_line;
        const size_t count = scan_slots(slots, lane, &position, end * in_line, keys);
        memset(slots + to->frontier * HN_CACHE_LINE, 0, (end - to->frontier) * HN_CACHE_LINE);
        HN_TRY(place_keys(to, keys, count, lane));
    }
    for (size_t at = 0; at < to->waiting.size; at += sizeof *keys) {
        keys[0] = hn_load64(to->waiting.data + at);
        HN_TRY(place_keys(to, keys, 1, lane));
    }
    return HN_OK;
}

static hn_status double_in_place(hn_table *table, hn_table_source *source, hn_lane lane,
                                 uint8_t *fills) {
    HN_TRY(hn_pool_double(&source->pool, source->context, table->log2_lines, &table->slots));
    const size_t old_lines = (size_t)1 << table->log2_lines++;
    growth to = {*table, source->context, hn_table_seed(table, source), fills, old_lines, {0}};
    const hn_status status = lane == HN_NARROW ? spread_keys(&to, HN_NARROW)
                             : lane == HN_WIDE ? spread_keys(&to, HN_WIDE)
                                               : spread_keys(&to, HN_STRINGS);
    hn_buffer_free(&to.waiting, source->context);
    return status;
}

hn_status hn_table_grow(hn_table *table, hn_table_source *source, hn_lane lane) {
    if (table->slots == NULL) {
        table->salt = ++source->last_salt;
        return hn_pool_take(&source->pool, source->context, 0, &table->slots);
    }
    if (table->log2_lines == MOST_LOG2_LINES) {
        return hn_fail(source->context, HN_INVALID, "one set cannot take over 16 GiB of memory");
    }
    const size_t lines = (size_t)2 << table->log2_lines;
    if (lines <= FILLS_ON_STACK) {
        uint8_t fills[FILLS_ON_STACK];
        return double_in_place(table, source, lane, memset(fills, 0, lines));
    }
    void *fills = NULL;
    HN_TRY(hn_alloc(source->context, lines, &fills));
    const hn_status status = double_in_place(table, source, lane, fills);
    hn_free(source->context, fills, lines);
    return status;
}
