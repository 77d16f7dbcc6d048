/* The rules, one to a file. docs/advice-rules.md describes them. A false alarm costs more than a
 * miss, so each stays quiet in doubt. */
#pragma once

#include "advice/inspection.h"
#include "job/setting.h"

void rule_cross_product(Inspection *inspection);
void rule_dirty_key(Inspection *inspection);
void rule_mixed_type_join(Inspection *inspection);
void rule_null_concat(Inspection *inspection);
void rule_order_without_limit(Inspection *inspection);
void rule_outer_join_filter(Inspection *inspection);
void rule_partition_filter(Inspection *inspection);
void rule_select_star(Inspection *inspection);
void rule_single_reducer_distinct(Inspection *inspection);
void rule_window_top_n(Inspection *inspection);

/* For a SET. `outcome` is NULL if it has no value; `engine` is that of the next query. */
void rule_useless_setting(Inspection *inspection, const char *key, const Outcome *outcome,
                          const char *engine);
