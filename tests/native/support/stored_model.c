#include "support/stored_model.h"

void open_bench(bench *on, size_t budget) {
    open_context(&on->context, budget);
    assert_ok(hn_stored_create(&on->context, &on->stored));
    assert_ok(hn_store_create(&on->context, scratch_folder(), &on->store));
}

void close_bench(bench *on) {
    hn_store_destroy(on->store);
    hn_stored_destroy(on->stored);
    close_context(&on->context);
}

typedef struct {
    /* First, so that insert_in_value can take this struct. */
    value part;
    value whole;
    hn_stored *merging;
} part_merger;

static hn_status merge_part(void *receiver) {
    part_merger *parts = receiver;
    value merged = parts->part;
    if (parts->whole.size > 0) {
        merged = (value){0};
        assert_ok(combine_pair(parts->merging, HN_OR, &parts->whole, &parts->part, &merged));
        free(parts->whole.bytes);
        free(parts->part.bytes);
    }
    *parts = (part_merger){.whole = merged, .merging = parts->merging};
    return HN_OK;
}

value build_set(bench *on, const char *kind) {
    part_merger parts = {0};
    assert_ok(hn_stored_create(&on->context, &parts.merging));
    const hn_value_sink sink = {insert_in_value, merge_part, &parts, HN_LARGEST_SET};
    assert_ok(hn_stored_build(on->stored, on->store, 0, text_span(kind), sink));
    hn_stored_destroy(parts.merging);
    hn_store_clear(on->store);
    return parts.whole;
}

void add_word(word_list *list, uint64_t word) {
    if ((list->count & (list->count - 1)) == 0) {
        uint64_t *grown = realloc(list->words, 2 * (list->count + 1) * sizeof word);
        if (grown == NULL) {
            abort();
        }
        list->words = grown;
    }
    list->words[list->count++] = word;
}

static int compare_words(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a;
    const uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void sort_words(word_list *list) {
    if (list->count == 0) {
        return;
    }
    qsort(list->words, list->count, sizeof *list->words, compare_words);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (list->words[i] != list->words[kept - 1]) {
            list->words[kept++] = list->words[i];
        }
    }
    list->count = kept;
}

bool has_word(const word_list *sorted, uint64_t word) {
    return sorted->count > 0 &&
           bsearch(&word, sorted->words, sorted->count, sizeof word, compare_words) != NULL;
}

word_list random_words(bool narrow) {
    static const uint64_t places[] = {0, 65000, 1 << 17, UINT32_MAX - 3000, UINT64_MAX - 3000};
    static const size_t counts[] = {1, 3, 4, 127, 128, 129, 1024, 1025, 3001, 4096, 4097, 9000};
    word_list list = {0};
    for (uint64_t stretches = random_below(5); stretches > 0; stretches--) {
        uint64_t word = random_below(6) == 0 ? random_word() : places[random_below(5)];
        const uint64_t gap_bits = random_below(2) == 0 ? random_below(5) : random_below(64);
        const uint64_t run = random_below(2) == 0 ? 1 : 1 + random_below(random_below(300) + 1);
        for (size_t i = 1, count = counts[random_below(12)]; i <= count; i++) {
            add_word(&list, narrow ? (uint32_t)word : word);
            word += 1 + (i % run == 0 ? random_below(UINT64_C(1) << gap_bits) : 0);
        }
    }
    sort_words(&list);
    return list;
}

value set_of_words(bench *on, const word_list *list) {
    static const uint32_t first_set[HN_BATCH_ROWS];
    for (size_t done = 0; done < list->count; done += HN_BATCH_ROWS) {
        const hn_column column = {.longs = (const int64_t *)list->words + done};
        const size_t rows = list->count - done < HN_BATCH_ROWS ? list->count - done : HN_BATCH_ROWS;
        assert_ok(hn_store_add(on->store, &(hn_batch){&column, 1, rows}, first_set));
    }
    return build_set(on, "int");
}

void assert_refused(bench *on, hn_status status, const char *message_part) {
    assert_int_equal(status, HN_INVALID);
    if (strstr(on->context.message, message_part) == NULL) {
        fail_msg("'%s' lacks '%s'", on->context.message, message_part);
    }
}
