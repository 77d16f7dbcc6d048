#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>

void hn_record_failure(hn_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
}
