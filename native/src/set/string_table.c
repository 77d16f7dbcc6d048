/*
 * Tables of strings, probed linearly. A slot holds 32 bits of hash above the string's place in
 * the arena, so growth reads no string, and a probe reads one only when it is all but sure to
 * match. In the arena, a string is its 32-bit size and its bytes, padded to ARENA_UNIT.
 */
#include "set/table.h"

#include "core/hash.h"

#define ARENA_UNIT sizeof(uint32_t)
#define PREFETCH_DISTANCE ((size_t)16)

static size_t arena_size_of(hn_span string) {
    return sizeof(uint32_t) + (string.size + ARENA_UNIT - 1) / ARENA_UNIT * ARENA_UNIT;
}

/* Places count from 1, so that no slot in use is 0. */
static const uint8_t *record_of(const hn_string_arena *arena, uint64_t slot) {
    return arena->records.data + ((size_t)(uint32_t)slot - 1) * ARENA_UNIT;
}

static hn_span string_of(const hn_string_arena *arena, uint64_t slot) {
    const uint8_t *record = record_of(arena, slot);
    return (hn_span){record + sizeof(uint32_t), *(const uint32_t *)record};
}

static size_t home_of(const hn_table *table, uint32_t hash) {
    return ((uint64_t)hash * hn_table_slots(table, HN_STRINGS)) >> 32;
}

static size_t next_position(const hn_table *table, size_t position) {
    return (position + 1) & (hn_table_slots(table, HN_STRINGS) - 1);
}

/* The first slot from `position` on that is free or has this hash. */
static inline size_t probe(const hn_table *table, size_t position, uint32_t hash) {
    const uint64_t *slots = table->slots;
    while (slots[position] != 0 && slots[position] >> 32 != hash) {
        position = next_position(table, position);
    }
    return position;
}

static hn_status grow(hn_table *table, hn_table_source *source) {
    hn_table grown;
    HN_TRY(hn_table_allocate_next(table, source, &grown));
    const uint64_t *from = table->slots;
    uint64_t *to = grown.slots;
    const size_t count = hn_table_slots(table, HN_STRINGS);
    for (size_t i = 0; i < count; i++) {
        if (from[i] != 0) {
            size_t position = home_of(&grown, (uint32_t)(from[i] >> 32));
            while (to[position] != 0) {
                position = next_position(&grown, position);
            }
            to[position] = from[i];
        }
    }
    hn_table_release(table, source);
    *table = grown;
    return HN_OK;
}

static hn_status reserve_arena(hn_string_arena *arena, hn_context *context, const hn_keys *keys) {
    size_t bytes = 0;
    for (size_t i = 0; i < keys->counts[HN_STRINGS]; i++) {
        bytes += arena_size_of(keys->strings[i]);
    }
    if ((arena->records.size + bytes) / ARENA_UNIT >= UINT32_MAX) {
        return hn_fail(context, HN_INVALID, "string keys cannot take over 16 GiB of memory");
    }
    return hn_buffer_admit(&arena->records, context, bytes);
}

/* The table and the arena have room. */
static inline void insert_string(hn_table *table, hn_string_arena *arena, hn_span string,
                                 uint32_t hash) {
    uint64_t *slots = table->slots;
    size_t position = probe(table, home_of(table, hash), hash);
    while (slots[position] != 0) {
        const hn_span held = string_of(arena, slots[position]);
        if (held.size == string.size && memcmp(held.data, string.data, string.size) == 0) {
            return;
        }
        position = probe(table, next_position(table, position), hash);
    }
    uint8_t *record = hn_buffer_end(&arena->records);
    *(uint32_t *)record = (uint32_t)string.size;
    memcpy(record + sizeof(uint32_t), string.data, string.size);
    slots[position] = (uint64_t)hash << 32 | (arena->records.size / ARENA_UNIT + 1);
    arena->records.size += arena_size_of(string);
    arena->live++;
    table->count++;
}

void hn_string_table_forget(const hn_table *table, hn_string_arena *arena) {
    arena->live -= table->count;
    if (arena->live == 0) {
        arena->records.size = 0;
    }
}

static inline void prefetch_slot(const hn_table *table, uint32_t hash) {
    __builtin_prefetch((const uint64_t *)table->slots + home_of(table, hash));
}

static inline void prefetch_string(const hn_table *table, const hn_string_arena *arena,
                                   hn_span string, uint32_t hash) {
    const uint64_t slot =
        ((const uint64_t *)table->slots)[probe(table, home_of(table, hash), hash)];
    if (slot != 0) {
        __builtin_prefetch(record_of(arena, slot));
        __builtin_prefetch(record_of(arena, slot) + string.size);
    }
}

hn_status hn_string_tables_insert(hn_table *tables, hn_table_source *source, hn_string_arena *arena,
                                  const hn_keys *keys) {
    const size_t count = keys->counts[HN_STRINGS];
    const uint32_t *owners = keys->owners[HN_STRINGS];
    HN_TRY(reserve_arena(arena, source->context, keys));
    uint32_t hashes[HN_BATCH_ROWS];
    /* A pipeline of three stages, so that both of a key's cache misses overlap with other work. */
    for (size_t step = 0; step < count + 2 * PREFETCH_DISTANCE; step++) {
        if (step < count) {
            hn_table *table = &tables[owners[step]];
            if (table->slots == NULL) {
                HN_TRY(grow(table, source));
            }
            const uint64_t seed = hn_table_seed(table, source);
            hashes[step] = (uint32_t)(hn_slot_hash_bytes(keys->strings[step], seed) >> 32);
            prefetch_slot(table, hashes[step]);
        }
        /* Before the first key's turn, these wrap around and fail the test. */
        const size_t second = step - PREFETCH_DISTANCE;
        const size_t third = second - PREFETCH_DISTANCE;
        if (second < count) {
            prefetch_string(&tables[owners[second]], arena, keys->strings[second], hashes[second]);
        }
        if (third < count) {
            hn_table *table = &tables[owners[third]];
            if (hn_table_room(table, HN_STRINGS) == 0) {
                HN_TRY(grow(table, source));
            }
            insert_string(table, arena, keys->strings[third], hashes[third]);
        }
    }
    return HN_OK;
}

size_t hn_string_table_scan(const hn_table *table, const hn_string_arena *arena, size_t *position,
                            hn_span *strings) {
    /* Bounds a batch of long strings, so that callers can bound what they build from it. */
    const size_t most_bytes = (size_t)256 << 10;
    const uint64_t *slots = table->slots;
    const size_t end = hn_table_slots(table, HN_STRINGS);
    size_t at = *position;
    size_t count = 0;
    for (size_t bytes = 0; at < end && count < HN_BATCH_ROWS && bytes < most_bytes; at++) {
        const size_t ahead = at + 4 * PREFETCH_DISTANCE;
        if (ahead < end && slots[ahead] != 0) {
            __builtin_prefetch(record_of(arena, slots[ahead]));
        }
        if (slots[at] != 0) {
            strings[count] = string_of(arena, slots[at]);
            bytes += strings[count++].size;
        }
    }
    *position = at;
    return count;
}
