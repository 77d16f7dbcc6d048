/* Stored sets and bitmaps in plain memory, for the tests and the fuzzers. */
#ifndef HN_TESTS_VALUES_H
#define HN_TESTS_VALUES_H

#include "stored/stored.h"

#include <stdlib.h>
#include <xxhash.h>

/* Zeroed, it is empty. Free `bytes`. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    /* How many bytes kernels have fetched from it. */
    size_t fetched;
} value;

static inline hn_status insert_in_value(void *receiver, size_t offset, hn_span part) {
    value *into = receiver;
    into->bytes = realloc(into->bytes, into->size + part.size + 1); /* NOLINT: aborts below */
    if (into->bytes == NULL || offset > into->size) {
        abort();
    }
    memmove(into->bytes + offset + part.size, into->bytes + offset, into->size - offset);
    memcpy(into->bytes + offset, part.data, part.size);
    into->size += part.size;
    return HN_OK;
}

static inline value value_of(const void *bytes, size_t size) {
    value copy = {0};
    (void)insert_in_value(&copy, 0, (hn_span){bytes, size});
    return copy;
}

static inline hn_status ignore_end(void *receiver) {
    (void)receiver;
    return HN_OK;
}

/* Empties the value first. */
static inline hn_value_sink into_value(value *into) {
    into->size = 0;
    return (hn_value_sink){insert_in_value, ignore_end, into, HN_LARGEST_SET};
}

static inline hn_status fetch_from_value(void *holder, size_t offset, size_t size, uint8_t *into) {
    value *from = holder;
    if (offset + size > from->size) {
        abort();
    }
    memcpy(into, from->bytes + offset, size);
    from->fetched += size;
    return HN_OK;
}

static inline hn_remote_bytes from_value(value *from) {
    return (hn_remote_bytes){from->size, fetch_from_value, from};
}

static inline bool same_values(const value *a, const value *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static inline hn_status combine_pair(hn_stored *stored, hn_set_operator keep, value *a, value *b,
                                     value *result) {
    const hn_remote_bytes operands[] = {from_value(a), from_value(b)};
    return hn_stored_combine(stored, keep, operands, 2, into_value(result));
}

static inline hn_span text_span(const char *text) {
    return (hn_span){(const uint8_t *)text, strlen(text)};
}

/* Mends a set's length and checksums, so that damage gets past them to the checks behind. */
static inline void reseal(value *set) {
    const size_t kind_end = set->size < 26 ? 26 : 26U + set->bytes[24] + 256U * set->bytes[25];
    if (set->size >= kind_end + 4) {
        const uint32_t size = (uint32_t)set->size;
        memcpy(set->bytes + 4, &size, 4);
        hn_store64(set->bytes + 16, XXH3_64bits(set->bytes + kind_end + 4, size - kind_end - 4));
        const uint64_t checksum = XXH3_64bits(set->bytes, kind_end);
        memcpy(set->bytes + kind_end, &checksum, 4);
    }
}

#endif
