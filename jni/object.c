#include "object.h"

#include "core/cpu.h"

#include <stdlib.h>

static void throw_kernel_exception(JNIEnv *env, const char *message) {
    /* JNI takes only modified UTF-8, which a folder's name need not be. */
    char ascii[sizeof((hn_context *)NULL)->message];
    size_t length = 0;
    for (; message[length] != '\0' && length + 1 < sizeof ascii; length++) {
        ascii[length] = (char)((unsigned char)message[length] < 0x80 ? message[length] : '?');
    }
    ascii[length] = '\0';
    jclass type = (*env)->FindClass(env, "hivenative/kernel/KernelException");
    if (type != NULL) {
        (void)(*env)->ThrowNew(env, type, ascii);
    }
}

static jlong handle_of(JNIEnv *env, const void *created) {
    if (created == NULL) {
        throw_kernel_exception(env, "the system refused native memory");
    }
    return (jlong)(intptr_t)created;
}

hn_status jni_check(JNIEnv *env) {
    return (*env)->ExceptionCheck(env) ? HN_STOPPED : HN_OK;
}

void jni_finish(JNIEnv *env, const jni_object *object, hn_status status) {
    if (status != HN_OK && jni_check(env) == HN_OK) {
        throw_kernel_exception(env, object->context.message);
    }
}

hn_status jni_append_bytes(JNIEnv *env, jni_object *object, jbyteArray array, hn_buffer *to) {
    const jsize size = (*env)->GetArrayLength(env, array);
    HN_TRY(hn_buffer_reserve(to, &object->context, (size_t)size + 1));
    (*env)->GetByteArrayRegion(env, array, 0, size, (jbyte *)hn_buffer_end(to));
    to->size += (size_t)size;
    *hn_buffer_end(to) = 0;
    return jni_check(env);
}

hn_status jni_use_ints(JNIEnv *env, jni_object *object, jintArray array,
                       hn_status (*use)(jni_object *, const jint *, size_t)) {
    const size_t size = (size_t)(*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    if (elements == NULL) {
        return HN_STOPPED;
    }
    const hn_status status = use(object, elements, size);
    (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
    return status;
}

HN_JNI(jlong, NativeObject, allocate)(JNIEnv *env, jclass type, jlong memory) {
    (void)type;
    jni_object *object = calloc(1, sizeof *object);
    if (object != NULL) {
        hn_context_init(&object->context, jni_pointer(memory));
    }
    return handle_of(env, object);
}

HN_JNI(void, NativeObject, free)(JNIEnv *env, jclass type, jlong handle) {
    (void)env;
    (void)type;
    jni_object *object = jni_pointer(handle);
    hn_context *context = &object->context;
    if (object->destroy != NULL) {
        object->destroy(object->kernel);
    }
    hn_buffer *copies = (hn_buffer *)object->column_copies.data;
    for (size_t i = 0; i < object->column_copies.size / sizeof *copies; i++) {
        hn_buffer_free(&copies[i], context);
    }
    hn_buffer_free(&object->column_copies, context);
    hn_buffer_free(&object->columns, context);
    hn_buffer_free(&object->borrowed, context);
    hn_context_finish(context);
    free(object);
}

HN_JNI(jlong, TaskMemory, allocate)(JNIEnv *env, jclass type, jlong budget) {
    (void)type;
    return handle_of(env, hn_memory_create((size_t)budget));
}

HN_JNI(void, TaskMemory, release)(JNIEnv *env, jclass type, jlong handle) {
    (void)env;
    (void)type;
    hn_memory_release(jni_pointer(handle));
}

HN_JNI(void, TaskMemory, fit)(JNIEnv *env, jobject self, jlong handle, jlong spare) {
    (void)env;
    (void)self;
    hn_memory_fit(jni_pointer(handle), spare);
}

HN_JNI(jlong, TaskMemory, peak)(JNIEnv *env, jobject self, jlong handle) {
    (void)env;
    (void)self;
    return (jlong)hn_memory_peak(jni_pointer(handle));
}

HN_JNI(jlong, TaskMemory, spilled)(JNIEnv *env, jobject self, jlong handle) {
    (void)env;
    (void)self;
    return (jlong)hn_memory_spilled(jni_pointer(handle));
}

HN_JNI(jstring, Library, builtVersion)(JNIEnv *env, jclass type) {
    (void)type;
    return (*env)->NewStringUTF(env, HN_VERSION);
}

HN_JNI(jstring, Library, instructionSet)(JNIEnv *env, jclass type) {
    (void)type;
    return (*env)->NewStringUTF(env, hn_instruction_set());
}

HN_JNI(jlong, Library, heldBytes)(JNIEnv *env, jclass type) {
    (void)env;
    (void)type;
    return (jlong)hn_live_bytes();
}
