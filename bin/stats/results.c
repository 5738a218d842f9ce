/* Rows of cells, as a table or as a report. */
#include "bin/stats/results.h"

static void add_cell(struct results *results, struct slice text, bool is_text)
{
    if (results->table.style != STYLE_REPORT) {
        results->text.len = 0;
        if (is_text)
            table_encode_value(&results->table, text, &results->text);
        table_plain(&results->table, is_text ? buffer_slice(&results->text) : text);
        return;
    }
    buffer_add(&results->text, text);
    APPEND(results->cells) = (struct results_cell){.end = results->text.len, .is_text = is_text};
    if (results->column == results->widths.len)
        APPEND(results->widths) = 0;
    if (visible_width(text) > results->widths.at[results->column])
        results->widths.at[results->column] = visible_width(text);
    results->column++;
}

void results_text(struct results *results, struct slice text)
{
    add_cell(results, text, true);
}

void results_figure(struct results *results, struct slice text)
{
    add_cell(results, text, false);
}

void results_number(struct results *results, struct wide value)
{
    char text[WIDE_ROOM];
    add_cell(results, slice_between(text, wide_put(text, value)), false);
}

void results_end_row(struct results *results)
{
    if (results->table.style == STYLE_REPORT)
        results->cells.at[results->cells.len - 1].ends_row = true;
    else
        table_end_row();
    results->column = 0;
}

void results_finish(struct results *results)
{
    size_t spaces = 0; /* wait for more text, so that no line ends in them */
    for (size_t i = 0, start = 0, column = 0; i < results->cells.len; i++) {
        const struct results_cell *cell = &results->cells.at[i];
        const struct slice text = {results->text.at + start, cell->end - start};
        const size_t padding = results->widths.at[column] - visible_width(text);
        spaces += (column > 0 ? 2 : 0) + (cell->is_text ? 0 : padding);
        if (text.len > 0) {
            output_repeat(' ', spaces);
            output_visible(text, 0);
            spaces = 0;
        }
        spaces = cell->ends_row ? 0 : spaces + (cell->is_text ? padding : 0);
        if (cell->ends_row)
            output_byte('\n');
        column = cell->ends_row ? 0 : column + 1;
        start = cell->end;
    }
}
