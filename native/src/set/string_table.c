/*
 * Tables of strings. A slot holds 32 bits of hash above the string's place in the arena, so growth
 * reads no string, and a look-up reads one only when it is all but sure to match. In the arena, a
 * string is its 32-bit size and its bytes, padded to ARENA_UNIT.
 *
 * As for words, keys are first only looked up, in rounds that let their cache misses overlap.
 */
#include "set/table.h"

#include "core/quad.h"

#define ARENA_UNIT sizeof(uint32_t)
#define ROUND ((size_t)64)

static size_t arena_size_of(hn_span string) {
    return sizeof(uint32_t) + (string.size + ARENA_UNIT - 1) / ARENA_UNIT * ARENA_UNIT;
}

static const uint8_t *record_of(const hn_string_arena *arena, uint64_t slot) {
    return arena->records.data + (size_t)(uint32_t)slot * ARENA_UNIT;
}

static hn_span string_of(const hn_string_arena *arena, uint64_t slot) {
    const uint8_t *record = record_of(arena, slot);
    return (hn_span){record + sizeof(uint32_t), *(const uint32_t *)record};
}

/* Never 0, which is a free slot's. */
static inline uint32_t hash_of(hn_span string, uint64_t seed) {
    return (uint32_t)(hn_slot_hash_bytes(string, seed) >> 32) | 1;
}

static inline size_t home_of(const hn_table *table, uint32_t hash) {
    return hn_home_line(table, 0, (uint64_t)hash << 32, HN_STRINGS);
}

static inline uint64_t *line_at(const hn_table *table, size_t line) {
    return (uint64_t *)table->slots + line * hn_slots_in_line(HN_STRINGS);
}

/* A bit for each slot of the line that has this hash. */
static inline unsigned slots_with(const uint64_t *line, uint32_t hash) {
    const hn_quad *pairs = (const hn_quad *)line;
    const hn_quad first = __builtin_shufflevector(pairs[0], pairs[1], 1, 3, 5, 7);
    const hn_quad second = __builtin_shufflevector(pairs[2], pairs[3], 1, 3, 5, 7);
    return hn_quad_or((hn_quad_equals(first, hash) & (hn_quad){1, 2, 4, 8}) |
                      (hn_quad_equals(second, hash) & (hn_quad){16, 32, 64, 128}));
}

static inline bool holds(const hn_string_arena *arena, uint64_t slot, hn_span string) {
    return hn_same_bytes(string_of(arena, slot), string);
}

/* The arena has room. Returns the string's place. */
static inline uint32_t store(hn_string_arena *arena, hn_span string) {
    const size_t at = arena->records.size;
    uint8_t *record = arena->records.data + at;
    arena->records.size += arena_size_of(string);
    arena->live++;
    *(uint32_t *)record = (uint32_t)string.size;
    hn_copy_padded(record + sizeof(uint32_t), string);
    return (uint32_t)(at / ARENA_UNIT);
}

/* The free slot that the string would take, or NULL if the table has it. */
HN_ALWAYS_INLINE uint64_t *slot_for(const hn_table *table, const hn_string_arena *arena,
                                    hn_span string, uint32_t hash) {
    for (size_t number = home_of(table, hash);; number = hn_next_line(table, number)) {
        uint64_t *line = line_at(table, number);
        for (unsigned same = slots_with(line, hash); same != 0; same &= same - 1) {
            if (holds(arena, line[__builtin_ctz(same)], string)) {
                return NULL;
            }
        }
        const unsigned free_slots = slots_with(line, 0);
        if (HN_LIKELY(free_slots != 0)) {
            return &line[__builtin_ctz(free_slots)];
        }
    }
}

static inline hn_status add(hn_table *table, hn_table_source *source, hn_string_arena *arena,
                            hn_span string, uint32_t hash) {
    if (!HN_LIKELY(hn_table_room(table, HN_STRINGS) > 0)) {
        HN_TRY(hn_table_grow(table, source, HN_STRINGS));
    }
    uint64_t *slot = slot_for(table, arena, string, hash);
    if (slot != NULL) {
        table->count++;
        *slot = (uint64_t)hash << 32 | store(arena, string);
    }
    return HN_OK;
}

static hn_status prepare(hn_table *tables, hn_table_source *source, hn_string_arena *arena,
                         const hn_keys *keys) {
    size_t bytes = 0;
    for (size_t i = 0; i < keys->counts[HN_STRINGS]; i++) {
        hn_table *table = &tables[keys->owners[HN_STRINGS][i]];
        if (table->slots == NULL) {
            HN_TRY(hn_table_grow(table, source, HN_STRINGS));
        }
        bytes += arena_size_of(keys->strings[i]);
    }
    if ((arena->records.size + bytes) / ARENA_UNIT >= UINT32_MAX) {
        return hn_fail(source->context, HN_INVALID,
                       "string keys cannot take over 16 GiB of memory");
    }
    return hn_buffer_admit(&arena->records, source->context, bytes);
}

typedef struct {
    const hn_span *strings;
    uint32_t hashes[HN_BATCH_ROWS];
    const uint64_t *homes[HN_BATCH_ROWS];
    /* The first slot of its home that has a key's hash, or 0. */
    uint64_t likely_slots[HN_BATCH_ROWS];
    /* For each round, a bit for each key with such a slot; later, for each that is in it. */
    uint64_t found[HN_BATCH_ROWS / ROUND];
} lookups;

static inline void find_likely_slots(lookups *keys, const hn_string_arena *arena, size_t first,
                                     size_t end) {
    uint64_t found = 0;
    for (size_t i = first; i < end; i++) {
        const unsigned same = slots_with(keys->homes[i], keys->hashes[i]);
        const uint64_t slot =
            keys->homes[i][__builtin_ctz(same | 128)] & (0 - (uint64_t)(same != 0));
        __builtin_prefetch(record_of(arena, slot));
        __builtin_prefetch(record_of(arena, slot) + keys->strings[i].size);
        hn_prefetch_overflow(keys->homes[i], HN_STRINGS);
        keys->likely_slots[i] = slot;
        found |= (uint64_t)(same != 0) << (i - first);
    }
    keys->found[first / ROUND] = found;
}

static inline void compare_strings(lookups *keys, const hn_string_arena *arena, size_t first) {
    uint64_t found = keys->found[first / ROUND];
    for (uint64_t bits = found; bits != 0; bits &= bits - 1) {
        const size_t i = first + (size_t)__builtin_ctzll(bits);
        if (!HN_LIKELY(holds(arena, keys->likely_slots[i], keys->strings[i]))) {
            found &= ~(UINT64_C(1) << (i - first));
        }
    }
    keys->found[first / ROUND] = found;
}

static size_t end_of_round(size_t first, size_t count) {
    return first + ROUND < count ? first + ROUND : count;
}

hn_status hn_string_tables_insert(hn_table *tables, hn_table_source *source, hn_string_arena *arena,
                                  const hn_keys *keys) {
    const size_t count = keys->counts[HN_STRINGS];
    const uint32_t *owners = keys->owners[HN_STRINGS];
    HN_TRY(prepare(tables, source, arena, keys));
    lookups batch;
    batch.strings = keys->strings;
    memset(batch.found, 0, sizeof batch.found);
    for (size_t next = 0; next < count + 2 * ROUND; next += ROUND) {
        for (size_t i = next; i < end_of_round(next, count); i++) {
            const hn_table *table = &tables[owners[i]];
            batch.hashes[i] = hash_of(keys->strings[i], hn_table_seed(table, source));
            batch.homes[i] = line_at(table, home_of(table, batch.hashes[i]));
            __builtin_prefetch(batch.homes[i]);
        }
        if (next >= ROUND && next - ROUND < count) {
            find_likely_slots(&batch, arena, next - ROUND, end_of_round(next - ROUND, count));
        }
        if (next >= 2 * ROUND) {
            compare_strings(&batch, arena, next - 2 * ROUND);
        }
    }
    for (size_t first = 0; first < count; first += ROUND) {
        const uint64_t all = UINT64_MAX >> (first + ROUND - end_of_round(first, count));
        for (uint64_t bits = all & ~batch.found[first / ROUND]; bits != 0; bits &= bits - 1) {
            const size_t i = first + (size_t)__builtin_ctzll(bits);
            HN_TRY(add(&tables[owners[i]], source, arena, keys->strings[i], batch.hashes[i]));
        }
    }
    return HN_OK;
}

void hn_string_table_find(const hn_table *table, const hn_table_source *source,
                          const hn_string_arena *arena, const hn_keys *keys, uint8_t *found) {
    const size_t count = keys->counts[HN_STRINGS];
    uint32_t hashes[HN_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(keys->strings[i], hn_table_seed(table, source));
        __builtin_prefetch(line_at(table, home_of(table, hashes[i])));
    }
    for (size_t i = 0; i < count; i++) {
        found[keys->owners[HN_STRINGS][i]] =
            slot_for(table, arena, keys->strings[i], hashes[i]) == NULL;
    }
}

void hn_string_table_forget(const hn_table *table, hn_string_arena *arena) {
    arena->live -= table->count;
    if (arena->live == 0) {
        arena->records.size = 0;
    }
}

size_t hn_string_table_scan(const hn_table *table, const hn_string_arena *arena, size_t *position,
                            hn_span *strings) {
    /* Bounds a batch of long strings, so that callers can bound what they build from it. */
    const size_t most_bytes = (size_t)256 << 10;
    const size_t lookahead = 64;
    const uint64_t *slots = table->slots;
    const size_t end = hn_table_slots(table, HN_STRINGS);
    size_t at = *position;
    size_t count = 0;
    for (size_t bytes = 0; at < end && count < HN_BATCH_ROWS && bytes < most_bytes; at++) {
        if (at + lookahead < end) {
            __builtin_prefetch(record_of(arena, slots[at + lookahead]));
        }
        if (slots[at] != 0) {
            strings[count] = string_of(arena, slots[at]);
            bytes += strings[count++].size;
        }
    }
    *position = at;
    return count;
}
