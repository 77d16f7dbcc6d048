/* An append-only scratch file. It has no name, so it is private and cannot outlive the process. */
#ifndef HN_CORE_TEMP_FILE_H
#define HN_CORE_TEMP_FILE_H

#include "core/buffer.h"

typedef struct {
    hn_context *context;
    /* Borrowed. */
    const char *folder;
    /* -1 until the first write. */
    int descriptor;
    uint64_t written;
    hn_buffer unwritten;
} hn_temp_file;

void hn_temp_file_init(hn_temp_file *file, hn_context *context, const char *folder);

/* Gives the disk space back, and leaves an empty file that can be used again. */
void hn_temp_file_clear(hn_temp_file *file);

static inline uint64_t hn_temp_file_size(const hn_temp_file *file) {
    return file->written + file->unwritten.size;
}

/* `offset` receives where the bytes start. */
HN_MUST_CHECK hn_status hn_temp_file_append(hn_temp_file *file, const void *bytes, size_t size,
                                            uint64_t *offset);

/* Replaces the contents of `into`. */
HN_MUST_CHECK hn_status hn_temp_file_read(hn_temp_file *file, uint64_t offset, size_t size,
                                          hn_buffer *into);

#endif
