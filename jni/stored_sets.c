#include "columns.h"
#include "core/temp_file.h"
#include "stored/stored.h"

#define PARKING_STEP ((size_t)64 << 10)

typedef struct {
    hn_context *context;
    hn_stored *stored;
    size_t limit;
    jmethodID insert;
    jmethodID end_value;
    /* Sets that the Java heap has no room for. */
    hn_temp_file parked;
    hn_buffer in_passing;
    hn_buffer kind;
} stored_sets;

/* One call from Java. */
typedef struct {
    JNIEnv *env;
    jobject self;
    jni_object *object;
    stored_sets *sets;
} call;

static call call_on(JNIEnv *env, jobject self, jlong handle) {
    jni_object *object = jni_pointer(handle);
    return (call){env, self, object, object->kernel};
}

static void destroy(void *kernel) {
    stored_sets *sets = kernel;
    hn_stored_destroy(sets->stored);
    hn_temp_file_clear(&sets->parked);
    hn_buffer_free(&sets->in_passing, sets->context);
    hn_buffer_free(&sets->kind, sets->context);
    hn_free(sets->context, sets, sizeof *sets);
}

static hn_status open_sets(const call *on, jbyteArray spill_folder, jint limit) {
    JNIEnv *env = on->env;
    jni_object *object = on->object;
    HN_TRY(jni_append_bytes(env, object, spill_folder, &object->borrowed));
    HN_TRY(hn_alloc(&object->context, sizeof(stored_sets), &object->kernel));
    stored_sets *sets = object->kernel;
    sets->context = &object->context;
    sets->limit = (size_t)limit;
    hn_temp_file_init(&sets->parked, sets->context, (const char *)object->borrowed.data);
    object->destroy = destroy;
    jclass type = (*env)->GetObjectClass(env, on->self);
    sets->insert = (*env)->GetMethodID(env, type, "insert", "(I[B)V");
    HN_TRY(jni_check(env));
    sets->end_value = (*env)->GetMethodID(env, type, "endValue", "()V");
    HN_TRY(jni_check(env));
    return hn_stored_create(sets->context, &sets->stored);
}

HN_JNI(void, StoredSets, open)
(JNIEnv *env, jobject self, jlong handle, jbyteArray spill_folder, jint limit) {
    const call on = call_on(env, self, handle);
    jni_finish(env, on.object, open_sets(&on, spill_folder, limit));
}

/* A range of a Java array or, where there is no array, of the parked sets. */
typedef struct {
    const call *on;
    jbyteArray array;
    jlong start;
} place;

static hn_status fetch(void *holder, size_t offset, size_t size, uint8_t *into) {
    const place *from = holder;
    JNIEnv *env = from->on->env;
    offset += (size_t)from->start;
    if (from->array != NULL) {
        (*env)->GetByteArrayRegion(env, from->array, (jsize)offset, (jsize)size, (jbyte *)into);
        return jni_check(env);
    }
    stored_sets *sets = from->on->sets;
    HN_TRY(hn_temp_file_read(&sets->parked, offset, size, &sets->in_passing));
    memcpy(into, sets->in_passing.data, size);
    return HN_OK;
}

static hn_remote_bytes bytes_at(place *from, jint length) {
    return (hn_remote_bytes){(uint32_t)length, fetch, from};
}

static hn_status insert(void *receiver, size_t offset, hn_span part) {
    const call *on = receiver;
    JNIEnv *env = on->env;
    jbyteArray array = (*env)->NewByteArray(env, (jsize)part.size);
    HN_TRY(jni_check(env));
    (*env)->SetByteArrayRegion(env, array, 0, (jsize)part.size, (const jbyte *)part.data);
    HN_TRY(jni_check(env));
    (*env)->CallVoidMethod(env, on->self, on->sets->insert, (jint)offset, array);
    const hn_status status = jni_check(env);
    (*env)->DeleteLocalRef(env, array);
    return status;
}

static hn_status end_value(void *receiver) {
    const call *on = receiver;
    (*on->env)->CallVoidMethod(on->env, on->self, on->sets->end_value);
    return jni_check(on->env);
}

static hn_value_sink sink_of(call *on) {
    return (hn_value_sink){insert, end_value, on, on->sets->limit};
}

static hn_status read_kind(const call *on, jbyteArray array, hn_span *kind) {
    hn_buffer *copy = &on->sets->kind;
    copy->size = 0;
    HN_TRY(jni_append_bytes(on->env, on->object, array, copy));
    *kind = (hn_span){copy->data, copy->size};
    return HN_OK;
}

HN_JNI(void, StoredSets, build)
(JNIEnv *env, jobject self, jlong handle, jobject store, jlong store_handle, jint set,
 jbyteArray kind_text) {
    (void)store;
    call on = call_on(env, self, handle);
    const jni_object *source = jni_pointer(store_handle);
    char *message = on.object->context.message;
    message[0] = '\0';
    hn_span kind;
    hn_status status = read_kind(&on, kind_text, &kind);
    if (status == HN_OK) {
        status =
            hn_stored_build(on.sets->stored, source->kernel, (uint32_t)set, kind, sink_of(&on));
    }
    /* The store reports its own failures in its own context. */
    jni_finish(env, message[0] != '\0' ? on.object : source, status);
}

static hn_status combine(call *on, jint keep, jobjectArray arrays, jlongArray start_array,
                         jintArray length_array) {
    JNIEnv *env = on->env;
    const jsize count = (*env)->GetArrayLength(env, arrays);
    if (count > HN_MOST_OPERANDS) {
        return hn_fail(on->sets->context, HN_INVALID, "too many sets for one call");
    }
    if ((*env)->EnsureLocalCapacity(env, count + 4) != JNI_OK) {
        return HN_STOPPED;
    }
    jlong starts[HN_MOST_OPERANDS];
    jint lengths[HN_MOST_OPERANDS];
    (*env)->GetLongArrayRegion(env, start_array, 0, count, starts);
    HN_TRY(jni_check(env));
    (*env)->GetIntArrayRegion(env, length_array, 0, count, lengths);
    HN_TRY(jni_check(env));
    place places[HN_MOST_OPERANDS];
    hn_remote_bytes operands[HN_MOST_OPERANDS];
    for (jsize i = 0; i < count; i++) {
        places[i] = (place){on, (*env)->GetObjectArrayElement(env, arrays, i), starts[i]};
        HN_TRY(jni_check(env));
        operands[i] = bytes_at(&places[i], lengths[i]);
    }
    return hn_stored_combine(on->sets->stored, (hn_set_operator)keep, operands, (size_t)count,
                             sink_of(on));
}

HN_JNI(void, StoredSets, combine)
(JNIEnv *env, jobject self, jlong handle, jint keep, jobjectArray arrays, jlongArray starts,
 jintArray lengths) {
    call on = call_on(env, self, handle);
    jni_finish(env, on.object, combine(&on, keep, arrays, starts, lengths));
}

HN_JNI(jlong, StoredSets, count)
(JNIEnv *env, jobject self, jlong handle, jbyteArray array, jlong start, jint length) {
    const call on = call_on(env, self, handle);
    place set = {&on, array, start};
    uint64_t count = 0;
    jni_finish(env, on.object, hn_stored_count(on.sets->stored, bytes_at(&set, length), &count));
    return (jlong)count;
}

static hn_status contains(const call *on, hn_remote_bytes set, jbyteArray kind_text,
                          jobjectArray columns, jint rows, jbooleanArray answers) {
    hn_span kind;
    hn_batch keys;
    uint8_t found[HN_BATCH_ROWS];
    HN_TRY(read_kind(on, kind_text, &kind));
    HN_TRY(jni_read_batch(on->env, on->object, columns, rows, &keys));
    HN_TRY(hn_stored_contains(on->sets->stored, set, kind, &keys, found));
    (*on->env)->SetBooleanArrayRegion(on->env, answers, 0, rows, found);
    return jni_check(on->env);
}

HN_JNI(void, StoredSets, contains)
(JNIEnv *env, jobject self, jlong handle, jbyteArray array, jlong start, jint length,
 jbyteArray kind, jobjectArray columns, jint rows, jbooleanArray answers) {
    const call on = call_on(env, self, handle);
    place set = {&on, array, start};
    jni_finish(env, on.object, contains(&on, bytes_at(&set, length), kind, columns, rows, answers));
}

static hn_status explode(const call *on, hn_remote_bytes set, jbyteArray kind_text,
                         jobjectArray columns, jobject receiver) {
    hn_span kind;
    hn_batch shape;
    HN_TRY(read_kind(on, kind_text, &kind));
    HN_TRY(jni_read_batch(on->env, on->object, columns, 0, &shape));
    hn_buffer *room = &on->sets->in_passing;
    HN_TRY(hn_buffer_extend(room, on->sets->context, shape.width * sizeof(hn_column_kind)));
    hn_column_kind *kinds = (hn_column_kind *)room->data;
    for (size_t i = 0; i < shape.width; i++) {
        kinds[i] = shape.columns[i].kind;
    }
    jni_receiver to = {on->env, on->object, receiver};
    return hn_stored_explode(on->sets->stored, set, kind, kinds, shape.width, jni_batch_sink(&to));
}

HN_JNI(void, StoredSets, explode)
(JNIEnv *env, jobject self, jlong handle, jbyteArray array, jlong start, jint length,
 jbyteArray kind, jobjectArray columns, jobject receiver) {
    const call on = call_on(env, self, handle);
    place set = {&on, array, start};
    jni_finish(env, on.object, explode(&on, bytes_at(&set, length), kind, columns, receiver));
}

HN_JNI(void, StoredSets, convert)
(JNIEnv *env, jobject self, jlong handle, jbyteArray array, jlong start, jint length,
 jboolean to_bitmap, jboolean wide) {
    call on = call_on(env, self, handle);
    place value = {&on, array, start};
    jni_finish(env, on.object,
               (to_bitmap ? hn_stored_to_bitmap : hn_stored_from_bitmap)(
                   on.sets->stored, bytes_at(&value, length), wide ? HN_ROARING64 : HN_ROARING32,
                   sink_of(&on)));
}

static hn_status park(stored_sets *sets, hn_remote_bytes set, uint64_t *start) {
    HN_TRY(hn_buffer_extend(&sets->in_passing, sets->context, PARKING_STEP));
    for (size_t done = 0; done < set.size; done += PARKING_STEP) {
        const size_t size = set.size - done < PARKING_STEP ? set.size - done : PARKING_STEP;
        uint64_t offset = 0;
        HN_TRY(set.fetch(set.holder, done, size, sets->in_passing.data));
        HN_TRY(hn_temp_file_append(&sets->parked, sets->in_passing.data, size, &offset));
        *start = offset - done;
    }
    return HN_OK;
}

HN_JNI(jlong, StoredSets, park)
(JNIEnv *env, jobject self, jlong handle, jbyteArray array, jlong start, jint length) {
    const call on = call_on(env, self, handle);
    place set = {&on, array, start};
    uint64_t offset = 0;
    jni_finish(env, on.object, park(on.sets, bytes_at(&set, length), &offset));
    return (jlong)offset;
}

HN_JNI(void, StoredSets, dropParked)(JNIEnv *env, jobject self, jlong handle) {
    hn_temp_file_clear(&call_on(env, self, handle).sets->parked);
}
