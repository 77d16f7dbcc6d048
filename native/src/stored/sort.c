#include "stored/sort.h"

#define FEW 24
#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)

static void insertion_sort(uint64_t *words, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t word = words[i];
        size_t at = i;
        for (; at > 0 && words[at - 1] > word; at--) {
            words[at] = words[at - 1];
        }
        words[at] = word;
    }
}

/* Splits on the highest bits that differ until each part has few words: at most 8 calls deep. */
static void split_words(uint64_t *words, uint64_t *scratch, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        differing |= words[i] ^ words[0];
    }
    const int shift = 64 - DIGIT_BITS - __builtin_clzll(differing | (DIGITS - 1));
    uint32_t places[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        places[(words[i] >> shift) % DIGITS + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        places[digit] += places[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        scratch[places[(words[i] >> shift) % DIGITS]++] = words[i];
    }
    memcpy(words, scratch, count * sizeof *words);
    for (size_t digit = 0, start = 0; shift > 0 && digit < DIGITS; start = places[digit++]) {
        if (places[digit] - start > FEW) {
            split_words(words + start, scratch, places[digit] - start);
        }
    }
}

void hn_sort_words(uint64_t *words, uint64_t *scratch, size_t count) {
    if (count > FEW) {
        split_words(words, scratch, count);
    }
    insertion_sort(words, count);
}

/* An entry is four bytes of its string, how many it has left (up to five), and its index. */
#define STEP 4
#define INDEX_BITS 24

static uint64_t entry_at_depth(hn_string_list list, uint64_t entry, size_t depth) {
    const hn_span string = hn_string_at(list, entry);
    const size_t left = string.size - depth;
    const uint64_t bytes = hn_low_bytes(hn_load64(string.data + depth), left < STEP ? left : STEP);
    return __builtin_bswap64(bytes) | (left <= STEP ? left : STEP + 1) << INDEX_BITS |
           entry % HN_MOST_SORTED_STRINGS;
}

/* The strings agree on `depth` bytes. The largest group is looped on, so the stack stays low. */
static void sort_from(hn_string_list list, uint64_t *order, uint64_t *scratch, size_t count,
                      size_t depth) {
    for (; count > 1; depth += STEP) {
        for (size_t i = 0; i < count; i++) {
            order[i] = entry_at_depth(list, order[i], depth);
        }
        hn_sort_words(order, scratch, count);
        size_t largest_first = 0;
        size_t largest = 0;
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && order[end] >> INDEX_BITS == order[first] >> INDEX_BITS) {
                end++;
            }
            if ((uint8_t)(order[first] >> INDEX_BITS) <= STEP) {
                continue;
            }
            if (end - first > largest) {
                sort_from(list, order + largest_first, scratch, largest, depth + STEP);
                largest_first = first;
                largest = end - first;
            } else {
                sort_from(list, order + first, scratch, end - first, depth + STEP);
            }
        }
        order += largest_first;
        count = largest;
    }
}

void hn_sort_strings(hn_string_list list, uint64_t *order, uint64_t *scratch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
    }
    sort_from(list, order, scratch, count, 0);
}
