/*
 * The canonical form of distinct keys, in batches. A key is a 64-bit word or a long string:
 *
 *   one integer column      the integer, as a word
 *   one bytes column        IPv4 text: its 32 bits, as a word
 *                           up to 7 bytes: those bytes, and their count + 1 in the top byte
 *                           otherwise a string: the bytes, or their partner in key/hex.h
 *   several columns         their tuple (key/tuple.h): a word up to 7 bytes, otherwise a string
 *
 * No step loses anything, so equal forms mean equal keys. Buckets and stored sets depend on this
 * form: it cannot change.
 */
#ifndef HN_KEY_KEYS_H
#define HN_KEY_KEYS_H

#include "core/buffer.h"
#include "core/column.h"

#define HN_LONGEST_PACKED 7

/* Words below 2^32 are narrow, and take half the room in a set. */
typedef enum { HN_NARROW, HN_WIDE, HN_STRINGS, HN_LANES } hn_lane;

/* Keys sorted into lanes, each with an owner: the set that it goes to. Zeroed, it is empty. */
typedef struct {
    size_t counts[HN_LANES];
    uint64_t words[HN_STRINGS][HN_BATCH_ROWS];
    /* Borrowed from whatever filled the batch, and followed by padding. */
    hn_span strings[HN_BATCH_ROWS];
    uint32_t owners[HN_LANES][HN_BATCH_ROWS];
    /* The strings that encoding made. */
    hn_buffer made;
} hn_keys;

/* Where a stream of key batches goes. It may change the batch. */
typedef struct {
    hn_status (*consume)(void *consumer, hn_keys *keys);
    void *consumer;
} hn_key_sink;

/* Replaces the contents with a key for each row without a NULL, owned by `owners[row]`. */
HN_MUST_CHECK hn_status hn_keys_encode(hn_keys *keys, hn_context *context, const hn_batch *batch,
                                       const uint32_t *owners);

void hn_keys_free(hn_keys *keys, hn_context *context);

/* Writes the fixed hash of each key of a lane. Buckets take its high half, spills its low half. */
void hn_keys_hash(const hn_keys *keys, hn_lane lane, uint64_t *hashes);

/* Each row's bucket, from 0 to count - 1, or -1 for a row with a NULL. `keys` is scratch. */
HN_MUST_CHECK hn_status hn_keys_bucket_rows(hn_keys *keys, hn_context *context,
                                            const hn_batch *batch, uint32_t count,
                                            int32_t *buckets);

static inline void hn_keys_clear(hn_keys *keys) {
    memset(keys->counts, 0, sizeof keys->counts);
}

static inline void hn_keys_add_word(hn_keys *keys, uint64_t word, uint32_t owner) {
    const hn_lane lane = word > UINT32_MAX ? HN_WIDE : HN_NARROW;
    keys->words[lane][keys->counts[lane]] = word;
    keys->owners[lane][keys->counts[lane]++] = owner;
}

static inline void hn_keys_add_string(hn_keys *keys, hn_span string, uint32_t owner) {
    keys->strings[keys->counts[HN_STRINGS]] = string;
    keys->owners[HN_STRINGS][keys->counts[HN_STRINGS]++] = owner;
}

#endif
