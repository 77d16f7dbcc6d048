/* What every kernel test needs: cmocka, a seeded generator, and a context that must end empty. */
#ifndef HN_TESTS_HARNESS_H
#define HN_TESTS_HARNESS_H

#include "core/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define MEGABYTE ((size_t)1 << 20)
#define AMPLE_BUDGET (1024 * MEGABYTE)

#define assert_ok(call) assert_int_equal(call, HN_OK)

void seed_random(uint64_t seed);
uint64_t random_word(void);
uint64_t random_below(uint64_t bound);

void open_context(hn_context *context, size_t budget);
/* Fails the test if anything is still allocated. */
void close_context(hn_context *context);

/* A private folder, which must be empty again when the program ends. */
const char *scratch_folder(void);

#endif
