/* From a store's unordered keys to stored sets. */
#include "stored/sort.h"
#include "stored/workspace.h"

/* Sorting takes up to three times the room of its keys. This also keeps their numbers small. */
#define SHARE_OF_BUDGET 32
#define MOST_SORTED_BYTES ((size_t)16 << 20)

typedef struct {
    hn_stored *stored;
    hn_span kind;
    hn_value_sink sink;
    size_t sorted_bytes;
} builder;

static void forget_keys(hn_stored *stored) {
    stored->words.size = 0;
    stored->strings.size = 0;
    stored->string_ends.size = 0;
}

static hn_status send_sorted(const builder *build) {
    hn_stored *stored = build->stored;
    const size_t word_count = stored->words.size / sizeof(uint64_t);
    const size_t string_count = stored->string_ends.size / sizeof(size_t);
    stored->scratch.size = 0;
    HN_TRY(hn_buffer_reserve(&stored->scratch, stored->context,
                             (word_count + 2 * string_count) * sizeof(uint64_t)));
    uint64_t *scratch = (uint64_t *)stored->scratch.data;
    uint64_t *words = (uint64_t *)stored->words.data;
    HN_TRY(hn_writer_open(&stored->writer, stored->context, build->sink));

    hn_sort_words(words, scratch, word_count);
    HN_TRY(hn_writer_add_piece(&stored->writer, (hn_piece){.words = words, .count = word_count}));
    const hn_string_list list = {stored->strings.data, (const size_t *)stored->string_ends.data};
    hn_sort_strings(list, scratch, scratch + string_count, string_count);
    for (size_t i = 0; i < string_count; i++) {
        HN_TRY(hn_writer_add_string(&stored->writer, hn_string_at(list, scratch[i])));
    }
    forget_keys(stored);
    return hn_writer_end(&stored->writer, build->kind);
}

static hn_status make_room(const builder *build) {
    const hn_stored *stored = build->stored;
    const size_t held = stored->words.size + stored->strings.size + stored->string_ends.size;
    return held > build->sorted_bytes ? send_sorted(build) : HN_OK;
}

static hn_status gather(void *consumer, hn_keys *keys) {
    const builder *build = consumer;
    hn_stored *stored = build->stored;
    hn_context *context = stored->context;
    HN_TRY(make_room(build));
    for (hn_lane lane = 0; lane < HN_STRINGS; lane++) {
        HN_TRY(hn_buffer_append(&stored->words, context, keys->words[lane],
                                keys->counts[lane] * sizeof(uint64_t)));
    }
    for (size_t i = 0; i < keys->counts[HN_STRINGS]; i++) {
        const hn_span string = keys->strings[i];
        HN_TRY(make_room(build));
        HN_TRY(hn_buffer_append(&stored->strings, context, string.data, string.size));
        HN_TRY(
            hn_buffer_append(&stored->string_ends, context, &stored->strings.size, sizeof(size_t)));
    }
    return HN_OK;
}

hn_status hn_stored_build(hn_stored *stored, hn_store *store, uint32_t set, hn_span kind,
                          hn_value_sink sink) {
    const size_t share = hn_memory_budget(stored->context->memory) / SHARE_OF_BUDGET;
    builder build = {stored, kind, sink, share < MOST_SORTED_BYTES ? share : MOST_SORTED_BYTES};
    forget_keys(stored);
    HN_TRY(hn_store_visit(store, set, (hn_key_sink){gather, &build}));
    HN_TRY(send_sorted(&build));
    /* A query may build many sets side by side, and only small buffers are worth keeping. */
    hn_buffer *buffers[] = {&stored->words, &stored->strings, &stored->string_ends,
                            &stored->scratch};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        if (buffers[i]->capacity > build.sorted_bytes / 4) {
            hn_buffer_free(buffers[i], stored->context);
        }
    }
    return HN_OK;
}
