#include "core/cpu.h"
#include "set/store.h"
#include "support/harness.h"
#include "support/random_columns.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef struct {
    hn_context context;
    hn_store *store;
} fixture;

static void open_store(fixture *test, size_t budget) {
    open_context(&test->context, budget);
    assert_ok(hn_store_create(&test->context, scratch_folder(), &test->store));
}

static void close_store(fixture *test) {
    hn_store_destroy(test->store);
    close_context(&test->context);
}

static uint64_t count_of(fixture *test, uint32_t set) {
    uint64_t count = 0;
    assert_ok(hn_store_count(test->store, set, &count));
    return count;
}

typedef struct {
    uint8_t *data;
    size_t size;
} partial;

static hn_status gather(void *receiver, const hn_batch *batch) {
    partial *whole = receiver;
    const hn_span piece = hn_column_span(batch->columns, 0);
    uint8_t *grown = realloc(whole->data, whole->size + piece.size + HN_PADDING);
    if (grown == NULL) {
        abort();
    }
    memcpy(grown + whole->size, piece.data, piece.size);
    *whole = (partial){grown, whole->size + piece.size};
    return HN_OK;
}

static partial partial_of(fixture *test, uint32_t set) {
    partial whole = {0};
    assert_ok(hn_store_write_partial(test->store, set, (hn_batch_sink){gather, &whole}));
    return whole;
}

static hn_status fetch(void *holder, size_t offset, size_t size, uint8_t *into) {
    const partial *whole = holder;
    assert_true(offset + size <= whole->size);
    memcpy(into, whole->data + offset, size);
    return HN_OK;
}

static hn_status merge(fixture *test, partial whole, uint32_t set, bool remote) {
    if (remote) {
        return hn_store_merge_remote(test->store, (hn_remote_bytes){whole.size, fetch, &whole},
                                     set);
    }
    const uint32_t start = 0;
    const uint32_t length = (uint32_t)whole.size;
    const hn_column column = {
        .kind = HN_COLUMN_BYTES, .bytes = whole.data, .starts = &start, .lengths = &length};
    return hn_store_merge(test->store, &column, 1, &set);
}

/* Adds first, first + step, ... to set 0. */
static hn_status add_sequence(fixture *test, uint64_t first, uint64_t step, size_t count) {
    static const uint32_t sets[HN_BATCH_ROWS];
    int64_t values[HN_BATCH_ROWS];
    for (size_t done = 0; done < count; done += HN_BATCH_ROWS) {
        const size_t rows = count - done < HN_BATCH_ROWS ? count - done : HN_BATCH_ROWS;
        for (size_t row = 0; row < rows; row++) {
            values[row] = (int64_t)(first + (done + row) * step);
        }
        HN_TRY(
            hn_store_add(test->store, &(hn_batch){&(hn_column){.longs = values}, 1, rows}, sets));
    }
    return HN_OK;
}

/* Deals random rows out to the stores, and notes them in the model. */
static void add_random_rows(fixture *stores, size_t store_count, uint32_t set_count, size_t batches,
                            line_list *model) {
    static random_column sources[3];
    const size_t width = random_below(2) ? 1 : 1 + random_below(3);
    for (size_t i = 0; i < width; i++) {
        choose_column(&sources[i], 200000);
    }
    for (size_t done = 0; done < batches; done++) {
        hn_column columns[3];
        const hn_batch batch = {columns, width,
                                random_below(2) ? HN_BATCH_ROWS : random_below(HN_BATCH_ROWS)};
        for (size_t i = 0; i < width; i++) {
            columns[i] = draw_column(&sources[i], batch.rows);
        }
        uint32_t sets[HN_BATCH_ROWS];
        for (size_t row = 0; row < batch.rows; row++) {
            sets[row] = (uint32_t)(random_below(set_count) >> random_below(3));
            char line[512];
            (void)snprintf(line, sizeof line, "%u:", sets[row]);
            spell_row(line, sizeof line, &batch, row);
            if (!hn_batch_row_has_null(&batch, row)) {
                add_line(model, line);
            }
        }
        assert_ok(hn_store_add(stores[random_below(store_count)].store, &batch, sets));
    }
    sort_unique(model);
}

static void counts_agree_with_a_sorted_array(void **state) {
    (void)state;
    static const uint32_t set_counts[] = {1, 1, 7, 3000};
    uint64_t spilled = 0;
    for (uint64_t seed = 0; seed < 48; seed++) {
        seed_random(seed);
        hn_limit_simd((hn_simd)(seed % 3));
        fixture stores[2];
        for (int i = 0; i < 2; i++) {
            open_store(&stores[i], random_below(2) ? AMPLE_BUDGET : MEGABYTE / 2);
        }
        const uint32_t set_count = set_counts[random_below(4)];
        line_list model = {0};
        add_random_rows(stores, 2, set_count, 1 + random_below(60), &model);
        for (uint32_t set = 0; set < set_count; set++) {
            const partial whole = partial_of(&stores[1], set);
            assert_ok(merge(&stores[0], whole, set, random_below(2)));
            free(whole.data);
            char prefix[16];
            (void)snprintf(prefix, sizeof prefix, "%u:", set);
            assert_int_equal(count_of(&stores[0], set), count_with_prefix(&model, prefix));
            if (set % 2 == 1) {
                hn_store_reset(stores[0].store, set);
                assert_int_equal(count_of(&stores[0], set), 0);
            } else {
                assert_int_equal(count_of(&stores[0], set), count_with_prefix(&model, prefix));
            }
        }
        spilled += hn_memory_spilled(stores[0].context.memory);
        free_lines(&model);
        close_store(&stores[0]);
        close_store(&stores[1]);
    }
    hn_limit_simd(HN_AVX512);
    assert_true(spilled > 0);
}

static void a_set_far_past_the_budget_stays_within_it(void **state) {
    (void)state;
    fixture test;
    open_store(&test, 2 * MEGABYTE);
    for (int round = 0; round < 2; round++) {
        assert_ok(add_sequence(&test, 1, UINT64_C(0x100000001), 2000000));
    }
    assert_int_equal(count_of(&test, 0), 2000000);
    assert_true(hn_store_is_spilled(test.store, 0));
    assert_in_range(hn_memory_peak(test.context.memory), 1, 2 * MEGABYTE);
    /* Each key went to disk about once each time that it was added. */
    assert_in_range(hn_memory_spilled(test.context.memory), 8 * 2000000, 18 * 2000000);
    close_store(&test);
}

/* What cannot be flushed, or is another kernel's, must not shrink every spill to one batch. */
static void a_spent_budget_still_leaves_room_to_work(void **state) {
    (void)state;
    fixture test;
    open_store(&test, MEGABYTE);
    void *ballast = NULL;
    assert_ok(hn_alloc(&test.context, 2 * MEGABYTE, &ballast));
    assert_ok(add_sequence(&test, 1, UINT64_C(0x100000001), 20000));
    hn_store_clear(test.store);
    const uint64_t spilled = hn_memory_spilled(test.context.memory);
    assert_ok(add_sequence(&test, 1, UINT64_C(0x100000001), 5000));
    assert_false(hn_store_is_spilled(test.store, 0));
    assert_int_equal(hn_memory_spilled(test.context.memory), spilled);
    assert_ok(add_sequence(&test, 1, UINT64_C(0x100000001), 200000));
    assert_int_equal(count_of(&test, 0), 200000);
    hn_free(&test.context, ballast, 2 * MEGABYTE);
    close_store(&test);
}

static void memory_and_partials_follow_the_keys(void **state) {
    (void)state;
    fixture test;
    open_store(&test, AMPLE_BUDGET);
    const size_t idle = test.context.used;
    const size_t count = 1000000;
    assert_ok(add_sequence(&test, 0, 1, count));
    assert_in_range(test.context.used - idle, 4 * count, 12 * count);
    const partial whole = partial_of(&test, 0);
    assert_in_range(whole.size, 3 * count, 3 * count + count / 100);
    free(whole.data);

    hn_store_clear(test.store);
    const size_t before = test.context.used;
    const int64_t key = 7;
    for (uint32_t set = 0; set < count / 4; set++) {
        assert_ok(hn_store_add(test.store, &(hn_batch){&(hn_column){.longs = &key}, 1, 1}, &set));
    }
    assert_in_range((test.context.used - before) / (count / 4), 1, 99);
    close_store(&test);
}

/* The keys repeat, so nothing but the lower budget asks for a spill. */
static void a_falling_budget_takes_memory_back(void **state) {
    (void)state;
    fixture test;
    open_store(&test, 64 * MEGABYTE);
    hn_memory *memory = test.context.memory;
    assert_ok(add_sequence(&test, 1, UINT64_C(0x100000001), 1000000));
    hn_memory_fit(memory, INT32_MAX);
    assert_int_equal(hn_memory_budget(memory), 64 * MEGABYTE);
    assert_true(test.context.used > 16 * MEGABYTE && hn_memory_spilled(memory) == 0);

    hn_memory_fit(memory, -INT32_MAX);
    assert_ok(add_sequence(&test, 1, UINT64_C(0x100000001), 1));
    assert_true(test.context.used < MEGABYTE);
    assert_int_equal(count_of(&test, 0), 1000000);
    assert_true(test.context.used < 4 * MEGABYTE);
    close_store(&test);
}

static void damaged_partials_are_refused_or_read_safely(void **state) {
    (void)state;
    size_t refused = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        seed_random(seed);
        fixture test;
        open_store(&test, AMPLE_BUDGET);
        line_list model = {0};
        add_random_rows(&test, 1, 20, 1, &model);
        free_lines(&model);
        const partial whole = partial_of(&test, 0);
        for (size_t i = 0; i < 300; i++) {
            partial damaged = {0};
            const uint32_t start = 0;
            const uint32_t length = (uint32_t)(i % 2 ? whole.size : 1 + random_below(whole.size));
            const hn_column cut = {.bytes = whole.data, .starts = &start, .lengths = &length};
            assert_ok(gather(&damaged, &(hn_batch){&cut, 1, 1}));
            damaged.data[random_below(1 + (length - 1) / (1 + i % 50))] ^= (uint8_t)random_word();
            const hn_status status = merge(&test, damaged, 21, i % 3 == 0);
            assert_true(status == HN_OK || status == HN_INVALID);
            refused += status == HN_INVALID;
            free(damaged.data);
        }
        free(whole.data);
        close_store(&test);
    }
    assert_true(refused > 1000);
}

static void each_fault_of_a_partial_is_named(void **state) {
    (void)state;
    static struct {
        uint8_t bytes[12 + HN_PADDING];
        size_t size;
        const char *message;
    } cases[] = {
        {{0x00}, 1, "first byte"},
        {{0xd1, 0x0a}, 2, "unknown tag"},
        {{0xd1, 1, 1}, 3, "ends inside"},
        {{0xd1, 2, 2, 0, 1, 2, 3}, 7, "ends inside"},
        {{0xd1, 1, 0, 0}, 4, "impossible size"},
        {{0xd1, 1, 0xff, 0xff}, 4, "impossible size"},
        {{0xd1, 5, 1, 0, 1, 0, 0, 0, 0}, 9, "wrong form"},
        {{0xd1, 9, 1, 0, 1, 'a'}, 6, "wrong form"},
        {{0xd1, 9, 1, 0, 0xff, 0xff, 0xff, 0xff, 0x0f}, 9, "ends inside"},
    };
    fixture test;
    open_store(&test, AMPLE_BUDGET);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(merge(&test, (partial){cases[i].bytes, cases[i].size}, 0, i % 2),
                         HN_INVALID);
        assert_non_null(strstr(test.context.message, cases[i].message));
    }
    close_store(&test);
}

static hn_status spill_and_count(fixture *test, uint64_t *count) {
    HN_TRY(hn_store_create(&test->context, scratch_folder(), &test->store));
    HN_TRY(add_sequence(test, 1, UINT64_C(1) << 20, 30000));
    return hn_store_count(test->store, 0, count);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    hn_status status = HN_NO_MEMORY;
    size_t failing = 0;
    while (status != HN_OK) {
        fixture test = {0};
        open_context(&test.context, MEGABYTE / 2);
        /* A spill makes hundreds of like allocations, one for each slice. */
        failing += failing < 60 ? 1 : 23;
        hn_memory_fail_allocation(test.context.memory, failing);
        uint64_t count = 0;
        status = spill_and_count(&test, &count);
        assert_true(status == HN_NO_MEMORY || (status == HN_OK && count == 30000));
        close_store(&test);
    }
    assert_true(failing > 100);
}

static void any_spill_write_may_fail(void **state) {
    (void)state;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    hn_status status = HN_IO_ERROR;
    rlim_t room = 0;
    for (; status != HN_OK; room += 20000) {
        fixture test = {0};
        open_context(&test.context, MEGABYTE / 2);
        uint64_t count = 0;
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max}), 0);
        status = spill_and_count(&test, &count);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        if (status == HN_OK) {
            assert_int_equal(count, 30000);
        } else {
            assert_int_equal(status, HN_IO_ERROR);
            assert_non_null(strstr(test.context.message, "cannot write a spill file in"));
            assert_non_null(strstr(test.context.message, scratch_folder()));
        }
        close_store(&test);
    }
    assert_true(room > 100000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_agree_with_a_sorted_array),
        cmocka_unit_test(a_set_far_past_the_budget_stays_within_it),
        cmocka_unit_test(a_spent_budget_still_leaves_room_to_work),
        cmocka_unit_test(memory_and_partials_follow_the_keys),
        cmocka_unit_test(a_falling_budget_takes_memory_back),
        cmocka_unit_test(damaged_partials_are_refused_or_read_safely),
        cmocka_unit_test(each_fault_of_a_partial_is_named),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(any_spill_write_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
