/* Reads a script without running it: follows its USE, SET and variables, and plans the rest. */
#pragma once

#include "advice/catalog.h"
#include "job/setting.h"
#include "sql/script.h"

typedef enum {
    STEP_PLANNED,
    STEP_SETTING,
    STEP_PASSED,     /* There is nothing to plan. */
    STEP_UNRESOLVED, /* A variable has no value. */
    STEP_UNPLANNED,
} StepKind;

typedef struct {
    StepKind kind;
    char *sql;   /* With its variables substituted. */
    Plan *plan;  /* For STEP_PLANNED. */
    char *key;   /* These three for STEP_SETTING. */
    char *value; /* NULL if the SET only reads. */
    Outcome outcome;
    char *problem; /* For the last two kinds. */
} Step;

void step_clear(Step *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

typedef struct {
    Job *job;
    gboolean lost_database; /* A USE failed, so plans could be those of the wrong tables. */
} Walk;

/* Fails only if the session does. */
gboolean walk_step(Walk *walk, const Statement *statement, Step *step, GError **error);
