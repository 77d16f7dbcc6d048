/* Reading a caller's value through a window, and writing one in parts. */
#ifndef HN_STORED_IO_H
#define HN_STORED_IO_H

#include "stored/stored.h"

/* The low `size` bytes of a number, little-endian. Returns the end of what it wrote. */
static inline uint8_t *hn_put_number(uint8_t *to, uint64_t number, size_t size) {
    memcpy(to, &number, size);
    return to + size;
}

static inline uint64_t hn_number_at(const uint8_t *from, size_t size) {
    uint64_t number = 0;
    memcpy(&number, from, size);
    return number;
}

/* Zeroed, it is ready to be opened. It can be opened again and again. */
typedef struct {
    hn_context *context;
    hn_remote_bytes source;
    /* What messages call the value. */
    const char *name;
    /* The part of the window that is yet to be taken, and the source's offset just past it. */
    hn_span ahead;
    size_t fetched;
    size_t end;
    hn_buffer window;
} hn_input;

void hn_input_open(hn_input *in, hn_context *context, hn_remote_bytes source, const char *name);
/* Goes on from `from`, and fetches nothing past `end`. Both are within the source. */
void hn_input_select(hn_input *in, size_t from, size_t end);

static inline size_t hn_input_offset(const hn_input *in) {
    return in->fetched - in->ahead.size;
}

static inline size_t hn_input_left(const hn_input *in) {
    return in->end - hn_input_offset(in);
}

/* Records that the value is damaged, and gives HN_INVALID. */
#define hn_damaged(in, fault)                                                                      \
    hn_fail((in)->context, HN_INVALID, "the %s is damaged: %s", (in)->name, fault)

/* Brings at least `size` bytes into `ahead`, or all that are left. */
HN_MUST_CHECK hn_status hn_input_fetch(hn_input *in, size_t size);

/* The bytes are followed by padding, and are valid until the next call on `in`. */
HN_MUST_CHECK static inline hn_status hn_input_take(hn_input *in, size_t size, hn_span *taken) {
    if (size > in->ahead.size && size <= hn_input_left(in)) {
        HN_TRY(hn_input_fetch(in, size));
    }
    return hn_take_bytes(&in->ahead, size, taken) ? HN_OK : hn_damaged(in, "it ends too early");
}

HN_MUST_CHECK static inline hn_status hn_input_number(hn_input *in, size_t size, uint64_t *number) {
    hn_span bytes = {0};
    HN_TRY(hn_input_take(in, size, &bytes));
    *number = hn_low_bytes(hn_load64(bytes.data), size);
    return HN_OK;
}

HN_MUST_CHECK static inline hn_status hn_input_varint(hn_input *in, uint64_t *number) {
    if (in->ahead.size < HN_VARINT_MAX && in->fetched < in->end) {
        HN_TRY(hn_input_fetch(in, HN_VARINT_MAX));
    }
    return hn_take_varint(&in->ahead, number) ? HN_OK : hn_damaged(in, "a number has no end");
}

/* Append to `held`, and flush now and then. Zeroed, it is ready to be opened. */
typedef struct {
    hn_context *context;
    hn_value_sink sink;
    size_t sent;
    hn_buffer held;
} hn_output;

HN_MUST_CHECK hn_status hn_output_open(hn_output *out, hn_context *context, hn_value_sink sink);

static inline size_t hn_output_size(const hn_output *out) {
    return out->sent + out->held.size;
}

static inline bool hn_output_is_full(const hn_output *out) {
    return out->held.size >= (size_t)128 << 10;
}

HN_MUST_CHECK hn_status hn_output_flush(hn_output *out);
/* Puts bytes in at any offset up to the size so far. */
HN_MUST_CHECK hn_status hn_output_insert(hn_output *out, size_t offset, hn_span bytes);
HN_MUST_CHECK hn_status hn_output_end(hn_output *out);

#endif
