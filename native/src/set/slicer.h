/*
 * Deals keys out by their fixed hash into slices, as blocks (set/partial.h), and emits a slice
 * whenever it is full. The caller labels the keys; a label stands before its keys in each piece.
 */
#ifndef HN_SET_SLICER_H
#define HN_SET_SLICER_H

#include "set/partial.h"

typedef struct hn_slice hn_slice;

typedef struct {
    hn_context *context;
    uint32_t count;
    /* 32 to slice by the hash's high half, 0 by its low half. */
    unsigned hash_shift;
    hn_status (*emit)(void *receiver, uint32_t slice, hn_span piece);
    void *receiver;

    /* Private. */
    hn_slice *slices;
    size_t piece_size;
    hn_span label;
    uint32_t label_offset;
    uint64_t label_number;
} hn_slicer;

/* Takes a slicer whose public fields are set and the rest zero. Close it even if this fails. */
HN_MUST_CHECK hn_status hn_slicer_open(hn_slicer *slicer);
void hn_slicer_close(hn_slicer *slicer);

/* Labels the keys that follow. `offset` is added to their hashes. The label is borrowed. */
void hn_slicer_label(hn_slicer *slicer, hn_span label, uint32_t offset);

/* Puts the label in a slice even though no keys follow it. */
HN_MUST_CHECK hn_status hn_slicer_add_label(hn_slicer *slicer);

/* The sink that adds keys. */
hn_key_sink hn_slicer_sink(hn_slicer *slicer);

/* Emits all that is held. */
HN_MUST_CHECK hn_status hn_slicer_flush(hn_slicer *slicer);

#endif
