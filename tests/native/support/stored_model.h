/* Sets of integers as sorted arrays, and a fixture that turns them into stored sets. */
#ifndef HN_TESTS_STORED_MODEL_H
#define HN_TESTS_STORED_MODEL_H

#include "support/harness.h"
#include "support/values.h"

typedef struct {
    hn_context context;
    hn_stored *stored;
    hn_store *store;
} bench;

void open_bench(bench *on, size_t budget);
void close_bench(bench *on);

/* The store's set 0, as the union of all parts that it is built in. Empties the store. */
value build_set(bench *on, const char *kind);

/* Zeroed, it is empty. Free `words`. */
typedef struct {
    uint64_t *words;
    size_t count;
} word_list;

void add_word(word_list *list, uint64_t word);
void sort_words(word_list *list);
bool has_word(const word_list *sorted, uint64_t word);

/* Sorted stretches of every density, around a few places, so that two sets meet in all forms. */
word_list random_words(bool narrow);

value set_of_words(bench *on, const word_list *list);

void assert_refused(bench *on, hn_status status, const char *message_part);

#endif
