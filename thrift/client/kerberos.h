/* A Kerberos security context, on GSSAPI and the user's ticket cache. */
#pragma once

#include "client/url.h"

typedef struct Hs2Kerberos Hs2Kerberos;

Hs2Kerberos *hs2_kerberos_new(const Hs2Endpoint *endpoint, GError **error);
void hs2_kerberos_free(Hs2Kerberos *kerberos);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Kerberos, hs2_kerberos_free)

/* Each of these appends its result to `out`. The first step has no token. */
gboolean hs2_kerberos_step(Hs2Kerberos *kerberos, const guint8 *token, gsize length,
                           GByteArray *out, GError **error);
gboolean hs2_kerberos_wrap(Hs2Kerberos *kerberos, gboolean encrypt, const guint8 *data,
                           gsize length, GByteArray *out, GError **error);
gboolean hs2_kerberos_unwrap(Hs2Kerberos *kerberos, gboolean encrypted, const guint8 *data,
                             gsize length, GByteArray *out, GError **error);

gboolean hs2_kerberos_established(const Hs2Kerberos *kerberos);

/* How many bytes fit in a wrapped frame of `frame_size`. */
gsize hs2_kerberos_capacity(Hs2Kerberos *kerberos, gboolean encrypt, guint32 frame_size);
