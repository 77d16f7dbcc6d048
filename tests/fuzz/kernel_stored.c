/* Stored sets whose checksums are good, whatever else is wrong with them. */
#include "kernel.h"

#define MOST_LISTED 100000

static void read_keys(hn_stored *stored, value *set, bool is_valid, uint64_t count) {
    static const hn_column_kind kinds[] = {HN_COLUMN_LONG, HN_COLUMN_BYTES};
    const hn_span any_kind = {0};
    for (size_t shape = 0; shape < 3 && count < MOST_LISTED && set->size < 1000; shape++) {
        uint64_t rows = 0;
        const hn_batch_sink sink = {count_rows, &rows};
        if (accepted(hn_stored_explode(stored, from_value(set), any_kind, kinds + shape % 2,
                                       1 + shape / 2, sink))) {
            assert(is_valid && rows == count);
        }
    }
    const int64_t number = (int64_t)(hn_load64(set->bytes + 16) % 300000);
    const uint32_t start = 0;
    const uint32_t length = set->size < 12 ? set->size : 12;
    for (size_t i = 0; i < 2; i++) {
        const hn_column key = {kinds[i], NULL, &number, set->bytes, &start, &length};
        const hn_status status = hn_stored_contains(stored, from_value(set), any_kind,
                                                    &(hn_batch){&key, 1, 1}, &(uint8_t){0});
        assert(accepted(status) == is_valid);
    }
}

static void fuzz(hn_context *context, value *input) {
    hn_stored *stored = NULL;
    require(hn_stored_create(context, &stored));
    reseal(input);
    value copy = {0};
    value other = {0};
    uint64_t count = 0;
    const bool has_header = accepted(hn_stored_count(stored, from_value(input), &count));
    const bool is_valid = accepted(combine_pair(stored, HN_AND, input, input, &copy));
    if (is_valid) {
        uint64_t recount = 0;
        require(hn_stored_count(stored, from_value(&copy), &recount));
        require(combine_pair(stored, HN_OR, input, &copy, &other));
        assert(has_header && recount == count && same_values(&copy, &other));
    }
    if (has_header) {
        read_keys(stored, input, is_valid, count);
    }
    const hn_status status =
        hn_stored_to_bitmap(stored, from_value(input), HN_ROARING64, into_value(&other));
    assert(!accepted(status) || is_valid);
    free(copy.bytes);
    free(other.bytes);
    hn_stored_destroy(stored);
}
