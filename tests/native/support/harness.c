#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint64_t state;
static char folder[4096];

void seed_random(uint64_t seed) {
    state = seed;
}

uint64_t random_word(void) {
    state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t word = (state ^ (state >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
    return word ^ (word >> 31);
}

uint64_t random_below(uint64_t bound) {
    return random_word() % bound;
}

void open_context(hn_context *context, size_t budget) {
    hn_memory *memory = hn_memory_create(budget);
    assert_non_null(memory);
    hn_context_init(context, memory);
    hn_memory_release(memory);
}

void close_context(hn_context *context) {
    assert_int_equal(context->used, 0);
    hn_context_finish(context);
}

static void remove_folder(void) {
    if (rmdir(folder) != 0) {
        perror(folder);
        _exit(1);
    }
}

const char *scratch_folder(void) {
    if (folder[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/hn-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_folder), 0);
    }
    return folder;
}
