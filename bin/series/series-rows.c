/* Writing series as a table: running totals, or how many CPUs were busy. */
#include "bin/series/series-rows.h"

#include "bin/series/series.h"
#include "bin/table/digits.h"

/* The state of a walk over one series. */
struct writer {
    const struct series_view *view;
    struct slice group; /* as a cell */
    bool counts_only;
    unsigned decimals; /* that the interval needs */
    uint64_t rows, total;
    int64_t next; /* the interval after the last row's */
};

static void print_rows(struct writer *writer, int64_t first, uint64_t count, uint64_t nsec)
{
    const struct series_view *view = writer->view;
    uint64_t cpus = 0;
    writer->rows += count < UINT64_MAX - writer->rows ? count : 0;
    writer->next = first + (int64_t)count;
    /* No interval has more CPUs than the input has rows, so this cannot overflow. */
    if (view->rate)
        scale_rounded(nsec, 10000, (uint64_t)view->interval, &cpus);
    for (int64_t index = first; index < writer->next && !writer->counts_only; index++) {
        const uint64_t length = (uint64_t)view->interval / power_of_ten[9 - writer->decimals];
        char *to = output_room(NUMBER_ROOM);
        *to = '-';
        table_end_cell(&view->table,
                       put_fixed(to + (index < 0), magnitude(index) * length, writer->decimals));
        to = output_room(NUMBER_ROOM);
        table_end_cell(&view->table, view->rate ? put_fixed(to, cpus, 4)
                                                : put_bytes(put_unsigned(to, nsec), ".0", 2));
        if (view->grouped)
            table_plain(&view->table, writer->group);
        table_end_row();
    }
}

static void visit_intervals(void *context, int64_t first, uint64_t count, uint64_t nsec)
{
    struct writer *writer = context;
    const struct series_view *view = writer->view;
    /* A group falls to 0 after each stretch; the whole has a row for every idle interval. */
    if (view->rate && writer->rows > 0 && first > writer->next)
        print_rows(writer, writer->next, view->grouped ? 1 : (uint64_t)(first - writer->next), 0);
    writer->total += nsec;
    print_rows(writer, first, count, view->rate ? nsec : writer->total);
}

/* Returns the number of rows. */
static uint64_t walk_groups(const struct series_view *view, void *const *groups, size_t count,
                            bool counts_only)
{
    struct buffer group = {0};
    uint64_t rows = 0;
    unsigned decimals = 1;
    while ((uint64_t)view->interval % power_of_ten[9 - decimals] != 0)
        decimals++;
    for (size_t i = 0; i < count; i++) {
        struct series *series = groups[i];
        group.len = 0;
        table_encode_value(&view->table, series->name, &group);
        struct writer writer = {.view = view,
                                .group = buffer_slice(&group),
                                .counts_only = counts_only,
                                .decimals = decimals};
        series_walk(series, view->interval, visit_intervals, &writer);
        if (view->rate && view->grouped && writer.rows > 0)
            print_rows(&writer, writer.next, 1, 0);
        rows += writer.rows < UINT64_MAX - rows ? writer.rows : 0;
    }
    free(group.at);
    return rows;
}

uint64_t series_count_rows(const struct series_view *view, void *const *groups, size_t count)
{
    return walk_groups(view, groups, count, true);
}

void series_print(const struct series_view *view, void *const *groups, size_t count)
{
    static const char *const headers[2][2] = {{"wall,cpu", "wall,cpu,group"},
                                              {"wall,cpus", "wall,cpus,group"}};
    table_header(&view->table, headers[view->rate][view->grouped]);
    walk_groups(view, groups, count, false);
}
