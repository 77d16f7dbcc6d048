#include "client/error.h"

GQuark hs2_error_quark(void) {
    return g_quark_from_static_string("hs2-error");
}

gboolean hs2_fail(GError **error, Hs2Error code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HS2_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean hs2_error_is(const GError *error, Hs2Error code) {
    return g_error_matches(error, HS2_ERROR, (int)code);
}
