/* What a Java NativeObject's handle points to, and how a kernel's status becomes an exception. */
#ifndef HN_JNI_OBJECT_H
#define HN_JNI_OBJECT_H

#include "core/buffer.h"

#include <jni.h>

/* Names a native method of a class in package hivenative.kernel. */
#define HN_JNI(type, class, method) JNIEXPORT type JNICALL Java_hivenative_kernel_##class##_##method

typedef struct {
    hn_context context;
    /* Set by each class's `open`. `destroy` takes a kernel that is NULL or half made, too. */
    void *kernel;
    void (*destroy)(void *kernel);
    /* Freed after the kernel: for what the kernel borrows. */
    hn_buffer borrowed;

    /* The last batch read from Java: an hn_column for each column, and an hn_buffer behind it. */
    hn_buffer columns;
    hn_buffer column_copies;
} jni_object;

static inline void *jni_pointer(jlong handle) {
    return (void *)(intptr_t)handle;
}

/* Throws KernelException with the context's message, unless all is well or one is pending. */
void jni_finish(JNIEnv *env, const jni_object *object, hn_status status);

/* HN_STOPPED if a Java exception is pending. */
HN_MUST_CHECK hn_status jni_check(JNIEnv *env);

/* Copies bytes to the end of a buffer, and puts a NUL behind them. */
HN_MUST_CHECK hn_status jni_append_bytes(JNIEnv *env, jni_object *object, jbyteArray array,
                                         hn_buffer *to);

/* Lends an array's elements to `use`, and gives its status. */
HN_MUST_CHECK hn_status jni_use_ints(JNIEnv *env, jni_object *object, jintArray array,
                                     hn_status (*use)(jni_object *, const jint *, size_t));

#endif
