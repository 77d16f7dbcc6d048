/*
 * A key's bytes: for a lone integer column, its 8 bytes, or none for NULL. Otherwise a bit for
 * each NULL column, then the tuple of the others.
 */
#include "key/groups.h"

#include "core/cpu.h"
#include "core/hash.h"
#include "core/quad.h"
#include "key/tuple.h"
#include "key/window.h"

#define FIRST_LOG2_LINES 10
#define MOST_GROUPS ((size_t)1 << 30)
/* The keys of up to this many groups stay in the processor's cache without help. */
#define CACHED_GROUPS 16384
#define IN_LINE 4
#define ROUND ((size_t)64)

/* A cache line of slots, which fill from the front. A full line overflows into the next. */
typedef struct {
    /* The halves of a tag: the key itself up to 8 bytes, which settles equality, else its hash. */
    hn_quad lows;
    hn_quad highs;
    hn_quad sizes;
    /* The group + 1, so that 0 marks a free slot. */
    hn_quad marks;
} line;

struct hn_groups {
    hn_context *context;
    uint64_t seed;
    size_t count;
    line *lines;
    unsigned log2_lines;
    hn_buffer keys;
    /* A uint64_t for each group: where its key ends in `keys`. */
    hn_buffer key_ends;
    hn_window window;

    hn_buffer encoded;
    hn_span batch_keys[HN_BATCH_ROWS];
    uint64_t batch_tags[HN_BATCH_ROWS];
    size_t width;
    hn_column_kind kinds[];
};

static size_t struct_size(size_t width) {
    return sizeof(hn_groups) + width * sizeof(hn_column_kind);
}

static bool is_lone_integer(const hn_groups *groups) {
    return groups->width == 1 && groups->kinds[0] == HN_COLUMN_LONG;
}

static size_t null_bits_size(size_t width) {
    return (width + 7) / 8;
}

hn_status hn_groups_create(hn_context *context, const hn_column_kind *kinds, size_t width,
                           hn_groups **groups) {
    HN_TRY(hn_alloc(context, struct_size(width), (void **)groups));
    (*groups)->context = context;
    (*groups)->seed = hn_fresh_seed();
    (*groups)->width = width;
    for (size_t i = 0; i < width; i++) {
        (*groups)->kinds[i] = kinds[i];
    }
    return HN_OK;
}

void hn_groups_clear(hn_groups *groups) {
    hn_free(groups->context, groups->lines, sizeof(line) << groups->log2_lines);
    hn_buffer_free(&groups->keys, groups->context);
    hn_buffer_free(&groups->key_ends, groups->context);
    hn_window_clear(&groups->window, groups->context);
    groups->lines = NULL;
    groups->log2_lines = 0;
    groups->count = 0;
}

void hn_groups_destroy(hn_groups *groups) {
    if (groups != NULL) {
        hn_groups_clear(groups);
        hn_buffer_free(&groups->encoded, groups->context);
        hn_free(groups->context, groups, struct_size(groups->width));
    }
}

size_t hn_groups_count(const hn_groups *groups) {
    return groups->count;
}

hn_span hn_groups_key(const hn_groups *groups, uint32_t id) {
    const uint64_t *ends = (const uint64_t *)groups->key_ends.data;
    const uint64_t start = id == 0 ? 0 : ends[id - 1];
    return (hn_span){groups->keys.data + start, ends[id] - start};
}

static inline line *home_of(const hn_groups *groups, uint64_t tag) {
    return &groups->lines[hn_slot_hash(tag, groups->seed) >> (64 - groups->log2_lines)];
}

static inline line *next_line(const hn_groups *groups, line *at) {
    return at + 1 == groups->lines + ((size_t)1 << groups->log2_lines) ? groups->lines : at + 1;
}

static inline bool is_full(const line *at) {
    return at->marks[IN_LINE - 1] != 0;
}

static inline void fill_slot(const hn_groups *groups, uint64_t tag, uint32_t size, uint32_t mark) {
    line *at = home_of(groups, tag);
    while (is_full(at)) {
        at = next_line(groups, at);
    }
    const hn_quad empty = hn_quad_equals(at->marks, 0);
    const hn_quad first = empty & ~__builtin_shufflevector(empty, (hn_quad){0}, 4, 0, 1, 2);
    at->lows |= first & (uint32_t)tag;
    at->highs |= first & (uint32_t)(tag >> 32);
    at->sizes |= first & size;
    at->marks |= first & mark;
}

static hn_status grow_lines(hn_groups *groups) {
    line *old = groups->lines;
    const size_t old_count = old == NULL ? 0 : (size_t)1 << groups->log2_lines;
    const unsigned log2_lines = old == NULL ? FIRST_LOG2_LINES : groups->log2_lines + 1;
    HN_TRY(hn_admit(groups->context, sizeof(line) << log2_lines));
    HN_TRY(hn_alloc(groups->context, sizeof(line) << log2_lines, (void **)&groups->lines));
    groups->log2_lines = log2_lines;
    for (size_t i = 0; i < old_count; i++) {
        for (size_t slot = 0; slot < IN_LINE && old[i].marks[slot] != 0; slot++) {
            fill_slot(groups, (uint64_t)old[i].highs[slot] << 32 | old[i].lows[slot],
                      old[i].sizes[slot], old[i].marks[slot]);
        }
    }
    hn_free(groups->context, old, old_count * sizeof(line));
    return HN_OK;
}

/* Makes sure that `count` new groups, with `key_bytes` between them, need no allocation. */
static hn_status reserve(hn_groups *groups, size_t count, size_t key_bytes) {
    if (groups->count + count > MOST_GROUPS) {
        return hn_fail(groups->context, HN_INVALID, "one task cannot hold over %zu groups at once",
                       MOST_GROUPS);
    }
    if (groups->lines == NULL || groups->count + count > (size_t)IN_LINE / 2
                                                             << groups->log2_lines) {
        HN_TRY(grow_lines(groups));
    }
    HN_TRY(hn_buffer_admit(&groups->keys, groups->context, key_bytes));
    return hn_buffer_admit(&groups->key_ends, groups->context, count * sizeof(uint64_t));
}

HN_ALWAYS_INLINE uint64_t tag_of(const hn_groups *groups, hn_span key) {
    return key.size <= sizeof(uint64_t) ? hn_low_bytes(hn_load64(key.data), key.size)
                                        : hn_slot_hash_bytes(key, groups->seed);
}

static uint32_t add_group(hn_groups *groups, uint64_t tag, hn_span key) {
    memcpy(hn_buffer_end(&groups->keys), key.data, key.size);
    groups->keys.size += key.size;
    hn_store64(hn_buffer_end(&groups->key_ends), groups->keys.size);
    groups->key_ends.size += sizeof(uint64_t);
    fill_slot(groups, tag, (uint32_t)key.size, (uint32_t)groups->count + 1);
    return (uint32_t)groups->count++;
}

/* The marks of the slots with this tag and size, and 0 for the others. */
static inline hn_quad marks_of(const line *at, uint64_t tag, size_t size) {
    return at->marks & hn_quad_equals(at->lows, (uint32_t)tag) &
           hn_quad_equals(at->highs, (uint32_t)(tag >> 32)) &
           hn_quad_equals(at->sizes, (uint32_t)size);
}

/* For an id from marks_of, or from several of them together. */
static inline bool is_group_of(const hn_groups *groups, uint32_t id, hn_span key) {
    if (id >= groups->count || key.size <= sizeof(uint64_t)) {
        return id < groups->count;
    }
    return hn_same_bytes(hn_groups_key(groups, id), key);
}

static inline bool find(const hn_groups *groups, uint64_t tag, hn_span key, uint32_t *id) {
    for (line *at = home_of(groups, tag);; at = next_line(groups, at)) {
        const hn_quad marks = marks_of(at, tag, key.size);
        for (size_t slot = 0; hn_quad_or(marks) != 0 && slot < IN_LINE; slot++) {
            *id = marks[slot] - 1;
            if (is_group_of(groups, *id, key)) {
                return true;
            }
        }
        if (!is_full(at)) {
            return false;
        }
    }
}

static uint32_t find_or_add(hn_groups *groups, uint64_t tag, hn_span key) {
    uint32_t id = 0;
    return find(groups, tag, key, &id) ? id : add_group(groups, tag, key);
}

/*
 * Looks only in each key's own line, and gives HN_NO_GROUP where it is not there. With no branch on
 * that, many look-ups are under way at once. Without `keys`, all are integers.
 */
HN_ALWAYS_INLINE void guess_ids(const hn_groups *groups, const uint64_t *tags, const hn_span *keys,
                                size_t rows, uint32_t *restrict ids) {
    const line *homes[HN_BATCH_ROWS];
    for (size_t next = 0; next < rows + ROUND; next += ROUND) {
        for (size_t row = next; row < next + ROUND && row < rows; row++) {
            homes[row] = home_of(groups, tags[row]);
            __builtin_prefetch(homes[row]);
        }
        for (size_t row = next < ROUND ? 0 : next - ROUND; row < next && row < rows; row++) {
            const size_t size = keys == NULL ? sizeof(int64_t) : keys[row].size;
            ids[row] = hn_quad_or(marks_of(homes[row], tags[row], size)) - 1;
        }
    }
}

static hn_status assign_integers(hn_groups *groups, hn_column column, size_t rows, uint32_t *ids) {
    HN_TRY(reserve(groups, rows, rows * sizeof(int64_t)));
    HN_TRY(hn_window_fit(&groups->window, groups->context, groups->count));
    const uint64_t *tags = (const uint64_t *)column.longs;
    if (groups->window.size == 0) {
        guess_ids(groups, tags, NULL, rows, ids);
    } else if (!hn_window_find(&groups->window, column.longs, rows, ids)) {
        for (size_t row = 0; row < rows; row++) {
            if (ids[row] == HN_NO_GROUP) {
                __builtin_prefetch(home_of(groups, tags[row]));
            }
        }
    } else if (column.nulls == NULL) {
        return HN_OK;
    }
    for (size_t row = 0; row < rows; row++) {
        const uint8_t *bytes = (const uint8_t *)&tags[row];
        if (hn_column_is_null(&column, row)) {
            ids[row] = find_or_add(groups, 0, (hn_span){bytes, 0});
        } else if (!HN_LIKELY(ids[row] != HN_NO_GROUP)) {
            ids[row] = find_or_add(groups, tags[row], (hn_span){bytes, sizeof(int64_t)});
            hn_window_tell(&groups->window, column.longs[row], ids[row]);
        }
    }
    return HN_OK;
}

static uint8_t *put_null_bits(uint8_t *to, const hn_batch *keys, size_t row) {
    unsigned bits = 0;
    for (size_t i = 0; i < keys->width; i++) {
        bits |= (unsigned)hn_column_is_null(&keys->columns[i], row) << (i % 8);
        if (i % 8 == 7 || i + 1 == keys->width) {
            *to++ = (uint8_t)bits;
            bits = 0;
        }
    }
    return to;
}

/* In two passes, since the second needs what the first has fetched. */
static void prefetch_keys(const hn_groups *groups, const uint32_t *ids, size_t rows) {
    const uint64_t *ends = (const uint64_t *)groups->key_ends.data;
    for (size_t row = 0; row < rows; row++) {
        __builtin_prefetch(&ends[ids[row] < groups->count ? ids[row] : 0]);
    }
    for (size_t row = 0; row < rows; row++) {
        __builtin_prefetch(groups->keys.data + ends[ids[row] < groups->count ? ids[row] : 0] - 1);
    }
}

/* Leaves the keys' tags in `batch_tags`. There are lines. */
static void guess_tuples(hn_groups *groups, const hn_span *keys, size_t rows, uint32_t *ids) {
    for (size_t row = 0; row < rows; row++) {
        groups->batch_tags[row] = tag_of(groups, keys[row]);
    }
    guess_ids(groups, groups->batch_tags, keys, rows, ids);
    if (groups->count > CACHED_GROUPS) {
        prefetch_keys(groups, ids, rows);
    }
}

static hn_status assign_tuples(hn_groups *groups, const hn_batch *keys, uint32_t *ids) {
    const size_t rows = keys->rows;
    const size_t bound = hn_tuples_bound(keys) + rows * null_bits_size(keys->width);
    HN_TRY(hn_buffer_reserve(&groups->encoded, groups->context, bound));
    uint8_t *at = groups->encoded.data;
    for (size_t row = 0; row < rows; row++) {
        const uint8_t *start = at;
        at = hn_put_tuple(put_null_bits(at, keys, row), keys, row);
        groups->batch_keys[row] = (hn_span){start, (size_t)(at - start)};
    }
    HN_TRY(reserve(groups, rows, (size_t)(at - groups->encoded.data)));
    guess_tuples(groups, groups->batch_keys, rows, ids);
    for (size_t row = 0; row < rows; row++) {
        if (!HN_LIKELY(is_group_of(groups, ids[row], groups->batch_keys[row]))) {
            ids[row] = find_or_add(groups, groups->batch_tags[row], groups->batch_keys[row]);
        }
    }
    return HN_OK;
}

hn_status hn_groups_assign(hn_groups *groups, const hn_batch *keys, uint32_t *ids) {
    bool matches = keys->width == groups->width;
    for (size_t i = 0; matches && i < keys->width; i++) {
        matches = keys->columns[i].kind == groups->kinds[i];
    }
    if (!matches) {
        return hn_fail(groups->context, HN_INVALID, "a batch has the wrong key columns");
    }
    if (keys->rows == 0) {
        return HN_OK;
    }
    if (groups->width == 0) {
        static const uint8_t padding[HN_PADDING];
        memset(ids, 0, keys->rows * sizeof *ids);
        return hn_groups_intern(groups, (hn_span){padding, 0}, ids);
    }
    return is_lone_integer(groups) ? assign_integers(groups, keys->columns[0], keys->rows, ids)
                                   : assign_tuples(groups, keys, ids);
}

hn_status hn_groups_intern(hn_groups *groups, hn_span key, uint32_t *id) {
    HN_TRY(reserve(groups, 1, key.size));
    *id = find_or_add(groups, tag_of(groups, key), key);
    return HN_OK;
}

bool hn_groups_find(const hn_groups *groups, hn_span key, uint32_t *id) {
    return groups->lines != NULL && find(groups, tag_of(groups, key), key, id);
}

void hn_groups_find_most(hn_groups *groups, const hn_span *keys, size_t count, uint32_t *ids) {
    if (groups->lines != NULL) {
        guess_tuples(groups, keys, count, ids);
    }
    for (size_t i = 0; i < count; i++) {
        if (groups->lines == NULL || !is_group_of(groups, ids[i], keys[i])) {
            ids[i] = HN_NO_GROUP;
        }
    }
}

static hn_status damaged_key(const hn_groups *groups) {
    return hn_fail(groups->context, HN_INVALID, "a partial count holds a damaged group key");
}

/* Interned keys came from another task, so they are checked here, where they are first read. */
static hn_status put_tuple(const hn_groups *groups, hn_span key, hn_rows *rows) {
    hn_span null_bits;
    if (!hn_take_bytes(&key, null_bits_size(groups->width), &null_bits)) {
        return damaged_key(groups);
    }
    for (size_t i = 0; i < groups->width; i++) {
        uint64_t integer = 0;
        hn_span bytes;
        if ((null_bits.data[i / 8] >> (i % 8)) & 1) {
            hn_rows_put_null(rows, i);
        } else if (groups->kinds[i] == HN_COLUMN_LONG && hn_take_varint(&key, &integer)) {
            hn_rows_put_long(rows, i, hn_unzigzag(integer));
        } else if (groups->kinds[i] == HN_COLUMN_BYTES && hn_take_span(&key, &bytes)) {
            HN_TRY(hn_rows_put_bytes(rows, i, bytes));
        } else {
            return damaged_key(groups);
        }
    }
    return key.size == 0 ? HN_OK : damaged_key(groups);
}

hn_status hn_groups_put_key(const hn_groups *groups, uint32_t id, hn_rows *rows) {
    const hn_span key = hn_groups_key(groups, id);
    if (!is_lone_integer(groups)) {
        return put_tuple(groups, key, rows);
    }
    if (key.size == 0) {
        hn_rows_put_null(rows, 0);
    } else if (key.size == sizeof(int64_t)) {
        hn_rows_put_long(rows, 0, (int64_t)hn_load64(key.data));
    } else {
        return damaged_key(groups);
    }
    return HN_OK;
}
