/* What a statement is, as far as its words can tell. */
#pragma once

#include <glib.h>

/* Whether it reads tables, and is safe to put after EXPLAIN: there, ANALYZE would run it. */
gboolean sql_is_plannable(const char *text);

/* Whether it defines or shows something, and so has no plan worth a look. */
gboolean sql_is_administrative(const char *text);

/* The part that only reads: a query itself, or that of one INSERT or CREATE TABLE AS. NULL where
 * there is none, or any doubt. */
char *sql_query_part(const char *text);
