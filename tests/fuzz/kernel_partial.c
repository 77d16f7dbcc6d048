/* Partials, whole and through a window. Both ways must agree. */
#include "kernel.h"

static void fuzz(hn_context *context, value *input) {
    hn_store *store = NULL;
    require(hn_store_create(context, ".", &store));
    const uint32_t start = 0;
    const uint32_t length = (uint32_t)input->size;
    const hn_column partial = {HN_COLUMN_BYTES, NULL, NULL, input->bytes, &start, &length};
    const bool is_valid = accepted(hn_store_merge(store, &partial, 1, &(uint32_t){0}));
    if (input->size > 0) {
        const hn_status status = hn_store_merge_remote(store, from_value(input), 1);
        assert(accepted(status) == is_valid);
    }
    uint64_t counts[2] = {0};
    require(hn_store_count(store, 0, &counts[0]));
    require(hn_store_count(store, 1, &counts[1]));
    assert(!is_valid || (counts[0] == counts[1] && counts[0] <= input->size));
    hn_store_destroy(store);
}
