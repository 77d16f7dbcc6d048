#include "topn/ranking.h"

#define SHORT_RUN 32

static int compare_records(const hn_records *records, hn_record_id a, hn_record_id b,
                           size_t fields) {
    int order = 0;
    for (size_t i = 0; order == 0 && i < fields; i++) {
        const hn_cell first = hn_record_cell(records, a, i);
        const hn_cell second = hn_record_cell(records, b, i);
        order = hn_compare_cells(&records->plan->fields[i], &first, &second);
    }
    return order;
}

bool hn_wins_tie(const hn_records *records, hn_entry a, hn_entry b) {
    const hn_top_plan *plan = records->plan;
    const int order = compare_records(records, a.record, b.record,
                                      plan->breaks_ties ? plan->width : plan->key_count);
    return order != 0 ? order > 0 : a.arrival < b.arrival;
}

static void insertion_sort(const hn_records *records, hn_entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (!hn_beats(records, &entries[i - 1], &entries[i])) {
            continue;
        }
        const hn_entry moved = entries[i];
        size_t at = i;
        do {
            entries[at] = entries[at - 1];
            at--;
        } while (at > 0 && hn_beats(records, &entries[at - 1], &moved));
        entries[at] = moved;
    }
}

/* `spare` has room for half of the entries. */
static void merge_sort(const hn_records *records, hn_entry *entries, size_t count,
                       hn_entry *spare) {
    if (count <= SHORT_RUN) {
        insertion_sort(records, entries, count);
        return;
    }
    const size_t half = count / 2;
    merge_sort(records, entries, half, spare);
    merge_sort(records, entries + half, count - half, spare);
    if (!hn_beats(records, &entries[half - 1], &entries[half])) {
        return;
    }
    memcpy(spare, entries, half * sizeof *entries);
    const hn_entry *left = spare;
    const hn_entry *right = entries + half;
    for (hn_entry *to = entries; left < spare + half; to++) {
        const bool takes_right = right < entries + count && hn_beats(records, left, right);
        *to = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
}

hn_status hn_sort_entries(const hn_records *records, hn_entry *entries, size_t count) {
    if (count <= SHORT_RUN) {
        insertion_sort(records, entries, count);
        return HN_OK;
    }
    hn_entry on_stack[512];
    hn_entry *spare = on_stack;
    const size_t spare_size = count / 2 * sizeof *spare;
    if (spare_size > sizeof on_stack) {
        HN_TRY(hn_alloc(records->context, spare_size, (void **)&spare));
    }
    merge_sort(records, entries, count, spare);
    if (spare != on_stack) {
        hn_free(records->context, spare, spare_size);
    }
    return HN_OK;
}

/* Returns where the entry at `pivot` ends up, behind all those that it beats. */
static size_t partition(const hn_records *records, hn_entry *entries, size_t count, size_t pivot) {
    const hn_entry middle = entries[pivot];
    entries[pivot] = entries[count - 1];
    size_t beaten = 0;
    for (size_t i = 0; i < count - 1; i++) {
        const hn_entry entry = entries[i];
        entries[i] = entries[beaten];
        entries[beaten] = entry;
        beaten += hn_beats(records, &middle, &entry);
    }
    entries[count - 1] = entries[beaten];
    entries[beaten] = middle;
    return beaten;
}

hn_status hn_split_entries(const hn_records *records, hn_entry *entries, size_t count,
                           size_t place) {
    /* An order of rows that keeps giving bad pivots costs these passes and a sort, no more. */
    size_t allowance = 6 * count;
    while (count > SHORT_RUN && count <= allowance) {
        allowance -= count;
        const size_t found = partition(records, entries, count, place);
        if (found == place) {
            return HN_OK;
        }
        const size_t skipped = found < place ? found + 1 : 0;
        count = found < place ? count - skipped : found;
        entries += skipped;
        place -= skipped;
    }
    return hn_sort_entries(records, entries, count);
}

uint64_t hn_next_number(const hn_records *records, const hn_entry *entry, size_t rows_ahead,
                        uint64_t previous) {
    const hn_top_plan *plan = records->plan;
    if (rows_ahead == 0 || plan->ties == HN_ROW_NUMBER) {
        return rows_ahead + 1;
    }
    if (entry[0].score == entry[1].score &&
        compare_records(records, entry[0].record, entry[1].record, plan->key_count) == 0) {
        return previous;
    }
    return plan->ties == HN_RANK ? rows_ahead + 1 : previous + 1;
}

size_t hn_count_winners(const hn_records *records, const hn_entry *entries, size_t count,
                        bool *bounded) {
    const hn_top_plan *plan = records->plan;
    *bounded = count >= plan->n;
    if (!*bounded || plan->ties == HN_ROW_NUMBER) {
        return *bounded ? plan->n : count;
    }
    size_t winners = 0;
    uint64_t number = 0;
    for (; winners < count; winners++) {
        number = hn_next_number(records, &entries[count - 1 - winners], winners, number);
        if (number > plan->n) {
            return winners;
        }
    }
    *bounded = plan->ties == HN_RANK || number == plan->n;
    return winners;
}
