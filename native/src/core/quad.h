/* Four 32-bit numbers at once. Every x86-64 and aarch64 has these, so they need no twin. */
#ifndef HN_CORE_QUAD_H
#define HN_CORE_QUAD_H

#include <stdint.h>

typedef uint32_t hn_quad __attribute__((vector_size(16), may_alias));

/* All ones where the quad has the number, and 0 elsewhere. */
static inline hn_quad hn_quad_equals(hn_quad quad, uint32_t number) {
    return (hn_quad)(quad == (hn_quad){number, number, number, number});
}

/* The bits of all four together. */
static inline uint32_t hn_quad_or(hn_quad quad) {
    quad |= __builtin_shufflevector(quad, quad, 2, 3, 0, 1);
    return (quad | __builtin_shufflevector(quad, quad, 1, 0, 3, 2))[0];
}

#endif
