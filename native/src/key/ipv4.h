/*
 * IPv4 text as 32 bits. Only the one spelling that prints back the same is accepted: four
 * numbers from 0 to 255, with no leading zeroes. `01.2.3.4` stays a string, and another key.
 */
#ifndef HN_KEY_IPV4_H
#define HN_KEY_IPV4_H

#include "core/column.h"

#define HN_NOT_IPV4 UINT64_MAX

/* Gives each row of a bytes column its address, or HN_NOT_IPV4, which a NULL row gets too. */
void hn_ipv4_parse_column(const hn_column *column, size_t rows, uint64_t *addresses);

#endif
