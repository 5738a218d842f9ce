/* Gathering, ordering and printing the rows of colcompare. */
#include "bin/stats/gate.h"

void verdict_rows_add(struct verdict_rows *rows, struct slice key, const char *statistic,
                      enum verdict verdict, struct fraction change)
{
    if (verdict == WORSE)
        APPEND(rows->worse) =
            (struct worse_row){rows->rows.len, {wide_size(change.over), change.under}};
    APPEND(rows->rows) = (struct verdict_row){key, statistic, rows->text.len, verdict};
}

void verdict_rows_figure(struct verdict_rows *rows, const struct fraction *figure)
{
    char text[WIDE_ROOM];
    if (figure)
        buffer_add(&rows->text, slice_between(text, wide_put(text, fraction_value(*figure))));
    buffer_add_byte(&rows->text, '\0');
}

static void print_row(const struct verdict_rows *rows, const struct verdict_row *row,
                      size_t by_count, struct results *results)
{
    static const char *const verdicts[] = {
        [WORSE] = "worse", [BETTER] = "better", [UNSURE] = "unsure", [SAME] = "same",
        [GONE] = "gone",   [APPEARED] = "new",  [WITHIN] = "within",
    };
    const char *figure = rows->text.at + row->start;
    labels_write(row->key, by_count, results);
    for (size_t i = 0; rows->headings[i]; i++, figure += strlen(figure) + 1)
        results_figure(results, slice_of(figure));
    results_text(results, slice_of(verdicts[row->verdict]));
    if (rows->names_statistics)
        results_text(results, slice_of(row->statistic));
    results_end_row(results);
}

static int by_change(const void *left, const void *right)
{
    const struct worse_row *a = left, *b = right;
    const int order = fraction_compare(b->change, a->change);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

void verdict_rows_print(struct verdict_rows *rows, const struct groups *groups,
                        struct results *results)
{
    const size_t by_count = groups->grouping.by_count;
    const bool worse_first = results->table.style == STYLE_REPORT && rows->worse.len > 0;
    if (!results->table.no_header) {
        groups_headings(groups, results);
        for (size_t i = 0; rows->headings[i]; i++)
            results_figure(results, slice_of(rows->headings[i]));
        results_text(results, SLICE("verdict"));
        if (rows->names_statistics)
            results_text(results, SLICE("stat"));
        results_end_row(results);
    }
    if (worse_first)
        qsort(rows->worse.at, rows->worse.len, sizeof *rows->worse.at, by_change);
    for (size_t i = 0; worse_first && i < rows->worse.len; i++)
        print_row(rows, &rows->rows.at[rows->worse.at[i].index], by_count, results);
    for (size_t i = 0; i < rows->rows.len; i++)
        if (!worse_first || rows->rows.at[i].verdict != WORSE)
            print_row(rows, &rows->rows.at[i], by_count, results);
    results_finish(results);
}
