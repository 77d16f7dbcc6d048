/*
 * UUIDs and 32-digit ids in half the bytes. Such a text, in lower or upper case throughout, changes
 * places with 17 bytes: a mark for its case and dashes, then its 128 bits. Since those 17 bytes in
 * turn become the text, no two strings meet, and the exchange undoes itself.
 */
#ifndef HN_KEY_HEX_H
#define HN_KEY_HEX_H

#include "core/bytes.h"

/* The most that one exchange writes. */
#define HN_HEX_ROOM 36

/* Exchanges each string that has a partner, which it writes to `room`. */
void hn_hex_exchange(hn_span *strings, size_t count, uint8_t *room);

#endif
