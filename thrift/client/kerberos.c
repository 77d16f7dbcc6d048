#include "client/kerberos.h"

#include <gssapi/gssapi_krb5.h>
#include <string.h>

#include "client/error.h"

struct Hs2Kerberos {
    gss_name_t server;
    gss_ctx_id_t context;
    gboolean established;
};

static gboolean fail(OM_uint32 major, OM_uint32 minor, Hs2Error code, GError **error) {
    OM_uint32 ignored = 0;
    OM_uint32 more = 0;
    gss_buffer_desc text = GSS_C_EMPTY_BUFFER;
    gss_display_status(&ignored, minor ? minor : major, minor ? GSS_C_MECH_CODE : GSS_C_GSS_CODE,
                       GSS_C_NO_OID, &more, &text);
    hs2_fail(error, code, "Kerberos: %.*s%s", (int)text.length, (const char *)text.value,
             code == HS2_ERROR_CONNECT ? "; check the principal, and run kinit" : "");
    gss_release_buffer(&ignored, &text);
    return FALSE;
}

static void move_buffer(gss_buffer_t buffer, GByteArray *out) {
    OM_uint32 ignored = 0;
    g_byte_array_append(out, buffer->value, (guint)buffer->length);
    gss_release_buffer(&ignored, buffer);
}

Hs2Kerberos *hs2_kerberos_new(const Hs2Endpoint *endpoint, GError **error) {
    const char *principal = hs2_option(endpoint->options, "principal", "");
    const char *placeholder = strstr(principal, "/_HOST");
    /* For _HOST, the library finds the host's canonical name and realm as krb5.conf says. */
    g_autofree char *name = placeholder ? g_strdup_printf("%.*s@%s", (int)(placeholder - principal),
                                                          principal, endpoint->host)
                                        : g_strdup(principal);
    gss_buffer_desc text = {strlen(name), name};
    g_autoptr(Hs2Kerberos) kerberos = g_new0(Hs2Kerberos, 1);
    OM_uint32 minor = 0;
    OM_uint32 major = gss_import_name(
        &minor, &text, placeholder ? GSS_C_NT_HOSTBASED_SERVICE : GSS_KRB5_NT_PRINCIPAL_NAME,
        &kerberos->server);
    if (GSS_ERROR(major)) {
        fail(major, minor, HS2_ERROR_CONNECT, error);
        return NULL;
    }
    return g_steal_pointer(&kerberos);
}

void hs2_kerberos_free(Hs2Kerberos *kerberos) {
    OM_uint32 ignored = 0;
    gss_delete_sec_context(&ignored, &kerberos->context, GSS_C_NO_BUFFER);
    gss_release_name(&ignored, &kerberos->server);
    g_free(kerberos);
}

gboolean hs2_kerberos_step(Hs2Kerberos *kerberos, const guint8 *token, gsize length,
                           GByteArray *out, GError **error) {
    const OM_uint32 wanted =
        GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;
    gss_buffer_desc input = {length, (void *)token};
    gss_buffer_desc output = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor = 0;
    OM_uint32 major = gss_init_sec_context(
        &minor, GSS_C_NO_CREDENTIAL, &kerberos->context, kerberos->server, gss_mech_krb5, wanted, 0,
        GSS_C_NO_CHANNEL_BINDINGS, &input, NULL, &output, NULL, NULL);
    move_buffer(&output, out);
    kerberos->established = major == GSS_S_COMPLETE;
    return !GSS_ERROR(major) || fail(major, minor, HS2_ERROR_CONNECT, error);
}

gboolean hs2_kerberos_established(const Hs2Kerberos *kerberos) {
    return kerberos->established;
}

gboolean hs2_kerberos_wrap(Hs2Kerberos *kerberos, gboolean encrypt, const guint8 *data,
                           gsize length, GByteArray *out, GError **error) {
    gss_buffer_desc plain = {length, (void *)data};
    gss_buffer_desc wrapped = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor = 0;
    OM_uint32 major =
        gss_wrap(&minor, kerberos->context, encrypt, GSS_C_QOP_DEFAULT, &plain, NULL, &wrapped);
    move_buffer(&wrapped, out);
    return major == GSS_S_COMPLETE || fail(major, minor, HS2_ERROR_LOST, error);
}

gboolean hs2_kerberos_unwrap(Hs2Kerberos *kerberos, gboolean encrypted, const guint8 *data,
                             gsize length, GByteArray *out, GError **error) {
    gss_buffer_desc wrapped = {length, (void *)data};
    gss_buffer_desc plain = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor = 0;
    int was_encrypted = 0;
    OM_uint32 major = gss_unwrap(&minor, kerberos->context, &wrapped, &plain, &was_encrypted, NULL);
    move_buffer(&plain, out);
    if (major != GSS_S_COMPLETE) { /* Also a replayed or reordered frame. */
        return fail(major, minor, HS2_ERROR_LOST, error);
    }
    return was_encrypted || !encrypted ||
           hs2_fail(error, HS2_ERROR_LOST, "Kerberos: the server sent a frame unencrypted");
}

gsize hs2_kerberos_capacity(Hs2Kerberos *kerberos, gboolean encrypt, guint32 frame_size) {
    OM_uint32 minor = 0;
    OM_uint32 capacity = 0;
    gss_wrap_size_limit(&minor, kerberos->context, encrypt, GSS_C_QOP_DEFAULT, frame_size,
                        &capacity);
    return capacity;
}
