#include "set/sets.h"

#include "core/ids.h"

static size_t table_count(const hn_sets *sets, hn_lane lane) {
    return sets->tables[lane].size / sizeof(hn_table);
}

static hn_table *tables_of(const hn_sets *sets, hn_lane lane) {
    return (hn_table *)sets->tables[lane].data;
}

/* NULL where the lane has no table for the set. */
static hn_table *find_table(const hn_sets *sets, hn_lane lane, uint32_t set) {
    return set < table_count(sets, lane) ? &tables_of(sets, lane)[set] : NULL;
}

void hn_sets_init(hn_sets *sets, hn_context *context) {
    *sets = (hn_sets){.source = {.context = context, .seed = hn_fresh_seed()}};
}

void hn_sets_clear(hn_sets *sets) {
    hn_context *context = sets->source.context;
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        hn_buffer_free(&sets->tables[lane], context);
    }
    hn_buffer_free(&sets->strings.records, context);
    hn_pool_clear(&sets->source.pool, context);
    hn_sets_init(sets, context);
    hn_note_flush(context);
}

static hn_status cover_owners(hn_sets *sets, const hn_keys *keys, hn_lane lane) {
    const size_t needed =
        hn_ids_needed(keys->owners[lane], keys->counts[lane], table_count(sets, lane));
    return hn_buffer_extend(&sets->tables[lane], sets->source.context, needed * sizeof(hn_table));
}

hn_status hn_sets_insert(hn_sets *sets, const hn_keys *keys) {
    HN_TRY(hn_admit_held(sets->source.context));
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        if (keys->counts[lane] == 0) {
            continue;
        }
        HN_TRY(cover_owners(sets, keys, lane));
        hn_table *tables = tables_of(sets, lane);
        HN_TRY(lane == HN_STRINGS
                   ? hn_string_tables_insert(tables, &sets->source, &sets->strings, keys)
                   : hn_word_tables_insert(tables, &sets->source, keys, lane));
    }
    return HN_OK;
}

void hn_sets_find(const hn_sets *sets, uint32_t set, const hn_keys *keys, uint8_t *found) {
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        const hn_table *table = find_table(sets, lane, set);
        if (table == NULL || table->slots == NULL) {
            continue;
        }
        if (lane == HN_STRINGS) {
            hn_string_table_find(table, &sets->source, &sets->strings, keys, found);
        } else {
            hn_word_table_find(table, &sets->source, keys, lane, found);
        }
    }
}

void hn_sets_reset(hn_sets *sets, uint32_t set) {
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        hn_table *table = find_table(sets, lane, set);
        if (table == NULL) {
            continue;
        }
        if (lane == HN_STRINGS) {
            hn_string_table_forget(table, &sets->strings);
        }
        hn_table_release(table, &sets->source);
    }
}

uint64_t hn_sets_count(const hn_sets *sets, uint32_t set) {
    uint64_t count = 0;
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        const hn_table *table = find_table(sets, lane, set);
        count += table == NULL ? 0 : (uint64_t)table->count + table->has_zero;
    }
    return count;
}

uint64_t hn_sets_estimate_bytes(const hn_sets *sets, uint32_t set) {
    const hn_table *strings = find_table(sets, HN_STRINGS, set);
    const uint64_t string_count = strings == NULL ? 0 : strings->count;
    const uint64_t average =
        string_count == 0 ? 0 : sets->strings.records.size / sets->strings.live;
    return hn_sets_count(sets, set) * sizeof(uint64_t) + string_count * average;
}

size_t hn_sets_end(const hn_sets *sets) {
    size_t end = 0;
    for (hn_lane lane = 0; lane < HN_LANES; lane++) {
        end = table_count(sets, lane) > end ? table_count(sets, lane) : end;
    }
    return end;
}

bool hn_sets_scan(const hn_sets *sets, uint32_t set, hn_set_cursor *cursor, hn_keys *keys) {
    hn_keys_clear(keys);
    while (cursor->lane < HN_LANES) {
        const hn_lane lane = cursor->lane;
        const hn_table *table = find_table(sets, lane, set);
        size_t count = 0;
        if (table != NULL) {
            count =
                lane == HN_STRINGS
                    ? hn_string_table_scan(table, &sets->strings, &cursor->position, keys->strings)
                    : hn_table_scan(table, lane, &cursor->position, keys->words[lane]);
        }
        if (table == NULL || cursor->position == hn_table_slots(table, lane)) {
            *cursor = (hn_set_cursor){.lane = lane + 1};
            if (table != NULL && table->has_zero) {
                keys->words[HN_NARROW][count++] = 0;
            }
        }
        if (count > 0) {
            keys->counts[lane] = count;
            return true;
        }
    }
    return false;
}

hn_status hn_sets_visit(const hn_sets *sets, uint32_t set, hn_keys *scratch, hn_key_sink sink) {
    hn_set_cursor cursor = {0};
    while (hn_sets_scan(sets, set, &cursor, scratch)) {
        HN_TRY(sink.consume(sink.consumer, scratch));
    }
    return HN_OK;
}
