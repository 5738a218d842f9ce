/* Rows of cells, as a table or as a report. */
#include "bin/stats/sheet.h"

static void add_cell(struct sheet *sheet, struct slice text, bool is_text)
{
    if (sheet->table.style != STYLE_REPORT) {
        sheet->text.len = 0;
        if (is_text)
            table_spell_value(&sheet->table, text, &sheet->text);
        table_plain(&sheet->table, is_text ? buffer_slice(&sheet->text) : text);
        return;
    }
    buffer_add(&sheet->text, text);
    APPEND(sheet->cells) = (struct sheet_cell){.end = sheet->text.len, .is_text = is_text};
    if (sheet->column == sheet->widths.len)
        APPEND(sheet->widths) = 0;
    if (visible_width(text) > sheet->widths.at[sheet->column])
        sheet->widths.at[sheet->column] = visible_width(text);
    sheet->column++;
}

void sheet_text(struct sheet *sheet, struct slice text)
{
    add_cell(sheet, text, true);
}

void sheet_heading(struct sheet *sheet, const char *name)
{
    add_cell(sheet, slice_of(name), false);
}

void sheet_number(struct sheet *sheet, struct wide value)
{
    char text[WIDE_ROOM];
    add_cell(sheet, slice_between(text, wide_put(text, value)), false);
}

void sheet_end_row(struct sheet *sheet)
{
    if (sheet->table.style == STYLE_REPORT)
        sheet->cells.at[sheet->cells.len - 1].ends_row = true;
    else
        table_end_row();
    sheet->column = 0;
}

void sheet_finish(struct sheet *sheet)
{
    for (size_t i = 0, start = 0, column = 0; i < sheet->cells.len; i++) {
        const struct sheet_cell *cell = &sheet->cells.at[i];
        const int width = (int)sheet->widths.at[column];
        output_repeat(' ', column > 0 ? 2 : 0);
        output_visible((struct slice){sheet->text.at + start, cell->end - start},
                       !cell->is_text   ? width
                       : cell->ends_row ? 0
                                        : -width);
        if (cell->ends_row)
            output_byte('\n');
        column = cell->ends_row ? 0 : column + 1;
        start = cell->end;
    }
}
