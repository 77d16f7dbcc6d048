/* The commands, and the steps that they share. */
#pragma once

#include <json-glib/json-glib.h>

#include "cli/options.h"
#include "job/setting.h"

extern const Command COMMAND_RUN, COMMAND_CHECK, COMMAND_SETTINGS, COMMAND_COMPARE;
extern const Command COMMAND_INSTALL, COMMAND_UNINSTALL, COMMAND_DOCTOR;

/* Opens a session. From then on, SIGINT and SIGTERM cancel its statement on the server. */
Job *command_connect(const Options *options, GError **error);

/* The engine that --engine or --hiveconf chooses, or else the server's. */
gboolean command_engine(Job *job, const Options *options, Engine *engine, GError **error);

/* The profiles' settings for `engine`, fitted to the cluster, with --hiveconf over them. */
GPtrArray *command_settings(Job *job, const Options *options, Engine engine, GError **error);

/* Applies a setting of the user's and reports on it, after `place`, which may be "". */
gboolean command_apply(Job *job, const Options *options, const char *place, const Setting *setting,
                       gboolean *took, GError **error);

/* Connects, applies the profiles and --hiveconf, and adds the plugin if --native asks for it. */
Job *command_start(const Options *options, GError **error);

/* The same, and then runs the -i files, for the commands that take no script. */
Job *command_start_as_admin(const Options *options, GError **error);

/* Takes `array`. */
void command_print_json(JsonArray *array);
