/* What the metastore knows of tables and columns, asked once for each. */
#pragma once

#include "advice/plan.h"

typedef struct {
    char *name;        /* database.table */
    char *quoted;      /* The same, for SQL. */
    GHashTable *types; /* By column; partition columns too. */
    guint data_columns;
    gboolean has_nested_column;
    GPtrArray *partition_columns;
    gint64 partitions;
    gint64 rows; /* These two are 0 where there are no statistics. */
    gint64 bytes;
    GHashTable *dirt; /* Use catalog_dirt. */
} Table;

/* The shares of a column's rows that hold no real value. */
typedef struct {
    double nulls;
    double placeholders;     /* The most frequent of '', 0 and -1; known only from a sample. */
    const char *placeholder; /* As SQL. */
} Dirt;

typedef struct {
    Job *job;
    gboolean sample; /* Whether it may read a few rows of a table. */
    GHashTable *tables;
    GError *error; /* The first failure; the caller takes it. */
} Catalog;

Catalog *catalog_new(Job *job, gboolean sample);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* NULL if `scan` is NULL or reads no stored table, or after a failure. */
const Table *catalog_table(Catalog *catalog, const Operator *scan);

Dirt catalog_dirt(Catalog *catalog, const Table *table, const char *column);

/* A low estimate of the column's distinct values, from a sample; 0 if frequent values dominate. */
double catalog_spread(Catalog *catalog, const Table *table, const char *column);

gboolean table_is_partitioned_by(const Table *table, const char *column);

/* How many of the table's own columns the scan reads. */
guint table_columns_read(const Table *table, const Operator *scan);
