/* Reads and changes a session's settings, and finds out whether a change took. */
#pragma once

#include "job/job.h"

/* Every session defines this hivevar as "". It parts two dashes, which SET takes for a comment. */
#define SETTING_EMPTY_VARIABLE "hive.tune.empty"

typedef struct {
    char *key;
    char *value;
    char *reason; /* NULL for a setting of the user's own. */
} Setting;

GPtrArray *settings_new(void);
Setting *settings_find(const GPtrArray *settings, const char *key);

/* Replaces an earlier setting of the same key. Takes `value` and `reason`. */
void settings_put(GPtrArray *settings, const char *key, char *value, char *reason);

typedef enum { SETTING_APPLIED, SETTING_REFUSED, SETTING_UNCHANGED } Verdict;

typedef struct {
    Verdict verdict;
    char *detail;   /* The cause, or a remark on an applied setting. May be NULL. */
    char *previous; /* NULL if the key had no value. */
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Such as "refused hive.x=1: the cause". It hides the value of a secret. */
char *outcome_describe(const Outcome *outcome, const char *key, const char *value);

/* `value` becomes NULL if the key is undefined or hidden. */
gboolean setting_read(Job *job, const char *key, char **value, GError **error);

/* `value` keeps what it held if the key has no positive number. */
gboolean setting_read_number(Job *job, const char *key, gint64 *value, GError **error);

/* Sets and reads back. Fails only if the session does; a refusal is an outcome. */
gboolean setting_apply(Job *job, const char *key, const char *value, Outcome *outcome,
                       GError **error);

/* The same, but a setting that does not take is an HS2_ERROR_STATEMENT. */
gboolean setting_require(Job *job, const char *key, const char *value, GError **error);

gboolean setting_is_secret(const char *key);

/* Whether the key belongs to Hive or an engine, as opposed to being a script's own variable. */
gboolean setting_is_engine_key(const char *key);

const char *setting_without_prefix(const char *key, const char *prefix);

/* Applies a SET that the user wrote: of a hivevar, or of a key, which then counts as chosen. */
gboolean setting_apply_own(Job *job, const char *key, const char *value, Outcome *outcome,
                           GError **error);
