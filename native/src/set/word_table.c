/*
 * Tables of 32- and 64-bit words. A key hashes to a cache line, whose slots fill from the front
 * and are compared all at once; a full line overflows into the next. So an insert costs one
 * memory access, which is prefetched, and no branch that depends on whether the key is new.
 */
#include "set/table.h"

#include "core/cpu.h"
#include "core/hash.h"

#define PREFETCH_DISTANCE 32
/* Up to 32 KiB, a table stays in the first-level cache and prefetching is only overhead. */
#define CACHED_LOG2_LINES 9
#define FILLS_ON_STACK 4096

/* A bit for each slot of the line that holds the key or is free. Only the lowest counts. */
typedef unsigned (*line_matcher)(const uint8_t *line, uint64_t key, hn_lane lane);

HN_ALWAYS_INLINE uint64_t slot_at(const void *slots, size_t index, hn_lane lane) {
    return lane == HN_NARROW ? ((const uint32_t *)slots)[index] : ((const uint64_t *)slots)[index];
}

HN_ALWAYS_INLINE void set_slot(void *slots, size_t index, uint64_t key, hn_lane lane) {
    if (lane == HN_NARROW) {
        ((uint32_t *)slots)[index] = (uint32_t)key;
    } else {
        ((uint64_t *)slots)[index] = key;
    }
}

/* By the hash's top bits, so that growth reads and writes both tables from front to back. */
HN_ALWAYS_INLINE size_t home_line(uint64_t key, uint64_t seed, unsigned log2_lines) {
    return (hn_slot_hash(key, seed) >> 1) >> (63 - log2_lines);
}

HN_ALWAYS_INLINE size_t next_line(size_t line, unsigned log2_lines) {
    return (line + 1) & (((size_t)1 << log2_lines) - 1);
}

/* `fills` counts the keys in each new line, which is quicker than rereading a line just written. */
HN_ALWAYS_INLINE void move_keys(hn_table from, hn_table to, uint64_t seed, uint8_t *fills,
                                hn_lane lane) {
    const size_t in_line = hn_slots_in_line(lane);
    uint64_t keys[HN_BATCH_ROWS];
    for (size_t position = 0; position < hn_table_slots(&from, lane);) {
        const size_t count = hn_word_table_scan(&from, lane, &position, keys);
        for (size_t i = 0; i < count; i++) {
            size_t line = home_line(keys[i], seed, to.log2_lines);
            while (fills[line] == in_line) {
                line = next_line(line, to.log2_lines);
            }
            set_slot(to.slots, line * in_line + fills[line]++, keys[i], lane);
        }
    }
}

static hn_status rehash(const hn_table *from, const hn_table *to, hn_table_source *source,
                        hn_lane lane) {
    const size_t lines = (size_t)1 << to->log2_lines;
    uint8_t few_fills[FILLS_ON_STACK];
    uint8_t *fills = few_fills;
    if (lines <= FILLS_ON_STACK) {
        memset(few_fills, 0, lines);
    } else {
        HN_TRY(hn_alloc(source->context, lines, (void **)&fills));
    }
    if (lane == HN_NARROW) {
        move_keys(*from, *to, hn_table_seed(to, source), fills, HN_NARROW);
    } else {
        move_keys(*from, *to, hn_table_seed(to, source), fills, HN_WIDE);
    }
    if (fills != few_fills) {
        hn_free(source->context, fills, lines);
    }
    return HN_OK;
}

static hn_status grow(hn_table *table, hn_table_source *source, hn_lane lane) {
    hn_table grown;
    HN_TRY(hn_table_allocate_next(table, source, &grown));
    const hn_status status = table->count == 0 ? HN_OK : rehash(table, &grown, source, lane);
    if (status != HN_OK) {
        hn_table_release(&grown, source);
        return status;
    }
    hn_table_release(table, source);
    *table = grown;
    return HN_OK;
}

/* Returns 1 if the key, which is not 0, was new. The table has room for it. */
HN_ALWAYS_INLINE uint32_t insert_key(uint8_t *slots, unsigned log2_lines, size_t line, uint64_t key,
                                     hn_lane lane, line_matcher match) {
    for (;; line = next_line(line, log2_lines)) {
        uint8_t *start = slots + line * HN_CACHE_LINE;
        const unsigned matches = match(start, key, lane);
        if (HN_LIKELY(matches != 0)) {
            const size_t index = (size_t)__builtin_ctz(matches);
            const uint32_t is_new = slot_at(start, index, lane) == 0;
            /* A known key is written to a dummy: no branch, and the line stays clean. */
            uint64_t dummy[HN_CACHE_LINE / sizeof(uint64_t)];
            void *const targets[] = {dummy, start};
            set_slot(targets[is_new], index, key, lane);
            return is_new;
        }
    }
}

/* The table has room for all `count` keys. */
HN_ALWAYS_INLINE void insert_run(hn_table *table, uint64_t seed, const uint64_t *keys, size_t count,
                                 hn_lane lane, line_matcher match) {
    uint8_t *slots = table->slots;
    const unsigned log2_lines = table->log2_lines;
    const bool prefetch = log2_lines > CACHED_LOG2_LINES;
    uint32_t lines[HN_BATCH_ROWS + PREFETCH_DISTANCE];
    for (size_t i = 0; i < count; i++) {
        lines[i] = (uint32_t)home_line(keys[i], seed, log2_lines);
    }
    memset(lines + count, 0, PREFETCH_DISTANCE * sizeof *lines);
    for (size_t i = 0; prefetch && i < PREFETCH_DISTANCE; i++) {
        __builtin_prefetch(slots + (size_t)lines[i] * HN_CACHE_LINE);
    }
    uint32_t added = 0;
    for (size_t i = 0; i < count; i++) {
        if (prefetch) {
            __builtin_prefetch(slots + (size_t)lines[i + PREFETCH_DISTANCE] * HN_CACHE_LINE);
        }
        if (HN_LIKELY(keys[i] != 0)) {
            added += insert_key(slots, log2_lines, lines[i], keys[i], lane, match);
        } else {
            table->has_zero = true;
        }
    }
    table->count += added;
}

HN_ALWAYS_INLINE hn_status insert_into_one(hn_table *table, hn_table_source *source,
                                           const uint64_t *keys, size_t count, hn_lane lane,
                                           line_matcher match) {
    while (count > 0) {
        const size_t room = hn_table_room(table, lane);
        /* Growing a little early keeps runs long, where a nearly full table sees only repeats. */
        if (room < count && room <= table->count / 8) {
            HN_TRY(grow(table, source, lane));
            continue;
        }
        const size_t run = room < count ? room : count;
        insert_run(table, hn_table_seed(table, source), keys, run, lane, match);
        keys += run;
        count -= run;
    }
    return HN_OK;
}

HN_ALWAYS_INLINE hn_status insert_into_many(hn_table *tables, hn_table_source *source,
                                            const hn_keys *batch, hn_lane lane,
                                            line_matcher match) {
    const size_t count = batch->counts[lane];
    const uint64_t *keys = batch->words[lane];
    const uint32_t *owners = batch->owners[lane];
    /* Only hints: a table may grow, and move, before its key's turn comes. */
    const uint8_t *hints[HN_BATCH_ROWS + PREFETCH_DISTANCE];
    for (size_t i = 0; i < count; i++) {
        const hn_table *table = &tables[owners[i]];
        const size_t line = home_line(keys[i], hn_table_seed(table, source), table->log2_lines);
        const uint8_t *slots = table->slots != NULL ? table->slots : (const void *)table;
        hints[i] = slots + line * HN_CACHE_LINE;
    }
    for (size_t i = 0; i < PREFETCH_DISTANCE; i++) {
        hints[count + i] = (const uint8_t *)tables;
        __builtin_prefetch(hints[i]);
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(hints[i + PREFETCH_DISTANCE]);
        hn_table *table = &tables[owners[i]];
        if (keys[i] == 0) {
            table->has_zero = true;
            continue;
        }
        if (hn_table_room(table, lane) == 0) {
            HN_TRY(grow(table, source, lane));
        }
        const size_t line = home_line(keys[i], hn_table_seed(table, source), table->log2_lines);
        table->count += insert_key(table->slots, table->log2_lines, line, keys[i], lane, match);
    }
    return HN_OK;
}

HN_ALWAYS_INLINE hn_status insert_lane(hn_table *tables, hn_table_source *source,
                                       const hn_keys *keys, hn_lane lane, line_matcher match) {
    const size_t count = keys->counts[lane];
    const uint32_t *owners = keys->owners[lane];
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        differences |= owners[i] ^ owners[0];
    }
    return differences == 0
               ? insert_into_one(&tables[owners[0]], source, keys->words[lane], count, lane, match)
               : insert_into_many(tables, source, keys, lane, match);
}

static inline unsigned match_portable(const uint8_t *line, uint64_t key, hn_lane lane) {
    for (size_t i = 0; i < hn_slots_in_line(lane); i++) {
        const uint64_t held = slot_at(line, i, lane);
        if (held == key || held == 0) {
            return 1U << i;
        }
    }
    return 0;
}

#ifdef __x86_64__
#include <immintrin.h>

HN_TARGET_AVX2 static inline unsigned match_half_avx2(const uint8_t *half, uint64_t key,
                                                      hn_lane lane) {
    const __m256i held = _mm256_load_si256((const __m256i *)half);
    const __m256i zero = _mm256_setzero_si256();
    if (lane == HN_NARROW) {
        const __m256i same = _mm256_cmpeq_epi32(held, _mm256_set1_epi32((int)key));
        return (unsigned)_mm256_movemask_ps(
            _mm256_castsi256_ps(_mm256_or_si256(same, _mm256_cmpeq_epi32(held, zero))));
    }
    const __m256i same = _mm256_cmpeq_epi64(held, _mm256_set1_epi64x((long long)key));
    return (unsigned)_mm256_movemask_pd(
        _mm256_castsi256_pd(_mm256_or_si256(same, _mm256_cmpeq_epi64(held, zero))));
}

HN_TARGET_AVX2 static inline unsigned match_avx2(const uint8_t *line, uint64_t key, hn_lane lane) {
    return match_half_avx2(line, key, lane) | match_half_avx2(line + HN_CACHE_LINE / 2, key, lane)
                                                  << hn_slots_in_line(lane) / 2;
}

HN_TARGET_AVX2 static hn_status insert_avx2(hn_table *tables, hn_table_source *source,
                                            const hn_keys *keys, hn_lane lane) {
    return lane == HN_NARROW ? insert_lane(tables, source, keys, HN_NARROW, match_avx2)
                             : insert_lane(tables, source, keys, HN_WIDE, match_avx2);
}
#endif

hn_status hn_word_tables_insert(hn_table *tables, hn_table_source *source, const hn_keys *keys,
                                hn_lane lane) {
#ifdef __x86_64__
    if (hn_use_avx2()) {
        return insert_avx2(tables, source, keys, lane);
    }
#endif
    return lane == HN_NARROW ? insert_lane(tables, source, keys, HN_NARROW, match_portable)
                             : insert_lane(tables, source, keys, HN_WIDE, match_portable);
}

HN_ALWAYS_INLINE size_t scan_lane(const hn_table *table, hn_lane lane, size_t *position,
                                  uint64_t *words) {
    const size_t in_line = hn_slots_in_line(lane);
    const size_t end = hn_table_slots(table, lane);
    const void *slots = table->slots;
    size_t at = *position;
    size_t count = 0;
    /* Stops short of a full batch, which leaves the caller room for the word 0. */
    for (; at < end && count + in_line < HN_BATCH_ROWS; at += in_line) {
        size_t filled = 0;
        for (size_t i = 0; i < in_line; i++) {
            const uint64_t word = slot_at(slots, at + i, lane);
            words[count + i] = word;
            filled += word != 0;
        }
        count += filled;
    }
    *position = at;
    return count;
}

size_t hn_word_table_scan(const hn_table *table, hn_lane lane, size_t *position, uint64_t *words) {
    return lane == HN_NARROW ? scan_lane(table, HN_NARROW, position, words)
                             : scan_lane(table, HN_WIDE, position, words);
}
