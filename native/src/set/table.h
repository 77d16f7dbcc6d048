/* What the tables of all lanes have in common. Private to set/. */
#ifndef HN_SET_TABLE_H
#define HN_SET_TABLE_H

#include "core/pool.h"
#include "key/keys.h"

/* One lane of one set: an open-addressed table in which 0 is a free slot. Zeroed, it is empty. */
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

/* How many more keys fit before the table is three quarters full, and must grow. */
static inline size_t hn_table_room(const hn_table *table, hn_lane lane) {
    return hn_table_slots(table, lane) / 4 * 3 - table->count;
}

/* Gives `grown` the table's next size, with free slots; the caller moves the keys over. */
HN_MUST_CHECK static inline hn_status
hn_table_allocate_next(const hn_table *table, hn_table_source *source, hn_table *grown) {
    const unsigned most_log2_lines = 28;
    *grown = *table;
    if (table->slots == NULL) {
        grown->salt = ++source->last_salt;
    } else if (++grown->log2_lines > most_log2_lines) {
        return hn_fail(source->context, HN_INVALID, "one set cannot take over 16 GiB of memory");
    }
    return hn_pool_take(&source->pool, source->context, grown->log2_lines, &grown->slots);
}

static inline void hn_table_release(hn_table *table, hn_table_source *source) {
    if (table->slots != NULL) {
        hn_pool_give(&source->pool, source->context, table->log2_lines, table->slots);
    }
    *table = (hn_table){0};
}

/* Adds a word lane's keys to `tables[owner]`. After HN_OVER_BUDGET, some of them are in. */
HN_MUST_CHECK hn_status hn_word_tables_insert(hn_table *tables, hn_table_source *source,
                                              const hn_keys *keys, hn_lane lane);

/* Reads up to a batch of words, from slot `*position` on. Returns how many. */
size_t hn_word_table_scan(const hn_table *table, hn_lane lane, size_t *position, uint64_t *words);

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
size_t hn_string_table_scan(const hn_table *table, const hn_string_arena *arena, size_t *position,
                            hn_span *strings);

#endif
