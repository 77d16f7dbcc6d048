/* Prints results in beeline's formats, a batch at a time. */
#pragma once

#include "client/operation.h"

typedef enum { OUTPUT_TABLE, OUTPUT_VERTICAL, OUTPUT_CSV, OUTPUT_TSV, OUTPUT_JSON } OutputFormat;

extern const char *const OUTPUT_FORMAT_NAMES[];

typedef struct {
    OutputFormat format;
    gboolean header;
    gboolean quote;
    const char *null_text;
} OutputStyle;

gboolean output_result(Hs2Operation *operation, const OutputStyle *style, guint64 *row_count,
                       GError **error);
