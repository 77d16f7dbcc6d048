/* Shows a running statement on standard error: its id, its log, and on a terminal a live bar. */
#pragma once

#include "cli/options.h"
#include "client/operation.h"

typedef struct {
    const char *place;
    guint lines_drawn;
} Progress;

Hs2Watcher progress_watcher(Progress *progress, const Options *options);
void progress_erase(Progress *progress);
