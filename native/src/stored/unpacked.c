#include "stored/unpacked.h"

/* A look-up in the bytes costs about as much as unpacking this many keys. */
#define KEYS_FOR_A_SEARCH 8
#define FEWEST_SEARCHES 256

typedef struct {
    hn_sets *sets;
    hn_keys *batch;
    /* What the context may hold. */
    size_t limit;
} filler;

static hn_status add_batch(const filler *to) {
    const hn_status status = hn_sets_insert(to->sets, to->batch);
    hn_keys_clear(to->batch);
    return status == HN_OK && to->sets->source.context->used > to->limit ? HN_OVER_BUDGET : status;
}

static hn_status add_words(void *visitor, const uint64_t *words, size_t count) {
    const filler *to = visitor;
    for (size_t i = 0; i < count; i++) {
        hn_keys_add_word(to->batch, words[i], 0);
        if ((i + 1) % HN_BATCH_ROWS == 0 || i + 1 == count) {
            HN_TRY(add_batch(to));
        }
    }
    return HN_OK;
}

static hn_status add_string(void *visitor, hn_span string) {
    const filler *to = visitor;
    hn_keys_add_string(to->batch, string, 0);
    return add_batch(to);
}

static hn_status unpack(hn_sets *sets, hn_reader *reader, hn_keys *batch, hn_buffer *scratch) {
    hn_context *context = sets->source.context;
    const size_t room = hn_memory_budget(context->memory) / 2;
    if (reader->header.count > room / sizeof(uint32_t)) {
        return HN_OVER_BUDGET;
    }
    filler to = {sets, batch, context->used + room};
    hn_keys_clear(batch);
    HN_TRY(hn_reader_open(reader, context, reader->in.source));
    HN_TRY(hn_reader_start(reader));
    return hn_reader_visit(reader, scratch, (hn_key_visitor){add_words, add_string, &to});
}

hn_status hn_unpacked_consider(hn_unpacked *unpacked, hn_reader *reader, size_t count,
                               hn_keys *batch, hn_buffer *scratch) {
    if (!hn_same_set(unpacked->of, hn_reader_identity(reader))) {
        if (unpacked->state == HN_UNPACKED) {
            hn_sets_clear(&unpacked->keys);
        }
        unpacked->of = hn_reader_identity(reader);
        unpacked->state = HN_STILL_PACKED;
        unpacked->searches = 0;
    }
    unpacked->searches += count;
    hn_status status = HN_OK;
    if (unpacked->state == HN_UNPACKED) {
        const hn_context *context = unpacked->keys.source.context;
        status = context->used > hn_memory_budget(context->memory) ? HN_OVER_BUDGET : HN_OK;
    } else if (unpacked->state == HN_STILL_PACKED &&
               unpacked->searches > FEWEST_SEARCHES + reader->header.count / KEYS_FOR_A_SEARCH) {
        unpacked->state = HN_UNPACKED;
        status = unpack(&unpacked->keys, reader, batch, scratch);
    }
    if (status != HN_OK) {
        hn_sets_clear(&unpacked->keys);
        unpacked->state = HN_TOO_LARGE;
    }
    return status == HN_OVER_BUDGET ? HN_OK : status;
}
