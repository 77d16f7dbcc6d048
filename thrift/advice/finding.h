/* What `check` reports. */
#pragma once

#include "sql/script.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_UNCHECKED } Severity;

extern const char *const SEVERITY_NAMES[];

typedef struct {
    const Statement *statement;
    const char *rule;
    Severity severity;
    gint64 cost; /* The rows that the mistake touches. */
    char *message;
    char *fix;
    gboolean changes_results;
} Finding;

GPtrArray *findings_new(void);

/* Takes the message and the fix. Drops a repeat, and a finding that the script silences. */
void findings_add(GPtrArray *findings, Finding finding);

/* An amount in words, such as "4.1 TB" or "30 million rows". */
typedef struct {
    char text[40];
} Amount;

Amount amount_of_rows(gint64 rows);
Amount amount_of_bytes(gint64 bytes);
