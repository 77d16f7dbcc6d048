/* Integer groups against a plain list, with keys that move, leave and outgrow the window. */
#include "key/groups.h"
#include "support/harness.h"

#define ROWS 100
#define BATCHES 60

typedef struct {
    int64_t keys[ROWS * BATCHES];
    bool nulls[ROWS * BATCHES];
    uint32_t count;
} group_list;

static uint32_t listed_id(group_list *list, int64_t key, bool is_null) {
    for (uint32_t id = 0; id < list->count; id++) {
        if (list->nulls[id] == is_null && (is_null || list->keys[id] == key)) {
            return id;
        }
    }
    list->keys[list->count] = key;
    list->nulls[list->count] = is_null;
    return list->count++;
}

/* Keys near `centre`, which wrap around at either end of the integers. */
static void check_batch(hn_groups *groups, group_list *list, uint64_t centre, uint64_t spread) {
    int64_t keys[ROWS];
    uint8_t nulls[ROWS];
    uint32_t ids[ROWS];
    const bool has_nulls = random_below(4) == 0;
    for (size_t row = 0; row < ROWS; row++) {
        const bool outlier = random_below(UINT64_C(2) * ROWS * BATCHES) == 0;
        keys[row] = (int64_t)(outlier ? random_word() : centre + random_below(spread));
        nulls[row] = has_nulls && random_below(10) == 0;
    }
    const hn_column column = {HN_COLUMN_LONG, has_nulls ? nulls : NULL, .longs = keys};
    assert_ok(hn_groups_assign(groups, &(hn_batch){&column, 1, ROWS}, ids));
    for (size_t row = 0; row < ROWS; row++) {
        assert_int_equal(ids[row], listed_id(list, keys[row], nulls[row]));
    }
}

static void ids_follow_first_appearance(void **state) {
    (void)state;
    static const int64_t centres[] = {0, -20, 20201201, INT64_MAX - 400, INT64_MIN + 400};
    static const uint64_t spreads[] = {1, 30, 300, 2500};
    static const int64_t drifts[] = {0, 25, -25};
    static group_list list;
    for (uint64_t seed = 0; seed < 60; seed++) {
        seed_random(seed);
        hn_context context;
        open_context(&context, AMPLE_BUDGET);
        const hn_column_kind kind = HN_COLUMN_LONG;
        hn_groups *groups = NULL;
        assert_ok(hn_groups_create(&context, &kind, 1, &groups));
        list.count = 0;
        for (int64_t batch = 0; batch < BATCHES; batch++) {
            if (random_below(BATCHES) == 0) {
                hn_groups_clear(groups);
                list.count = 0;
            }
            const uint64_t centre =
                (uint64_t)centres[seed % 5] + (uint64_t)(batch * drifts[seed % 3]);
            check_batch(groups, &list, centre, spreads[seed % 4]);
        }
        assert_int_equal(hn_groups_count(groups), list.count);
        hn_groups_destroy(groups);
        close_context(&context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ids_follow_first_appearance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
