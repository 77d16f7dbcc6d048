#include "key/window.h"

/* The keys may spread this far, and further for each group. */
#define FREE_SPREAD ((size_t)2048)
#define SPREAD_FOR_A_GROUP 4

static size_t bytes_for(size_t size) {
    return (size + 1) * sizeof(uint32_t);
}

static bool covers(const hn_window *window, int64_t key) {
    return (uint64_t)key - window->base < window->size;
}

hn_status hn_window_fit(hn_window *window, hn_context *context, size_t groups) {
    const uint64_t spread = (uint64_t)window->most - (uint64_t)window->least;
    if (!window->has_keys || spread > FREE_SPREAD + SPREAD_FOR_A_GROUP * groups ||
        (covers(window, window->least) && covers(window, window->most))) {
        return HN_OK;
    }
    /* With room on both sides, keys that keep rising or falling move it ever more rarely. */
    const size_t size = 2 * spread + 1;
    if (hn_admit(context, bytes_for(size)) != HN_OK) {
        return HN_OK;
    }
    void *marks = NULL;
    HN_TRY(hn_alloc(context, bytes_for(size), &marks));
    hn_free(context, window->marks, bytes_for(window->size));
    window->marks = marks;
    window->base = (uint64_t)window->least - spread / 2;
    window->size = size;
    return HN_OK;
}

void hn_window_clear(hn_window *window, hn_context *context) {
    hn_free(context, window->marks, bytes_for(window->size));
    *window = (hn_window){0};
}

bool hn_window_find(const hn_window *window, const int64_t *keys, size_t count, uint32_t *ids) {
    const hn_window held = *window;
    uint32_t all = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t place = (uint64_t)keys[i] - held.base;
        ids[i] = held.marks[place < held.size ? place : held.size] - 1;
        all |= ids[i];
    }
    /* No group's number has its top bit set. */
    return all != HN_NO_GROUP;
}
