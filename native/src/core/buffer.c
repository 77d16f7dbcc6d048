#include "core/buffer.h"

#define SMALLEST_BLOCK ((size_t)256)
/* Past this size growth copies nothing, so small steps are cheap and waste less of the budget. */
#define DOUBLE_UP_TO ((size_t)1 << 20)

static size_t block_size(const hn_buffer *buffer) {
    return buffer->data == NULL ? 0 : buffer->capacity + HN_PADDING;
}

static bool has_room(const hn_buffer *buffer, size_t extra) {
    return buffer->data != NULL && extra <= buffer->capacity - buffer->size;
}

static size_t next_block_size(const hn_buffer *buffer, size_t extra) {
    const size_t block = block_size(buffer);
    const size_t stepped = block < DOUBLE_UP_TO ? 2 * block : block + block / 4;
    const size_t needed = buffer->size + extra + HN_PADDING;
    const size_t next = needed > stepped ? needed : stepped;
    return next > SMALLEST_BLOCK ? next : SMALLEST_BLOCK;
}

hn_status hn_buffer_reserve(hn_buffer *buffer, hn_context *context, size_t extra) {
    if (has_room(buffer, extra)) {
        return HN_OK;
    }
    const size_t next = next_block_size(buffer, extra);
    void *data = buffer->data;
    HN_TRY(hn_grow(context, &data, block_size(buffer), next));
    buffer->data = data;
    buffer->capacity = next - HN_PADDING;
    return HN_OK;
}

hn_status hn_buffer_admit(hn_buffer *buffer, hn_context *context, size_t extra) {
    if (has_room(buffer, extra)) {
        return HN_OK;
    }
    HN_TRY(hn_admit(context, next_block_size(buffer, extra) - block_size(buffer)));
    return hn_buffer_reserve(buffer, context, extra);
}

hn_status hn_buffer_extend(hn_buffer *buffer, hn_context *context, size_t size) {
    if (size > buffer->size) {
        HN_TRY(hn_buffer_reserve(buffer, context, size - buffer->size));
        memset(hn_buffer_end(buffer), 0, size - buffer->size);
        buffer->size = size;
    }
    return HN_OK;
}

hn_status hn_buffer_append(hn_buffer *buffer, hn_context *context, const void *bytes, size_t size) {
    HN_TRY(hn_buffer_reserve(buffer, context, size));
    memcpy(hn_buffer_end(buffer), bytes, size);
    buffer->size += size;
    return HN_OK;
}

void hn_buffer_free(hn_buffer *buffer, hn_context *context) {
    hn_free(context, buffer->data, block_size(buffer));
    *buffer = (hn_buffer){0};
}
