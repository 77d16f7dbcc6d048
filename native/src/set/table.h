/* What the tables of all lanes have in common. Private to set/. */
#ifndef HN_SET_TABLE_H
#define HN_SET_TABLE_H

#include "core/cpu.h"
#include "core/hash.h"
#include "core/pool.h"
#include "key/keys.h"

/*
 * One lane of one set. A key hashes to a cache line, whose slots fill from the front and are
 * compared all at once; a full line overflows into the next. 0 is a free slot. Zeroed, it is empty.
 */
typedef struct {
    void *slots;
    /* Occupied slots. The word 0 has no slot: `has_zero` stands for it. */
    uint32_t count;
    /*
     * Gives each table an order of its own. Keys that arrive in another table's slot order would
     * otherwise all land in one end of this one, and make a merge quadratic.
     */
    uint16_t salt;
    uint8_t log2_lines;
    bool has_zero;
} hn_table;

/* Where the tables of one hn_sets get their memory and their seeds. */
typedef struct {
    hn_context *context;
    hn_pool pool;
    uint64_t seed;
    uint16_t last_salt;
} hn_table_source;

static inline uint64_t hn_table_seed(const hn_table *table, const hn_table_source *source) {
    return source->seed + table->salt * UINT64_C(0x9e3779b97f4a7c15);
}

static inline size_t hn_slots_in_line(hn_lane lane) {
    return HN_CACHE_LINE / (lane == HN_NARROW ? sizeof(uint32_t) : sizeof(uint64_t));
}

static inline size_t hn_table_slots(const hn_table *table, hn_lane lane) {
    return table->slots == NULL ? 0 : hn_slots_in_line(lane) << table->log2_lines;
}

/* How many more keys fit before a table with slots is three quarters full, and must grow. */
static inline size_t hn_table_room(const hn_table *table, hn_lane lane) {
    return (hn_slots_in_line(lane) << table->log2_lines) / 4 * 3 - table->count;
}

HN_ALWAYS_INLINE uint64_t hn_slot_at(const void *slots, size_t index, hn_lane lane) {
    return lane == HN_NARROW ? ((const uint32_t *)slots)[index] : ((const uint64_t *)slots)[index];
}

HN_ALWAYS_INLINE void hn_set_slot(void *slots, size_t index, uint64_t value, hn_lane lane) {
    if (lane == HN_NARROW) {
        ((uint32_t *)slots)[index] = (uint32_t)value;
    } else {
        ((uint64_t *)slots)[index] = value;
    }
}

/* By a hash's top bits, so that growth reads and writes in order. A string's slot has its hash. */
HN_ALWAYS_INLINE size_t hn_home_line(const hn_table *table, uint64_t seed, uint64_t slot,
                                     hn_lane lane) {
    const uint64_t hash = lane == HN_STRINGS ? slot : hn_slot_hash(slot, seed);
    return (hash >> 1) >> (63 - table->log2_lines);
}

static inline size_t hn_next_line(const hn_table *table, size_t line) {
    return (line + 1) & (((size_t)1 << table->log2_lines) - 1);
}

/* For a key that is not in its home line: it may be in the next, if that one is full. */
HN_ALWAYS_INLINE void hn_prefetch_overflow(const void *home, hn_lane lane) {
    const size_t full = hn_slot_at(home, hn_slots_in_line(lane) - 1, lane) != 0;
    __builtin_prefetch((const uint8_t *)home + full * HN_CACHE_LINE);
}

/* Gives a table its first line, or twice as many. HN_OVER_BUDGET leaves it as it was. */
HN_MUST_CHECK hn_status hn_table_grow(hn_table *table, hn_table_source *source, hn_lane lane);

/* Reads the slots in use from `*position` on: fewer than a batch, to leave room for the word 0. */
size_t hn_table_scan(const hn_table *table, hn_lane lane, size_t *position, uint64_t *words);

static inline void hn_table_release(hn_table *table, hn_table_source *source) {
    if (table->slots != NULL) {
        hn_pool_give(&source->pool, source->context, table->log2_lines, table->slots);
    }
    *table = (hn_table){0};
}

/* Adds a word lane's keys to `tables[owner]`. After HN_OVER_BUDGET, some of them are in. */
HN_MUST_CHECK hn_status hn_word_tables_insert(hn_table *tables, hn_table_source *source,
                                              const hn_keys *keys, hn_lane lane);

/* Sets `found[owner]` for each key of a word lane. The table has slots. */
void hn_word_table_find(const hn_table *table, const hn_table_source *source, const hn_keys *keys,
                        hn_lane lane, uint8_t *found);

/* The bytes of all string tables. It starts over once no table has a string in it. */
typedef struct {
    hn_buffer records;
    size_t live;
} hn_string_arena;

/* Call it before releasing a table of strings. */
void hn_string_table_forget(const hn_table *table, hn_string_arena *arena);

/* As for words. */
HN_MUST_CHECK hn_status hn_string_tables_insert(hn_table *tables, hn_table_source *source,
                                                hn_string_arena *arena, const hn_keys *keys);
void hn_string_table_find(const hn_table *table, const hn_table_source *source,
                          const hn_string_arena *arena, const hn_keys *keys, uint8_t *found);
size_t hn_string_table_scan(const hn_table *table, const hn_string_arena *arena, size_t *position,
                            hn_span *strings);

#endif
