#include "cli/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "job/report.h"

enum { BAR_WIDTH = 30 };

void progress_erase(Progress *progress) {
    if (progress->lines_drawn > 0) {
        (void)fprintf(stderr, "\033[%uA\r\033[J", progress->lines_drawn);
        progress->lines_drawn = 0;
    }
}

/* Clipped, because a line that wraps would throw off the count of lines to erase. */
static void draw_line(Progress *progress, const char *text, const struct winsize *screen) {
    report("%.*s", screen->ws_col - 1, text);
    progress->lines_drawn++;
}

static void draw_cells(Progress *progress, const GPtrArray *cells, const struct winsize *screen) {
    g_autoptr(GString) line = g_string_new("");
    static const int WIDTHS[] = {-16, 9, 12, 5, 9, 7, 7, 6, 6}; /* Tez's columns. */
    for (guint i = 0; i < cells->len; i++) {
        g_string_append_printf(line, "%*s ", i < G_N_ELEMENTS(WIDTHS) ? WIDTHS[i] : 0,
                               (char *)cells->pdata[i]);
    }
    draw_line(progress, line->str, screen);
}

static void show_progress(const Hs2Progress *update, gpointer data) {
    Progress *progress = data;
    struct winsize screen = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) != 0 || screen.ws_col == 0 || screen.ws_row < 4) {
        screen = (struct winsize){.ws_row = 24, .ws_col = 80};
    }
    progress_erase(progress);
    draw_cells(progress, update->headers, &screen);
    for (guint i = 0; i < update->rows->len && i + 3 < screen.ws_row; i++) {
        draw_cells(progress, update->rows->pdata[i], &screen);
    }
    double fraction = update->fraction > 0 ? MIN(update->fraction, 1) : 0;
    g_autofree char *done = g_strnfill((gsize)(fraction * BAR_WIDTH), '=');
    g_autofree char *bar =
        g_strdup_printf("[%-*s] %3.0f%%  %s", BAR_WIDTH, done, fraction * 100, update->footer);
    draw_line(progress, bar, &screen);
}

static void show_query_id(const char *id, gpointer data) {
    report("%squery id %s", ((Progress *)data)->place, id);
}

static void show_log(const char *line, gpointer data) {
    progress_erase(data);
    report("%s", line);
}

Hs2Watcher progress_watcher(Progress *progress, const Options *options) {
    gboolean live = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Hs2Watcher){.on_query_id = options->silent ? NULL : show_query_id,
                        .on_progress = live && !options->silent ? show_progress : NULL,
                        .on_log = options->verbose ? show_log : NULL,
                        .data = progress};
}
