/* A Buckets object's only state is a batch of keys, which lives in its `borrowed`. */
#include "columns.h"
#include "key/keys.h"

static void destroy(void *kernel) {
    jni_object *object = kernel;
    hn_keys_free((hn_keys *)object->borrowed.data, &object->context);
}

static hn_status find_bucket(JNIEnv *env, jni_object *object, jobjectArray columns, jint count,
                             int32_t *bucket) {
    HN_TRY(hn_buffer_extend(&object->borrowed, &object->context, sizeof(hn_keys)));
    object->kernel = object;
    object->destroy = destroy;
    hn_batch batch;
    HN_TRY(jni_read_batch(env, object, columns, 1, &batch));
    return hn_keys_bucket_rows((hn_keys *)object->borrowed.data, &object->context, &batch,
                               (uint32_t)count, bucket);
}

HN_JNI(jint, Buckets, find)
(JNIEnv *env, jobject self, jlong handle, jobjectArray columns, jint count) {
    (void)self;
    jni_object *object = jni_pointer(handle);
    int32_t bucket = -1;
    jni_finish(env, object, find_bucket(env, object, columns, count, &bucket));
    return bucket;
}
