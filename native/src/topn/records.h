/*
 * Stored rows. A record is its size in four bytes; a byte for each field, 1 for NULL; a word for
 * each field, with its integer, or the start and length of its bytes; then those bytes. The parts
 * are padded to whole words with zeroes. Partial results are records end to end.
 */
#ifndef HN_TOPN_RECORDS_H
#define HN_TOPN_RECORDS_H

#include "core/rows.h"
#include "topn/order.h"

#define HN_RECORD_CLASSES 128

/* Where a record is, in words. It stays there until it is dropped. */
typedef uint32_t hn_record_id;

typedef struct {
    hn_context *context;
    const hn_top_plan *plan;
    /* Where a record's words start, and its bytes. */
    size_t words_at;
    size_t bytes_at;
    bool has_bytes;
    hn_buffer arena;
    /* With bytes: for each class of size, the id + 1 of a dropped record, which holds the next. */
    uint32_t dropped[HN_RECORD_CLASSES];
    /* Without: the dropped ids, which unlike a list read no record. It has room for every id. */
    hn_buffer spare_ids;
} hn_records;

void hn_records_init(hn_records *records, hn_context *context, const hn_top_plan *plan);
/* Drops all records, and frees their memory. */
void hn_records_clear(hn_records *records);

/* Stores the batch's `chosen` rows. May be HN_OVER_BUDGET, with none stored. */
HN_MUST_CHECK hn_status hn_records_add(hn_records *records, const hn_batch *batch,
                                       const uint32_t *chosen, size_t count, hn_record_id *ids);

/* Takes one record, which another task may have written, off the front of `partial`. */
HN_MUST_CHECK hn_status hn_records_read(hn_records *records, hn_span *partial, hn_record_id *id);

unsigned hn_record_class(const hn_records *records, hn_record_id id);

/* Puts the record's values in the current row, from column `first` on. */
HN_MUST_CHECK hn_status hn_records_put(const hn_records *records, hn_record_id id, hn_rows *rows,
                                       size_t first);

static inline uint8_t *hn_record_start(const hn_records *records, hn_record_id id) {
    return records->arena.data + (size_t)id * sizeof(uint64_t);
}

static inline void hn_records_drop(hn_records *records, hn_record_id id) {
    if (!records->has_bytes) {
        *(hn_record_id *)hn_buffer_end(&records->spare_ids) = id;
        records->spare_ids.size += sizeof id;
        return;
    }
    uint32_t *first = &records->dropped[hn_record_class(records, id)];
    hn_store64(hn_record_start(records, id), *first);
    *first = id + 1;
}

/* Valid until a record is added. */
static inline hn_span hn_record_bytes(const hn_records *records, hn_record_id id) {
    const uint8_t *start = hn_record_start(records, id);
    return (hn_span){start, (uint32_t)hn_load64(start)};
}

static inline hn_cell hn_record_cell(const hn_records *records, hn_record_id id, size_t field) {
    const uint8_t *start = hn_record_start(records, id);
    const uint64_t word = hn_load64(start + records->words_at + field * sizeof word);
    hn_cell cell = {.is_null = start[sizeof(uint32_t) + field] != 0, .number = (int64_t)word};
    if (hn_field_kind(&records->plan->fields[field]) == HN_COLUMN_BYTES) {
        cell.bytes = (hn_span){start + (uint32_t)word, word >> 32};
    }
    return cell;
}

#endif
