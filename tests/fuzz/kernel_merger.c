/* The pieces that reach the bucket stage. The first byte chooses how many keys a group has. */
#include "count/merger.h"
#include "kernel.h"

static void fuzz(hn_context *context, value *input) {
    static const hn_column_kind key_kinds[] = {HN_COLUMN_LONG, HN_COLUMN_BYTES};
    static const hn_count counts[] = {{.distinct = true, .arguments = 1}, {.distinct = false}};
    static const int64_t buckets[] = {0, 0, 1};
    static const uint32_t starts[] = {1, 1, 1};
    if (input->size == 0) {
        return;
    }
    const uint32_t length = (uint32_t)input->size - 1;
    const uint32_t lengths[] = {length, length, length};
    const hn_column columns[] = {{.kind = HN_COLUMN_LONG, .longs = buckets},
                                 {HN_COLUMN_BYTES, NULL, NULL, input->bytes, starts, lengths}};
    const hn_count_plan plan = {key_kinds, input->bytes[0] % 3, counts, 2};
    uint64_t rows = 0;
    const hn_batch_sink sink = {count_rows, &rows};
    hn_merger *merger = NULL;
    require(hn_merger_create(context, &plan, ".", &merger));
    if (accepted(hn_merger_add(merger, &(hn_batch){columns, 2, 3}, sink)) &&
        accepted(hn_merger_flush(merger, sink))) {
        assert(rows <= 3 * input->size);
    }
    hn_merger_destroy(merger);
}
