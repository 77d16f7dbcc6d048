/* Stored sets against plain sorted arrays. */
#include "core/cpu.h"
#include "support/random_columns.h"
#include "support/stored_model.h"

static const hn_set_operator operators[] = {HN_AND, HN_OR, HN_XOR, HN_AND_NOT};
static const uint32_t first_set[HN_BATCH_ROWS];

static bool model_keeps(hn_set_operator keep, bool in_a, bool in_b) {
    if (keep == HN_AND_NOT) {
        return in_a && !in_b;
    }
    return keep == HN_AND ? in_a && in_b : keep == HN_OR ? in_a || in_b : in_a != in_b;
}

static word_list model_of(hn_set_operator keep, const word_list *a, const word_list *b) {
    word_list result = {0};
    for (size_t i = 0; i < a->count + b->count; i++) {
        const uint64_t word = i < a->count ? a->words[i] : b->words[i - a->count];
        if (model_keeps(keep, has_word(a, word), has_word(b, word))) {
            add_word(&result, word);
        }
    }
    sort_words(&result);
    return result;
}

static hn_status gather_words(void *list, const hn_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        add_word(list, (uint64_t)batch->columns->longs[row]);
    }
    return HN_OK;
}

/* The set has exactly these keys, and the very bytes that building it from them gives. */
static void assert_set_is(bench *on, value *set, const word_list *expected) {
    word_list listed = {0};
    uint64_t count = 0;
    assert_ok(hn_stored_count(on->stored, from_value(set), &count));
    assert_ok(hn_stored_explode(on->stored, from_value(set), text_span("int"),
                                &(hn_column_kind){HN_COLUMN_LONG}, 1,
                                (hn_batch_sink){gather_words, &listed}));
    assert_int_equal(count, expected->count);
    assert_int_equal(listed.count, expected->count);
    assert_memory_equal(listed.words, expected->words, listed.count * sizeof(uint64_t));
    value built = set_of_words(on, expected);
    assert_true(same_values(set, &built));
    free(built.bytes);
    free(listed.words);
}

static void pairs_of_integer_sets_combine_as_the_model_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 240; seed++) {
        seed_random(seed);
        hn_limit_simd(seed % 5 == 0 ? HN_PORTABLE : HN_AVX512);
        bench on;
        open_bench(&on, seed % 3 == 0 ? MEGABYTE : AMPLE_BUDGET);
        word_list a = random_words(false);
        word_list b = random_words(false);
        word_list expected = model_of(operators[seed % 4], &a, &b);
        value left = set_of_words(&on, &a);
        value right = set_of_words(&on, &b);
        value result = {0};
        assert_ok(combine_pair(on.stored, operators[seed % 4], &left, &right, &result));
        assert_set_is(&on, &result, &expected);
        free(result.bytes), free(left.bytes), free(right.bytes);
        free(a.words), free(b.words), free(expected.words);
        close_bench(&on);
    }
}

static void any_number_of_sets_combine_at_once(void **state) {
    (void)state;
    seed_random(1);
    bench on;
    open_bench(&on, AMPLE_BUDGET);
    value sets[HN_MOST_OPERANDS];
    hn_remote_bytes operands[HN_MOST_OPERANDS];
    word_list odd = {0};
    for (size_t count = 1; count <= HN_MOST_OPERANDS; count++) {
        word_list added = random_words(true);
        added.count = added.count > 5000 ? 5000 : added.count;
        sets[count - 1] = set_of_words(&on, &added);
        operands[count - 1] = from_value(&sets[count - 1]);
        const word_list next = model_of(HN_XOR, &odd, &added);
        free(odd.words), free(added.words);
        odd = next;
        value result = {0};
        assert_ok(hn_stored_combine(on.stored, HN_XOR, operands, count, into_value(&result)));
        assert_set_is(&on, &result, &odd);
        free(result.bytes);
    }
    for (size_t i = 0; i < HN_MOST_OPERANDS; i++) {
        free(sets[i].bytes);
    }
    free(odd.words);
    close_bench(&on);
}

/* So few that they are looked up in the set's bytes, however small it is. */
#define FEW_KEYS 250

/* Returns whether it needed nothing of the set but its header. */
static bool check_look_ups(bench *on, value *set, const word_list *words, size_t count) {
    uint64_t keys[HN_BATCH_ROWS] = {0, UINT64_MAX};
    uint8_t found[HN_BATCH_ROWS];
    for (size_t i = 2; i < count && words->count > 0; i++) {
        keys[i] = words->words[random_below(words->count)] + random_below(3) - 1;
    }
    const hn_column column = {.longs = (const int64_t *)keys};
    set->fetched = 0;
    assert_ok(hn_stored_contains(on->stored, from_value(set), text_span("int"),
                                 &(hn_batch){&column, 1, count}, found));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(found[i], has_word(words, keys[i]));
    }
    return set->fetched < count;
}

static void look_ups_agree_with_the_model(void **state) {
    (void)state;
    bench small, ample;
    open_bench(&small, MEGABYTE / 16);
    open_bench(&ample, AMPLE_BUDGET);
    for (uint64_t seed = 0; seed < 100; seed++) {
        seed_random(seed);
        bench *on = seed % 4 == 0 ? &ample : &small;
        word_list words = random_words(false);
        value set = set_of_words(on, &words);
        bool unpacked = check_look_ups(on, &set, &words, FEW_KEYS);
        const size_t searches = words.count < 100000 ? words.count / 4 : 0;
        for (size_t done = 0; done < searches + 2 * (size_t)HN_BATCH_ROWS; done += HN_BATCH_ROWS) {
            unpacked = check_look_ups(on, &set, &words, HN_BATCH_ROWS);
        }
        if (searches > 5000) {
            assert_int_equal(unpacked, on == &ample);
        }
        free(set.bytes), free(words.words);
    }
    close_bench(&small);
    close_bench(&ample);
}

static void an_unpacked_set_gives_way_when_the_budget_falls(void **state) {
    (void)state;
    seed_random(3);
    bench on;
    open_bench(&on, AMPLE_BUDGET);
    word_list words = {0};
    for (size_t i = 0; i < 400000; i++) {
        add_word(&words, random_word());
    }
    sort_words(&words);
    value set = set_of_words(&on, &words);
    bool unpacked = false;
    for (size_t i = 0; i < 60; i++) {
        unpacked = check_look_ups(&on, &set, &words, HN_BATCH_ROWS);
    }
    assert_true(unpacked);
    const size_t held = on.context.used;
    hn_memory_fit(on.context.memory, -(int64_t)MEGABYTE);
    assert_false(check_look_ups(&on, &set, &words, HN_BATCH_ROWS));
    assert_true(on.context.used + words.count * sizeof(uint64_t) < held);
    free(set.bytes), free(words.words);
    close_bench(&on);
}

static void a_known_set_is_not_read_again(void **state) {
    (void)state;
    seed_random(2);
    bench on;
    open_bench(&on, AMPLE_BUDGET);
    word_list words[2] = {{0}};
    for (size_t i = 0; i < 100000; i++) {
        add_word(&words[i % 2], random_word());
    }
    value sets[] = {set_of_words(&on, &words[0]), set_of_words(&on, &words[1])};
    for (size_t i = 0; i < 100; i++) {
        value *set = &sets[i % 2];
        const hn_column column = {.longs = (const int64_t *)&words[i % 2].words[i]};
        uint8_t found = 0;
        set->fetched = 0;
        assert_ok(hn_stored_contains(on.stored, from_value(set), text_span("int"),
                                     &(hn_batch){&column, 1, 1}, &found));
        assert_true(found);
        assert_true(i < 2 ? set->fetched > set->size : set->fetched < 2000);
    }
    uint64_t count = 0;
    sets[0].fetched = 0;
    assert_ok(hn_stored_count(on.stored, from_value(&sets[0]), &count));
    assert_true(count == 50000 && sets[0].fetched < 100);
    free(sets[0].bytes), free(sets[1].bytes), free(words[0].words), free(words[1].words);
    close_bench(&on);
}

static bool has_line(const line_list *sorted, const char *line) {
    for (size_t low = 0, high = sorted->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = strcmp(sorted->lines[middle], line);
        if (order == 0) {
            return true;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return false;
}

static hn_status gather_lines(void *list, const hn_batch *batch) {
    for (size_t row = 0; row < batch->rows; row++) {
        char line[1024] = "";
        if (!hn_batch_row_has_null(batch, row)) {
            spell_row(line, sizeof line, batch, row);
            add_line(list, line);
        }
    }
    return HN_OK;
}

typedef struct {
    random_column sources[2];
    hn_column columns[2];
    hn_column_kind kinds[2];
    hn_batch batch;
} random_rows;

static const hn_batch *draw_rows(random_rows *rows) {
    for (size_t i = 0; i < rows->batch.width; i++) {
        rows->columns[i] = draw_column(&rows->sources[i], HN_BATCH_ROWS);
        rows->kinds[i] = rows->columns[i].kind;
    }
    return &rows->batch;
}

static value random_set(bench *on, random_rows *rows, line_list *lines) {
    for (int batches = 0; batches < 3; batches++) {
        assert_ok(hn_store_add(on->store, draw_rows(rows), first_set));
        assert_ok(gather_lines(lines, &rows->batch));
    }
    sort_unique(lines);
    return build_set(on, "any");
}

static void strings_and_tuples_agree_with_the_model(void **state) {
    (void)state;
    static random_rows rows;
    for (uint64_t seed = 0; seed < 32; seed++) {
        seed_random(seed);
        bench on;
        open_bench(&on, seed % 3 == 0 ? MEGABYTE : AMPLE_BUDGET);
        rows.batch = (hn_batch){rows.columns, 1 + seed / 4 % 2, HN_BATCH_ROWS};
        choose_column(&rows.sources[0], 5000);
        choose_column(&rows.sources[1], 3);
        rows.sources[0].shape = seed < 24 ? MIXED_STRINGS : rows.sources[0].shape;
        rows.sources[0].variety += 500;
        line_list a = {0}, b = {0}, listed = {0};
        value left = random_set(&on, &rows, &a);
        value right = random_set(&on, &rows, &b);
        value result = {0};
        const hn_set_operator keep = operators[seed % 4];
        assert_ok(combine_pair(on.stored, keep, &left, &right, &result));
        assert_ok(hn_stored_explode(on.stored, from_value(&result), text_span("any"), rows.kinds,
                                    rows.batch.width, (hn_batch_sink){gather_lines, &listed}));
        size_t expected = 0;
        const size_t listed_count = listed.count;
        sort_unique(&listed);
        for (size_t i = 0; i < a.count + b.count; i++) {
            const char *line = i < a.count ? a.lines[i] : b.lines[i - a.count];
            const bool kept = model_keeps(keep, has_line(&a, line), has_line(&b, line));
            assert_int_equal(has_line(&listed, line), kept);
            expected += kept && (i < a.count || !has_line(&a, line));
        }
        assert_int_equal(listed_count, expected);

        for (size_t round = 0; round < 3; round++) {
            const hn_batch *drawn = draw_rows(&rows);
            const hn_batch keys = {drawn->columns, drawn->width,
                                   round == 0 ? FEW_KEYS : drawn->rows};
            uint8_t found[HN_BATCH_ROWS];
            assert_ok(
                hn_stored_contains(on.stored, from_value(&result), text_span("any"), &keys, found));
            for (size_t row = 0; row < keys.rows; row++) {
                char line[1024] = "";
                spell_row(line, sizeof line, &keys, row);
                assert_int_equal(found[row], has_line(&listed, line));
            }
        }
        free(left.bytes), free(right.bytes), free(result.bytes);
        free_lines(&a), free_lines(&b), free_lines(&listed);
        close_bench(&on);
    }
}

/* Each is a prefix of the next, and zeroes look like the padding of a shorter string. */
static void strings_that_differ_only_in_length_are_sorted(void **state) {
    (void)state;
    static const uint8_t zeroes[5 * HN_BATCH_ROWS + HN_PADDING];
    static const uint32_t starts[HN_BATCH_ROWS];
    uint32_t lengths[HN_BATCH_ROWS];
    for (uint32_t row = 0; row < HN_BATCH_ROWS; row++) {
        lengths[row] = row < 100 ? row : 5 * row;
    }
    const hn_column column = {
        .kind = HN_COLUMN_BYTES, .bytes = zeroes, .starts = starts, .lengths = lengths};
    bench on;
    open_bench(&on, AMPLE_BUDGET);
    assert_ok(hn_store_add(on.store, &(hn_batch){&column, 1, HN_BATCH_ROWS}, first_set));
    value set = build_set(&on, "binary");
    for (size_t count = FEW_KEYS; count <= HN_BATCH_ROWS; count += HN_BATCH_ROWS - FEW_KEYS) {
        uint8_t found[HN_BATCH_ROWS];
        assert_ok(hn_stored_contains(on.stored, from_value(&set), text_span("binary"),
                                     &(hn_batch){&column, 1, count}, found));
        assert_null(memchr(found, 0, count));
    }
    free(set.bytes);
    close_bench(&on);
}

static void bitmaps_give_the_set_back_and_bound_its_size(void **state) {
    (void)state;
    bench on;
    open_bench(&on, AMPLE_BUDGET);
    for (uint64_t seed = 0; seed < 300; seed++) {
        seed_random(seed);
        const hn_bitmap_format format = seed % 2 == 0 ? HN_ROARING32 : HN_ROARING64;
        word_list words = random_words(format == HN_ROARING32);
        value set = set_of_words(&on, &words);
        value bitmap = {0}, back = {0};
        assert_ok(hn_stored_to_bitmap(on.stored, from_value(&set), format, into_value(&bitmap)));
        assert_ok(hn_stored_from_bitmap(on.stored, from_value(&bitmap), format, into_value(&back)));
        assert_true(same_values(&set, &back));
        assert_in_range(set.size, 30, bitmap.size + bitmap.size / 10 + 32);
        free(set.bytes), free(bitmap.bytes), free(back.bytes), free(words.words);
    }
    close_bench(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_of_integer_sets_combine_as_the_model_does),
        cmocka_unit_test(any_number_of_sets_combine_at_once),
        cmocka_unit_test(look_ups_agree_with_the_model),
        cmocka_unit_test(an_unpacked_set_gives_way_when_the_budget_falls),
        cmocka_unit_test(a_known_set_is_not_read_again),
        cmocka_unit_test(strings_and_tuples_agree_with_the_model),
        cmocka_unit_test(strings_that_differ_only_in_length_are_sorted),
        cmocka_unit_test(bitmaps_give_the_set_back_and_bound_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
