#include "advice/plan.h"

#include <string.h>

#include "client/error.h"
#include "sql/text.h"

static JsonNode *member(JsonObject *object, const char *key) {
    return object ? json_object_get_member(object, key) : NULL;
}

JsonObject *json_member_object(JsonObject *object, const char *key) {
    JsonNode *node = member(object, key);
    return node && JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
}

const char *json_member_text(JsonObject *object, const char *key) {
    JsonNode *node = member(object, key);
    return node && json_node_get_value_type(node) == G_TYPE_STRING ? json_node_get_string(node)
                                                                   : "";
}

GPtrArray *json_member_objects(JsonObject *object, const char *key) {
    GPtrArray *objects = g_ptr_array_new();
    JsonNode *node = member(object, key);
    JsonArray *array = node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    for (guint i = 0; node && i < (array ? json_array_get_length(array) : 1); i++) {
        JsonNode *element = array ? json_array_get_element(array, i) : node;
        if (JSON_NODE_HOLDS_OBJECT(element)) {
            g_ptr_array_add(objects, json_node_get_object(element));
        }
    }
    return objects;
}

static GList *keys_of(JsonObject *object) {
    return object ? json_object_get_members(object) : NULL;
}

gboolean operator_is(const Operator *op, const char *kind) {
    return op && g_str_has_suffix(op->kind, kind);
}

const char *operator_text(const Operator *op, const char *key) {
    return json_member_text(op->json, key);
}

gboolean operator_has(const Operator *op, const char *key, const char *pattern) {
    JsonNode *node = member(op->json, key);
    g_autofree char *text = node ? json_to_string(node, FALSE) : NULL;
    return text && text_matches(pattern, text);
}

const Operator *operator_parent(const Operator *op) {
    return op && op->parents->len ? op->parents->pdata[0] : NULL;
}

const Operator *operator_child(const Operator *op) {
    return op && op->children->len ? op->children->pdata[0] : NULL;
}

static void operator_free(gpointer data) {
    Operator *op = data;
    g_ptr_array_unref(op->parents);
    g_ptr_array_unref(op->children);
    g_free(op);
}

static void join_up(Operator *parent, Operator *child) {
    g_ptr_array_add(parent->children, child);
    g_ptr_array_add(child->parents, parent);
}

static gint64 statistic(JsonObject *json, const char *label) {
    const char *found = strstr(json_member_text(json, "Statistics:"), label);
    return found ? g_ascii_strtoll(found + strlen(label), NULL, 10) : 0;
}

static void read_tree(Plan *plan, JsonObject *owner, const char *key, const char *vertex,
                      Operator *parent) {
    g_autoptr(GPtrArray) wrappers = json_member_objects(owner, key);
    for (guint i = 0; i < wrappers->len; i++) {
        g_autoptr(GList) kinds = keys_of(wrappers->pdata[i]);
        for (const GList *kind = kinds; kind; kind = kind->next) {
            JsonObject *json = json_member_object(wrappers->pdata[i], kind->data);
            Operator *op = g_new(Operator, 1);
            *op = (Operator){kind->data,
                             json,
                             vertex,
                             g_ptr_array_new(),
                             g_ptr_array_new(),
                             statistic(json, "Num rows: "),
                             statistic(json, "Data size: ")};
            g_ptr_array_add(plan->operators, op);
            if (parent) {
                join_up(parent, op);
            }
            read_tree(plan, json, "children", vertex, op);
        }
    }
}

static void read_vertex(Plan *plan, JsonObject *vertex, const char *name) {
    read_tree(plan, vertex, "Map Operator Tree:", name, NULL);
    read_tree(plan, vertex, "Reduce Operator Tree:", name, NULL);
    read_tree(plan, vertex, "Processor Tree:", name, NULL);
    JsonObject *local = json_member_object(vertex, "Alias -> Map Local Operator Tree:");
    g_autoptr(GList) aliases = keys_of(local);
    for (const GList *alias = aliases; alias; alias = alias->next) {
        read_tree(plan, local, alias->data, name, NULL);
    }
}

/* Whether `sink` sends its rows to `vertex` by a shuffle, maybe through a union. */
static gboolean shuffles_to(JsonObject *edges, const Operator *sink, const char *vertex) {
    g_autoptr(GPtrArray) inputs = json_member_objects(edges, vertex);
    for (guint i = 0; i < inputs->len; i++) {
        const char *source = json_member_text(inputs->pdata[i], "parent");
        const char *type = json_member_text(inputs->pdata[i], "type");
        if (g_str_has_prefix(source, "Union")
                ? strcmp(source, operator_text(sink, "outputname:")) == 0 ||
                      shuffles_to(edges, sink, source)
                : strcmp(source, sink->vertex) == 0 && strcmp(type, "BROADCAST_EDGE") != 0) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean feeds(JsonObject *edges, const Operator *sink, const Operator *op) {
    const char *target = operator_text(sink, "outputname:");
    if (!*target) {
        target = operator_text(sink, "outputname");
    }
    if (*target && !g_str_has_prefix(target, "Union") && strcmp(target, op->vertex) != 0) {
        return FALSE;
    }
    if (json_member_object(op->json, "input vertices:")) {
        g_autofree char *source = g_strdup_printf("\"\\Q%s\\E\"", sink->vertex);
        return operator_has(op, "input vertices:", source);
    }
    /* A MapReduce stage has no edges: its one reducer gets all. */
    return !edges || shuffles_to(edges, sink, op->vertex);
}

static void link_stage(Plan *plan, guint first, JsonObject *edges) {
    Operator **operators = (Operator **)plan->operators->pdata;
    for (guint i = first; i < plan->operators->len; i++) {
        Operator *op = operators[i];
        gboolean starts_reducer = op->parents->len == 0 && !operator_is(op, SCAN);
        if (!starts_reducer && !json_member_object(op->json, "input vertices:")) {
            continue;
        }
        for (guint j = first; j < plan->operators->len; j++) {
            gboolean is_loop = edges && strcmp(operators[j]->vertex, op->vertex) == 0;
            if (operator_is(operators[j], SINK) && !is_loop && feeds(edges, operators[j], op)) {
                join_up(operators[j], op);
            }
        }
    }
}

static void read_stage(Plan *plan, JsonObject *stage, const char *name) {
    g_autoptr(GList) kinds = keys_of(stage);
    for (const GList *kind = kinds; kind; kind = kind->next) {
        JsonObject *work = json_member_object(stage, kind->data);
        JsonObject *vertices = json_member_object(work, "Vertices:");
        g_autoptr(GList) names = keys_of(vertices);
        guint first = plan->operators->len;
        read_vertex(plan, work, name);
        for (const GList *vertex = names; vertex; vertex = vertex->next) {
            read_vertex(plan, json_member_object(vertices, vertex->data), vertex->data);
        }
        link_stage(plan, first, json_member_object(work, "Edges:"));
        plan->limited_fetch |= strcmp(kind->data, "Fetch Operator") == 0 &&
                               first < plan->operators->len &&
                               operator_is(plan->operators->pdata[first], SCAN) &&
                               strcmp(json_member_text(work, "limit:"), "-1") != 0;
    }
}

Plan *plan_explain(Job *job, const char *sql, GError **error) {
    g_autofree char *text = job_query_text(job, error, "EXPLAIN FORMATTED %s", sql);
    if (!text) {
        return NULL;
    }
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->operators = g_ptr_array_new_with_free_func(operator_free);
    plan->root = json_from_string(text, NULL);
    JsonObject *root =
        plan->root && JSON_NODE_HOLDS_OBJECT(plan->root) ? json_node_get_object(plan->root) : NULL;
    JsonObject *stages = json_member_object(root, "STAGE PLANS");
    if (!stages) {
        hs2_fail(error, HS2_ERROR_STATEMENT, "the server gives no plan in Hive's JSON format");
        return NULL;
    }
    const char *optimizer = json_member_text(root, "cboInfo");
    plan->optimized = g_str_has_prefix(optimizer, "Plan optimized");
    plan->misleading = strstr(optimizer, "missing statistics") != NULL;
    g_autoptr(GList) names = keys_of(stages);
    for (const GList *name = names; name; name = name->next) {
        read_stage(plan, json_member_object(stages, name->data), name->data);
    }
    return g_steal_pointer(&plan);
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->operators);
    g_clear_pointer(&plan->root, json_node_unref);
    g_free(plan);
}

const Operator *plan_next(const Plan *plan, const char *kind, guint *index) {
    while (*index < plan->operators->len) {
        const Operator *op = plan->operators->pdata[(*index)++];
        if (operator_is(op, kind)) {
            return op;
        }
    }
    return NULL;
}
