/* Settings for one statement, from its plan and the server's limits. docs/advice-rules.md gives
 * the evidence for each. */
#pragma once

#include "advice/plan.h"
#include "job/setting.h"

/* Setting: none that the user has chosen, and none that would change nothing. */
GPtrArray *derive_settings(Job *job, const Plan *plan, GError **error);

/* Derives and applies them, and reports each after `place` unless that is NULL. A statement that
 * cannot be planned, or a setting that does not take, is no failure. `undo` gets the old values. */
gboolean derive_and_apply(Job *job, const char *sql, const char *place, GPtrArray *undo,
                          GError **error);
