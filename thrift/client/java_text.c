#include "client/java_text.h"

#include <float.h>
#include <math.h>
#include <string.h>

void java_append_long(GString *out, gint64 value) {
    char text[20];
    char *start = text + sizeof text;
    guint64 rest = value < 0 ? 0 - (guint64)value : (guint64)value;
    do {
        *--start = (char)('0' + (rest % 10));
        rest /= 10;
    } while (rest);
    if (value < 0) {
        *--start = '-';
    }
    g_string_append_len(out, start, text + sizeof text - start);
}

/* Writes the significant digits of a positive `value`, and returns the first one's power of ten. */
static int shortest_digits(double value, char digits[static G_ASCII_DTOSTR_BUF_SIZE]) {
    /* Any 15 digits survive a normal double, so a shorter form shows as trailing zeros. */
    for (int count = value < DBL_MIN ? 2 : DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        const char format[] = {
            '%', '.', (char)('0' + ((count - 1) / 10)), (char)('0' + ((count - 1) % 10)),
            'e', '\0'};
        g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, format, value);
        if (g_ascii_strtod(digits, NULL) == value) {
            break;
        }
    }
    gsize end = strcspn(digits, "e");
    int exponent = (int)g_ascii_strtoll(digits + end + 1, NULL, 10);
    while (digits[end - 1] == '0') {
        end--;
    }
    memmove(digits + 1, digits + 2, end - 2); /* Over the point. */
    digits[end - 1] = '\0';
    return exponent;
}

/* Writes `digits` with the point after `whole` of them, and a digit on both sides of it. */
static void append_with_point(GString *out, const char *digits, int whole) {
    if (whole <= 0) {
        g_string_append_c(out, '0');
    }
    for (int i = 0; i < whole; i++) {
        g_string_append_c(out, *digits ? *digits++ : '0');
    }
    g_string_append_c(out, '.');
    for (int i = whole; i < 0; i++) {
        g_string_append_c(out, '0');
    }
    g_string_append(out, *digits ? digits : "0");
}

void java_append_double(GString *out, double value) {
    if (isnan(value)) {
        g_string_append(out, "NaN");
        return;
    }
    if (signbit(value)) {
        g_string_append_c(out, '-');
    }
    if (isinf(value) || value == 0) {
        g_string_append(out, value == 0 ? "0.0" : "Infinity");
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    int exponent = shortest_digits(fabs(value), digits);
    gboolean plain = exponent >= -3 && exponent < 7;
    append_with_point(out, digits, plain ? exponent + 1 : 1);
    if (!plain) {
        g_string_append_c(out, 'E');
        java_append_long(out, exponent);
    }
}

/* BigDecimal turns to an exponent below 0.000001, and for a zero with over six places. */
void java_append_decimal(GString *out, const char *text, gsize length) {
    static const char TINY[] = "0.000000";
    gsize sign = text[0] == '-';
    gsize first = sign + strlen(TINY);
    if (length <= first || memcmp(text + sign, TINY, strlen(TINY)) != 0) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    while (first < length - 1 && text[first] == '0') {
        first++;
    }
    g_string_append_len(out, text, (gssize)sign);
    g_string_append_c(out, text[first]);
    if (first < length - 1) {
        g_string_append_c(out, '.');
        g_string_append_len(out, text + first + 1, (gssize)(length - first - 1));
    }
    g_string_append(out, "E-");
    java_append_long(out, (gint64)(first - sign - 1));
}

void java_append_timestamp(GString *out, const char *text, gsize length) {
    g_string_append_len(out, text, (gssize)length);
    if (!memchr(text, '.', length)) {
        g_string_append(out, ".0");
    }
}
