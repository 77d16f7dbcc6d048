/* Groups and sets are numbered densely, and index arrays that grow on demand. */
#ifndef HN_CORE_IDS_H
#define HN_CORE_IDS_H

#include <stddef.h>
#include <stdint.h>

#define HN_NO_GROUP UINT32_MAX

/* How many elements an array of `length` needs for these ids to index it. */
static inline size_t hn_ids_needed(const uint32_t *ids, size_t count, size_t length) {
    /* Quicker than finding the largest, which few batches need. */
    const uint32_t limit = length > UINT32_MAX ? UINT32_MAX : (uint32_t)length;
    uint32_t any_past = 0;
    for (size_t i = 0; i < count; i++) {
        any_past |= ids[i] >= limit;
    }
    for (size_t i = 0; any_past != 0 && i < count; i++) {
        length = ids[i] >= length ? (size_t)ids[i] + 1 : length;
    }
    return length;
}

#endif
