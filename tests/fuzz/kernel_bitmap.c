/* Roaring bitmaps. One that is accepted must survive the way out and back. */
#include "kernel.h"

static void fuzz(hn_context *context, value *input) {
    hn_stored *stored = NULL;
    require(hn_stored_create(context, &stored));
    value set = {0};
    value bitmap = {0};
    value back = {0};
    for (hn_bitmap_format format = HN_ROARING32; format <= HN_ROARING64; format++) {
        if (accepted(hn_stored_from_bitmap(stored, from_value(input), format, into_value(&set)))) {
            require(hn_stored_to_bitmap(stored, from_value(&set), format, into_value(&bitmap)));
            require(hn_stored_from_bitmap(stored, from_value(&bitmap), format, into_value(&back)));
            assert(same_values(&set, &back));
        }
    }
    free(set.bytes);
    free(bitmap.bytes);
    free(back.bytes);
    hn_stored_destroy(stored);
}
