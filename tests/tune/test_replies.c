#include <math.h>

#include "client/java_text.h"
#include "client/session_private.h"
#include "memory_link.h"
#include "unit.h"

/* The corpus has a whole exchange: a SASL login, then a frame with columns of every kind. */
#define SOUND_EXCHANGE "tests/fuzz/corpus/tune_reply/columns"
enum { LOGIN_AND_FRAME_HEADER = 9 };

static gboolean receive(const char *bytes, gsize length, GError **error) {
    g_autoptr(Hs2Protocol) protocol = hs2_protocol_new(memory_link_new(bytes, length));
    HS2_MESSAGE(WireStatus, request, WIRE_TYPE_STATUS);
    HS2_MESSAGE(WireFetchReply, reply, WIRE_TYPE_FETCH_REPLY);
    return hs2_protocol_send(protocol, "FetchResults", request, error) &&
           hs2_protocol_receive(protocol, reply, error);
}

TEST(every_truncation_fails_and_no_corruption_crashes) {
    g_autofree char *exchange = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents(SOUND_EXCHANGE, &exchange, &length, NULL));
    char *reply = exchange + LOGIN_AND_FRAME_HEADER;
    length -= LOGIN_AND_FRAME_HEADER;
    assert_true(receive(reply, length, NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (gsize cut = 0; cut < length; cut++) {
        g_autoptr(GError) error = NULL;
        assert_false(receive(reply, cut, &error));
        assert_true(hs2_error_is(error, HS2_ERROR_LOST));
        char sound = reply[cut];
        for (int round = 0; round < 8; round++) {
            g_autoptr(GError) maybe = NULL;
            reply[cut] = (char)g_rand_int_range(random, -2, 16);
            gboolean accepted = receive(reply, length, &maybe);
            assert_int_equal(accepted, maybe == NULL);
        }
        reply[cut] = sound;
    }
}

TEST(doubles_are_written_as_java_writes_them) {
    static const struct {
        double value;
        const char *text;
    } CASES[] = {{100, "100.0"},
                 {9999999, "9999999.0"},
                 {1e7, "1.0E7"},
                 {0.001, "0.001"},
                 {9.9e-4, "9.9E-4"},
                 {-0.0, "-0.0"},
                 {5e-324, "4.9E-324"},
                 {INFINITY, "Infinity"},
                 {1.7976931348623157e308, "1.7976931348623157E308"}};
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GString) text = g_string_new("");
        java_append_double(text, CASES[i].value);
        assert_string_equal(text->str, CASES[i].text);
    }
}

TEST(numbers_read_back_exactly) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) text = g_string_new("");
    for (int round = 0; round < 20000; round++) {
        guint64 bits = round ? (guint64)g_rand_int(random) << 32 | g_rand_int(random) : 1ULL << 63;
        java_append_long(g_string_truncate(text, 0), (gint64)bits);
        assert_int_equal(g_ascii_strtoll(text->str, NULL, 10), bits);
        double value = g_rand_int_range(random, -999999999, 999999999) / pow(10, round % 14);
        if (round % 2) {
            memcpy(&value, &bits, sizeof value);
        }
        java_append_double(g_string_truncate(text, 0), value);
        assert_true(isnan(value) || g_ascii_strtod(text->str, NULL) == value);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_fails_and_no_corruption_crashes),
        cmocka_unit_test(doubles_are_written_as_java_writes_them),
        cmocka_unit_test(numbers_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
