#include "cli/output.h"

#include <stdio.h>
#include <string.h>

#include "job/report.h"

const char *const OUTPUT_FORMAT_NAMES[] = {"table", "vertical", "csv2", "tsv2", "json", NULL};

enum { FLUSH_SIZE = 64 * 1024, MAX_COLUMN_WIDTH = 200 };

typedef struct {
    const OutputStyle *style;
    const Hs2Column *columns;
    guint column_count;
    const Hs2Batch *batch;
    guint64 rows_done;
    gsize *widths; /* Of a table's columns. They grow as wider values come. */
    GString *cell;
    GString *out;
} Printer;

static gsize display_width(const char *text, gsize length) {
    gsize width = 0;
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char_validated(at, text + length - at);
        width += g_unichar_validate(character) && g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static void repeat(GString *out, char filler, gsize count) {
    gsize start = out->len;
    memset(g_string_set_size(out, start + count)->str + start, filler, count);
}

static void append_padded(GString *out, const char *text, gsize length, gsize width) {
    gsize used = display_width(text, length);
    g_string_append_len(out, text, (gssize)length);
    repeat(out, ' ', width - MIN(used, width));
}

/* Replaces the bytes from `start` on that are not UTF-8, as Java does when it prints BINARY. */
static void mend_utf8(GString *text, gsize start) {
    const char *bad = NULL;
    if (g_utf8_validate_len(text->str + start, text->len - start, &bad)) {
        return;
    }
    g_autoptr(GString) rest = g_string_new_len(bad, text->str + text->len - bad);
    g_string_truncate(text, (gsize)(bad - text->str));
    for (const char *at = rest->str; at < rest->str + rest->len;) {
        gsize length = strlen(at); /* NUL is valid for Java, though not for GLib. */
        g_autofree char *valid = g_utf8_make_valid(at, (gssize)length);
        at += length + 1;
        g_string_append_len(text, valid, (gssize)strlen(valid) + (at <= rest->str + rest->len));
    }
}

static gboolean append_value(const Printer *printer, guint row, guint column, GString *out) {
    gsize start = out->len;
    Hs2Type type = printer->columns[column].type;
    if (!hs2_batch_append(printer->batch, row, column, type, out)) {
        g_string_append(out, printer->style->null_text);
        return FALSE;
    }
    if (type == HS2_TYPE_BINARY) {
        mend_utf8(out, start);
    }
    return TRUE;
}

static gboolean load_cell(const Printer *printer, guint row, guint column) {
    return append_value(printer, row, column, g_string_truncate(printer->cell, 0));
}

static char separator(const Printer *printer) {
    return printer->style->format == OUTPUT_CSV ? ',' : '\t';
}

/* Quotes the value that `out` holds from `start` on, if the user asked for that and it needs it. */
static void quote_value(const Printer *printer, gsize start) {
    GString *out = printer->out;
    gboolean needed = FALSE;
    for (gsize i = start; printer->style->quote && i < out->len; i++) {
        char byte = out->str[i];
        needed |= byte == separator(printer) || byte == '"' || byte == '\n' || byte == '\r';
    }
    if (!needed) {
        return;
    }
    GString *value = g_string_truncate(printer->cell, 0);
    g_string_append_len(value, out->str + start, (gssize)(out->len - start));
    g_string_append_c(g_string_truncate(out, start), '"');
    for (gsize i = 0; i < value->len; i++) {
        repeat(out, value->str[i], value->str[i] == '"' ? 2 : 1);
    }
    g_string_append_c(out, '"');
}

/* `row` is G_MAXUINT for the header. */
static void separated_row(Printer *printer, guint row) {
    for (guint column = 0; column < printer->column_count; column++) {
        gsize start = printer->out->len;
        if (row == G_MAXUINT) {
            g_string_append(printer->out, printer->columns[column].name);
        } else {
            append_value(printer, row, column, printer->out);
        }
        quote_value(printer, start);
        g_string_append_c(printer->out,
                          column + 1 < printer->column_count ? separator(printer) : (char)'\n');
    }
}

static void table_rule(Printer *printer) {
    for (guint column = 0; column < printer->column_count; column++) {
        g_string_append_c(printer->out, '+');
        repeat(printer->out, '-', printer->widths[column] + 2);
    }
    g_string_append(printer->out, "+\n");
}

static void table_measure(Printer *printer) {
    for (guint column = 0; column < printer->column_count; column++) {
        const char *name = printer->columns[column].name;
        gsize widest = display_width(name, strlen(name));
        for (guint row = 0; row < hs2_batch_rows(printer->batch); row++) {
            load_cell(printer, row, column);
            gsize width = display_width(printer->cell->str, printer->cell->len);
            widest = MAX(widest, MIN(width, MAX_COLUMN_WIDTH));
        }
        printer->widths[column] = MAX(printer->widths[column], widest + 1);
    }
}

static void table_header(Printer *printer) {
    table_rule(printer);
    for (guint column = 0; column < printer->column_count; column++) {
        const char *name = printer->columns[column].name;
        gsize margin = (printer->widths[column] - display_width(name, strlen(name))) / 2;
        g_string_append(printer->out, "| ");
        repeat(printer->out, ' ', margin);
        append_padded(printer->out, name, strlen(name), printer->widths[column] - margin + 1);
    }
    g_string_append(printer->out, "|\n");
}

static void table_row(Printer *printer, guint row) {
    for (guint column = 0; column < printer->column_count; column++) {
        load_cell(printer, row, column);
        g_string_append(printer->out, "| ");
        append_padded(printer->out, printer->cell->str, printer->cell->len,
                      printer->widths[column]);
        g_string_append_c(printer->out, ' ');
    }
    g_string_append(printer->out, "|\n");
}

static void vertical_row(Printer *printer, guint row) {
    gsize width = 0;
    for (guint column = 0; column < printer->column_count; column++) {
        const char *name = printer->columns[column].name;
        gsize name_width = display_width(name, strlen(name));
        width = MAX(width, name_width);
    }
    for (guint column = 0; column < printer->column_count; column++) {
        const char *name = printer->columns[column].name;
        append_padded(printer->out, name, strlen(name), width + 2);
        append_value(printer, row, column, printer->out);
        g_string_append_c(printer->out, '\n');
    }
    g_string_append_c(printer->out, '\n');
}

/* Not json-glib's: its strings end at a NUL, and it would hold the whole result. */
static void append_json_string(GString *out, const char *text, gsize length) {
    g_string_append_c(out, '"');
    for (gsize i = 0; i < length; i++) {
        if ((guchar)text[i] < ' ') {
            g_string_append_printf(out, "\\u%04x", (guint)text[i]);
        } else {
            repeat(out, '\\', text[i] == '"' || text[i] == '\\');
            g_string_append_c(out, text[i]);
        }
    }
    g_string_append_c(out, '"');
}

static void json_row(Printer *printer, guint row) {
    GString *out = printer->out;
    g_string_append(out, printer->rows_done ? ",{" : "{");
    for (guint column = 0; column < printer->column_count; column++) {
        const Hs2Column *described = &printer->columns[column];
        repeat(out, ',', column > 0);
        append_json_string(out, described->name, strlen(described->name));
        g_string_append_c(out, ':');
        const GString *cell = printer->cell;
        gboolean number = described->type <= HS2_TYPE_DOUBLE || described->type == HS2_TYPE_DECIMAL;
        if (!load_cell(printer, row, column)) {
            g_string_append(out, "null");
        } else if (number && !strpbrk(cell->str, "NI")) { /* JSON has no NaN or Infinity. */
            g_string_append(out, cell->str);
        } else {
            append_json_string(out, cell->str, cell->len);
        }
    }
    g_string_append_c(out, '}');
}

static void begin(Printer *printer) {
    OutputFormat format = printer->style->format;
    if (format == OUTPUT_JSON) {
        g_string_append(printer->out, "{\"resultset\":[");
    } else if (format == OUTPUT_TABLE) {
        if (printer->style->header) {
            table_header(printer);
        }
        table_rule(printer);
    } else if (format != OUTPUT_VERTICAL && printer->style->header) {
        separated_row(printer, G_MAXUINT);
    }
}

static void write_out(Printer *printer) {
    (void)fwrite(printer->out->str, 1, printer->out->len, stdout);
    g_string_truncate(printer->out, 0);
}

static void print_batch(Printer *printer) {
    static void (*const ROW_PRINTERS[])(Printer *, guint) = {table_row, vertical_row, separated_row,
                                                             separated_row, json_row};
    OutputFormat format = printer->style->format;
    guint rows = hs2_batch_rows(printer->batch);
    if (format == OUTPUT_TABLE) {
        table_measure(printer);
    }
    if (printer->rows_done == 0) {
        begin(printer);
    }
    for (guint row = 0; row < rows; row++, printer->rows_done++) {
        ROW_PRINTERS[format](printer, row);
        if (printer->out->len > FLUSH_SIZE) {
            write_out(printer);
        }
    }
    if (rows == 0 && format == OUTPUT_TABLE) {
        table_rule(printer);
    } else if (rows == 0 && format == OUTPUT_JSON) {
        g_string_append(printer->out, "]}\n");
    }
    write_out(printer);
}

gboolean output_result(Hs2Operation *operation, const OutputStyle *style, guint64 *row_count,
                       GError **error) {
    const GArray *columns = hs2_operation_columns(operation, error);
    if (!columns) {
        return FALSE;
    }
    g_autofree gsize *widths = g_new0(gsize, columns->len);
    g_autoptr(GString) cell = g_string_new("");
    g_autoptr(GString) out = g_string_new("");
    Printer printer = {.style = style,
                       .columns = (const Hs2Column *)columns->data,
                       .column_count = columns->len,
                       .widths = widths,
                       .cell = cell,
                       .out = out};
    for (gboolean more = columns->len > 0; more;) {
        g_autoptr(Hs2Batch) batch = hs2_operation_fetch(operation, error);
        if (!batch) {
            return FALSE;
        }
        printer.batch = batch;
        print_batch(&printer);
        if (!report_flush(error)) {
            return FALSE;
        }
        more = hs2_batch_rows(batch) > 0;
    }
    *row_count = printer.rows_done;
    return TRUE;
}
