/* Keeps requests for memory within what the cluster grants, and heaps within their containers. */
#pragma once

#include "job/setting.h"

/* The share of a container for the heap. The rest is for the JVM itself and native code. */
#define MEMORY_HEAP_SHARE 0.7

/* YARN's largest container in MB, as this server knows it; G_MAXINT32 if it does not. */
gboolean memory_limit(Job *job, gint64 *megabytes, GError **error);

/* Caps each container size among `settings`, and adds the heap size that goes with it. */
gboolean memory_fit(Job *job, GPtrArray *settings, GError **error);

/* A size such as "80g" or "4096", in MB; 0 if it is none. */
gint64 memory_parse(const char *text);
