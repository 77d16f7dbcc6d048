/* Sorts one group's rows, and finds which of them are among its first n. */
#ifndef HN_TOPN_RANKING_H
#define HN_TOPN_RANKING_H

#include "core/cpu.h"
#include "topn/records.h"

typedef struct {
    /* Of the first key, so that most comparisons never look at the record. */
    uint64_t score;
    hn_record_id record;
    /* Orders rows that nothing else does. Wrapping around only changes which of those wins. */
    uint32_t arrival;
} hn_entry;

/* For entries of equal score. */
bool hn_wins_tie(const hn_records *records, hn_entry a, hn_entry b);

/* Whether `a` comes before `b` in the plan's order. */
static inline bool hn_beats(const hn_records *records, const hn_entry *a, const hn_entry *b) {
    return HN_LIKELY(a->score != b->score) ? a->score > b->score : hn_wins_tie(records, *a, *b);
}

/*
 * Puts the last row first and the leader last. So rows that come in time order, each a new leader,
 * are sorted as they arrive, and cost one comparison here.
 */
HN_MUST_CHECK hn_status hn_sort_entries(const hn_records *records, hn_entry *entries, size_t count);

/* Sorts only so far that the entry at `place` is right, with those that it beats before it. */
HN_MUST_CHECK hn_status hn_split_entries(const hn_records *records, hn_entry *entries, size_t count,
                                         size_t place);

/* The number under the plan's rule of a sorted entry, given that of `entry + 1`, its better. */
uint64_t hn_next_number(const hn_records *records, const hn_entry *entry, size_t rows_ahead,
                        uint64_t previous);

/* How many sorted entries stay. `bounded` says whether all that come after those must lose. */
size_t hn_count_winners(const hn_records *records, const hn_entry *entries, size_t count,
                        bool *bounded);

#endif
