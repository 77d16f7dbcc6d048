/* Profiles: key files of settings, with a section for each engine and a comment for each reason. */
#pragma once

#include "job/setting.h"

/* `name` is that of a built-in profile, or a path. */
GKeyFile *profile_load(const char *name, GError **error);

/* Puts the profile's settings for `engine` into `settings`. */
void profile_select(GKeyFile *profile, Engine engine, GPtrArray *settings);
