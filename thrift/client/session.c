#include "client/session_private.h"

#include <string.h>

#include "client/discovery.h"
#include "client/error.h"
#include "client/url_options.h"

/* V6 brought column batches. From V9 on a server may pack them into blobs, which gains us nothing;
 * progress and query ids come at any version. */
enum { PROTOCOL_V6 = 5, PROTOCOL_V8 = 7 };
enum { STATUS_SUCCESS, STATUS_WITH_INFO, STATUS_EXECUTING };

gboolean hs2_fail_as_told(GError **error, Hs2Error code, const char *message) {
    /* The "Caused by" lines stay: the last often holds the only real reason. */
    g_autoptr(GRegex) frames = g_regex_new("\\n\\t(at |\\.\\.\\. \\d+ more).*", 0, 0, NULL);
    g_autofree char *brief = g_regex_replace_literal(frames, message, -1, 0, "", 0, NULL);
    return hs2_fail(error, code, "%s", brief ? g_strchomp(brief) : message);
}

gboolean hs2_session_receive(Hs2Session *session, gpointer reply, const WireStatus *status,
                             GError **error) {
    if (!hs2_protocol_receive(session->protocol, reply, error)) {
        return FALSE;
    }
    if (status->code < STATUS_SUCCESS) {
        return hs2_fail(error, HS2_ERROR_LOST, "the server's reply is malformed: it has no status");
    }
    if (status->code <= STATUS_EXECUTING) {
        return TRUE;
    }
    const char *message = status->message ? status->message : "the server gave no reason";
    /* The server has restarted or dropped the session, and with it all that it knew of a query. */
    gboolean forgotten = g_regex_match_simple("Invalid (Session|Operation)Handle", message, 0, 0);
    return hs2_fail_as_told(error, forgotten ? HS2_ERROR_LOST : HS2_ERROR_STATEMENT, message);
}

gboolean hs2_session_call(Hs2Session *session, const char *method, gpointer request, gpointer reply,
                          const WireStatus *status, GError **error) {
    return hs2_protocol_send(session->protocol, method, request, error) &&
           hs2_session_receive(session, reply, status, error);
}

gboolean hs2_identifier_is_whole(const WireIdentifier *id) {
    return id->guid && id->secret;
}

static const char *user_of(const Hs2Config *config, GHashTable *options) {
    return config->user ? config->user : hs2_option(options, "user", "anonymous");
}

static Hs2Link *link_to(const Hs2Endpoint *endpoint, const Hs2Config *config, GError **error) {
    GHashTable *options = endpoint->options;
    const char *user = user_of(config, options);
    const char *password =
        config->password ? config->password : hs2_option(options, "password", "");
    if (!*password) {
        password = "anonymous"; /* Even a server that checks no password refuses an empty one. */
    }
    if (!hs2_options_check_usable(options, error)) {
        return NULL;
    }
    if (hs2_option_is(options, "transportMode", "http")) {
        return hs2_http_link_new(endpoint, user, password, config->connect_timeout, error);
    }
    Hs2Link *socket = hs2_socket_link_new(endpoint, config->connect_timeout, error);
    if (!socket || hs2_option_is(options, "auth", "noSasl")) {
        return socket;
    }
    return g_hash_table_contains(options, "principal")
               ? hs2_sasl_kerberos_link_new(socket, endpoint, error)
               : hs2_sasl_plain_link_new(socket, user, password, error);
}

static void configure(GHashTable *configuration, const char *prefix, const char *key,
                      const char *value) {
    if (value) {
        g_hash_table_insert(configuration, g_strconcat(prefix, key, NULL), g_strdup(value));
    }
}

static gboolean open_handle(Hs2Session *session, const Hs2Url *url, const Hs2Config *config,
                            GError **error) {
    HS2_MESSAGE(WireOpenRequest, request, WIRE_TYPE_OPEN_REQUEST, "protocol", PROTOCOL_V8, "user",
                user_of(config, url->options));
    GHashTable *map = request->configuration;
    configure(map, "use:", "database", url->database);
    configure(map, "", "hive.server2.proxy.user",
              hs2_option(url->options, "hive.server2.proxy.user", NULL));
    configure(map, "set:hivevar:", "wmpool", hs2_option(url->options, "wmPool", NULL));
    configure(map, "set:hivevar:", "wmapp", hs2_option(url->options, "applicationName", NULL));
    for (guint i = 0; config->variables && i < config->variables->len; i++) {
        const Hs2Pair *variable = config->variables->pdata[i];
        configure(map, "set:hivevar:", variable->key, variable->value);
    }
    HS2_MESSAGE(WireOpenReply, reply, WIRE_TYPE_OPEN_REPLY);
    if (!hs2_session_call(session, "OpenSession", request, reply, reply->status, error)) {
        return FALSE;
    }
    if (!hs2_identifier_is_whole(reply->session->id)) {
        return hs2_fail(error, HS2_ERROR_CONNECT, "the server's reply has no session");
    }
    session->handle = g_object_ref(reply->session);
    return reply->protocol >= PROTOCOL_V6 ||
           hs2_fail(error, HS2_ERROR_CONNECT, "the server is too old: it sends no column batches");
}

static Hs2Session *open_at(const Hs2Endpoint *endpoint, const Hs2Url *url, const Hs2Config *config,
                           GError **error) {
    Hs2Link *link = link_to(endpoint, config, error);
    if (!link) {
        return NULL;
    }
    g_autoptr(Hs2Session) session = g_new(Hs2Session, 1);
    *session = (Hs2Session){.protocol = hs2_protocol_new(link),
                            .address = hs2_endpoint_address(endpoint),
                            .query_timeout = config->query_timeout,
                            .fetch_size = hs2_option_number(url->options, "fetchSize", 0),
                            .interrupted = config->interrupted};
    g_autoptr(GError) cause = NULL;
    if (!open_handle(session, url, config, &cause)) {
        gboolean unframed = hs2_option_is(endpoint->options, "auth", "noSasl") &&
                            hs2_error_is(cause, HS2_ERROR_LOST) && !strstr(cause->message, "URL");
        hs2_fail(error, (Hs2Error)cause->code, "%s%s", cause->message,
                 unframed ? "; if the server expects SASL, remove ;auth=noSasl from the URL" : "");
        return NULL;
    }
    guint milliseconds = hs2_option_number(url->options, "socketTimeout", 0);
    hs2_link_set_timeout(link, milliseconds ? (milliseconds + 999) / 1000 : config->reply_timeout);
    return g_steal_pointer(&session);
}

static Hs2Session *open_any(const Hs2Url *url, const Hs2Config *config, GError **error) {
    g_autoptr(GPtrArray) endpoints = g_hash_table_contains(url->options, "serviceDiscoveryMode")
                                         ? hs2_discover(url, config->connect_timeout, error)
                                         : g_ptr_array_ref(url->endpoints);
    if (!endpoints) {
        return NULL;
    }
    g_autoptr(GString) failures = g_string_new("");
    Hs2Error code = HS2_ERROR_CONNECT;
    for (guint i = 0; i < endpoints->len && code == HS2_ERROR_CONNECT; i++) {
        g_autoptr(GError) cause = NULL;
        Hs2Session *session = open_at(endpoints->pdata[i], url, config, &cause);
        if (session) {
            return session;
        }
        if (hs2_error_is(cause, HS2_ERROR_LOGIN) || hs2_error_is(cause, HS2_ERROR_USAGE)) {
            code = (Hs2Error)cause->code;
        }
        g_autofree char *address = hs2_endpoint_address(endpoints->pdata[i]);
        g_string_append_printf(failures, "%s%s: %s", i ? "\n  " : "", address, cause->message);
    }
    hs2_fail(error, code, "%s", failures->str);
    return NULL;
}

Hs2Session *hs2_session_open(const Hs2Url *url, const Hs2Config *config, GError **error) {
    for (guint attempt = 1;; attempt++) {
        g_autoptr(GError) cause = NULL;
        Hs2Session *session = open_any(url, config, &cause);
        if (session) {
            return session;
        }
        if (!hs2_error_is(cause, HS2_ERROR_CONNECT) ||
            attempt >= hs2_option_number(url->options, "retries", 1)) {
            g_propagate_prefixed_error(error, g_steal_pointer(&cause), "cannot connect to ");
            return NULL;
        }
        g_usleep((gulong)hs2_option_number(url->options, "retryInterval", 1000) * 1000);
    }
}

void hs2_session_close(Hs2Session *session) {
    if (session->handle) {
        HS2_MESSAGE(WireSessionRequest, request, WIRE_TYPE_SESSION_REQUEST, "session",
                    session->handle);
        HS2_MESSAGE(WireStatusReply, reply, WIRE_TYPE_STATUS_REPLY);
        hs2_session_call(session, "CloseSession", request, reply, reply->status, NULL);
        g_object_unref(session->handle);
    }
    g_object_unref(session->protocol);
    g_free(session->address);
    g_free(session);
}

const char *hs2_session_address(const Hs2Session *session) {
    return session->address;
}

char *hs2_session_info(Hs2Session *session, Hs2Info kind, GError **error) {
    HS2_MESSAGE(WireInfoRequest, request, WIRE_TYPE_INFO_REQUEST, "session", session->handle,
                "kind", kind);
    HS2_MESSAGE(WireInfoReply, reply, WIRE_TYPE_INFO_REPLY);
    if (!hs2_session_call(session, "GetInfo", request, reply, reply->status, error)) {
        return NULL;
    }
    return g_strdup(reply->value->text ? reply->value->text : "");
}
