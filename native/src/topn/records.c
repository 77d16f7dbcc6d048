#include "topn/records.h"

#define WORD sizeof(uint64_t)
#define NULLS_AT sizeof(uint32_t)
#define LARGEST_RECORD ((size_t)1 << 30)
#define LARGEST_ARENA ((size_t)(UINT32_MAX - 1) * WORD)
/* Up to here each size has its own class. Above, there are four for each doubling. */
#define EXACT_WORDS 16

typedef struct {
    unsigned number;
    size_t size;
} size_class;

static size_t whole_words(size_t size) {
    return (size + WORD - 1) / WORD * WORD;
}

static inline size_class class_of(size_t size) {
    const size_t words = size / WORD;
    if (words <= EXACT_WORDS) {
        return (size_class){(unsigned)words, size};
    }
    const unsigned shift = 61 - (unsigned)__builtin_clzll(words - 1);
    const size_t steps = ((words - 1) >> shift) + 1;
    return (size_class){(unsigned)(4 * (shift + 1) + steps), (steps << shift) * WORD};
}

void hn_records_init(hn_records *records, hn_context *context, const hn_top_plan *plan) {
    *records = (hn_records){.context = context, .plan = plan};
    records->words_at = whole_words(NULLS_AT + plan->width);
    records->bytes_at = records->words_at + plan->width * WORD;
    for (size_t i = 0; i < plan->width; i++) {
        records->has_bytes |= hn_field_kind(&plan->fields[i]) == HN_COLUMN_BYTES;
    }
}

void hn_records_clear(hn_records *records) {
    hn_buffer_free(&records->arena, records->context);
    hn_buffer_free(&records->spare_ids, records->context);
    memset(records->dropped, 0, sizeof records->dropped);
}

static hn_status reserve(hn_records *records, size_t total, size_t largest) {
    /* A class is at most a quarter larger than its records. */
    const size_t room = total + total / 4;
    if (largest > LARGEST_RECORD || records->arena.size + room > LARGEST_ARENA) {
        return hn_fail(records->context, HN_INVALID, "top-N rows are too large to hold");
    }
    return hn_buffer_admit(&records->arena, records->context, room);
}

/* Leaves a record with its size, and no NULL. */
static inline void begin_record(uint8_t *start, size_t size, size_t words_at) {
    hn_store64(start, size);
    if (words_at > WORD) {
        memset(start + WORD, 0, words_at - WORD);
    }
}

/* For records with bytes. The arena has room. */
static hn_record_id place(hn_records *records, size_t size) {
    const size_class class = class_of(size);
    uint32_t *reused = &records->dropped[class.number];
    const hn_record_id id = *reused != 0 ? *reused - 1 : (hn_record_id)(records->arena.size / WORD);
    uint8_t *start = hn_record_start(records, id);
    if (*reused != 0) {
        *reused = (uint32_t)hn_load64(start);
    } else {
        records->arena.size += class.size;
    }
    hn_store64(start + size - WORD, 0);
    begin_record(start, size, records->words_at);
    return id;
}

/* For records without bytes, which are all of one size. */
static hn_status place_alike(hn_records *records, size_t count, hn_record_id *ids) {
    const size_t size = records->bytes_at;
    hn_buffer *spare = &records->spare_ids;
    const size_t most_ids = records->arena.size / size + count;
    HN_TRY(reserve(records, count * size, size));
    HN_TRY(hn_buffer_admit(spare, records->context, most_ids * sizeof *ids - spare->size));
    const size_t reused = spare->size / sizeof *ids < count ? spare->size / sizeof *ids : count;
    spare->size -= reused * sizeof *ids;
    memcpy(ids, hn_buffer_end(spare), reused * sizeof *ids);
    for (size_t i = reused; i < count; i++) {
        ids[i] = (hn_record_id)(records->arena.size / WORD);
        records->arena.size += size;
    }
    uint8_t *const arena = records->arena.data;
    for (size_t i = 0, words_at = records->words_at; i < count; i++) {
        begin_record(arena + ids[i] * WORD, size, words_at);
    }
    return HN_OK;
}

unsigned hn_record_class(const hn_records *records, hn_record_id id) {
    return class_of(hn_record_bytes(records, id).size).number;
}

/* `ends` holds how far each record's bytes are written. */
static void write_field(const hn_records *records, size_t field, const hn_column *source,
                        const uint32_t *chosen, size_t count, const hn_record_id *ids,
                        size_t *ends) {
    const hn_column column = *source;
    uint8_t *const arena = records->arena.data;
    const size_t word_at = records->words_at + field * WORD;
    if (column.kind == HN_COLUMN_LONG && column.nulls == NULL) {
        for (size_t i = 0; i < count; i++) {
            hn_store64(arena + ids[i] * WORD + word_at, (uint64_t)column.longs[chosen[i]]);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *start = arena + ids[i] * WORD;
        const hn_cell cell = hn_column_cell(&column, chosen[i]);
        uint64_t word = (uint64_t)cell.number;
        if (cell.bytes.size > 0) {
            memcpy(start + ends[i], cell.bytes.data, cell.bytes.size);
            word = ends[i] | (uint64_t)cell.bytes.size << 32;
            ends[i] += cell.bytes.size;
        }
        start[NULLS_AT + field] = cell.is_null;
        hn_store64(start + word_at, word);
    }
}

/* Sets each of `ends` to where the record's bytes begin. */
static hn_status place_sized(hn_records *records, const hn_batch *batch, const uint32_t *chosen,
                             size_t count, hn_record_id *ids, size_t *ends) {
    size_t total = 0;
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = records->bytes_at;
        for (size_t field = 0; field < batch->width; field++) {
            size += hn_column_cell(&batch->columns[field], chosen[i]).bytes.size;
        }
        ends[i] = whole_words(size);
        total += ends[i];
        largest = ends[i] > largest ? ends[i] : largest;
    }
    HN_TRY(reserve(records, total, largest));
    for (size_t i = 0; i < count; i++) {
        ids[i] = place(records, ends[i]);
        ends[i] = records->bytes_at;
    }
    return HN_OK;
}

hn_status hn_records_add(hn_records *records, const hn_batch *batch, const uint32_t *chosen,
                         size_t count, hn_record_id *ids) {
    size_t ends[HN_BATCH_ROWS] = {0};
    HN_TRY(records->has_bytes ? place_sized(records, batch, chosen, count, ids, ends)
                              : place_alike(records, count, ids));
    for (size_t field = 0; field < batch->width; field++) {
        write_field(records, field, &batch->columns[field], chosen, count, ids, ends);
    }
    return HN_OK;
}

static bool take_record(const hn_records *records, hn_span *partial, hn_span *record) {
    if (partial->size < records->bytes_at ||
        !hn_take_bytes(partial, (uint32_t)hn_load64(partial->data), record)) {
        return false;
    }
    bool valid = records->has_bytes ? record->size >= records->bytes_at && record->size % WORD == 0
                                    : record->size == records->bytes_at;
    for (size_t i = 0; valid && i < records->plan->width; i++) {
        const uint64_t word = hn_load64(record->data + records->words_at + i * WORD);
        valid = hn_field_kind(&records->plan->fields[i]) == HN_COLUMN_LONG ||
                (uint32_t)word + (word >> 32) <= record->size;
    }
    return valid;
}

hn_status hn_records_read(hn_records *records, hn_span *partial, hn_record_id *id) {
    hn_span record;
    if (!take_record(records, partial, &record)) {
        return hn_fail(records->context, HN_INVALID, "a partial top-N is damaged");
    }
    if (records->has_bytes) {
        HN_TRY(reserve(records, record.size, record.size));
        *id = place(records, record.size);
    } else {
        HN_TRY(place_alike(records, 1, id));
    }
    memcpy(hn_record_start(records, *id), record.data, record.size);
    return HN_OK;
}

hn_status hn_records_put(const hn_records *records, hn_record_id id, hn_rows *rows, size_t first) {
    for (size_t i = 0; i < records->plan->width; i++) {
        const hn_cell cell = hn_record_cell(records, id, i);
        if (cell.is_null) {
            hn_rows_put_null(rows, first + i);
        } else if (hn_field_kind(&records->plan->fields[i]) == HN_COLUMN_LONG) {
            hn_rows_put_long(rows, first + i, cell.number);
        } else {
            HN_TRY(hn_rows_put_bytes(rows, first + i, cell.bytes));
        }
    }
    return HN_OK;
}
