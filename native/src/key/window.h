/*
 * A shortcut to the groups of integer keys that lie close together, as days and ids do: an array
 * indexed by the key. It holds only what it was told since it last moved. Zeroed, it is empty.
 */
#ifndef HN_KEY_WINDOW_H
#define HN_KEY_WINDOW_H

#include "core/ids.h"
#include "core/memory.h"

typedef struct {
    /* For each key from `base` on, its group + 1, or 0. One more 0 stands for all other keys. */
    uint32_t *marks;
    uint64_t base;
    size_t size;
    /* Of all the keys that it was told, if any. */
    bool has_keys;
    int64_t least;
    int64_t most;
} hn_window;

/* Moves it over all keys so far, if their `groups` are dense enough and the budget has room. */
HN_MUST_CHECK hn_status hn_window_fit(hn_window *window, hn_context *context, size_t groups);

void hn_window_clear(hn_window *window, hn_context *context);

/* For a window with a size. Writes each key's group or HN_NO_GROUP, and says if all have one. */
bool hn_window_find(const hn_window *window, const int64_t *keys, size_t count, uint32_t *ids);

static inline void hn_window_tell(hn_window *window, int64_t key, uint32_t id) {
    window->least = window->has_keys && window->least < key ? window->least : key;
    window->most = window->has_keys && window->most > key ? window->most : key;
    window->has_keys = true;
    if ((uint64_t)key - window->base < window->size) {
        window->marks[(uint64_t)key - window->base] = id + 1;
    }
}

#endif
