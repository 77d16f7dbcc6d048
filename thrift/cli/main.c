#include <locale.h>
#include <string.h>

#include "cli/commands.h"
#include "client/error.h"
#include "job/report.h"
#include "sql/text.h"

enum { EXIT_FINE, EXIT_FAILED, EXIT_USAGE, EXIT_NO_SESSION, EXIT_OUTCOME_UNKNOWN };

static const Command *const COMMANDS[] = {&COMMAND_RUN,     &COMMAND_CHECK,   &COMMAND_SETTINGS,
                                          &COMMAND_COMPARE, &COMMAND_INSTALL, &COMMAND_UNINSTALL,
                                          &COMMAND_DOCTOR};

static void print_help(void) {
    print("Usage: hive-tune COMMAND -u JDBC_URL [OPTION...] [SCRIPT...]\n\n"
          "A HiveServer2 client that verifies settings, finds a job's mistakes and proves a "
          "gain.\n\nCommands:\n");
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        print("  %-10s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    print("\nExamples:\n"
          "  export HIVE_TUNE_URL=jdbc:hive2://hs2.example.com:10000/default\n"
          "  hive-tune run -e 'SELECT 1'\n"
          "  hive-tune check nightly.sql\n"
          "  hive-tune run --tune --native --hivevar dt=2024-01-31 nightly.sql\n\n"
          "'hive-tune COMMAND --help' lists a command's options; 'man hive-tune' has the rest.\n");
}

static int exit_status(const GError *error) {
    if (hs2_error_is(error, HS2_ERROR_USAGE)) {
        return EXIT_USAGE;
    }
    if (hs2_error_is(error, HS2_ERROR_CONNECT) || hs2_error_is(error, HS2_ERROR_LOGIN)) {
        return EXIT_NO_SESSION;
    }
    return hs2_error_is(error, HS2_ERROR_LOST) ? EXIT_OUTCOME_UNKNOWN : EXIT_FAILED;
}

static gboolean dispatch(char **argv, GError **error) {
    const char *name = argv[0] ? argv[0] : "";
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help();
        return TRUE;
    }
    if (strcmp(name, "--version") == 0) {
        print("hive-tune %s\n", HN_VERSION);
        return TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0) {
            g_auto(Options) options = {0};
            return options_parse(&options, COMMANDS[i], argv, error) &&
                   COMMANDS[i]->run(&options, error);
        }
    }
    return hs2_fail(error, HS2_ERROR_USAGE,
                    "start with a command, such as run or check; see 'hive-tune --help'");
}

int main(int argc G_GNUC_UNUSED, char **argv) {
    (void)setlocale(LC_CTYPE, "C.UTF-8"); /* For GLib's own help and messages. */
    (void)signal(SIGPIPE, SIG_IGN);       /* A closed pipe must still close the session. */
    g_autoptr(GError) error = NULL;
    if (dispatch(argv + 1, &error) && report_flush(&error)) {
        return EXIT_FINE;
    }
    int status = exit_status(error);
    if (error) {
        report("hive-tune: %s%s", error->message,
               status == EXIT_OUTCOME_UNKNOWN
                   ? "\nThe connection is lost. The statement may or may not have taken effect, "
                     "and was not sent again."
                   : "");
    }
    if (error && text_matches("Permission denied.*(ADMIN|\\bADD\\b)", error->message)) {
        report("Under SQL-standard authorization, give -i a file that says SET ROLE admin;");
    }
    return status;
}
