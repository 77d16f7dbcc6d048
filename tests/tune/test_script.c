#include "client/url.h"
#include "sql/query.h"
#include "sql/script.h"
#include "sql/text.h"
#include "sql/variables.h"
#include "unit.h"

/* Each statement as LINE:TEXT| */
static char *split(const char *bytes, GError **error) {
    g_autofree char *text = text_decode("f", bytes, strlen(bytes), error);
    g_autoptr(GPtrArray) script = script_new();
    if (!text || !script_parse(script, "f", text, error)) {
        return NULL;
    }
    GString *out = g_string_new("");
    for (guint i = 0; i < script->len; i++) {
        const Statement *statement = script->pdata[i];
        g_string_append_printf(out, "%u:%s|", statement->line, statement->text);
    }
    return g_string_free(out, FALSE);
}

TEST(splits_scripts_as_people_save_them) {
    static const char *const CASES[][2] = {
        {"a ';' \";\" `;`; b", "1:a ';' \";\" `;`|1:b|"},
        {"a 'it\\'s;' `x\\`; b", "1:a 'it\\'s;' `x\\`|1:b|"},
        {"-- it's; here\na -- so;\nb;", "2:a \nb|"},
        {"a '--' /*+ x;y's */ b", "1:a '--' /*+ x;y's */ b|"},
        {"/* head;\n*/ a;;\n;", "2:a|"},
        {"set k = v; -- note\nb", "1:set k = v|2:b|"},
        {"set n=bob's;\nb 'c';", "1:set n=bob's|2:b 'c'|"},
        {"set d=';';dfs -ls /a/*;b", "1:set d=';'|1:dfs -ls /a/*|1:b|"},
        {"\xef\xbb\xbf-- 注释\r\na\r\n'x\r\ny';\rb", "2:a\n'x\ny'|5:b|"},
        {"#!/bin/x\na;\n!quit\nb;", "2:a|"},
        {"", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *statements = split(CASES[i][0], NULL);
        assert_string_equal(statements, CASES[i][1]);
    }
}

TEST(names_the_line_that_it_cannot_read) {
    static const char *const CASES[][2] = {
        {"a;\nb 'c;\nd;", "f:2: a quote"},
        {"a;\n-- \xd7\xa2\xca\xcd", "f:2: the text is not UTF-8"},
        {"\xff\xfes", "UTF-16"},
        {"a;\n\n!sh ls", "f:3: beeline's own"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(split(CASES[i][0], &error));
        assert_mentions(error, CASES[i][1]);
    }
}

TEST(quoted_text_never_ends_a_statement) {
    static const char ALPHABET[] = "'\"`\\;-/*\n a${}";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        char text[12] = {0};
        for (int i = g_rand_int_range(random, 0, sizeof text); i-- > 0;) {
            text[i] = ALPHABET[g_rand_int_range(random, 0, sizeof ALPHABET - 1)];
        }
        g_autofree char *string = sql_quote_string(text);
        g_autofree char *name = sql_quote_name(text);
        g_autofree char *sql = g_strdup_printf("a %s %s", string, name);
        g_autofree char *expected = g_strdup_printf("1:%s|", sql);
        g_autofree char *statements = split(sql, NULL);
        assert_string_equal(statements, expected);
    }
}

static gboolean look_up(const char *name, char **value, gpointer table,
                        GError **error G_GNUC_UNUSED) {
    *value = g_strdup(g_hash_table_lookup(table, name));
    return TRUE;
}

TEST(variables_nest_and_cannot_run_away) {
    g_autoptr(GHashTable) table = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(table, "n", "1");
    g_hash_table_insert(table, "v1", "${n}\\0");
    g_hash_table_insert(table, "loop", "${loop}x");
    g_autofree char *text = variables_expand("${v${n}} ${gone} $ {n}", look_up, table, NULL);
    assert_string_equal(text, "1\\0 ${gone} $ {n}");
    g_autoptr(GError) error = NULL;
    assert_null(variables_expand("${loop}", look_up, table, &error));
    assert_mentions(error, "refers to itself");
}

TEST(the_query_part_is_cut_out_only_with_certainty) {
    static const char *const CASES[][2] = {
        {"select 'insert' from t", "select 'insert' from t"},
        {"INSERT OVERWRITE TABLE t PARTITION (d='select') IF NOT EXISTS SELECT 1", "SELECT 1"},
        {"with a as (select 1) insert into t (x) select * from a",
         "with a as (select 1) select * from a"},
        {"create external table t stored as orc as with a as (select 1) select 2",
         "with a as (select 1) select 2"},
        {"insert into t values (1)", NULL},
        {"insert into t (select 1) union all select 2", NULL},
        {"from s insert into t select 1", NULL},
        {"with a as (select 1) from a insert into t select 1 insert into u select 2", NULL},
        {"insert into t select 1 from s insert into u select 2", NULL},
        {"with a as (select 1) merge into t using a on true when matched then delete", NULL},
        {"select transform(x) using 'rm y' from t", NULL},
        {"select reflect('a', 'b')", NULL},
        {"create view v as select 1", NULL},
        {"create table t (x int)", NULL},
        {"drop table t", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *query = sql_query_part(CASES[i][0]);
        assert_string_equal(query ? query : "none", CASES[i][1] ? CASES[i][1] : "none");
    }
}

TEST(distance_counts_a_swap_as_one) {
    assert_int_equal(text_distance("ture", "true"), 1);
    assert_int_equal(text_distance("fals", "false"), 1);
    assert_int_equal(text_distance("", "abc"), 3);
    assert_int_equal(text_distance("kitten", "sitting"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_scripts_as_people_save_them),
        cmocka_unit_test(names_the_line_that_it_cannot_read),
        cmocka_unit_test(quoted_text_never_ends_a_statement),
        cmocka_unit_test(variables_nest_and_cannot_run_away),
        cmocka_unit_test(the_query_part_is_cut_out_only_with_certainty),
        cmocka_unit_test(distance_counts_a_swap_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
