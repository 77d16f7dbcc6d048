/* Little-endian words and varints, and a bounds-checked reader for bytes that we do not trust. */
#ifndef HN_CORE_BYTES_H
#define HN_CORE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "formats are written by plain stores");

#define HN_VARINT_MAX 10
/* Buffers and columns allow this many bytes to be touched past their end, for wide loads. */
#define HN_PADDING 32

typedef struct {
    const uint8_t *data;
    size_t size;
} hn_span;

static inline uint64_t hn_load64(const uint8_t *from) {
    uint64_t word = 0;
    memcpy(&word, from, sizeof word);
    return word;
}

static inline void hn_store64(uint8_t *to, uint64_t word) {
    memcpy(to, &word, sizeof word);
}

/* Keeps the first `count` bytes of a word, for a count of 0 to 8. */
static inline uint64_t hn_low_bytes(uint64_t word, size_t count) {
    return count >= 8 ? word : word & ((UINT64_C(1) << (8 * count)) - 1);
}

/* For strings of 8 bytes or more. Short ones are compared without a call. */
static inline bool hn_same_bytes(hn_span a, hn_span b) {
    const size_t last = b.size - sizeof(uint64_t);
    if (a.size != b.size) {
        return false;
    }
    if (last > 2 * sizeof(uint64_t)) {
        return memcmp(a.data, b.data, b.size) == 0;
    }
    return ((hn_load64(a.data) ^ hn_load64(b.data)) |
            (hn_load64(a.data + last / 2) ^ hn_load64(b.data + last / 2)) |
            (hn_load64(a.data + last) ^ hn_load64(b.data + last))) == 0;
}

/* Both sides are followed by padding, so that a short string is copied without a call. */
static inline void hn_copy_padded(uint8_t *to, hn_span from) {
    if (from.size <= HN_PADDING) {
        memcpy(to, from.data, HN_PADDING);
    } else {
        memcpy(to, from.data, from.size);
    }
}

static inline uint64_t hn_zigzag(int64_t value) {
    return ((uint64_t)value << 1) ^ (0 - ((uint64_t)value >> 63));
}

static inline int64_t hn_unzigzag(uint64_t value) {
    return (int64_t)((value >> 1) ^ (0 - (value & 1)));
}

/* Returns the end of what it wrote. */
static inline uint8_t *hn_put_varint(uint8_t *to, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *to++ = (uint8_t)(value | 0x80);
    }
    *to++ = (uint8_t)value;
    return to;
}

/* Writes the length, then the bytes. */
static inline uint8_t *hn_put_span(uint8_t *to, hn_span span) {
    to = hn_put_varint(to, span.size);
    memcpy(to, span.data, span.size);
    return to + span.size;
}

/* Each hn_take_* consumes from the front of `in`, or returns false where `in` is too short. */
static inline bool hn_take_bytes(hn_span *in, size_t size, hn_span *taken) {
    if (size > in->size) {
        return false;
    }
    *taken = (hn_span){in->data, size};
    in->data += size;
    in->size -= size;
    return true;
}

static inline bool hn_take_byte(hn_span *in, uint8_t *byte) {
    hn_span taken;
    if (!hn_take_bytes(in, 1, &taken)) {
        return false;
    }
    *byte = taken.data[0];
    return true;
}

static inline bool hn_take_varint(hn_span *in, uint64_t *value) {
    *value = 0;
    uint8_t byte = 0;
    for (unsigned shift = 0; shift < 64 && hn_take_byte(in, &byte); shift += 7) {
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

static inline bool hn_take_span(hn_span *in, hn_span *span) {
    uint64_t size = 0;
    return hn_take_varint(in, &size) && hn_take_bytes(in, size, span);
}

#endif
