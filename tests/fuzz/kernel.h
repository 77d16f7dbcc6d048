/* What the kernels' fuzzers share. Each defines `fuzz`, and must free all that it allocates. */
#ifndef HN_FUZZ_KERNEL_H
#define HN_FUZZ_KERNEL_H

#include "support/values.h"

#include <assert.h>

/* `input` is followed by padding, and may be changed. */
static void fuzz(hn_context *context, value *input);

/* Bad input is the only failure that is allowed. */
static inline bool accepted(hn_status status) {
    assert(status == HN_OK || status == HN_INVALID);
    return status == HN_OK;
}

static inline void require(hn_status status) {
    assert(status == HN_OK);
}

/* Adds the number of rows to a uint64_t. */
static inline hn_status count_rows(void *total, const hn_batch *batch) {
    *(uint64_t *)total += batch->rows;
    return HN_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    hn_memory *memory = hn_memory_create((size_t)64 << 20);
    value input = {.bytes = calloc(size + HN_PADDING, 1), .size = size};
    assert(memory != NULL && input.bytes != NULL);
    memcpy(input.bytes, data, size);
    hn_context context;
    hn_context_init(&context, memory);
    fuzz(&context, &input);
    assert(context.used == 0 && hn_memory_peak(memory) < ((size_t)8 << 20) + 256 * size);
    hn_context_finish(&context);
    hn_memory_release(memory);
    free(input.bytes);
    return 0;
}

#endif
