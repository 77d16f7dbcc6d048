#include "columns.h"

/* Ids stay valid while the classes are loaded, and the library is unloaded with them. */
static struct {
    jfieldID holds_bytes, nulls, longs, bytes, bytes_from, bytes_to, starts, lengths;
    jmethodID prepare, columns, accept;
} ids;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env = NULL;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass column = (*env)->FindClass(env, "hivenative/kernel/Column");
    jclass receiver =
        column == NULL ? NULL : (*env)->FindClass(env, "hivenative/kernel/BatchReceiver");
#define FIELD(id, name, type) (ids.id = (*env)->GetFieldID(env, column, name, type)) != NULL
#define METHOD(id, owner, type) (ids.id = (*env)->GetMethodID(env, owner, #id, type)) != NULL
    const bool found = receiver != NULL && FIELD(holds_bytes, "holdsBytes", "Z") &&
                       FIELD(nulls, "nulls", "[Z") && FIELD(longs, "longs", "[J") &&
                       FIELD(bytes, "bytes", "[B") && FIELD(bytes_from, "bytesFrom", "I") &&
                       FIELD(bytes_to, "bytesTo", "I") && FIELD(starts, "starts", "[I") &&
                       FIELD(lengths, "lengths", "[I") && METHOD(prepare, column, "(IZ)V") &&
                       METHOD(columns, receiver, "()[Lhivenative/kernel/Column;") &&
                       METHOD(accept, receiver, "(I)V");
    return found ? JNI_VERSION_1_8 : JNI_ERR;
}

static hn_status mismatch(jni_object *object) {
    return hn_fail(&object->context, HN_INVALID, "a batch does not match its kernel");
}

/* Makes offsets relative to the copy, and empties NULL rows. False if a value lies outside it. */
static bool rebase(uint32_t *starts, uint32_t *lengths, const uint8_t *nulls, size_t rows,
                   uint32_t from, uint32_t size) {
    for (size_t row = 0; nulls != NULL && row < rows; row++) {
        starts[row] = nulls[row] ? from : starts[row];
        lengths[row] = nulls[row] ? 0 : lengths[row];
    }
    uint32_t outside = 0;
    for (size_t row = 0; row < rows; row++) {
        starts[row] -= from;
        outside |= (uint32_t)(starts[row] > size) | (uint32_t)(lengths[row] > size - starts[row]);
    }
    return outside == 0;
}

static hn_status read_column(JNIEnv *env, jni_object *object, jobject source, jint rows,
                             hn_buffer *copy, hn_column *column) {
    const bool holds_bytes = (*env)->GetBooleanField(env, source, ids.holds_bytes);
    const jint from = (*env)->GetIntField(env, source, ids.bytes_from);
    const jint to = (*env)->GetIntField(env, source, ids.bytes_to);
    if (from < 0 || to < from) {
        return mismatch(object);
    }
    /* The copy holds the longs, or the starts and the lengths; then the NULLs; then the bytes. */
    const size_t count = (size_t)rows;
    HN_TRY(hn_buffer_reserve(copy, &object->context, 9 * count + (size_t)(to - from)));
    uint32_t *starts = (uint32_t *)copy->data;
    uint32_t *lengths = starts + count;
    uint8_t *flags = (uint8_t *)(lengths + count);
    uint8_t *bytes = flags + count;
    *column = (hn_column){.kind = holds_bytes ? HN_COLUMN_BYTES : HN_COLUMN_LONG,
                          .longs = (const int64_t *)starts,
                          .bytes = bytes,
                          .starts = starts,
                          .lengths = lengths};

    jobject nulls = (*env)->GetObjectField(env, source, ids.nulls);
    if (nulls != NULL) {
        column->nulls = flags;
        (*env)->GetBooleanArrayRegion(env, nulls, 0, rows, flags);
        HN_TRY(jni_check(env));
    }
    if (!holds_bytes) {
        (*env)->GetLongArrayRegion(env, (*env)->GetObjectField(env, source, ids.longs), 0, rows,
                                   (jlong *)starts);
        return jni_check(env);
    }
    (*env)->GetIntArrayRegion(env, (*env)->GetObjectField(env, source, ids.starts), 0, rows,
                              (jint *)starts);
    HN_TRY(jni_check(env));
    (*env)->GetIntArrayRegion(env, (*env)->GetObjectField(env, source, ids.lengths), 0, rows,
                              (jint *)lengths);
    HN_TRY(jni_check(env));
    (*env)->GetByteArrayRegion(env, (*env)->GetObjectField(env, source, ids.bytes), from, to - from,
                               (jbyte *)bytes);
    HN_TRY(jni_check(env));
    return rebase(starts, lengths, nulls == NULL ? NULL : flags, count, (uint32_t)from,
                  (uint32_t)(to - from))
               ? HN_OK
               : mismatch(object);
}

/* A batch may have any number of columns, so each one's local references are dropped at once. */
static hn_status push_frame(JNIEnv *env) {
    return (*env)->PushLocalFrame(env, 8) == JNI_OK ? HN_OK : HN_STOPPED;
}

static hn_status pop_frame(JNIEnv *env, hn_status status) {
    (void)(*env)->PopLocalFrame(env, NULL);
    return status;
}

hn_status jni_read_batch(JNIEnv *env, jni_object *object, jobjectArray columns, jint rows,
                         hn_batch *batch) {
    if (rows < 0 || rows > HN_BATCH_ROWS) {
        return mismatch(object);
    }
    const size_t width = (size_t)(*env)->GetArrayLength(env, columns);
    HN_TRY(hn_buffer_extend(&object->columns, &object->context, (width + 1) * sizeof(hn_column)));
    HN_TRY(hn_buffer_extend(&object->column_copies, &object->context, width * sizeof(hn_buffer)));
    hn_column *read = (hn_column *)object->columns.data;
    hn_buffer *copies = (hn_buffer *)object->column_copies.data;
    for (size_t i = 0; i < width; i++) {
        HN_TRY(push_frame(env));
        jobject source = (*env)->GetObjectArrayElement(env, columns, (jsize)i);
        HN_TRY(pop_frame(env, source == NULL
                                  ? mismatch(object)
                                  : read_column(env, object, source, rows, &copies[i], &read[i])));
    }
    *batch = (hn_batch){read, width, (size_t)rows};
    return HN_OK;
}

hn_status jni_expect_kinds(jni_object *object, const hn_batch *batch, const hn_column_kind *kinds,
                           size_t count) {
    bool same = batch->width >= count;
    for (size_t i = 0; same && i < count; i++) {
        same = batch->columns[i].kind == kinds[i];
    }
    return same ? HN_OK : mismatch(object);
}

/* A kernel's output has its values end to end, from the start of `bytes`. */
static hn_status write_column(JNIEnv *env, const hn_column *column, jsize rows, jobject target) {
    const bool holds_bytes = column->kind == HN_COLUMN_BYTES;
    const jint size =
        holds_bytes ? (jint)(column->starts[rows - 1] + column->lengths[rows - 1]) : 0;
    (*env)->CallVoidMethod(env, target, ids.prepare, size, (jboolean)(column->nulls != NULL));
    HN_TRY(jni_check(env));
    if (column->nulls != NULL) {
        (*env)->SetBooleanArrayRegion(env, (*env)->GetObjectField(env, target, ids.nulls), 0, rows,
                                      column->nulls);
        HN_TRY(jni_check(env));
    }
    if (!holds_bytes) {
        (*env)->SetLongArrayRegion(env, (*env)->GetObjectField(env, target, ids.longs), 0, rows,
                                   (const jlong *)column->longs);
        return jni_check(env);
    }
    (*env)->SetIntArrayRegion(env, (*env)->GetObjectField(env, target, ids.starts), 0, rows,
                              (const jint *)column->starts);
    HN_TRY(jni_check(env));
    (*env)->SetIntArrayRegion(env, (*env)->GetObjectField(env, target, ids.lengths), 0, rows,
                              (const jint *)column->lengths);
    HN_TRY(jni_check(env));
    (*env)->SetByteArrayRegion(env, (*env)->GetObjectField(env, target, ids.bytes), 0, size,
                               (const jbyte *)column->bytes);
    return jni_check(env);
}

static hn_status write_batch(const jni_receiver *to, const hn_batch *batch) {
    JNIEnv *env = to->env;
    jobjectArray columns = (*env)->CallObjectMethod(env, to->receiver, ids.columns);
    HN_TRY(jni_check(env));
    if (columns == NULL || (size_t)(*env)->GetArrayLength(env, columns) != batch->width) {
        return mismatch(to->object);
    }
    for (size_t i = 0; i < batch->width; i++) {
        HN_TRY(push_frame(env));
        jobject target = (*env)->GetObjectArrayElement(env, columns, (jsize)i);
        HN_TRY(pop_frame(env, target == NULL ? mismatch(to->object)
                                             : write_column(env, &batch->columns[i],
                                                            (jsize)batch->rows, target)));
    }
    (*env)->CallVoidMethod(env, to->receiver, ids.accept, (jint)batch->rows);
    return jni_check(env);
}

static hn_status deliver(void *receiver, const hn_batch *batch) {
    const jni_receiver *to = receiver;
    HN_TRY(push_frame(to->env));
    return pop_frame(to->env, write_batch(to, batch));
}

hn_batch_sink jni_batch_sink(jni_receiver *receiver) {
    return (hn_batch_sink){deliver, receiver};
}
