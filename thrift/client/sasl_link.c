/* Thrift's SASL transport: a negotiation, then length-prefixed frames. It calls GSSAPI itself,
 * because HiveServer2 wraps a whole reply as one frame, of a size that Cyrus SASL refuses. */
#include <string.h>

#include "client/error.h"
#include "client/kerberos.h"
#include "client/link.h"

typedef enum { START = 1, OK, BAD, FAILED, COMPLETE } Status;

/* The protection levels, as the bits of RFC 4752. */
enum { AUTH = 1, INTEGRITY = 2, PRIVACY = 4 };

enum { MAX_NEGOTIATION_MESSAGE = 1 << 20 };

typedef struct {
    Hs2Link link;
    Hs2Kerberos *kerberos;
    guint8 level;
    gsize frame_capacity;
} SaslLink;

static void append_frame(GByteArray *out, const guint8 *data, gsize length) {
    guint32 header = GUINT32_TO_BE((guint32)length);
    g_byte_array_append(out, (const guint8 *)&header, sizeof header);
    g_byte_array_append(out, data, (guint)length);
}

static gboolean sasl_send(Hs2Link *link, const guint8 *data, gsize length, GError **error) {
    SaslLink *self = (SaslLink *)link;
    g_autoptr(GByteArray) frames = g_byte_array_new();
    if (self->level == AUTH) {
        append_frame(frames, data, length);
    }
    for (gsize done = 0; self->level != AUTH && done < length; done += self->frame_capacity) {
        g_autoptr(GByteArray) wrapped = g_byte_array_new();
        if (!hs2_kerberos_wrap(self->kerberos, self->level == PRIVACY, data + done,
                               MIN(length - done, self->frame_capacity), wrapped, error)) {
            return FALSE;
        }
        append_frame(frames, wrapped->data, wrapped->len);
    }
    return link->lower->send(link->lower, frames->data, frames->len, error);
}

static gboolean sasl_receive(Hs2Link *link, GError **error) {
    SaslLink *self = (SaslLink *)link;
    const guint8 *header = hs2_link_take(link->lower, 4, error);
    if (!header) {
        return FALSE;
    }
    gsize length = hs2_big_endian(header, 4);
    const guint8 *frame = hs2_link_take(link->lower, length, error);
    if (!frame) {
        return FALSE;
    }
    if (self->level != AUTH) {
        return hs2_kerberos_unwrap(self->kerberos, self->level == PRIVACY, frame, length,
                                   link->inbox, error);
    }
    g_byte_array_append(link->inbox, frame, (guint)length);
    return TRUE;
}

static void sasl_clear(Hs2Link *link) {
    g_clear_pointer(&((SaslLink *)link)->kerberos, hs2_kerberos_free);
}

static Hs2Link *sasl_link_new(Hs2Link *lower) {
    SaslLink *self = hs2_link_new(
        sizeof(SaslLink),
        (Hs2Link){.send = sasl_send, .receive = sasl_receive, .clear = sasl_clear, .lower = lower});
    self->level = AUTH;
    return &self->link;
}

static gboolean fail_refused(const GByteArray *payload, const char *mechanism, GError **error) {
    g_autofree char *text =
        g_utf8_make_valid(payload->len ? (char *)payload->data : "", payload->len);
    const char *hint = "";
    if (strstr(text, "Unsupported mechanism")) {
        hint = strcmp(mechanism, "PLAIN") == 0
                   ? "; for Kerberos add ;principal=hive/_HOST@REALM to the URL"
                   : "; the server does not use Kerberos, so remove ;principal from the URL";
    }
    return hs2_fail(error, HS2_ERROR_LOGIN, "login failed: %s%s", text, hint);
}

/* Sends `message`, after START if `first`, and replaces it with the server's answer. */
static gboolean exchange(Hs2Link *lower, const char *mechanism, gboolean first, Status expected,
                         GByteArray *message, GError **error) {
    g_autoptr(GByteArray) out = g_byte_array_new();
    if (first) {
        g_byte_array_append(out, &(guint8){START}, 1);
        append_frame(out, (const guint8 *)mechanism, strlen(mechanism));
    }
    g_byte_array_append(out, &(guint8){OK}, 1);
    append_frame(out, message->data, message->len);

    g_autoptr(GError) cause = NULL;
    const guint8 *header =
        lower->send(lower, out->data, out->len, &cause) ? hs2_link_take(lower, 5, &cause) : NULL;
    if (!header) {
        return hs2_fail(error, HS2_ERROR_CONNECT,
                        "%s during login; the server may need ;auth=noSasl, ;ssl=true or "
                        ";transportMode=http in the URL",
                        cause->message);
    }
    guint8 status = header[0];
    gsize length = hs2_big_endian(header + 1, 4);
    if (status < OK || status > COMPLETE) {
        return hs2_link_fail_foreign(status, error);
    }
    if (length > MAX_NEGOTIATION_MESSAGE) {
        return hs2_fail(error, HS2_ERROR_CONNECT, "the server's login message is too long");
    }
    const guint8 *payload = hs2_link_take(lower, length, error);
    if (!payload) {
        return FALSE;
    }
    g_byte_array_append(g_byte_array_set_size(message, 0), payload, (guint)length);
    if (status == BAD || status == FAILED) {
        return fail_refused(message, mechanism, error);
    }
    return status == expected ||
           hs2_fail(error, HS2_ERROR_CONNECT, "the server broke off the %s login", mechanism);
}

Hs2Link *hs2_sasl_plain_link_new(Hs2Link *lower, const char *user, const char *password,
                                 GError **error) {
    g_autoptr(Hs2Link) link = sasl_link_new(lower);
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)"", 1);
    g_byte_array_append(message, (const guint8 *)user, (guint)strlen(user) + 1);
    g_byte_array_append(message, (const guint8 *)password, (guint)strlen(password));
    return exchange(lower, "PLAIN", TRUE, COMPLETE, message, error) ? g_steal_pointer(&link) : NULL;
}

static guint8 acceptable_levels(const char *qop) {
    g_autofree char *lower_case = g_ascii_strdown(qop, -1);
    g_auto(GStrv) names = g_strsplit(lower_case, ",", -1);
    const char *const *list = (const char *const *)names;
    return (guint8)((g_strv_contains(list, "auth") ? AUTH : 0) |
                    (g_strv_contains(list, "auth-int") ? INTEGRITY : 0) |
                    (g_strv_contains(list, "auth-conf") ? PRIVACY : 0));
}

/* Replaces the server's offer in `message` with our choice: the strongest level that both allow. */
static gboolean choose_level(SaslLink *self, const char *qop, GByteArray *message, GError **error) {
    g_autoptr(GByteArray) offer = g_byte_array_new();
    if (!hs2_kerberos_unwrap(self->kerberos, FALSE, message->data, message->len, offer, error)) {
        return FALSE;
    }
    guint8 levels = offer->len == 4 ? offer->data[0] & acceptable_levels(qop) : 0;
    if (!levels) {
        return hs2_fail(error, HS2_ERROR_LOGIN, "the server does not offer saslQop=%s", qop);
    }
    for (self->level = PRIVACY; !(levels & self->level);) {
        self->level >>= 1;
    }
    self->frame_capacity = hs2_kerberos_capacity(self->kerberos, self->level == PRIVACY,
                                                 (guint32)hs2_big_endian(offer->data + 1, 3));
    if (self->level != AUTH && self->frame_capacity == 0) {
        return hs2_fail(error, HS2_ERROR_CONNECT, "the server's SASL frames have no room for data");
    }
    const guint8 choice[] = {self->level, 0xff, 0xff, 0xff};
    return hs2_kerberos_wrap(self->kerberos, FALSE, choice, sizeof choice,
                             g_byte_array_set_size(message, 0), error);
}

Hs2Link *hs2_sasl_kerberos_link_new(Hs2Link *lower, const Hs2Endpoint *endpoint, GError **error) {
    g_autoptr(Hs2Link) link = sasl_link_new(lower);
    SaslLink *self = (SaslLink *)link;
    self->kerberos = hs2_kerberos_new(endpoint, error);
    if (!self->kerberos) {
        return NULL;
    }
    g_autoptr(GByteArray) message = g_byte_array_new();
    for (gboolean first = TRUE; !hs2_kerberos_established(self->kerberos); first = FALSE) {
        g_autoptr(GByteArray) challenge = message;
        message = g_byte_array_new();
        if (!hs2_kerberos_step(self->kerberos, challenge->data, challenge->len, message, error) ||
            !exchange(lower, "GSSAPI", first, OK, message, error)) {
            return NULL;
        }
    }
    const char *qop = hs2_option(endpoint->options, "saslQop", "auth,auth-int,auth-conf");
    if (!choose_level(self, qop, message, error) ||
        !exchange(lower, "GSSAPI", FALSE, COMPLETE, message, error)) {
        return NULL;
    }
    return g_steal_pointer(&link);
}
