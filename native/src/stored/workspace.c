#include "stored/workspace.h"

hn_status hn_stored_create(hn_context *context, hn_stored **stored) {
    HN_TRY(hn_alloc(context, sizeof **stored, (void **)stored));
    (*stored)->context = context;
    hn_sets_init(&(*stored)->unpacked.keys, context);
    return HN_OK;
}

void hn_stored_destroy(hn_stored *stored) {
    if (stored == NULL) {
        return;
    }
    hn_context *context = stored->context;
    hn_sets_clear(&stored->unpacked.keys);
    hn_writer_free(&stored->writer, context);
    hn_reader_free(&stored->reader, context);
    for (size_t i = 0; i < stored->operands.size / sizeof(hn_reader); i++) {
        hn_reader_free((hn_reader *)stored->operands.data + i, context);
    }
    if (stored->keys.size > 0) {
        hn_keys_free((hn_keys *)stored->keys.data, context);
    }
    hn_buffer *buffers[] = {
        &stored->operands, &stored->merges,  &stored->words, &stored->strings, &stored->string_ends,
        &stored->scratch,  &stored->indexes, &stored->marks, &stored->keys,    &stored->directory};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        hn_buffer_free(buffers[i], context);
    }
    hn_free(context, stored, sizeof *stored);
}

hn_status hn_stored_count(hn_stored *stored, hn_remote_bytes set, uint64_t *count) {
    HN_TRY(hn_reader_open(&stored->reader, stored->context, set));
    *count = stored->reader.header.count;
    return HN_OK;
}
