#include <gio/gio.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "client/error.h"
#include "client/link.h"

enum { READ_SIZE = 256 * 1024 };

typedef struct {
    Hs2Link link;
    GSocketConnection *tcp;
    GIOStream *stream; /* `tcp` itself, or TLS on it. */
} SocketLink;

static gboolean fail(const Hs2Link *link, const GError *cause, GError **error) {
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT)) {
        return hs2_fail(error, HS2_ERROR_LOST, "no answer within %u s", link->timeout);
    }
    return hs2_fail(error, HS2_ERROR_LOST, "%s",
                    cause ? cause->message : "the server closed the connection");
}

static gboolean socket_send(Hs2Link *link, const guint8 *data, gsize length, GError **error) {
    SocketLink *self = (SocketLink *)link;
    g_autoptr(GError) cause = NULL;
    g_socket_set_timeout(g_socket_connection_get_socket(self->tcp), link->timeout);
    return g_output_stream_write_all(g_io_stream_get_output_stream(self->stream), data, length,
                                     NULL, NULL, &cause) ||
           fail(link, cause, error);
}

static gboolean socket_receive(Hs2Link *link, GError **error) {
    SocketLink *self = (SocketLink *)link;
    g_autoptr(GError) cause = NULL;
    guint used = link->inbox->len;
    g_byte_array_set_size(link->inbox, used + READ_SIZE);
    /* The server writes a frame's length and its body apart; a delayed ACK would stall the body. */
    g_socket_set_option(g_socket_connection_get_socket(self->tcp), IPPROTO_TCP, TCP_QUICKACK, 1,
                        NULL);
    gssize count = g_input_stream_read(g_io_stream_get_input_stream(self->stream),
                                       link->inbox->data + used, READ_SIZE, NULL, &cause);
    g_byte_array_set_size(link->inbox, used + (guint)MAX(count, 0));
    return count > 0 || fail(link, cause, error);
}

static void socket_clear(Hs2Link *link) {
    SocketLink *self = (SocketLink *)link;
    g_clear_object(&self->stream);
    g_clear_object(&self->tcp);
}

static gboolean note_rejection(GTlsConnection *tls G_GNUC_UNUSED,
                               GTlsCertificate *certificate G_GNUC_UNUSED,
                               GTlsCertificateFlags problems, gpointer noted) {
    *(GTlsCertificateFlags *)noted = problems;
    return FALSE;
}

static gboolean load_stores(GTlsConnection *tls, GHashTable *options, GError **error) {
    const char *trust = hs2_option(options, "sslTrustStore", NULL);
    if (trust) {
        g_autofree char *path = g_canonicalize_filename(trust, NULL);
        g_autoptr(GTlsDatabase) database = g_tls_file_database_new(path, error);
        if (!database) {
            return FALSE;
        }
        g_tls_connection_set_database(tls, database);
    }
    const char *key = hs2_option(options, "sslKeyStore", NULL);
    if (key) {
        g_autoptr(GTlsCertificate) certificate = g_tls_certificate_new_from_file(key, error);
        if (!certificate) {
            return FALSE;
        }
        g_tls_connection_set_certificate(tls, certificate);
    }
    return TRUE;
}

static gboolean start_tls(SocketLink *self, const Hs2Endpoint *endpoint, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GSocketConnectable) identity = g_network_address_new(endpoint->host, endpoint->port);
    self->stream = g_tls_client_connection_new(G_IO_STREAM(self->tcp), identity, &cause);
    if (!self->stream) {
        return hs2_fail(error, HS2_ERROR_CONNECT, "%s; install glib-networking", cause->message);
    }
    GTlsConnection *tls = G_TLS_CONNECTION(self->stream);
    if (!load_stores(tls, endpoint->options, &cause)) {
        return hs2_fail(error, HS2_ERROR_USAGE, "%s", cause->message);
    }
    GTlsCertificateFlags problems = 0;
    gulong handler =
        g_signal_connect(tls, "accept-certificate", G_CALLBACK(note_rejection), &problems);
    gboolean secured = g_tls_connection_handshake(tls, NULL, &cause);
    g_signal_handler_disconnect(tls, handler);
    if (secured) {
        return TRUE;
    }
    if (problems & G_TLS_CERTIFICATE_UNKNOWN_CA) {
        return hs2_fail(error, HS2_ERROR_CONNECT,
                        "the server's certificate is not trusted; add ;sslTrustStore=CA.pem");
    }
    if (problems & G_TLS_CERTIFICATE_BAD_IDENTITY) {
        return hs2_fail(error, HS2_ERROR_CONNECT,
                        "the server's certificate is not for the host name %s", endpoint->host);
    }
    return hs2_fail(error, HS2_ERROR_CONNECT, "TLS failed: %s%s", cause->message,
                    problems ? "" : "; if the server does not use TLS, remove ;ssl=true");
}

Hs2Link *hs2_socket_link_new(const Hs2Endpoint *endpoint, guint timeout, GError **error) {
    g_autoptr(Hs2Link) link = hs2_link_new(sizeof(SocketLink), (Hs2Link){.send = socket_send,
                                                                         .receive = socket_receive,
                                                                         .clear = socket_clear,
                                                                         .timeout = timeout});
    SocketLink *self = (SocketLink *)link;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_autoptr(GSocketConnectable) address = g_network_address_new(endpoint->host, endpoint->port);
    g_socket_client_set_enable_proxy(client, FALSE);
    g_socket_client_set_timeout(client, timeout);
    self->tcp = g_socket_client_connect(client, address, NULL, &cause);
    if (!self->tcp) {
        fail(link, cause, error);
        return NULL;
    }
    GSocket *socket = g_socket_connection_get_socket(self->tcp);
    g_socket_set_keepalive(socket, TRUE);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    if (!hs2_option_is(endpoint->options, "ssl", "true")) {
        self->stream = G_IO_STREAM(g_object_ref(self->tcp));
    } else if (!start_tls(self, endpoint, error)) {
        return NULL;
    }
    return g_steal_pointer(&link);
}
