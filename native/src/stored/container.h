/* One chunk in the three forms that Roaring has. Stored sets use the last two as they are. */
#ifndef HN_STORED_CONTAINER_H
#define HN_STORED_CONTAINER_H

#include "stored/io.h"
#include "stored/stream.h"

#define HN_LARGEST_ARRAY ((size_t)4096)
/* Fewer keys than this are always an array. */
#define HN_FEWEST_IN_RUNS 4

typedef enum { HN_ARRAY, HN_RUNS, HN_BITMAP } hn_container_form;

typedef struct {
    /* The smallest form. It takes at most HN_BITMAP_BYTES. */
    hn_container_form form;
    size_t count;
} hn_container;

/* In these two, the piece holds all keys of one chunk, and no others. */
hn_container hn_container_for(const hn_piece *piece);
/* Returns the end of what it wrote. */
uint8_t *hn_put_container(uint8_t *to, hn_container_form form, const hn_piece *piece);

/* Reads HN_RUNS or HN_BITMAP into `room`. */
HN_MUST_CHECK hn_status hn_take_container(hn_input *in, hn_container_form form, uint64_t chunk,
                                          hn_piece_room *room, hn_piece *piece);

size_t hn_piece_count(const hn_piece *piece);

/* Sets the bits of words that are all in one chunk. */
void hn_set_bits(uint64_t *bits, const uint64_t *words, size_t count);

/* Writes the words of a piece that is a bitmap. Returns how many. */
size_t hn_list_bits(const hn_piece *piece, uint64_t *words);

#endif
