/*
 * Two families of hashes. Fixed ones choose buckets, so every process and release must agree on
 * them. Seeded ones only choose slots, so that chosen keys cannot crowd a table.
 */
#ifndef HN_CORE_HASH_H
#define HN_CORE_HASH_H

#include "core/bytes.h"

#include <xxhash.h>

/* Only the high bits are well mixed, and tables index by those. */
static inline uint64_t hn_slot_hash(uint64_t word, uint64_t seed) {
    word = (word ^ seed) * UINT64_C(0xff51afd7ed558ccd);
    return (word ^ (word >> 32)) * UINT64_C(0xc4ceb9fe1a85ec53);
}

static inline uint64_t hn_slot_hash_bytes(hn_span bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

static inline uint64_t hn_fixed_hash(uint64_t word) {
    word = hn_slot_hash(word, UINT64_C(0x9e3779b97f4a7c15));
    return word ^ (word >> 32);
}

/* XXH3's output is frozen since xxHash 0.8.0. */
static inline uint64_t hn_fixed_hash_bytes(hn_span bytes) {
    return XXH3_64bits(bytes.data, bytes.size);
}

/* Maps 32 bits of hash evenly, and in order, onto 0 to count - 1. */
static inline uint32_t hn_scale_hash(uint32_t hash, uint32_t count) {
    return (uint32_t)(((uint64_t)hash * count) >> 32);
}

/* Differs at each call, and between processes. */
uint64_t hn_fresh_seed(void);

#endif
