/* Whole GROUP BYs: several collectors, a shuffle, then mergers or a reducer's store. */
#include "count/collector.h"
#include "count/merger.h"
#include "set/store.h"
#include "support/harness.h"
#include "support/random_columns.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_KEYS 2
#define MOST_COUNTS 3
#define MOST_COLUMNS (MOST_KEYS + 2 * MOST_COUNTS)
#define LINE_SIZE 1024

/* A bucket's piece, or one count of one group: a partial if it has bytes, else a number. */
typedef struct {
    char *group;
    size_t count;
    int64_t number;
    uint8_t *bytes;
    uint32_t size;
} message;

typedef struct {
    message *items;
    size_t count;
} mailbox;

typedef struct {
    hn_column_kind key_kinds[MOST_KEYS];
    hn_count counts[MOST_COUNTS];
    hn_count_plan plan;
    random_column sources[MOST_COLUMNS];
    size_t width;
    uint32_t buckets;
    size_t batches;

    /* "group|" for each group, and "group|count|key" for each thing counted. */
    line_list groups;
    line_list counted;
    mailbox pieces;
    mailbox results;
} job;

static void post(mailbox *box, message sent, const hn_column *value, size_t row) {
    if ((box->count & (box->count + 1)) == 0) {
        message *grown = realloc(box->items, 2 * (box->count + 1) * sizeof *grown);
        if (grown == NULL) {
            abort();
        }
        box->items = grown;
    }
    if (!hn_column_is_null(value, row) && value->kind == HN_COLUMN_BYTES) {
        sent.size = value->lengths[row];
        sent.bytes = calloc(1, sent.size + HN_PADDING);
        memcpy(sent.bytes, hn_column_span(value, row).data, sent.size);
    } else if (!hn_column_is_null(value, row)) {
        sent.number = value->longs[row];
    }
    box->items[box->count++] = sent;
}

static void empty(mailbox *box) {
    for (size_t i = 0; i < box->count; i++) {
        free(box->items[i].group);
        free(box->items[i].bytes);
    }
    free(box->items);
    *box = (mailbox){0};
}

static hn_column bytes_of(const message *sent) {
    static const uint32_t start = 0;
    return (hn_column){
        .kind = HN_COLUMN_BYTES, .bytes = sent->bytes, .starts = &start, .lengths = &sent->size};
}

static hn_status take_pieces(void *receiver, const hn_batch *batch) {
    job *run = receiver;
    for (size_t row = 0; row < batch->rows; row++) {
        assert_in_range(batch->columns[0].longs[row], 0, run->buckets - 1);
        post(&run->pieces, (message){.number = batch->columns[0].longs[row]}, &batch->columns[1],
             row);
    }
    return HN_OK;
}

static void spell_group(char *text, const job *run, const hn_batch *batch, size_t row) {
    const hn_batch keys = hn_batch_columns(batch, 0, run->plan.key_count);
    text[0] = '\0';
    spell_row(text, LINE_SIZE - 1, &keys, row);
    memcpy(text + strlen(text), "|", 2);
}

static hn_status take_results(void *receiver, const hn_batch *batch) {
    job *run = receiver;
    for (size_t row = 0; row < batch->rows; row++) {
        char group[LINE_SIZE];
        spell_group(group, run, batch, row);
        for (size_t i = 0; i < run->plan.count_count; i++) {
            post(&run->results, (message){.group = strdup(group), .count = i},
                 &batch->columns[run->plan.key_count + i], row);
        }
    }
    return HN_OK;
}

static void choose_job(job *run, uint64_t seed) {
    seed_random(seed);
    run->plan = (hn_count_plan){run->key_kinds, random_below(MOST_KEYS + 1), run->counts,
                                1 + random_below(MOST_COUNTS)};
    run->width = 0;
    for (; run->width < run->plan.key_count; run->width++) {
        choose_column(&run->sources[run->width], random_below(2) ? 10 : 20000);
        run->key_kinds[run->width] = kind_of_shape(run->sources[run->width].shape);
    }
    for (size_t i = 0; i < run->plan.count_count; i++) {
        const bool distinct = i == 0 || random_below(2);
        run->counts[i] = (hn_count){distinct, distinct + random_below(2)};
        for (size_t j = 0; j < run->counts[i].arguments; j++) {
            choose_column(&run->sources[run->width++], 100000);
        }
    }
    run->buckets = seed % 2 ? 1 + (uint32_t)random_below(40) : 0;
    run->batches = 1 + random_below(12);
}

static void note_in_model(job *run, const hn_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        char line[LINE_SIZE];
        spell_group(line, run, batch, row);
        add_line(&run->groups, line);
        const size_t length = strlen(line);
        size_t column = run->plan.key_count;
        for (size_t i = 0; i < run->plan.count_count; column += run->counts[i++].arguments) {
            const hn_batch arguments = hn_batch_columns(batch, column, run->counts[i].arguments);
            /* A plain count's lines are all different. */
            (void)snprintf(line + length, LINE_SIZE - length, "%zu|%zu,", i,
                           run->counts[i].distinct ? 0 : run->counted.count);
            spell_row(line, LINE_SIZE, &arguments, row);
            if (!hn_batch_row_has_null(&arguments, row)) {
                add_line(&run->counted, line);
            }
        }
    }
}

static hn_status feed(job *run, hn_collector *collector) {
    const hn_batch_sink sink = {run->buckets > 0 ? take_pieces : take_results, run};
    for (size_t done = 0; done < run->batches; done++) {
        hn_column columns[MOST_COLUMNS];
        const hn_batch batch = {columns, run->width, HN_BATCH_ROWS - random_below(100)};
        for (size_t i = 0; i < run->width; i++) {
            columns[i] = draw_column(&run->sources[i], batch.rows);
        }
        note_in_model(run, &batch);
        HN_TRY(hn_collector_add(collector, &batch, sink));
    }
    return hn_collector_flush(collector, sink);
}

static hn_status collect(job *run, hn_context *context) {
    hn_collector *collector = NULL;
    hn_status status = hn_collector_create(context, &run->plan, run->buckets, &collector);
    status = status == HN_OK ? feed(run, collector) : status;
    hn_collector_destroy(collector);
    return status;
}

static int by_number(const void *left, const void *right) {
    return (int)(((const message *)left)->number - ((const message *)right)->number);
}

static hn_status add_piece(job *run, hn_merger *merger, const message *piece) {
    const hn_column columns[] = {{.longs = &piece->number}, bytes_of(piece)};
    return hn_merger_add(merger, &(hn_batch){columns, 2, 1}, (hn_batch_sink){take_results, run});
}

/* Runs one of two reducers. */
static hn_status merge(job *run, hn_context *context, int64_t reducer) {
    qsort(run->pieces.items, run->pieces.count, sizeof(message), by_number);
    hn_merger *merger = NULL;
    hn_status status = hn_merger_create(context, &run->plan, scratch_folder(), &merger);
    for (size_t i = 0; status == HN_OK && i < run->pieces.count; i++) {
        if (run->pieces.items[i].number % 2 == reducer) {
            status = add_piece(run, merger, &run->pieces.items[i]);
        }
    }
    status = status == HN_OK ? hn_merger_flush(merger, (hn_batch_sink){take_results, run}) : status;
    hn_merger_destroy(merger);
    return status;
}

static int by_group_and_count(const void *left, const void *right) {
    const message *first = left;
    const message *second = right;
    const int order = strcmp(first->group, second->group);
    return order != 0 ? order : (int)first->count - (int)second->count;
}

/* Does what Hive's reducer does, and compares its answers with the model's. */
static void check_results(job *run) {
    sort_unique(&run->groups);
    sort_unique(&run->counted);
    message *items = run->results.items;
    qsort(items, run->results.count, sizeof *items, by_group_and_count);
    hn_context context;
    hn_store *store = NULL;
    open_context(&context, AMPLE_BUDGET);
    assert_ok(hn_store_create(&context, scratch_folder(), &store));
    size_t answers = 0;
    for (size_t i = 0, sum = 0; i < run->results.count; i++) {
        const hn_column partial = bytes_of(&items[i]);
        sum += (size_t)items[i].number;
        assert_ok(hn_store_merge(store, &partial, items[i].bytes != NULL, &(uint32_t){0}));
        if (i + 1 == run->results.count || by_group_and_count(&items[i], &items[i + 1]) != 0) {
            char prefix[LINE_SIZE];
            (void)snprintf(prefix, sizeof prefix, "%s%zu|", items[i].group, items[i].count);
            uint64_t merged = 0;
            assert_ok(hn_store_count(store, 0, &merged));
            assert_int_equal(sum + merged, count_with_prefix(&run->counted, prefix));
            assert_int_equal(count_with_prefix(&run->groups, items[i].group), 1);
            hn_store_reset(store, 0);
            sum = 0;
            answers++;
        }
    }
    assert_int_equal(answers, run->groups.count * run->plan.count_count);
    hn_store_destroy(store);
    close_context(&context);
}

static void end_job(job *run) {
    empty(&run->pieces);
    empty(&run->results);
    free_lines(&run->groups);
    free_lines(&run->counted);
}

static hn_status run_job(job *run, hn_context *context) {
    HN_TRY(collect(run, context));
    HN_TRY(collect(run, context));
    for (int64_t reducer = 0; run->buckets > 0 && reducer < 2; reducer++) {
        HN_TRY(merge(run, context, reducer));
    }
    return HN_OK;
}

static job current;

static void groups_and_counts_agree_with_a_sorted_array(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        choose_job(&current, seed);
        hn_context context;
        open_context(&context, seed % 3 == 0 ? AMPLE_BUDGET : MEGABYTE / (seed % 3 * 2));
        assert_ok(run_job(&current, &context));
        close_context(&context);
        check_results(&current);
        end_job(&current);
    }
}

static void one_bucket_of_many_groups_keeps_to_the_budget(void **state) {
    (void)state;
    choose_job(&current, 1);
    current.key_kinds[0] = HN_COLUMN_LONG;
    current.counts[0] = (hn_count){.distinct = true, .arguments = 1};
    current.plan = (hn_count_plan){current.key_kinds, 1, current.counts, 1};
    current.width = 2;
    current.buckets = 1;
    current.batches = 40;
    for (size_t i = 0; i < current.width; i++) {
        current.sources[i].shape = SPARSE_INTEGERS;
        current.sources[i].variety = i == 0 ? 200000 : 3;
        current.sources[i].null_percent = 10;
    }
    hn_context context;
    open_context(&context, 2 * MEGABYTE);
    assert_ok(run_job(&current, &context));
    assert_in_range(hn_memory_peak(context.memory), 1, 3 * MEGABYTE);
    close_context(&context);
    check_results(&current);
    end_job(&current);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (uint64_t seed = 2; seed < 6; seed++) {
        hn_status status = HN_NO_MEMORY;
        for (size_t failing = 1; status != HN_OK; failing++) {
            choose_job(&current, seed);
            current.batches = 1;
            current.buckets %= 3;
            hn_context context;
            open_context(&context, AMPLE_BUDGET);
            hn_memory_fail_allocation(context.memory, failing);
            status = run_job(&current, &context);
            assert_true(status == HN_NO_MEMORY || (status == HN_OK && failing > 10));
            close_context(&context);
            if (status == HN_OK) {
                check_results(&current);
            }
            end_job(&current);
        }
    }
}

static void damaged_pieces_are_refused_or_read_safely(void **state) {
    (void)state;
    size_t refused = 0;
    for (uint64_t seed = 1; seed < 300; seed += 2) {
        choose_job(&current, seed);
        current.batches = 1;
        hn_context context;
        open_context(&context, AMPLE_BUDGET);
        assert_ok(collect(&current, &context));
        message *piece = &current.pieces.items[0];
        piece->bytes[random_below(piece->size < 12 ? piece->size : 12)] ^= (uint8_t)random_word();
        const hn_status status = merge(&current, &context, piece->number % 2);
        assert_true(status == HN_OK || status == HN_INVALID);
        refused += status == HN_INVALID;
        close_context(&context);
        end_job(&current);
    }
    assert_true(refused > 30);
}

static void a_bucket_that_comes_back_is_refused(void **state) {
    (void)state;
    choose_job(&current, 1);
    hn_context context;
    hn_merger *merger = NULL;
    open_context(&context, AMPLE_BUDGET);
    assert_ok(hn_merger_create(&context, &current.plan, scratch_folder(), &merger));
    uint8_t nothing[HN_PADDING];
    assert_ok(add_piece(&current, merger, &(message){.number = 5, .bytes = nothing}));
    assert_int_equal(add_piece(&current, merger, &(message){.number = 4, .bytes = nothing}),
                     HN_INVALID);
    assert_non_null(strstr(context.message, "out of order"));
    hn_merger_destroy(merger);
    close_context(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_and_counts_agree_with_a_sorted_array),
        cmocka_unit_test(one_bucket_of_many_groups_keeps_to_the_budget),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(damaged_pieces_are_refused_or_read_safely),
        cmocka_unit_test(a_bucket_that_comes_back_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
