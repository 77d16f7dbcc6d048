/*
 * Tables of 32- and 64-bit words.
 *
 * A batch is first only looked up, with prefetching and no branch on the outcome; then the keys
 * that were absent are added. No store's address waits for a line to arrive from memory: where
 * speculative store bypass is off, as on many cloud hosts, that would hold up every later load.
 */
#include "set/table.h"

/* A table of this size needs no prefetching. */
#define CACHED_LOG2_LINES 12
#define AHEAD 64

typedef bool (*line_test)(const uint8_t *line, uint64_t key, hn_lane lane);
/* False if the line is full and lacks the key. Sets `*added`, which starts at 0, for a new key. */
typedef bool (*line_writer)(uint8_t *line, uint64_t key, hn_lane lane, uint32_t *added);

HN_ALWAYS_INLINE uint8_t *home_of(const hn_table *table, uint64_t seed, uint64_t key) {
    return (uint8_t *)table->slots + hn_home_line(table, seed, key, HN_WIDE) * HN_CACHE_LINE;
}

typedef struct {
    /* Each key's line when the batch began, then any address for the last keys to prefetch. */
    uint8_t *homes[HN_BATCH_ROWS + AHEAD];
    /* A bit for each key that was not in that line. */
    uint64_t absent[HN_BATCH_ROWS / 64];
} lookups;

/* With `shared`, all keys have the first one's owner, whose table the loop keeps in registers. */
HN_ALWAYS_INLINE void find_homes(const hn_table *tables, const hn_table_source *source,
                                 const hn_keys *batch, hn_lane lane, bool shared, lookups *found) {
    const size_t count = batch->counts[lane];
    const uint64_t *keys = batch->words[lane];
    const uint32_t *owners = batch->owners[lane];
    const hn_table first = tables[owners[0]];
    const hn_table_source seeds = {.seed = source->seed};
    for (size_t i = 0; i < count; i++) {
        const hn_table *table = shared ? &first : &tables[owners[i]];
        found->homes[i] = home_of(table, hn_table_seed(table, &seeds), keys[i]);
    }
}

HN_ALWAYS_INLINE void look_up(const uint64_t *keys, size_t count, hn_lane lane, bool prefetches,
                              line_test contains, lookups *found) {
    for (size_t i = 0; prefetches && i < AHEAD; i++) {
        found->homes[count + i] = (uint8_t *)found;
        __builtin_prefetch(found->homes[i]);
    }
    for (size_t first = 0; first < count; first += 64) {
        const size_t end = first + 64 < count ? first + 64 : count;
        uint64_t absent = 0;
        for (size_t i = end; i-- > first;) {
            if (prefetches) {
                __builtin_prefetch(found->homes[i + AHEAD]);
            }
            absent = absent << 1 | !contains(found->homes[i], keys[i], lane);
        }
        found->absent[first / 64] = absent;
        for (; prefetches && absent != 0; absent &= absent - 1) {
            hn_prefetch_overflow(found->homes[first + (size_t)__builtin_ctzll(absent)], lane);
        }
    }
}

/* The key is not 0. `line` is its home, unless the table has moved since. */
HN_ALWAYS_INLINE hn_status add_absent(hn_table *table, hn_table_source *source, uint8_t *line,
                                      uint64_t key, hn_lane lane, line_writer put) {
    if (!HN_LIKELY(hn_table_room(table, lane) > 0)) {
        HN_TRY(hn_table_grow(table, source, lane));
    }
    const size_t size = (size_t)HN_CACHE_LINE << table->log2_lines;
    if (!HN_LIKELY((uintptr_t)line - (uintptr_t)table->slots < size)) {
        line = home_of(table, hn_table_seed(table, source), key);
    }
    uint32_t added = 0;
    while (!HN_LIKELY(put(line, key, lane, &added))) {
        line += HN_CACHE_LINE;
        line -= line == (uint8_t *)table->slots + size ? size : 0;
    }
    table->count += added;
    return HN_OK;
}

/* Gives each owner a table to look in, and the word 0 if it is among its keys. */
HN_ALWAYS_INLINE hn_status prepare_tables(hn_table *tables, hn_table_source *source,
                                          const hn_keys *batch, hn_lane lane, bool shared) {
    const size_t count = batch->counts[lane];
    const uint64_t *keys = batch->words[lane];
    uint32_t any_zero = 0;
    for (size_t i = 0; shared && lane == HN_NARROW && i < count; i++) {
        any_zero |= (uint32_t)keys[i] == 0;
    }
    for (size_t i = 0; i < (shared ? 1 : count); i++) {
        hn_table *table = &tables[batch->owners[lane][i]];
        if (table->slots == NULL) {
            HN_TRY(hn_table_grow(table, source, lane));
        }
        if (any_zero != 0 || keys[i] == 0) {
            table->has_zero = true;
        }
    }
    return HN_OK;
}

HN_ALWAYS_INLINE hn_status insert_lane(hn_table *tables, hn_table_source *source,
                                       const hn_keys *batch, hn_lane lane, line_test contains,
                                       line_writer put) {
    const size_t count = batch->counts[lane];
    const uint64_t *keys = batch->words[lane];
    const uint32_t *owners = batch->owners[lane];
    uint32_t other_owners = 0;
    for (size_t i = 0; i < count; i++) {
        other_owners |= owners[i] ^ owners[0];
    }
    lookups found;
    if (other_owners == 0) {
        HN_TRY(prepare_tables(tables, source, batch, lane, true));
        find_homes(tables, source, batch, lane, true, &found);
    } else {
        HN_TRY(prepare_tables(tables, source, batch, lane, false));
        find_homes(tables, source, batch, lane, false, &found);
    }
    if (other_owners == 0 && tables[owners[0]].log2_lines <= CACHED_LOG2_LINES) {
        look_up(keys, count, lane, false, contains, &found);
    } else {
        look_up(keys, count, lane, true, contains, &found);
    }
    for (size_t first = 0; first < count; first += 64) {
        for (uint64_t bits = found.absent[first / 64]; bits != 0; bits &= bits - 1) {
            const size_t i = first + (size_t)__builtin_ctzll(bits);
            if (HN_LIKELY(keys[i] != 0)) {
                HN_TRY(add_absent(&tables[owners[i]], source, found.homes[i], keys[i], lane, put));
            }
        }
    }
    return HN_OK;
}

static inline bool contains_portable(const uint8_t *line, uint64_t key, hn_lane lane) {
    bool found = false;
    for (size_t i = 0; i < hn_slots_in_line(lane); i++) {
        found |= hn_slot_at(line, i, lane) == key;
    }
    return found;
}

static inline bool put_portable(uint8_t *line, uint64_t key, hn_lane lane, uint32_t *added) {
    for (size_t i = 0; i < hn_slots_in_line(lane); i++) {
        const uint64_t held = hn_slot_at(line, i, lane);
        if (held == key || held == 0) {
            hn_set_slot(line, i, key, lane);
            *added = held == 0;
            return true;
        }
    }
    return false;
}

#ifdef __x86_64__
#include <immintrin.h>

HN_TARGET_AVX2 static inline __m256i spread(uint64_t word, hn_lane lane) {
    return lane == HN_NARROW ? _mm256_set1_epi32((int)word) : _mm256_set1_epi64x((long long)word);
}

HN_TARGET_AVX2 static inline __m256i equal(__m256i left, __m256i right, hn_lane lane) {
    return lane == HN_NARROW ? _mm256_cmpeq_epi32(left, right) : _mm256_cmpeq_epi64(left, right);
}

HN_TARGET_AVX2 static inline bool contains_avx2(const uint8_t *line, uint64_t key, hn_lane lane) {
    const __m256i *halves = (const __m256i *)line;
    const __m256i keys = spread(key, lane);
    return _mm256_movemask_epi8(
               _mm256_or_si256(equal(halves[0], keys, lane), equal(halves[1], keys, lane))) != 0;
}

/* Writes the whole line back, so that the address is known before its contents are. */
HN_TARGET_AVX2 static inline bool put_avx2(uint8_t *line, uint64_t key, hn_lane lane,
                                           uint32_t *added) {
    /* A window onto this is all ones in just one slot. */
    static const uint32_t selectors[][32] = {
        [HN_NARROW] = {[16] = UINT32_MAX}, [HN_WIDE] = {[16] = UINT32_MAX, UINT32_MAX}};
    __m256i *halves = (__m256i *)line;
    const __m256i zero = _mm256_setzero_si256();
    const uint64_t free_bytes =
        (uint32_t)_mm256_movemask_epi8(equal(halves[0], zero, lane)) |
        (uint64_t)(uint32_t)_mm256_movemask_epi8(equal(halves[1], zero, lane)) << 32;
    if (contains_avx2(line, key, lane)) {
        return true;
    }
    if (free_bytes == 0) {
        return false;
    }
    const __m256i *selector =
        (const __m256i *)(&selectors[lane][16] - __builtin_ctzll(free_bytes) / sizeof(uint32_t));
    for (size_t half = 0; half < 2; half++) {
        const __m256i placed =
            _mm256_and_si256(spread(key, lane), _mm256_loadu_si256(selector + half));
        halves[half] = _mm256_or_si256(halves[half], placed);
    }
    *added = 1;
    return true;
}

HN_TARGET_AVX2 static hn_status insert_avx2(hn_table *tables, hn_table_source *source,
                                            const hn_keys *keys, hn_lane lane) {
    return lane == HN_NARROW ? insert_lane(tables, source, keys, HN_NARROW, contains_avx2, put_avx2)
                             : insert_lane(tables, source, keys, HN_WIDE, contains_avx2, put_avx2);
}

/* A bit for each slot that holds the word. */
HN_TARGET_AVX512 static inline unsigned slots_with(const uint8_t *line, uint64_t word,
                                                   hn_lane lane) {
    const __m512i slots = _mm512_load_si512(line);
    return lane == HN_NARROW ? _mm512_cmpeq_epi32_mask(slots, _mm512_set1_epi32((int)word))
                             : _mm512_cmpeq_epi64_mask(slots, _mm512_set1_epi64((long long)word));
}

HN_TARGET_AVX512 static inline bool contains_avx512(const uint8_t *line, uint64_t key,
                                                    hn_lane lane) {
    return slots_with(line, key, lane) != 0;
}

HN_TARGET_AVX512 static inline bool put_avx512(uint8_t *line, uint64_t key, hn_lane lane,
                                               uint32_t *added) {
    const unsigned free_slots = slots_with(line, 0, lane);
    if (contains_avx512(line, key, lane)) {
        return true;
    }
    if (free_slots == 0) {
        return false;
    }
    const unsigned first = _blsi_u32(free_slots);
    const __m512i slots = _mm512_load_si512(line);
    _mm512_store_si512(line, lane == HN_NARROW
                                 ? _mm512_mask_set1_epi32(slots, (__mmask16)first, (int)key)
                                 : _mm512_mask_set1_epi64(slots, (__mmask8)first, (long long)key));
    *added = 1;
    return true;
}

HN_TARGET_AVX512 static hn_status insert_avx512(hn_table *tables, hn_table_source *source,
                                                const hn_keys *keys, hn_lane lane) {
    return lane == HN_NARROW
               ? insert_lane(tables, source, keys, HN_NARROW, contains_avx512, put_avx512)
               : insert_lane(tables, source, keys, HN_WIDE, contains_avx512, put_avx512);
}
#endif

hn_status hn_word_tables_insert(hn_table *tables, hn_table_source *source, const hn_keys *keys,
                                hn_lane lane) {
#ifdef __x86_64__
    if (hn_may_use(HN_AVX512)) {
        return insert_avx512(tables, source, keys, lane);
    }
    if (hn_may_use(HN_AVX2)) {
        return insert_avx2(tables, source, keys, lane);
    }
#endif
    return lane == HN_NARROW
               ? insert_lane(tables, source, keys, HN_NARROW, contains_portable, put_portable)
               : insert_lane(tables, source, keys, HN_WIDE, contains_portable, put_portable);
}

HN_ALWAYS_INLINE bool has_word(const hn_table *table, size_t line, uint64_t word, hn_lane lane) {
    for (;; line = hn_next_line(table, line)) {
        const uint8_t *slots = (const uint8_t *)table->slots + line * HN_CACHE_LINE;
        const bool found = contains_portable(slots, word, lane);
        if (HN_LIKELY(hn_slot_at(slots, hn_slots_in_line(lane) - 1, lane) == 0) || found) {
            return found;
        }
    }
}

void hn_word_table_find(const hn_table *table, const hn_table_source *source, const hn_keys *keys,
                        hn_lane lane, uint8_t *found) {
    const uint64_t seed = hn_table_seed(table, source);
    const uint64_t *words = keys->words[lane];
    for (size_t i = 0; i < keys->counts[lane]; i++) {
        __builtin_prefetch(home_of(table, seed, words[i]));
    }
    for (size_t i = 0; i < keys->counts[lane]; i++) {
        const size_t line = hn_home_line(table, seed, words[i], lane);
        found[keys->owners[lane][i]] =
            words[i] == 0 ? table->has_zero : has_word(table, line, words[i], lane);
    }
}
