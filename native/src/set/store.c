#include "set/store.h"

#include "set/spill.h"

#define PARTIAL_PIECE ((size_t)128 << 10)
/* Above any that we write: a scan ends its batch at the first long key. */
#define LARGEST_BLOCK ((size_t)1 << 30)
/* A range of hashes that holds a few huge keys cannot be halved until it fits. */
#define NARROWEST_RANGE (HN_HASH_RANGE_END >> 12)

struct hn_store {
    hn_context *context;
    hn_sets sets;
    hn_spill spill;
    /* A spill may interrupt the adding of `incoming`, so scans have a batch of their own. */
    hn_keys incoming;
    hn_keys scanned;
    hn_buffer partial;
    char spill_folder[];
};

static size_t struct_size(const char *spill_folder) {
    return sizeof(hn_store) + strlen(spill_folder) + 1;
}

hn_status hn_store_create(hn_context *context, const char *spill_folder, hn_store **store) {
    HN_TRY(hn_alloc(context, struct_size(spill_folder), (void **)store));
    hn_store *created = *store;
    created->context = context;
    memcpy(created->spill_folder, spill_folder, strlen(spill_folder) + 1);
    hn_sets_init(&created->sets, context);
    hn_spill_init(&created->spill, context, created->spill_folder);
    return HN_OK;
}

void hn_store_clear(hn_store *store) {
    hn_sets_clear(&store->sets);
    hn_spill_clear(&store->spill);
}

void hn_store_destroy(hn_store *store) {
    if (store != NULL) {
        hn_store_clear(store);
        hn_keys_free(&store->incoming, store->context);
        hn_buffer_free(&store->partial, store->context);
        hn_free(store->context, store, struct_size(store->spill_folder));
    }
}

void hn_store_reset(hn_store *store, uint32_t set) {
    hn_sets_reset(&store->sets, set);
    hn_spill_forget(&store->spill, set);
}

bool hn_store_is_spilled(const hn_store *store, uint32_t set) {
    return hn_spill_holds(&store->spill, set);
}

static hn_status spill_everything(hn_store *store) {
    HN_TRY(hn_spill_write(&store->spill, &store->sets, &store->scanned));
    hn_sets_clear(&store->sets);
    return HN_OK;
}

static hn_status insert_in_memory(void *consumer, hn_keys *keys) {
    return hn_sets_insert(&((hn_store *)consumer)->sets, keys);
}

static hn_status insert_or_spill(void *consumer, hn_keys *keys) {
    hn_store *store = consumer;
    hn_status status = insert_in_memory(store, keys);
    if (status == HN_OVER_BUDGET) {
        HN_TRY(spill_everything(store));
        store->context->overdraft = true;
        status = insert_in_memory(store, keys);
        store->context->overdraft = false;
    }
    return status;
}

hn_key_sink hn_store_sink(hn_store *store) {
    return (hn_key_sink){insert_or_spill, store};
}

hn_status hn_store_add(hn_store *store, const hn_batch *batch, const uint32_t *sets) {
    HN_TRY(hn_keys_encode(&store->incoming, store->context, batch, sets));
    return insert_or_spill(store, &store->incoming);
}

hn_status hn_store_merge(hn_store *store, const hn_column *partials, size_t rows,
                         const uint32_t *sets) {
    hn_block_reader reader = {store->context, &store->incoming, hn_store_sink(store)};
    hn_keys_clear(reader.pending);
    for (size_t row = 0; row < rows; row++) {
        if (!hn_column_is_null(partials, row)) {
            HN_TRY(hn_read_partial(&reader, hn_column_span(partials, row), sets[row]));
        }
    }
    return hn_block_reader_flush(&reader);
}

hn_status hn_store_merge_remote(hn_store *store, hn_remote_bytes partial, uint32_t set) {
    hn_block_reader reader = {store->context, &store->incoming, hn_store_sink(store)};
    hn_keys_clear(reader.pending);
    hn_buffer *window = &store->partial;
    window->size = 0;
    /* Each window overwrites the last byte of the one before with the mark, and so is a partial. */
    for (size_t offset = 0, wanted = PARTIAL_PIECE;;) {
        const size_t left = partial.size - offset;
        const size_t size = left < wanted ? left : wanted;
        HN_TRY(hn_buffer_reserve(window, store->context, size));
        HN_TRY(partial.fetch(partial.holder, offset, size, window->data));
        if (offset > 0) {
            window->data[0] = HN_PARTIAL_MARK;
        }
        const hn_span blocks = {window->data + 1, size - 1};
        const size_t usable = size == left ? size : 1 + hn_whole_blocks_size(blocks);
        if (usable == 1 && size < left) {
            if (!hn_starts_with_block(blocks) || wanted >= LARGEST_BLOCK) {
                return hn_damaged_partial(store->context, "a block has no end");
            }
            wanted *= 2;
            continue;
        }
        HN_TRY(hn_read_partial(&reader, (hn_span){window->data, usable}, set));
        HN_TRY(hn_block_reader_flush(&reader));
        if (size == left) {
            return HN_OK;
        }
        offset += usable - 1;
    }
}

static hn_status load(hn_store *store, uint32_t set, hn_hash_range range) {
    return hn_spill_read(&store->spill, set, range, &store->incoming,
                         (hn_key_sink){insert_in_memory, store});
}

/* Brings the whole set into memory, or answers HN_OVER_BUDGET and leaves memory empty. */
static hn_status load_whole(hn_store *store, uint32_t set) {
    if (!hn_store_is_spilled(store, set)) {
        return HN_OK;
    }
    const hn_hash_range everything = {0, HN_HASH_RANGE_END};
    hn_status status = load(store, set, everything);
    if (status == HN_OVER_BUDGET) {
        HN_TRY(spill_everything(store));
        status = load(store, set, everything);
        if (status != HN_OK) {
            hn_sets_clear(&store->sets);
        }
    }
    if (status == HN_OK) {
        hn_spill_forget(&store->spill, set);
    }
    return status;
}

typedef hn_status (*part_reader)(hn_store *store, uint32_t set, void *result);

/* Calls `read` with the set in memory: whole if it fits, else one range of hashes at a time. */
static hn_status read_in_parts(hn_store *store, uint32_t set, part_reader read, void *result) {
    hn_status status = load_whole(store, set);
    if (status != HN_OVER_BUDGET) {
        return status == HN_OK ? read(store, set, result) : status;
    }
    uint64_t width = HN_HASH_RANGE_END / 2;
    for (uint64_t first = 0; first < HN_HASH_RANGE_END;) {
        store->context->overdraft = width == NARROWEST_RANGE;
        status = load(store, set, (hn_hash_range){first, first + width});
        store->context->overdraft = false;
        if (status == HN_OVER_BUDGET) {
            width /= 2;
            status = HN_OK;
        } else if (status == HN_OK) {
            first += width;
            status = read(store, set, result);
        }
        hn_sets_clear(&store->sets);
        HN_TRY(status);
    }
    return HN_OK;
}

static hn_status count_part(hn_store *store, uint32_t set, void *count) {
    *(uint64_t *)count += hn_sets_count(&store->sets, set);
    return HN_OK;
}

hn_status hn_store_count(hn_store *store, uint32_t set, uint64_t *count) {
    *count = 0;
    return read_in_parts(store, set, count_part, count);
}

static hn_status visit_part(hn_store *store, uint32_t set, void *sink) {
    return hn_sets_visit(&store->sets, set, &store->scanned, *(hn_key_sink *)sink);
}

hn_status hn_store_visit(hn_store *store, uint32_t set, hn_key_sink sink) {
    return read_in_parts(store, set, visit_part, &sink);
}

typedef struct {
    hn_store *store;
    hn_batch_sink sink;
} partial_writer;

static hn_status deliver_piece(const partial_writer *writer) {
    hn_buffer *piece = &writer->store->partial;
    const uint32_t start = 0;
    const uint32_t length = (uint32_t)piece->size;
    const hn_column column = {
        .kind = HN_COLUMN_BYTES, .bytes = piece->data, .starts = &start, .lengths = &length};
    piece->size = 0;
    return writer->sink.deliver(writer->sink.receiver, &(hn_batch){&column, 1, 1});
}

static hn_status write_keys(void *consumer, hn_keys *keys) {
    const partial_writer *writer = consumer;
    hn_store *store = writer->store;
    HN_TRY(hn_partial_append(&store->partial, store->context, keys));
    return store->partial.size >= PARTIAL_PIECE ? deliver_piece(writer) : HN_OK;
}

hn_status hn_store_write_partial(hn_store *store, uint32_t set, hn_batch_sink sink) {
    partial_writer writer = {store, sink};
    store->partial.size = 0;
    HN_TRY(hn_partial_begin(&store->partial, store->context));
    HN_TRY(hn_store_visit(store, set, (hn_key_sink){write_keys, &writer}));
    return deliver_piece(&writer);
}
