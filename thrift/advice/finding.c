#include "advice/finding.h"

#include <string.h>

const char *const SEVERITY_NAMES[] = {"note", "warning", "error", "unchecked", NULL};

static void finding_free(gpointer data) {
    Finding *finding = data;
    g_free(finding->message);
    g_free(finding->fix);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func(finding_free);
}

void findings_add(GPtrArray *findings, Finding finding) {
    gboolean wanted = !g_ptr_array_find_with_equal_func(finding.statement->ignored, finding.rule,
                                                        g_str_equal, NULL);
    for (guint i = findings->len; wanted && i-- > 0;) {
        const Finding *earlier = findings->pdata[i];
        if (earlier->statement != finding.statement) {
            break;
        }
        wanted = strcmp(earlier->message, finding.message) != 0;
    }
    Finding *copy = g_memdup2(&finding, sizeof finding);
    if (wanted) {
        g_ptr_array_add(findings, copy);
    } else {
        finding_free(copy);
    }
}

static Amount scaled(gint64 count, const char *const units[static 5]) {
    double value = (double)count;
    int unit = 0;
    for (; value >= 999.5 && unit < 4; unit++) {
        value /= 1000;
    }
    Amount amount;
    g_snprintf(amount.text, sizeof amount.text, "%.*f %s", unit > 0 && value < 9.95, value,
               units[unit]);
    return amount;
}

Amount amount_of_rows(gint64 rows) {
    static const char *const UNITS[] = {"rows", "thousand rows", "million rows", "billion rows",
                                        "trillion rows"};
    return scaled(rows, UNITS);
}

Amount amount_of_bytes(gint64 bytes) {
    static const char *const UNITS[] = {"bytes", "kB", "MB", "GB", "TB"};
    return scaled(bytes, UNITS);
}
