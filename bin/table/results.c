/* Rows of cells, as a table or as a report. */
#include "bin/table/results.h"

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

void results_heading(struct results *results, const char *name)
{
    add_cell(results, slice_of(name), false);
}

void results_number(struct results *results, struct bignum value)
{
    char text[BIG_ROOM];
    add_cell(results, slice_between(text, big_put(text, value)), false);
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
    for (size_t i = 0, start = 0, column = 0; i < results->cells.len; i++) {
        const struct results_cell *cell = &results->cells.at[i];
        const int width = (int)results->widths.at[column];
        output_repeat(' ', column > 0 ? 2 : 0);
        output_visible((struct slice){results->text.at + start, cell->end - start},
                       !cell->is_text   ? width
                       : cell->ends_row ? 0
                                        : -width);
        if (cell->ends_row)
            output_byte('\n');
        column = cell->ends_row ? 0 : column + 1;
        start = cell->end;
    }
}
