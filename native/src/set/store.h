/* Exact sets of any size within the memory budget: at the budget, all of them spill to disk. */
#ifndef HN_SET_STORE_H
#define HN_SET_STORE_H

#include "set/partial.h"

typedef struct hn_store hn_store;

/* Nothing is created in `spill_folder` unless the budget is reached. */
HN_MUST_CHECK hn_status hn_store_create(hn_context *context, const char *spill_folder,
                                        hn_store **store);
/* NULL is allowed. */
void hn_store_destroy(hn_store *store);

/* Adds each row without a NULL, as one key, to `sets[row]`. */
HN_MUST_CHECK hn_status hn_store_add(hn_store *store, const hn_batch *batch, const uint32_t *sets);

/* Adds the keys of each row's partial to `sets[row]`. A NULL partial changes nothing. */
HN_MUST_CHECK hn_status hn_store_merge(hn_store *store, const hn_column *partials, size_t rows,
                                       const uint32_t *sets);

/* Bytes that are fetched a part at a time. */
typedef struct {
    size_t size;
    hn_status (*fetch)(void *holder, size_t offset, size_t size, uint8_t *into);
    void *holder;
} hn_remote_bytes;

/* The same for one partial that may be larger than the budget. */
HN_MUST_CHECK hn_status hn_store_merge_remote(hn_store *store, hn_remote_bytes partial,
                                              uint32_t set);

/* The sink that adds encoded keys to their owners. */
hn_key_sink hn_store_sink(hn_store *store);

/* Reading a set leaves it as it was. */
HN_MUST_CHECK hn_status hn_store_count(hn_store *store, uint32_t set, uint64_t *count);
/* Sends each key once. The sink must not use the store. */
HN_MUST_CHECK hn_status hn_store_visit(hn_store *store, uint32_t set, hn_key_sink sink);
/* Sends the set's partial as rows of one bytes column, to be joined end to end. */
HN_MUST_CHECK hn_status hn_store_write_partial(hn_store *store, uint32_t set, hn_batch_sink sink);

/* Whether part of the set is on disk. After a count, that means that it exceeds the budget. */
bool hn_store_is_spilled(const hn_store *store, uint32_t set);

void hn_store_reset(hn_store *store, uint32_t set);
void hn_store_clear(hn_store *store);

#endif
