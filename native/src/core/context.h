/* A kernel's link to its surroundings: where it gets memory, and where it reports a failure. */
#ifndef HN_CORE_CONTEXT_H
#define HN_CORE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

#define HN_MUST_CHECK __attribute__((warn_unused_result))

typedef enum {
    HN_OK = 0,
    /* Not a failure: the kernel that owns the state flushes or spills it, then tries again. */
    HN_OVER_BUDGET,
    HN_NO_MEMORY,
    HN_INVALID,
    HN_IO_ERROR,
    /* A caller's callback failed, and keeps the cause itself. */
    HN_STOPPED,
} hn_status;

#define HN_TRY(call)                                                                               \
    do {                                                                                           \
        const hn_status tried_ = (call);                                                           \
        if (tried_ != HN_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

typedef struct hn_memory hn_memory;

/* One for each kernel, used by one thread at a time. */
typedef struct {
    hn_memory *memory;
    size_t used;
    /* What was still in use after the last flush. */
    size_t kept;
    /* While set, hn_admit allows everything, so that one batch always fits after a flush. */
    bool overdraft;
    /* Fixed in size, so that reporting a failed allocation needs none. */
    char message[400];
} hn_context;

__attribute__((format(printf, 2, 3))) void hn_record_failure(hn_context *context,
                                                             const char *format, ...);

/* Records the message, and gives `status`. A macro, so that static analysis sees that it does. */
#define hn_fail(context, status, ...) (hn_record_failure(context, __VA_ARGS__), (hn_status)(status))

#endif
