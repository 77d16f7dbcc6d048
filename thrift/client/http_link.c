/* Thrift over HTTP and HTTPS: one POST a message. */
#include <curl/curl.h>
#include <string.h>

#include "client/error.h"
#include "client/kerberos.h"
#include "client/link.h"
#include "client/url_options.h"

typedef struct {
    Hs2Link link;
    CURL *curl;
    Hs2Endpoint *endpoint;
    char *basic; /* The Basic credentials; NULL under Kerberos. */
    gboolean logged_in;
    const guint8 *unsent;
    gsize unsent_length;
    gint64 last_activity;
    char reason[CURL_ERROR_SIZE];
} HttpLink;

/* The body comes from a callback that cannot rewind. Given a buffer, libcurl would post it again
 * when a kept connection dies, and a statement could run twice. */
static size_t give_body(char *buffer, size_t size, size_t count, void *data) {
    HttpLink *self = data;
    size_t length = MIN(size * count, self->unsent_length);
    memcpy(buffer, self->unsent, length);
    self->unsent += length;
    self->unsent_length -= length;
    self->last_activity = g_get_monotonic_time();
    return length;
}

static size_t take_body(const char *buffer, size_t size, size_t count, void *data) {
    HttpLink *self = data;
    if (self->link.inbox->len + (size * count) > HS2_MAX_REPLY) {
        return 0;
    }
    g_byte_array_append(self->link.inbox, (const guint8 *)buffer, (guint)(size * count));
    self->last_activity = g_get_monotonic_time();
    return size * count;
}

static int is_overdue(void *data, curl_off_t to_receive G_GNUC_UNUSED,
                      curl_off_t received G_GNUC_UNUSED, curl_off_t to_send G_GNUC_UNUSED,
                      curl_off_t sent G_GNUC_UNUSED) {
    const HttpLink *self = data;
    gint64 silence = g_get_monotonic_time() - self->last_activity;
    return self->link.timeout && silence > (gint64)self->link.timeout * G_USEC_PER_SEC;
}

static char *authorization(HttpLink *self, GError **error) {
    if (self->basic) {
        return g_strconcat("Authorization: Basic ", self->basic, NULL);
    }
    /* A token is good for one request only. */
    g_autoptr(Hs2Kerberos) kerberos = hs2_kerberos_new(self->endpoint, error);
    g_autoptr(GByteArray) token = g_byte_array_new();
    if (!kerberos || !hs2_kerberos_step(kerberos, NULL, 0, token, error)) {
        return NULL;
    }
    g_autofree char *encoded = g_base64_encode(token->data, token->len);
    return g_strconcat("Authorization: Negotiate ", encoded, NULL);
}

/* The options that start with `prefix`, as name, `separator`, value. */
static GStrv prefixed_options(GHashTable *options, const char *prefix, const char *separator) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    GHashTableIter iterator;
    gpointer key = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&iterator, options);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        if (g_str_has_prefix(key, prefix)) {
            g_autofree char *item =
                g_strconcat((char *)key + strlen(prefix), separator, value, NULL);
            g_strv_builder_add(found, item);
        }
    }
    return g_strv_builder_end(found);
}

static struct curl_slist *request_headers(HttpLink *self, const char *login) {
    static const char *const FIXED[] = {"Content-Type: application/x-thrift",
                                        "Accept: application/x-thrift", "X-XSRF-HEADER: true",
                                        "X-CSRF-TOKEN: true", "Expect:"};
    struct curl_slist *headers = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(FIXED); i++) {
        headers = curl_slist_append(headers, FIXED[i]);
    }
    g_auto(GStrv) custom = prefixed_options(self->endpoint->options, HS2_HEADER_OPTION, ": ");
    for (char **header = custom; *header; header++) {
        headers = curl_slist_append(headers, *header);
        if (g_ascii_strncasecmp(*header, "Authorization:", strlen("Authorization:")) == 0) {
            login = NULL;
        }
    }
    return login ? curl_slist_append(headers, login) : headers;
}

static gboolean check_outcome(HttpLink *self, CURLcode result, GError **error) {
    long status = 0;
    curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &status);
    if (result == CURLE_ABORTED_BY_CALLBACK) {
        return hs2_fail(error, HS2_ERROR_LOST, "no answer within %u s", self->link.timeout);
    }
    if (result == CURLE_SEND_FAIL_REWIND) {
        return hs2_fail(error, HS2_ERROR_LOST, "the server closed the connection");
    }
    if (result != CURLE_OK) {
        gboolean foreign = result == CURLE_GOT_NOTHING || result == CURLE_UNSUPPORTED_PROTOCOL;
        return hs2_fail(error, HS2_ERROR_LOST, "%s%s",
                        *self->reason ? self->reason : curl_easy_strerror(result),
                        foreign && !self->logged_in ? "; check transportMode and ssl in the URL"
                                                    : "");
    }
    if ((status == 401 || status == 403) && !self->logged_in) {
        return hs2_fail(error, HS2_ERROR_LOGIN, "login failed: HTTP %ld; check the %s", status,
                        self->basic ? "user and password" : "principal");
    }
    if (status != 200) {
        return hs2_fail(error, HS2_ERROR_LOST, "the server answered HTTP %ld%s", status,
                        self->logged_in ? "" : "; check httpPath in the URL");
    }
    self->logged_in = TRUE;
    return TRUE;
}

static gboolean http_send(Hs2Link *link, const guint8 *data, gsize length, GError **error) {
    HttpLink *self = (HttpLink *)link;
    /* The server looks at credentials only if the cookie is stale, so sending both saves a retry.
     * Once logged in, the cookie alone may outlast the Kerberos ticket. */
    g_autofree char *login = authorization(self, self->logged_in ? NULL : error);
    if (!login && !self->logged_in) {
        return FALSE;
    }
    struct curl_slist *headers = request_headers(self, login);
    g_byte_array_set_size(link->inbox, 0);
    link->position = 0;
    self->unsent = data;
    self->unsent_length = length;
    self->last_activity = g_get_monotonic_time();
    curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(self->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)length);
    CURLcode result = curl_easy_perform(self->curl);
    curl_slist_free_all(headers);
    return check_outcome(self, result, error);
}

static gboolean http_receive(Hs2Link *link G_GNUC_UNUSED, GError **error) {
    return hs2_fail(error, HS2_ERROR_LOST, "the server's reply is cut short");
}

static void http_clear(Hs2Link *link) {
    HttpLink *self = (HttpLink *)link;
    curl_easy_cleanup(self->curl);
    g_clear_pointer(&self->endpoint, hs2_endpoint_free);
    g_free(self->basic);
}

static void configure_target(CURL *curl, const char *address, GHashTable *options) {
    const char *path = hs2_option(options, "httpPath", "cliservice");
    g_autofree char *escaped = g_uri_escape_string(path + strspn(path, "/"), "/=:@", FALSE);
    g_autofree char *url = g_strdup_printf(
        "%s://%s/%s", hs2_option_is(options, "ssl", "true") ? "https" : "http", address, escaped);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* Like the JDBC driver, ignore http_proxy. */
    if (g_hash_table_contains(options, "sslTrustStore")) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, hs2_option(options, "sslTrustStore", NULL));
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    curl_easy_setopt(curl, CURLOPT_SSLCERT, hs2_option(options, "sslKeyStore", NULL));
    curl_easy_setopt(curl, CURLOPT_KEYPASSWD, hs2_option(options, "keyStorePassword", NULL));
    if (!hs2_option_is(options, "cookieAuth", "false")) {
        curl_easy_setopt(curl, CURLOPT_COOKIEFILE, "");
    }
    g_auto(GStrv) cookies = prefixed_options(options, HS2_COOKIE_OPTION, "=");
    g_autofree char *cookie = g_strjoinv("; ", cookies);
    curl_easy_setopt(curl, CURLOPT_COOKIE, *cookie ? cookie : NULL);
}

Hs2Link *hs2_http_link_new(const Hs2Endpoint *endpoint, const char *user, const char *password,
                           guint timeout, GError **error) {
    HttpLink *self = hs2_link_new(sizeof(HttpLink), (Hs2Link){.send = http_send,
                                                              .receive = http_receive,
                                                              .clear = http_clear,
                                                              .timeout = timeout});
    g_autoptr(Hs2Link) link = &self->link;
    g_autofree char *address = hs2_endpoint_address(endpoint);
    self->endpoint = hs2_endpoint_parse(address, endpoint->options, error);
    if (!self->endpoint) {
        return NULL;
    }
    CURL *curl = self->curl = curl_easy_init();
    if (!curl) {
        hs2_fail(error, HS2_ERROR_CONNECT, "libcurl could not start");
        return NULL;
    }
    if (!g_hash_table_contains(endpoint->options, "principal")) {
        g_autofree char *credentials = g_strconcat(user, ":", password, NULL);
        self->basic = g_base64_encode((const guchar *)credentials, strlen(credentials));
    }
    configure_target(curl, address, endpoint->options);
    curl_easy_setopt(curl, CURLOPT_POST, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "hive-tune");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)timeout);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, self->reason);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, give_body);
    curl_easy_setopt(curl, CURLOPT_READDATA, self);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, self);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_overdue);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, self);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    return g_steal_pointer(&link);
}
