#include "topn/order.h"

#define SIGN (UINT64_C(1) << 63)
#define DOUBLE_FRACTION_BITS 52
#define NANOS_PER_MILLI 1000000
#define NANOS_PER_SECOND 1000000000
#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

/*
 * Unsigned, so that a damaged value wraps around where it would overflow. No arithmetic on it may
 * need the compiler's runtime, which would bring its own slow memcpy and memcmp into the library.
 */
typedef unsigned __int128 wide;

/* The bytes are followed by padding. */
static inline wide read_big_endian(const uint8_t *from, const uint8_t *end) {
    if (from < end && end - from <= 8) {
        return (wide)((int64_t)__builtin_bswap64(hn_load64(from)) >> (64 - 8 * (end - from)));
    }
    wide value = from < end && *from >= 0x80 ? ~(wide)0 : 0;
    for (; from < end; from++) {
        value = value << 8 | *from;
    }
    return value;
}

/* A DECIMAL's digits at its type's scale, or a time's nanoseconds. */
static inline __int128 wide_number(const hn_field *field, hn_span form) {
    if (form.size == 0) {
        return 0;
    }
    const uint8_t mark = form.data[0];
    const uint8_t *rest = form.data + 1;
    const uint8_t *end = form.data + form.size;
    if (field->type == HN_SORT_TIME) {
        if (mark == 0 || end - rest < 4) {
            return (__int128)(read_big_endian(rest, end) * NANOS_PER_MILLI);
        }
        return (__int128)(read_big_endian(rest + 4, end) * NANOS_PER_SECOND +
                          read_big_endian(rest, rest + 4));
    }
    __int128 digits = (__int128)read_big_endian(rest, end);
    for (unsigned scale = mark; scale < field->scale; scale++) {
        digits = (__int128)((wide)digits * 10);
    }
    for (unsigned scale = mark; scale > field->scale; scale--) {
        digits = digits < 0 ? -(__int128)(-(wide)digits / 10) : (__int128)((wide)digits / 10);
    }
    return digits;
}

static uint64_t order_ieee(uint64_t bits) {
    return bits & SIGN ? ~bits : bits | SIGN;
}

/* The bits of a double that is near the number, and never falls as it rises. */
static inline uint64_t as_double(__int128 number) {
    const int dropped =
        number == (int64_t)number ? 0 : 64 - __builtin_clrsbll((int64_t)(number >> 64));
    const double leading = (double)(int64_t)(number >> dropped);
    return hn_load64((const uint8_t *)&leading) + ((uint64_t)dropped << DOUBLE_FRACTION_BITS);
}

/* Never falls as the value rises. For the three types in long columns, it always rises. */
static inline uint64_t rising_word(const hn_field *field, const hn_cell *cell) {
    switch (field->type) {
    case HN_SORT_INTEGER:
        return (uint64_t)cell->number ^ SIGN;
    case HN_SORT_FLOAT:
        return order_ieee((uint64_t)cell->number << 32);
    case HN_SORT_DOUBLE:
        return order_ieee((uint64_t)cell->number);
    case HN_SORT_BYTES:
        return cell->bytes.size == 0
                   ? 0
                   : __builtin_bswap64(hn_low_bytes(hn_load64(cell->bytes.data), cell->bytes.size));
    default:
        return order_ieee(as_double(wide_number(field, cell->bytes)));
    }
}

static int compare_values(const hn_field *field, const hn_cell *a, const hn_cell *b) {
    if (hn_field_kind(field) == HN_COLUMN_LONG) {
        return THREE_WAY(rising_word(field, a), rising_word(field, b));
    }
    if (field->type == HN_SORT_BYTES) {
        const size_t shared = a->bytes.size < b->bytes.size ? a->bytes.size : b->bytes.size;
        const int order = shared == 0 ? 0 : memcmp(a->bytes.data, b->bytes.data, shared);
        return order != 0 ? THREE_WAY(order, 0) : THREE_WAY(a->bytes.size, b->bytes.size);
    }
    const __int128 first = wide_number(field, a->bytes);
    const __int128 second = wide_number(field, b->bytes);
    return THREE_WAY(first, second);
}

int hn_compare_cells(const hn_field *field, const hn_cell *a, const hn_cell *b) {
    if (a->is_null || b->is_null) {
        const int order = THREE_WAY(a->is_null, b->is_null);
        return field->nulls_first ? order : -order;
    }
    const int order = compare_values(field, a, b);
    return field->descending ? order : -order;
}

uint64_t hn_score_cell(const hn_field *field, const hn_cell *cell) {
    if (cell->is_null) {
        return field->nulls_first ? UINT64_MAX : 0;
    }
    return field->descending ? rising_word(field, cell) : ~rising_word(field, cell);
}

void hn_score_column(const hn_field *field, const hn_column *column, size_t rows,
                     uint64_t *scores) {
    if (field->type == HN_SORT_INTEGER && column->nulls == NULL) {
        const uint64_t flipped = field->descending ? SIGN : ~SIGN;
        for (size_t row = 0; row < rows; row++) {
            scores[row] = (uint64_t)column->longs[row] ^ flipped;
        }
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        const hn_cell cell = hn_column_cell(column, row);
        scores[row] = hn_score_cell(field, &cell);
    }
}
