/* A growing array of counted bytes. A zeroed struct is an empty buffer. */
#ifndef HN_CORE_BUFFER_H
#define HN_CORE_BUFFER_H

#include "core/bytes.h"
#include "core/memory.h"

typedef struct {
    /* Aligned to a cache line, with HN_PADDING bytes beyond `capacity`. Growth moves it. */
    uint8_t *data;
    size_t size;
    size_t capacity;
} hn_buffer;

/* Makes room for `extra` bytes past `size`. Memory that is new to the buffer is zero. */
HN_MUST_CHECK hn_status hn_buffer_reserve(hn_buffer *buffer, hn_context *context, size_t extra);

/* The same for state that can be flushed: it may answer HN_OVER_BUDGET instead. */
HN_MUST_CHECK hn_status hn_buffer_admit(hn_buffer *buffer, hn_context *context, size_t extra);

/* Raises `size` to at least the given one, with zeroes: for arrays indexed by a dense id. */
HN_MUST_CHECK hn_status hn_buffer_extend(hn_buffer *buffer, hn_context *context, size_t size);

HN_MUST_CHECK hn_status hn_buffer_append(hn_buffer *buffer, hn_context *context, const void *bytes,
                                         size_t size);

/* Leaves an empty buffer that can be used again. */
void hn_buffer_free(hn_buffer *buffer, hn_context *context);

static inline uint8_t *hn_buffer_end(const hn_buffer *buffer) {
    return buffer->data + buffer->size;
}

/* After writing from hn_buffer_end onwards into reserved room. */
static inline void hn_buffer_set_end(hn_buffer *buffer, const uint8_t *end) {
    buffer->size = (size_t)(end - buffer->data);
}

#endif
