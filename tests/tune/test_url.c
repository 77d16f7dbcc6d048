#include "client/discovery.h"
#include "client/url_options.h"
#include "unit.h"

static void assert_endpoint(const Hs2Endpoint *endpoint, const char *expected) {
    g_autofree char *address = hs2_endpoint_address(endpoint);
    assert_string_equal(address, expected);
}

TEST(reads_every_part) {
    g_autoptr(Hs2Url) url = hs2_url_parse(
        " jdbc:hive2://a,[::1]:7,b.c:9/logs;SSL=true;password=p%3Bq=;?x.y=1;z=a=b#dt=%E4%B8%AD",
        NULL);
    assert_endpoint(url->endpoints->pdata[0], "a:10000");
    assert_endpoint(url->endpoints->pdata[1], "[::1]:7");
    assert_endpoint(url->endpoints->pdata[2], "b.c:9");
    assert_string_equal(url->database, "logs");
    assert_true(hs2_option_is(url->options, "ssl", "true"));
    assert_string_equal(hs2_option(url->options, "password", ""), "p;q=");
    assert_string_equal(((Hs2Pair *)url->hiveconf->pdata[1])->value, "a=b");
    assert_string_equal(((Hs2Pair *)url->hivevar->pdata[0])->value, "中");
}

TEST(default_port_follows_the_mode) {
    static const char *const CASES[][2] = {
        {"jdbc:hive2://h;transportMode=http", "h:10001"},
        {"jdbc:hive2://h/transportMode=http", "h:10001"},
        {"jdbc:hive2://h/d?hive.server2.transport.mode=http", "h:10001"},
        {"jdbc:hive2://h/;serviceDiscoveryMode=zooKeeper", "h:2181"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Hs2Url) url = hs2_url_parse(CASES[i][0], NULL);
        assert_endpoint(url->endpoints->pdata[0], CASES[i][1]);
        assert_int_equal(url->hiveconf->len, 0);
    }
}

TEST(refuses_what_it_cannot_honour_without_showing_secrets) {
    static const char *const CASES[][2] = {
        {"jdbc:mysql://h/", "must start with"},
        {"jdbc:hive2:///default", "embedded"},
        {"jdbc:hive2://h:0/", "1 to 65535"},
        {"jdbc:hive2://ann:SECRET@h/", "HOST:PORT"},
        {"jdbc:hive2://h/;ssl=true;SSL=false", "twice"},
        {"jdbc:hive2://h/;ssl=yes", "true or false"},
        {"jdbc:hive2://h/;auth=browser", "single sign-on"},
        {"jdbc:hive2://h/;serviceDiscoveryMode=zooKeeperHA", "list the servers"},
        {"jdbc:hive2://h/;tez.queue.name=etl", "--hiveconf tez.queue.name="},
        {"jdbc:hive2://h/;jwt=SECRET", "jwt is not supported"},
        {"jdbc:hive2://h/;password=a;SECRET=b", "%3B"},
        {"jdbc:hive2://h/;password=a?SECRET", "%3F"},
        {"jdbc:hive2://h/;password=SECRET%", "%25"},
        {"jdbc:hive2://h/;http.header.A=SECRET%0D%0AB:c", "HTTP forbids"},
        {"jdbc:hive2://h/;http.cookie.a=SECRET%3Bb=c", "HTTP forbids"},
        {"jdbc:hive2://h/;sslTrustStore=a.pem", "needs ssl=true"},
        {"jdbc:hive2://h/;saslQop=auth-conf", "protects only Kerberos"},
        {"jdbc:hive2://h/;auth=kerberos", "needs principal"},
        {"jdbc:hive2://h/;ssl=true;twoWay=true", "needs sslKeyStore"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Hs2Url) url = hs2_url_parse(CASES[i][0], &error);
        assert_false(url && hs2_options_check_usable(url->options, &error));
        assert_mentions(error, CASES[i][1]);
        assert_null(strstr(error->message, "SECRET"));
    }
}

TEST(the_url_overrules_what_a_server_publishes) {
    g_autoptr(Hs2Url) url =
        hs2_url_parse("jdbc:hive2://zk/;serviceDiscoveryMode=zooKeeper;httpPath=mine", NULL);
    g_autoptr(Hs2Endpoint) server = hs2_discovery_parse(
        "hive.server2.transport.mode=http;hive.server2.thrift.http.path=theirs;"
        "hive.server2.thrift.bind.host=hs;hive.server2.thrift.http.port=8;hive.server2.use.SSL="
        "true;hive.server2.authentication.kerberos.principal=hive/_HOST@R",
        url->options, NULL);
    assert_endpoint(server, "hs:8");
    assert_string_equal(hs2_option(server->options, "httpPath", ""), "mine");
    assert_string_equal(hs2_option(server->options, "principal", ""), "hive/_HOST@R");
    assert_true(hs2_option_is(server->options, "ssl", "true"));
    g_autoptr(Hs2Endpoint) old = hs2_discovery_parse("old:10002", url->options, NULL);
    assert_endpoint(old, "old:10002");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_part),
        cmocka_unit_test(default_port_follows_the_mode),
        cmocka_unit_test(refuses_what_it_cannot_honour_without_showing_secrets),
        cmocka_unit_test(the_url_overrules_what_a_server_publishes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
