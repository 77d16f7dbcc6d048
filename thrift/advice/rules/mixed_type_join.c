#include "advice/rules/rules.h"
#include "sql/text.h"

/* A key that the join casts to DOUBLE, before that cast. */
typedef struct {
    char *name;
    char *type;
} CastKey;

static void cast_key_clear(CastKey *key) {
    g_free(key->name);
    g_free(key->type);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CastKey, cast_key_clear)

static CastKey find_cast(Inspection *inspection, const Operator *op, const char *expression) {
    Origin origin;
    if (lineage_trace(op, expression, &origin) && !origin.scan) { /* Cast by an earlier operator. */
        expression = origin.column;
        op = operator_parent(origin.maker);
    }
    g_autofree char *column = text_capture("^UDFToDouble\\(([\\w.]+)\\)$", expression);
    if (!column || !lineage_trace(op, column, &origin)) {
        return (CastKey){0};
    }
    const Table *table = catalog_table(inspection->catalog, origin.scan);
    if (table) {
        return (CastKey){g_strconcat(table->name, ".", origin.column, NULL),
                         g_strdup(g_hash_table_lookup(table->types, origin.column))};
    }
    g_autofree char *typed = g_strdup_printf("\\Q%s\\E \\(type: (\\w+)", origin.column);
    return (CastKey){g_strdup(origin.column),
                     origin.maker ? text_capture(typed, operator_text(origin.maker, "expressions:"))
                                  : NULL};
}

static void inspect_pair(Inspection *inspection, const Operator *join, guint text_side,
                         guint number_side) {
    g_auto(GStrv) text_keys = NULL;
    g_auto(GStrv) number_keys = NULL;
    const Operator *text_input = lineage_join_keys(join, text_side, &text_keys);
    const Operator *number_input = lineage_join_keys(join, number_side, &number_keys);
    for (guint i = 0; text_keys[i] && number_keys[i]; i++) {
        g_auto(CastKey) text = find_cast(inspection, text_input, text_keys[i]);
        g_auto(CastKey) number = find_cast(inspection, number_input, number_keys[i]);
        if (!text.type || !text_matches("^(string|varchar|char)", text.type) ||
            g_strcmp0(number.type, "bigint") != 0) {
            continue;
        }
        inspection_report(
            inspection,
            (Finding){.rule = "mixed-type-join",
                      .severity = SEVERITY_WARNING,
                      .cost = join->rows,
                      .message = g_strdup_printf("%s (%s) is joined to %s (bigint) as DOUBLE, in "
                                                 "which ids of 16 digits or more collide",
                                                 text.name, text.type, number.name),
                      .fix =
                          g_strdup("Cast one side to the other's type, as in CAST(x AS BIGINT)."),
                      .changes_results = TRUE});
    }
}

void rule_mixed_type_join(Inspection *inspection) {
    FOR_EACH_OPERATOR(join, inspection->plan, "Join Operator") {
        guint sides = operator_has(join, "keys:", "type: double") ? join->parents->len : 0;
        for (guint pair = 0; pair < sides * sides; pair++) {
            inspect_pair(inspection, join, pair / sides, pair % sides);
        }
    }
}
