/* The tags of a body's segments, and the list: the segment for words that lie far apart. */
#ifndef HN_STORED_SEGMENT_H
#define HN_STORED_SEGMENT_H

#include "stored/io.h"

/* A tag below this is a list of tag + 1 words. */
#define HN_LIST_WORDS ((size_t)128)
enum { HN_RUNS_TAG = 0x80, HN_BITMAP_TAG, HN_STRING_SECTION_TAG };

/* Every so many strings, one shares no prefix. That bounds the work for each byte of input. */
#define HN_STRING_RESTART 16

#define HN_LIST_BOUND (4 + 8 * HN_LIST_WORDS)

/* Writes 1 to HN_LIST_WORDS ascending words, from `least` up. May touch padding past its end. */
uint8_t *hn_put_list(uint8_t *to, const uint64_t *words, size_t count, uint64_t least);

/* Reads what follows a list's tag. */
HN_MUST_CHECK hn_status hn_take_list(hn_input *in, size_t count, uint64_t least, uint64_t *words);

#endif
