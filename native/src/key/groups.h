/*
 * GROUP BY: numbers each distinct row of key columns, from 0 in order of first appearance.
 * NULLs are equal to each other. With no key columns, every row is in group 0.
 */
#ifndef HN_KEY_GROUPS_H
#define HN_KEY_GROUPS_H

#include "core/ids.h"
#include "core/rows.h"

typedef struct hn_groups hn_groups;

HN_MUST_CHECK hn_status hn_groups_create(hn_context *context, const hn_column_kind *kinds,
                                         size_t width, hn_groups **groups);
/* NULL is allowed. */
void hn_groups_destroy(hn_groups *groups);

/* Forgets every group, and frees their memory. */
void hn_groups_clear(hn_groups *groups);

size_t hn_groups_count(const hn_groups *groups);

/* Writes each row's group. HN_OVER_BUDGET comes before any group is added. */
HN_MUST_CHECK hn_status hn_groups_assign(hn_groups *groups, const hn_batch *keys, uint32_t *ids);

/* A group's key as bytes that mean the same in every process. Valid until a group is added. */
hn_span hn_groups_key(const hn_groups *groups, uint32_t id);

/* The group of a key that hn_groups_key gave, followed by padding. May be HN_OVER_BUDGET. */
HN_MUST_CHECK hn_status hn_groups_intern(hn_groups *groups, hn_span key, uint32_t *id);

/* The same without adding: false if there is no such group. */
bool hn_groups_find(const hn_groups *groups, hn_span key, uint32_t *id);

/*
 * As hn_groups_find for up to a batch of keys, whose cache misses overlap. It also gives
 * HN_NO_GROUP for the few groups that a first look does not find.
 */
void hn_groups_find_most(hn_groups *groups, const hn_span *keys, size_t count, uint32_t *ids);

/* Puts a group's values in the first columns of the current row. */
HN_MUST_CHECK hn_status hn_groups_put_key(const hn_groups *groups, uint32_t id, hn_rows *rows);

#endif
