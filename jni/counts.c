/* The two stages of a grouped count. Their plan lives at the start of the object's `borrowed`. */
#include "columns.h"
#include "count/collector.h"
#include "count/merger.h"

static const hn_count_plan *plan_of(const jni_object *object) {
    return (const hn_count_plan *)object->borrowed.data;
}

/* `shape` is CountStage's: the number of keys, their kinds, then two numbers for each count. */
static hn_status copy_plan(jni_object *object, const jint *shape, size_t size) {
    const size_t key_count = size == 0 ? 0 : (size_t)shape[0];
    if (key_count >= size) {
        return hn_fail(&object->context, HN_INVALID, "a count's plan is malformed");
    }
    const size_t count_count = (size - 1 - key_count) / 2;
    HN_TRY(hn_buffer_extend(&object->borrowed, &object->context,
                            sizeof(hn_count_plan) + count_count * sizeof(hn_count) +
                                key_count * sizeof(hn_column_kind)));
    hn_count_plan *plan = (hn_count_plan *)object->borrowed.data;
    hn_count *counts = (hn_count *)(plan + 1);
    hn_column_kind *kinds = (hn_column_kind *)(counts + count_count);
    *plan = (hn_count_plan){kinds, key_count, counts, count_count};
    const jint *next = shape + 1;
    for (size_t i = 0; i < key_count; i++) {
        kinds[i] = *next++ ? HN_COLUMN_BYTES : HN_COLUMN_LONG;
    }
    for (size_t i = 0; i < count_count; i++, next += 2) {
        counts[i] = (hn_count){.distinct = next[0] != 0, .arguments = (uint32_t)next[1]};
    }
    return HN_OK;
}

static void destroy_collector(void *collector) {
    hn_collector_destroy(collector);
}

static hn_status open_collector(JNIEnv *env, jni_object *object, jintArray shape, jint buckets) {
    HN_TRY(jni_use_ints(env, object, shape, copy_plan));
    object->destroy = destroy_collector;
    return hn_collector_create(&object->context, plan_of(object), (uint32_t)buckets,
                               (hn_collector **)&object->kernel);
}

HN_JNI(void, Collector, open)
(JNIEnv *env, jobject self, jlong handle, jintArray shape, jint buckets) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, open_collector(env, object, shape, buckets));
}

static hn_status collect(jni_receiver *to, jobjectArray columns, jint rows) {
    hn_batch batch;
    HN_TRY(jni_read_batch(to->env, to->object, columns, rows, &batch));
    return hn_collector_add(to->object->kernel, &batch, jni_batch_sink(to));
}

static hn_status add_groups(JNIEnv *env, jni_object *object, jobjectArray keys, jint rows) {
    hn_batch batch;
    HN_TRY(jni_read_batch(env, object, keys, rows, &batch));
    return hn_collector_add_groups(object->kernel, &batch);
}

HN_JNI(void, Collector, addGroups)
(JNIEnv *env, jobject self, jlong handle, jobjectArray keys, jint rows) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, add_groups(env, object, keys, rows));
}

HN_JNI(void, Collector, add)
(JNIEnv *env, jobject self, jlong handle, jobjectArray columns, jint rows, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    jni_finish(env, to.object, collect(&to, columns, rows));
}

HN_JNI(void, Collector, flush)(JNIEnv *env, jobject self, jlong handle, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    jni_finish(env, to.object, hn_collector_flush(to.object->kernel, jni_batch_sink(&to)));
}

static void destroy_merger(void *merger) {
    hn_merger_destroy(merger);
}

static hn_status open_merger(JNIEnv *env, jni_object *object, jintArray shape,
                             jbyteArray spill_folder) {
    HN_TRY(jni_use_ints(env, object, shape, copy_plan));
    object->destroy = destroy_merger;
    hn_buffer folder = {0};
    hn_status status = jni_append_bytes(env, object, spill_folder, &folder);
    if (status == HN_OK) {
        status = hn_merger_create(&object->context, plan_of(object), (const char *)folder.data,
                                  (hn_merger **)&object->kernel);
    }
    hn_buffer_free(&folder, &object->context);
    return status;
}

HN_JNI(void, Merger, open)
(JNIEnv *env, jobject self, jlong handle, jintArray shape, jbyteArray spill_folder) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, open_merger(env, object, shape, spill_folder));
}

static hn_status merge(jni_receiver *to, jobjectArray columns, jint rows) {
    static const hn_column_kind bucket_and_piece[] = {HN_COLUMN_LONG, HN_COLUMN_BYTES};
    hn_batch batch;
    HN_TRY(jni_read_batch(to->env, to->object, columns, rows, &batch));
    HN_TRY(jni_expect_kinds(to->object, &batch, bucket_and_piece, 2));
    return hn_merger_add(to->object->kernel, &batch, jni_batch_sink(to));
}

HN_JNI(void, Merger, add)
(JNIEnv *env, jobject self, jlong handle, jobjectArray columns, jint rows, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    jni_finish(env, to.object, merge(&to, columns, rows));
}

HN_JNI(void, Merger, flush)(JNIEnv *env, jobject self, jlong handle, jobject receiver) {
    (void)self;
    jni_receiver to = {env, jni_pointer(handle), receiver};
    jni_finish(env, to.object, hn_merger_flush(to.object->kernel, jni_batch_sink(&to)));
}
