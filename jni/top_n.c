/* The two top-N kernels. Their plan lives at the start of the object's `borrowed`. */
#include "columns.h"
#include "topn/pruner.h"

/* A shape, as Shape.java writes it: these numbers, then one for each column. */
enum { SHAPE_N, SHAPE_TIES, SHAPE_BREAKS_TIES, SHAPE_GROUP_KEYS, SHAPE_SORT_KEYS, SHAPE_COLUMNS };

typedef struct {
    hn_top_plan plan;
    const hn_column_kind *group_kinds;
    size_t group_width;
} top_shape;

static const top_shape *shape_of(const jni_object *object) {
    return (const top_shape *)object->borrowed.data;
}

static hn_field field_of(jint code) {
    return (hn_field){.type = (hn_sort_type)(code & 7),
                      .descending = (code & 8) != 0,
                      .nulls_first = (code & 16) != 0,
                      .scale = (uint8_t)(code >> 8)};
}

static hn_status copy_shape(jni_object *object, const jint *numbers, size_t size) {
    if (size < SHAPE_COLUMNS || (size_t)numbers[SHAPE_GROUP_KEYS] > size - SHAPE_COLUMNS) {
        return hn_fail(&object->context, HN_INVALID, "a top-N's plan is malformed");
    }
    const size_t columns = size - SHAPE_COLUMNS;
    const size_t group_width = (size_t)numbers[SHAPE_GROUP_KEYS];
    HN_TRY(hn_buffer_extend(&object->borrowed, &object->context,
                            sizeof(top_shape) +
                                columns * (sizeof(hn_field) + sizeof(hn_column_kind))));
    top_shape *shape = (top_shape *)object->borrowed.data;
    hn_field *fields = (hn_field *)(shape + 1);
    hn_column_kind *kinds = (hn_column_kind *)(fields + columns);
    for (size_t i = 0; i < columns; i++) {
        fields[i] = field_of(numbers[SHAPE_COLUMNS + i]);
        kinds[i] = hn_field_kind(&fields[i]);
    }
    const hn_top_plan plan = {.fields = fields + group_width,
                              .key_count = (size_t)numbers[SHAPE_SORT_KEYS],
                              .width = columns - group_width,
                              .n = (uint32_t)numbers[SHAPE_N],
                              .ties = (hn_ties)numbers[SHAPE_TIES],
                              .breaks_ties = numbers[SHAPE_BREAKS_TIES] != 0};
    *shape = (top_shape){plan, kinds, group_width};
    return HN_OK;
}

static void destroy_pruner(void *pruner) {
    hn_pruner_destroy(pruner);
}

static hn_status open_pruner(JNIEnv *env, jni_object *object, jintArray numbers) {
    HN_TRY(jni_use_ints(env, object, numbers, copy_shape));
    const top_shape *shape = shape_of(object);
    object->destroy = destroy_pruner;
    return hn_pruner_create(&object->context, shape->group_kinds, shape->group_width, &shape->plan,
                            (hn_pruner **)&object->kernel);
}

HN_JNI(void, Pruner, open)(JNIEnv *env, jobject self, jlong handle, jintArray shape) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, open_pruner(env, object, shape));
}

static hn_status select_rows(JNIEnv *env, jni_object *object, jobjectArray keys, jint rows,
                             jintArray into, size_t *count) {
    hn_batch batch;
    uint32_t chosen[HN_BATCH_ROWS];
    HN_TRY(jni_read_batch(env, object, keys, rows, &batch));
    HN_TRY(hn_pruner_select(object->kernel, &batch, chosen, count));
    (*env)->SetIntArrayRegion(env, into, 0, (jsize)*count, (const jint *)chosen);
    return jni_check(env);
}

HN_JNI(jint, Pruner, select)
(JNIEnv *env, jobject self, jlong handle, jobjectArray keys, jint rows, jintArray chosen) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    size_t count = 0;
    jni_finish(env, object, select_rows(env, object, keys, rows, chosen, &count));
    return (jint)count;
}

static hn_status prune(jni_receiver *to, jobjectArray columns, jint rows, size_t *taken) {
    hn_batch batch;
    HN_TRY(jni_read_batch(to->env, to->object, columns, rows, &batch));
    return hn_pruner_add(to->object->kernel, &batch, jni_batch_sink(to), taken);
}

HN_JNI(jint, Pruner, add)
(JNIEnv *env, jobject self, jlong handle, jobjectArray columns, jint rows, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    size_t taken = 0;
    jni_finish(env, to.object, prune(&to, columns, rows, &taken));
    return (jint)taken;
}

HN_JNI(void, Pruner, flush)(JNIEnv *env, jobject self, jlong handle, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    jni_finish(env, to.object, hn_pruner_flush(to.object->kernel, jni_batch_sink(&to)));
}

HN_JNI(jlong, Pruner, groups)(JNIEnv *env, jobject self, jlong handle) {
    (void)env;
    (void)self;
    const jni_object *object = jni_pointer(handle);
    return (jlong)hn_pruner_groups(object->kernel);
}

/* Leaders are read a group at a time, so their output builder stays open between calls. */
typedef struct {
    hn_context *context;
    hn_leaders *leaders;
    hn_rows rows;
    hn_buffer partial;
} open_leaders;

static open_leaders *leaders_of(const jni_object *object) {
    return object->kernel;
}

static void destroy_leaders(void *kernel) {
    open_leaders *open = kernel;
    if (open != NULL) {
        hn_leaders_destroy(open->leaders);
        hn_rows_close(&open->rows);
        hn_buffer_free(&open->partial, open->context);
        hn_free(open->context, open, sizeof *open);
    }
}

static hn_status create_leaders(JNIEnv *env, jni_object *object, jintArray numbers) {
    HN_TRY(jni_use_ints(env, object, numbers, copy_shape));
    object->destroy = destroy_leaders;
    HN_TRY(hn_alloc(&object->context, sizeof(open_leaders), &object->kernel));
    open_leaders *open = leaders_of(object);
    const hn_top_plan *plan = &shape_of(object)->plan;
    open->context = &object->context;
    HN_TRY(hn_rows_open(&open->rows, open->context, plan->width + 1, (hn_batch_sink){0}));
    return hn_leaders_create(open->context, plan, &open->leaders);
}

HN_JNI(void, Leaders, open)(JNIEnv *env, jobject self, jlong handle, jintArray shape) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, create_leaders(env, object, shape));
}

static hn_status add(JNIEnv *env, jni_object *object, jobjectArray columns, jint rows,
                     jintArray group_numbers, hn_progress *progress) {
    hn_batch batch;
    uint32_t groups[HN_BATCH_ROWS];
    HN_TRY(jni_read_batch(env, object, columns, rows, &batch));
    (*env)->GetIntArrayRegion(env, group_numbers, 0, rows, (jint *)groups);
    HN_TRY(jni_check(env));
    const hn_status status = hn_leaders_add(leaders_of(object)->leaders, &batch, groups, progress);
    return status == HN_OVER_BUDGET ? HN_OK : status;
}

HN_JNI(jint, Leaders, add)
(JNIEnv *env, jobject self, jlong handle, jobjectArray columns, jint rows, jintArray groups,
 jint first) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    hn_progress progress = {.done = (size_t)first};
    jni_finish(env, object, add(env, object, columns, rows, groups, &progress));
    return (jint)progress.done;
}

/* One large group must not keep its copy's share of the budget. */
static void release_partial(open_leaders *open) {
    open->partial.size = 0;
    if (open->partial.capacity > (size_t)64 << 10) {
        hn_buffer_free(&open->partial, open->context);
    }
}

static hn_status pack(JNIEnv *env, open_leaders *open, uint32_t group, jbyteArray *packed) {
    HN_TRY(hn_leaders_pack(open->leaders, group, &open->partial));
    if (open->partial.size > INT32_MAX) {
        return hn_fail(open->context, HN_INVALID, "one group's first rows pass 2 GiB");
    }
    const jsize size = (jsize)open->partial.size;
    *packed = (*env)->NewByteArray(env, size);
    HN_TRY(jni_check(env));
    (*env)->SetByteArrayRegion(env, *packed, 0, size, (const jbyte *)open->partial.data);
    return jni_check(env);
}

HN_JNI(jbyteArray, Leaders, pack)(JNIEnv *env, jobject self, jlong handle, jint group) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jbyteArray packed = NULL;
    jni_finish(env, object, pack(env, leaders_of(object), (uint32_t)group, &packed));
    release_partial(leaders_of(object));
    return packed;
}

HN_JNI(jboolean, Leaders, canMerge)(JNIEnv *env, jobject self, jlong handle, jint size) {
    (void)env;
    (void)self;
    return hn_leaders_can_merge(leaders_of(jni_pointer(handle))->leaders, (uint32_t)size);
}

static hn_status merge(JNIEnv *env, open_leaders *open, uint32_t group, jbyteArray partial,
                       jint size) {
    HN_TRY(hn_buffer_reserve(&open->partial, open->context, (uint32_t)size));
    (*env)->GetByteArrayRegion(env, partial, 0, size, (jbyte *)open->partial.data);
    HN_TRY(jni_check(env));
    return hn_leaders_merge(open->leaders, group, (hn_span){open->partial.data, (size_t)size});
}

HN_JNI(void, Leaders, merge)
(JNIEnv *env, jobject self, jlong handle, jint group, jbyteArray partial, jint size) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, merge(env, leaders_of(object), (uint32_t)group, partial, size));
    release_partial(leaders_of(object));
}

static hn_status emit(jni_receiver *to, uint32_t group) {
    open_leaders *open = leaders_of(to->object);
    open->rows.sink = jni_batch_sink(to);
    HN_TRY(hn_leaders_emit(open->leaders, group, NULL, &open->rows));
    return hn_rows_flush(&open->rows);
}

HN_JNI(void, Leaders, emit)(JNIEnv *env, jobject self, jlong handle, jint group, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    jni_finish(env, to.object, emit(&to, (uint32_t)group));
}

HN_JNI(void, Leaders, reset)(JNIEnv *env, jobject self, jlong handle, jint group) {
    (void)env;
    (void)self;
    hn_leaders_reset(leaders_of(jni_pointer(handle))->leaders, (uint32_t)group);
}

HN_JNI(void, Leaders, clear)(JNIEnv *env, jobject self, jlong handle) {
    (void)env;
    (void)self;
    hn_leaders_clear(leaders_of(jni_pointer(handle))->leaders);
}
