/* Radix sorts, whose time does not depend on the order of their input. */
#ifndef HN_STORED_SORT_H
#define HN_STORED_SORT_H

#include "core/bytes.h"

/* `scratch` has room for `count` words. */
void hn_sort_words(uint64_t *words, uint64_t *scratch, size_t count);

/* Strings end to end, followed by padding. */
typedef struct {
    const uint8_t *bytes;
    const size_t *ends;
} hn_string_list;

#define HN_MOST_SORTED_STRINGS ((size_t)1 << 24)

/* The string that an entry of `order` stands for. */
static inline hn_span hn_string_at(hn_string_list list, uint64_t entry) {
    const size_t index = entry % HN_MOST_SORTED_STRINGS;
    const size_t start = index == 0 ? 0 : list.ends[index - 1];
    return (hn_span){list.bytes + start, list.ends[index] - start};
}

/* Fills `order` with an entry for each string, in ascending order of the strings. */
void hn_sort_strings(hn_string_list list, uint64_t *order, uint64_t *scratch, size_t count);

#endif
