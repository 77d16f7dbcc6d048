/* The top-N kernels against a plain sort of small numbers, each of which stands for a value. */
#include "support/harness.h"
#include "topn/pruner.h"

#include <stdlib.h>

#define MOST_KEYS 3
#define MOST_ROWS 6000
#define NO_VALUE INT32_MIN
#define LONGEST_VALUE 300
/* The group, the keys, the row's id, and bytes that follow from the id. */
#define MOST_COLUMNS (MOST_KEYS + 3)

typedef struct {
    int32_t group;
    int32_t keys[MOST_KEYS];
    uint32_t id;
    /* Under the plan's rule, once the rows are sorted. */
    uint64_t number;
} model_row;

typedef struct {
    int64_t longs[HN_BATCH_ROWS];
    uint32_t starts[HN_BATCH_ROWS];
    uint32_t lengths[HN_BATCH_ROWS];
    uint8_t nulls[HN_BATCH_ROWS];
    uint8_t bytes[HN_BATCH_ROWS * LONGEST_VALUE + HN_PADDING];
} column_store;

static hn_field fields[MOST_COLUMNS];
static hn_top_plan plan;
static model_row input[MOST_ROWS];
static model_row sorted[MOST_ROWS];
static size_t row_count;
static uint32_t group_count;
/* For each id: the number with which the row came out, or 0. */
static uint64_t received[MOST_ROWS];

static size_t put_big_endian(uint8_t *to, int64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] = (uint8_t)((__int128)value >> (8 * (size - 1 - i)));
    }
    return size;
}

/* Each form rises with the number. */
static int64_t long_form(hn_sort_type type, int32_t number) {
    const float single = (float)number / 4;
    const double twice = number * 1e300;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    if (type != HN_SORT_INTEGER) {
        return type == HN_SORT_FLOAT ? bits : (int64_t)hn_load64((const uint8_t *)&twice);
    }
    return number == -3 ? INT64_MIN : number == MOST_ROWS ? INT64_MAX : number;
}

static size_t bytes_form(hn_sort_type type, int32_t number, uint8_t *to) {
    if (type == HN_SORT_DECIMAL) {
        to[0] = number % 10 == 0 ? 1 : 2;
        return 1 + put_big_endian(to + 1, to[0] == 1 ? number / 10 : number, number % 7 ? 3 : 16);
    }
    if (type == HN_SORT_TIME) {
        /* In steps of a quarter of a millisecond, from a second before a recent time. */
        const int64_t steps = INT64_C(6800000000000) + number;
        to[0] = steps % 4 != 0;
        return to[0] == 0 ? 1 + put_big_endian(to + 1, steps / 4, 6)
                          : 1 + put_big_endian(to + 1, steps % 4000 * 250000, 4) +
                                put_big_endian(to + 5, steps / 4000, 5);
    }
    /* "", "\0" and "\0\0", then a prefix that fills most of a score. */
    memset(to, 0, 7);
    return number < 0 ? (size_t)(number + 3) : 7 + put_big_endian(to + 7, number, 2);
}

static size_t payload_of(uint32_t id, uint8_t *to) {
    const size_t size = id % 5 == 0 ? id % LONGEST_VALUE : id % 9;
    memset(to, (int)id, size);
    return size;
}

static void fill_value(column_store *store, size_t row, size_t column, const model_row *source) {
    uint8_t *bytes = store->bytes + row * LONGEST_VALUE;
    store->starts[row] = (uint32_t)(row * LONGEST_VALUE);
    store->nulls[row] = false;
    if (column == 0 || column > plan.key_count) {
        store->longs[row] = column == 0 ? source->group : (int64_t)source->id;
        store->lengths[row] = (uint32_t)payload_of(source->id, bytes);
        return;
    }
    const int32_t number = source->keys[column - 1];
    store->nulls[row] = number == NO_VALUE;
    if (number != NO_VALUE) {
        store->longs[row] = long_form(fields[column].type, number);
        store->lengths[row] = (uint32_t)bytes_form(fields[column].type, number, bytes);
    }
}

/* Valid until the next call. */
static hn_batch batch_of(const model_row *rows, size_t count) {
    static column_store stores[MOST_COLUMNS];
    static hn_column columns[MOST_COLUMNS];
    for (size_t i = 0; i <= plan.width; i++) {
        column_store *store = &stores[i];
        for (size_t row = 0; row < count; row++) {
            fill_value(store, row, i, &rows[row]);
        }
        const uint8_t *nulls = memchr(store->nulls, 1, count) ? store->nulls : NULL;
        columns[i] = (hn_column){hn_field_kind(&fields[i]),
                                 nulls,
                                 store->longs,
                                 store->bytes,
                                 store->starts,
                                 store->lengths};
    }
    return (hn_batch){columns, plan.width + 1, count};
}

static int compare_keys(const model_row *a, const model_row *b) {
    for (size_t i = 0; i < plan.key_count; i++) {
        if (a->keys[i] == b->keys[i]) {
            continue;
        }
        if (a->keys[i] == NO_VALUE || b->keys[i] == NO_VALUE) {
            return (a->keys[i] == NO_VALUE) == plan.fields[i].nulls_first ? -1 : 1;
        }
        return (a->keys[i] > b->keys[i]) == plan.fields[i].descending ? -1 : 1;
    }
    return 0;
}

static int compare_rows(const void *left, const void *right) {
    const model_row *a = left;
    const model_row *b = right;
    const int order = a->group != b->group ? a->group - b->group : compare_keys(a, b);
    return order != 0 ? order : (int)a->id - (int)b->id;
}

static void rank_model(void) {
    memcpy(sorted, input, sizeof sorted);
    qsort(sorted, row_count, sizeof *sorted, compare_rows);
    for (size_t i = 0, first = 0; i < row_count; i++) {
        first = sorted[i].group == sorted[first].group ? first : i;
        sorted[i].number = i - first + 1;
        if (i > first && plan.ties != HN_ROW_NUMBER) {
            if (compare_keys(&sorted[i - 1], &sorted[i]) == 0) {
                sorted[i].number = sorted[i - 1].number;
            } else if (plan.ties == HN_DENSE_RANK) {
                sorted[i].number = sorted[i - 1].number + 1;
            }
        }
    }
}

static void draw_case(uint64_t seed, bool breaks_ties) {
    static const uint64_t limits[] = {1, 1, 2, 3, 10, 100, 1500, UINT32_MAX};
    static const uint32_t groups[] = {1, 2, 30, 5000};
    seed_random(seed);
    const size_t key_count = random_below(MOST_KEYS + 1);
    plan = (hn_top_plan){fields + 1,
                         key_count,
                         key_count + 1 + random_below(2),
                         limits[random_below(8)],
                         (hn_ties)random_below(3),
                         breaks_ties};
    row_count = 1 + random_below(MOST_ROWS);
    group_count = groups[random_below(4)];
    memset(fields, 0, sizeof fields);
    memset(received, 0, sizeof received);
    fields[key_count + 2].type = HN_SORT_BYTES;
    for (uint32_t id = 0; id < row_count; id++) {
        input[id] = (model_row){.group = (int32_t)random_below(group_count), .id = id};
    }
    for (size_t i = 0; i < key_count; i++) {
        fields[i + 1] = (hn_field){(hn_sort_type)random_below(HN_SORT_TIME + 1), 2,
                                   random_below(2) == 0, random_below(2) == 0};
        const uint64_t variety = 1 + (MOST_ROWS >> random_below(12));
        const bool in_order = random_below(3) == 0;
        const bool has_nulls = random_below(2) == 0;
        for (size_t id = 0; id < row_count; id++) {
            const uint64_t drawn = in_order ? id * variety / row_count : random_below(variety);
            const int32_t number = random_below(200) == 0 ? MOST_ROWS : (int32_t)drawn - 3;
            input[id].keys[i] = has_nulls && random_below(20) == 0 ? NO_VALUE : number;
        }
    }
    rank_model();
}

/* Checks that each row is one of the input's, whole, and comes only once. */
static hn_status receive(void *receiver, const hn_batch *batch) {
    (void)receiver;
    const size_t skipped = plan.width + 2 - batch->width;
    for (size_t row = 0; row < batch->rows; row++) {
        const size_t id = (size_t)batch->columns[plan.key_count + 1 - skipped].longs[row];
        assert_true(id < row_count && received[id] == 0);
        received[id] = (uint64_t)batch->columns[batch->width - 1].longs[row];
        static column_store store;
        for (size_t i = skipped; i <= plan.width; i++) {
            fill_value(&store, 0, i, &input[id]);
            const hn_cell cell = hn_column_cell(&batch->columns[i - skipped], row);
            assert_int_equal(cell.is_null, store.nulls[0]);
            if (!cell.is_null && hn_field_kind(&fields[i]) == HN_COLUMN_LONG) {
                assert_int_equal(cell.number, store.longs[0]);
            } else if (!cell.is_null) {
                assert_int_equal(cell.bytes.size, store.lengths[0]);
                assert_memory_equal(cell.bytes.data, store.bytes, cell.bytes.size);
            }
        }
    }
    return HN_OK;
}

static const hn_batch_sink sink = {receive, NULL};

static void expect_winners(bool nothing_else) {
    for (size_t i = 0; i < row_count; i++) {
        const bool wins = sorted[i].number <= plan.n;
        if (nothing_else) {
            assert_int_equal(received[sorted[i].id], wins ? sorted[i].number : 0);
        } else if (wins) {
            assert_int_not_equal(received[sorted[i].id], 0);
        }
    }
}

static size_t next_batch_size(size_t first) {
    const size_t size = 1 + random_below(HN_BATCH_ROWS);
    return size < row_count - first ? size : row_count - first;
}

static hn_status prune_batch(hn_pruner *pruner, const model_row *rows, size_t count) {
    static model_row kept[HN_BATCH_ROWS];
    hn_batch batch = batch_of(rows, count);
    if (random_below(2) == 0) {
        uint32_t chosen[HN_BATCH_ROWS];
        batch.width = 1 + plan.key_count;
        HN_TRY(hn_pruner_select(pruner, &batch, chosen, &count));
        for (size_t i = 0; i < count; i++) {
            kept[i] = rows[chosen[i]];
        }
        batch = batch_of(kept, count);
    }
    size_t taken = 0;
    return hn_pruner_add(pruner, &batch, sink, &taken);
}

static hn_status prune(size_t budget, size_t failing_allocation) {
    hn_context context;
    open_context(&context, budget);
    hn_memory_fail_allocation(context.memory, failing_allocation);
    hn_pruner *pruner = NULL;
    hn_status status =
        hn_pruner_create(&context, &(hn_column_kind){HN_COLUMN_LONG}, 1, &plan, &pruner);
    for (size_t first = 0, count = 0; status == HN_OK && first < row_count; first += count) {
        count = next_batch_size(first);
        status = prune_batch(pruner, input + first, count);
    }
    if (status == HN_OK) {
        status = hn_pruner_flush(pruner, sink);
    }
    hn_pruner_destroy(pruner);
    close_context(&context);
    return status;
}

static void keeps_what_a_sort_keeps(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        draw_case(seed, false);
        assert_ok(prune(AMPLE_BUDGET, 0));
        expect_winners(true);
    }
}

static void loses_no_winner_at_the_budget(void **state) {
    (void)state;
    size_t early_losers = 0;
    for (uint64_t seed = 1000; seed < 1060; seed++) {
        draw_case(seed, false);
        assert_ok(prune(random_below(MEGABYTE / 2), 0));
        expect_winners(false);
        for (size_t i = 0; i < row_count; i++) {
            early_losers += sorted[i].number > plan.n && received[sorted[i].id] != 0;
        }
    }
    assert_true(early_losers > 0);
}

static void reports_each_failed_allocation(void **state) {
    (void)state;
    hn_status status = HN_NO_MEMORY;
    size_t failing = 0;
    while (status != HN_OK) {
        assert_int_equal(status, HN_NO_MEMORY);
        draw_case(7, false);
        status = prune(AMPLE_BUDGET, ++failing);
    }
    assert_true(failing > 10);
}

/* Each batch is a task of its own, and the partials meet in the reverse of the rows' order. */
static void merges_any_split(void **state) {
    (void)state;
    for (uint64_t seed = 2000; seed < 2060; seed++) {
        draw_case(seed, true);
        hn_context context;
        open_context(&context, AMPLE_BUDGET);
        hn_leaders *task = NULL;
        hn_leaders *merged = NULL;
        hn_buffer partial = {0};
        assert_ok(hn_leaders_create(&context, &plan, &task));
        assert_ok(hn_leaders_create(&context, &plan, &merged));
        for (size_t done = 0, count = 0; done < row_count; done += count) {
            count = next_batch_size(done);
            const model_row *rows = input + row_count - done - count;
            const hn_batch whole = batch_of(rows, count);
            const hn_batch batch = hn_batch_columns(&whole, 1, plan.width);
            uint32_t groups[HN_BATCH_ROWS];
            for (size_t row = 0; row < count; row++) {
                groups[row] = (uint32_t)rows[row].group;
            }
            const bool direct = random_below(4) == 0;
            assert_ok(hn_leaders_add(direct ? merged : task, &batch, groups, &(hn_progress){0}));
            for (size_t row = 0; row < count; row++) {
                partial.size = 0;
                assert_ok(hn_leaders_pack(task, groups[row], &partial));
                hn_leaders_reset(task, groups[row]);
                const hn_span bytes = {partial.data, partial.size};
                assert_ok(hn_leaders_merge(merged, groups[row], bytes));
            }
        }
        hn_rows rows;
        assert_ok(hn_rows_open(&rows, &context, plan.width + 1, sink));
        for (uint32_t group = 0; group < group_count; group++) {
            assert_ok(hn_leaders_emit(merged, group, NULL, &rows));
        }
        assert_ok(hn_rows_flush(&rows));
        expect_winners(true);
        hn_rows_close(&rows);
        hn_buffer_free(&partial, &context);
        hn_leaders_destroy(task);
        hn_leaders_destroy(merged);
        close_context(&context);
    }
}

/* A damaged partial may give other rows, but the sanitizers must see nothing. */
static void survives_damaged_partials(void **state) {
    (void)state;
    size_t refused = 0;
    for (uint64_t seed = 3000; seed < 3040; seed++) {
        draw_case(seed, true);
        hn_context context;
        open_context(&context, AMPLE_BUDGET);
        hn_leaders *leaders = NULL;
        hn_buffer partial = {0};
        assert_ok(hn_leaders_create(&context, &plan, &leaders));
        const hn_batch whole = batch_of(input, row_count < 8 ? row_count : 8);
        const hn_batch batch = hn_batch_columns(&whole, 1, plan.width);
        assert_ok(hn_leaders_add(leaders, &batch, (uint32_t[8]){0}, &(hn_progress){0}));
        assert_ok(hn_leaders_pack(leaders, 0, &partial));
        const hn_span bytes = {partial.data, partial.size};
        assert_int_equal(hn_leaders_merge(leaders, 0, (hn_span){bytes.data, bytes.size - 1}),
                         HN_INVALID);
        for (size_t at = 0; at < partial.size; at++) {
            const uint8_t flipped = (uint8_t)random_word();
            partial.data[at] ^= flipped;
            refused += hn_leaders_merge(leaders, (uint32_t)at / 16, bytes) == HN_INVALID;
            partial.data[at] ^= flipped;
        }
        hn_buffer_free(&partial, &context);
        hn_leaders_destroy(leaders);
        close_context(&context);
    }
    assert_true(refused > 0);
}

static hn_status count_rows(void *total, const hn_batch *batch) {
    *(size_t *)total += batch->rows;
    return HN_OK;
}

/* Each row is a new leader, so each is stored, and must make room for the next. */
static void rows_in_time_order_take_no_more_memory(void **state) {
    (void)state;
    const hn_field latest = {.descending = true};
    const hn_top_plan two = {&latest, 1, 1, 2, HN_ROW_NUMBER, false};
    hn_context context;
    open_context(&context, AMPLE_BUDGET);
    hn_pruner *pruner = NULL;
    assert_ok(hn_pruner_create(&context, NULL, 0, &two, &pruner));
    size_t sent = 0;
    int64_t times[HN_BATCH_ROWS];
    const hn_batch batch = {&(hn_column){.longs = times}, 1, HN_BATCH_ROWS};
    for (int64_t time = 0; time < 1000000;) {
        for (size_t row = 0; row < HN_BATCH_ROWS; row++) {
            times[row] = time++;
        }
        assert_ok(hn_pruner_add(pruner, &batch, (hn_batch_sink){count_rows, &sent}, &(size_t){0}));
    }
    assert_ok(hn_pruner_flush(pruner, (hn_batch_sink){count_rows, &sent}));
    assert_int_equal(sent, 2);
    assert_true(hn_memory_peak(context.memory) < MEGABYTE);
    hn_pruner_destroy(pruner);
    close_context(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_what_a_sort_keeps),
        cmocka_unit_test(loses_no_winner_at_the_budget),
        cmocka_unit_test(reports_each_failed_allocation),
        cmocka_unit_test(merges_any_split),
        cmocka_unit_test(survives_damaged_partials),
        cmocka_unit_test(rows_in_time_order_take_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
