/*
 * Moves batches between Java's Column objects and the kernels. They are copied, not pinned: a
 * copy costs under a nanosecond a value, and pinning would stall the collector of the whole JVM
 * for as long as a table takes to grow or spill.
 */
#ifndef HN_JNI_COLUMNS_H
#define HN_JNI_COLUMNS_H

#include "core/column.h"
#include "object.h"

/* Reads a Column[], and checks every offset. `batch` is valid until the object's next read. */
HN_MUST_CHECK hn_status jni_read_batch(JNIEnv *env, jni_object *object, jobjectArray columns,
                                       jint rows, hn_batch *batch);

/* Refuses a batch whose columns are not the kinds that a kernel was opened for. */
HN_MUST_CHECK hn_status jni_expect_kinds(jni_object *object, const hn_batch *batch,
                                         const hn_column_kind *kinds, size_t count);

typedef struct {
    JNIEnv *env;
    jni_object *object;
    /* A Java BatchReceiver. */
    jobject receiver;
} jni_receiver;

/* The sink that fills the receiver's columns and calls it. It borrows `receiver`. */
hn_batch_sink jni_batch_sink(jni_receiver *receiver);

#endif
