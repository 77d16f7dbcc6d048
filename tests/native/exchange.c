/*
 * One end of a shuffle between architectures: `exchange write | exchange read`. Both ends make the
 * same keys, and the reader checks that the partial holds exactly those.
 */
#include "core/memory.h"
#include "set/store.h"

#include <stdio.h>
#include <stdlib.h>

#define TEXT_ROOM 48
#define PARTIAL_ROOM (1 << 20)
#define KEYS (3 * (uint64_t)HN_BATCH_ROWS)

static const uint32_t first_set[HN_BATCH_ROWS];

/* Integers of every width, text of every packed form, and pairs of the two. */
static hn_status add_keys(hn_store *store) {
    static const char *const prefixes[] = {"10.200.3.", "\xe4\xb8\xad", "a key too long to pack ",
                                           "00112233-4455-6677-8899-AABBCCDDE"};
    static int64_t longs[HN_BATCH_ROWS];
    static char text[HN_BATCH_ROWS * TEXT_ROOM + HN_PADDING];
    static uint32_t starts[HN_BATCH_ROWS];
    static uint32_t lengths[HN_BATCH_ROWS];
    for (uint32_t row = 0; row < HN_BATCH_ROWS; row++) {
        longs[row] = (int64_t)((2 * (uint64_t)row + 1) << row % 54) * (row % 5 == 0 ? -1 : 1);
        starts[row] = row * TEXT_ROOM;
        lengths[row] = snprintf(text + starts[row], TEXT_ROOM, "%s%u", prefixes[row % 4], row);
    }
    const hn_column columns[] = {
        {.kind = HN_COLUMN_LONG, .longs = longs},
        {.kind = HN_COLUMN_BYTES, .bytes = (uint8_t *)text, .starts = starts, .lengths = lengths}};
    HN_TRY(hn_store_add(store, &(hn_batch){columns, 1, HN_BATCH_ROWS}, first_set));
    HN_TRY(hn_store_add(store, &(hn_batch){columns + 1, 1, HN_BATCH_ROWS}, first_set));
    return hn_store_add(store, &(hn_batch){columns, 2, HN_BATCH_ROWS}, first_set);
}

static hn_status print_rows(void *stream, const hn_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        const hn_span part = hn_column_span(batch->columns, row);
        if (fwrite(part.data, 1, part.size, stream) != part.size) {
            return HN_STOPPED;
        }
    }
    return HN_OK;
}

static hn_status write_partial(hn_store *store) {
    HN_TRY(add_keys(store));
    return hn_store_write_partial(store, 0, (hn_batch_sink){print_rows, stdout});
}

static hn_status read_partial(hn_store *store, hn_context *context) {
    static uint8_t bytes[PARTIAL_ROOM + HN_PADDING];
    const uint32_t start = 0;
    const uint32_t size = fread(bytes, 1, PARTIAL_ROOM, stdin);
    const hn_column partial = {
        .kind = HN_COLUMN_BYTES, .bytes = bytes, .starts = &start, .lengths = &size};
    uint64_t received = 0;
    uint64_t together = 0;
    HN_TRY(hn_store_merge(store, &partial, 1, first_set));
    HN_TRY(hn_store_count(store, 0, &received));
    HN_TRY(add_keys(store));
    HN_TRY(hn_store_count(store, 0, &together));
    if (received != KEYS || together != KEYS) {
        return hn_fail(context, HN_INVALID, "received %zu keys, and has %zu with its own",
                       (size_t)received, (size_t)together);
    }
    return HN_OK;
}

int main(int argc, char **argv) {
    hn_memory *memory = hn_memory_create((size_t)64 << 20);
    if (argc != 2 || memory == NULL) {
        return EXIT_FAILURE;
    }
    hn_context context;
    hn_context_init(&context, memory);
    hn_store *store = NULL;
    hn_status status = hn_store_create(&context, ".", &store);
    if (status == HN_OK) {
        const bool writing = strcmp(argv[1], "write") == 0;
        status = writing ? write_partial(store) : read_partial(store, &context);
    }
    if (status != HN_OK) {
        fprintf(stderr, "exchange %s: %s\n", argv[1], context.message);
    }
    hn_store_destroy(store);
    hn_context_finish(&context);
    hn_memory_release(memory);
    return status == HN_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
