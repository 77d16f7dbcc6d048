#include "core/temp_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WRITE_SIZE ((size_t)64 << 10)

static hn_status failure(const hn_temp_file *file, const char *action, int error) {
    char text[128];
    return hn_fail(file->context, HN_IO_ERROR, "cannot %s a spill file in %s: %s", action,
                   file->folder, strerror_r(error, text, sizeof text));
}

void hn_temp_file_init(hn_temp_file *file, hn_context *context, const char *folder) {
    *file = (hn_temp_file){.context = context, .folder = folder, .descriptor = -1};
}

void hn_temp_file_clear(hn_temp_file *file) {
    if (file->descriptor >= 0) {
        (void)close(file->descriptor);
    }
    hn_buffer_free(&file->unwritten, file->context);
    hn_temp_file_init(file, file->context, file->folder);
}

static hn_status create(hn_temp_file *file) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/hivenative-XXXXXX", file->folder) >= (int)sizeof path) {
        return failure(file, "create", ENAMETOOLONG);
    }
    file->descriptor = mkostemp(path, O_CLOEXEC);
    if (file->descriptor < 0 || unlink(path) != 0) {
        return failure(file, "create", errno);
    }
    return HN_OK;
}

static hn_status write_out(hn_temp_file *file) {
    if (file->descriptor < 0) {
        HN_TRY(create(file));
    }
    const hn_buffer *bytes = &file->unwritten;
    for (size_t done = 0; done < bytes->size;) {
        const ssize_t count = pwrite(file->descriptor, bytes->data + done, bytes->size - done,
                                     (off_t)(file->written + done));
        if (count < 0 && errno != EINTR) {
            return failure(file, "write", errno);
        }
        done += count < 0 ? 0 : (size_t)count;
    }
    file->written += bytes->size;
    hn_memory_add_spilled(file->context->memory, bytes->size);
    file->unwritten.size = 0;
    return HN_OK;
}

hn_status hn_temp_file_append(hn_temp_file *file, const void *bytes, size_t size,
                              uint64_t *offset) {
    *offset = hn_temp_file_size(file);
    HN_TRY(hn_buffer_append(&file->unwritten, file->context, bytes, size));
    return file->unwritten.size >= WRITE_SIZE ? write_out(file) : HN_OK;
}

hn_status hn_temp_file_read(hn_temp_file *file, uint64_t offset, size_t size, hn_buffer *into) {
    if (offset + size > file->written) {
        HN_TRY(write_out(file));
    }
    into->size = 0;
    HN_TRY(hn_buffer_reserve(into, file->context, size));
    while (into->size < size) {
        const ssize_t count = pread(file->descriptor, hn_buffer_end(into), size - into->size,
                                    (off_t)(offset + into->size));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return failure(file, "read", count == 0 ? EIO : errno);
        }
        into->size += count < 0 ? 0 : (size_t)count;
    }
    return HN_OK;
}
