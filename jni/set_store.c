#include "columns.h"
#include "set/store.h"

static void destroy(void *store) {
    hn_store_destroy(store);
}

static hn_status open_store(JNIEnv *env, jni_object *object, jbyteArray spill_folder) {
    HN_TRY(jni_append_bytes(env, object, spill_folder, &object->borrowed));
    object->destroy = destroy;
    return hn_store_create(&object->context, (const char *)object->borrowed.data,
                           (hn_store **)&object->kernel);
}

HN_JNI(void, SetStore, open)(JNIEnv *env, jobject self, jlong handle, jbyteArray spill_folder) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, open_store(env, object, spill_folder));
}

static hn_status add(JNIEnv *env, jni_object *object, jobjectArray columns, jint rows,
                     jintArray set_numbers, bool are_partials) {
    hn_batch batch;
    uint32_t sets[HN_BATCH_ROWS];
    HN_TRY(jni_read_batch(env, object, columns, rows, &batch));
    (*env)->GetIntArrayRegion(env, set_numbers, 0, rows, (jint *)sets);
    HN_TRY(jni_check(env));
    if (!are_partials) {
        return hn_store_add(object->kernel, &batch, sets);
    }
    HN_TRY(jni_expect_kinds(object, &batch, &(hn_column_kind){HN_COLUMN_BYTES}, 1));
    return hn_store_merge(object->kernel, batch.columns, batch.rows, sets);
}

HN_JNI(void, SetStore, add)
(JNIEnv *env, jobject self, jlong handle, jobjectArray columns, jint rows, jintArray sets,
 jboolean are_partials) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_finish(env, object, add(env, object, columns, rows, sets, are_partials));
}

typedef struct {
    JNIEnv *env;
    jbyteArray array;
    jint start;
} java_bytes;

static hn_status fetch(void *holder, size_t offset, size_t size, uint8_t *into) {
    const java_bytes *bytes = holder;
    (*bytes->env)
        ->GetByteArrayRegion(bytes->env, bytes->array, (jsize)((size_t)bytes->start + offset),
                             (jsize)size, (jbyte *)into);
    return jni_check(bytes->env);
}

HN_JNI(void, SetStore, addLargePartial)
(JNIEnv *env, jobject self, jlong handle, jint set, jbyteArray array, jint start, jint length) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    java_bytes bytes = {env, array, start};
    const hn_remote_bytes partial = {(uint32_t)length, fetch, &bytes};
    jni_finish(env, object, hn_store_merge_remote(object->kernel, partial, (uint32_t)set));
}

HN_JNI(jlong, SetStore, count)(JNIEnv *env, jobject self, jlong handle, jint set) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    uint64_t count = 0;
    jni_finish(env, object, hn_store_count(object->kernel, (uint32_t)set, &count));
    return (jlong)count;
}

HN_JNI(jboolean, SetStore, isSpilled)(JNIEnv *env, jobject self, jlong handle, jint set) {
    (void)env;
    (void)self;
    const jni_object *object = jni_pointer(handle);
    return hn_store_is_spilled(object->kernel, (uint32_t)set);
}

HN_JNI(void, SetStore, writePartial)
(JNIEnv *env, jobject self, jlong handle, jint set, jobject receiver) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    jni_receiver to = {env, object, receiver};
    jni_finish(env, object,
               hn_store_write_partial(object->kernel, (uint32_t)set, jni_batch_sink(&to)));
}

HN_JNI(void, SetStore, reset)(JNIEnv *env, jobject self, jlong handle, jint set) {
    (void)env;
    (void)self;
    const jni_object *object = jni_pointer(handle);
    hn_store_reset(object->kernel, (uint32_t)set);
}
