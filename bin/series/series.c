/* CPU time by interval, in pages of neighbouring intervals. */
#include "bin/series/series.h"

#include "bin/table/digits.h"

enum { PAGE_INTERVALS = 16 };

struct series_page {
    int64_t first;
    uint32_t used; /* a bit for each interval */
    bool shared;
    uint64_t nsec[PAGE_INTERVALS];
    /* If shared: the change in how many slices cover the intervals after this one whole. */
    int64_t covering[];
};

int64_t interval_holding(int64_t time, int64_t interval)
{
    return time / interval - (time % interval < 0);
}

uint64_t series_span(const struct series *series, int64_t interval)
{
    return (uint64_t)interval_holding(series->latest - 1, interval) -
           (uint64_t)interval_holding(series->earliest, interval) + 1;
}

int64_t series_fitting_interval(void *const *groups, size_t count, int64_t interval, uint64_t most)
{
    enum { LAST_CHOICE = 3 * 18 };
    static const int64_t leads[] = {1, 2, 5};
    for (size_t choice = 0;; choice++) {
        const int64_t longer = leads[choice % 3] * (int64_t)power_of_ten[choice / 3];
        uint64_t rows = 0;
        /* A group has one more row, at which it falls to 0. */
        for (size_t i = 0; i < count && rows <= most; i++)
            rows += series_span(groups[i], longer) + 1;
        if ((longer > interval && rows <= most) || choice == LAST_CHOICE)
            return longer;
    }
}

/* Adds the time, and returns the interval's position in series->recent. */
static size_t add(struct series *series, int64_t index, uint64_t nsec, bool shared)
{
    const size_t position = (uint64_t)index % PAGE_INTERVALS;
    const int64_t first = index - (int64_t)position;
    struct series_page *page = series->recent;
    if (!page || page->first != first) {
        const size_t size = sizeof *page + (shared ? PAGE_INTERVALS * sizeof *page->covering : 0);
        page = series->recent = map_get(&series->pages, (uint64_t)first, size);
        page->first = first;
        page->shared = shared;
    }
    page->used |= 1U << position;
    page->nsec[position] += nsec;
    return position;
}

static void file_current(struct series *series, int64_t interval)
{
    if (series->current_len > 0)
        add(series, (series->current_from + (interval - 1) / 2) / interval, series->current_nsec,
            false);
    series->current_len = series->current_nsec = 0;
}

void series_seek(struct series *series, int64_t time, int64_t interval)
{
    const int64_t count = (int64_t)divide_rounded(magnitude(time), (uint64_t)interval);
    const int64_t index = time < 0 ? -count : count, reach = (interval - 1) / 2;
    file_current(series, interval);
    series->current_from = index * interval - reach;
    series->current_len = 2 * (uint64_t)reach + 1;
}

void series_share(struct series *series, int64_t start, int64_t end, int64_t interval)
{
    const int64_t first = interval_holding(start, interval),
                  last = interval_holding(end - 1, interval);
    if (first == last) {
        add(series, first, (uint64_t)(end - start), true);
        return;
    }
    size_t position = add(series, first, (uint64_t)((first + 1) * interval - start), true);
    series->recent->covering[position]++;
    /* The slice counts as covering its last interval whole, less the part that it leaves. */
    position = add(series, last, (uint64_t)(end - last * interval - interval), true);
    series->recent->covering[position]--;
}

static int compare_pages(const void *left, const void *right)
{
    const struct series_page *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->first > b->first) - (a->first < b->first);
}

void series_walk(struct series *series, int64_t interval, series_visitor *visit, void *context)
{
    file_current(series, interval);
    void **pages = map_sorted(&series->pages, compare_pages);
    int64_t previous = 0, covering = 0;
    for (size_t i = 0; i < series->pages.count; i++) {
        const struct series_page *page = pages[i];
        for (uint32_t used = page->used; used != 0; used &= used - 1) {
            const int position = __builtin_ctz(used);
            const int64_t index = page->first + position;
            const uint64_t whole = (uint64_t)covering * (uint64_t)interval;
            if (covering > 0 && index - previous > 1)
                visit(context, previous + 1, (uint64_t)(index - previous - 1), whole);
            visit(context, index, 1, whole + page->nsec[position]);
            covering += page->shared ? page->covering[position] : 0;
            previous = index;
        }
    }
    free(pages);
}

/* Writing series as a table: running totals, or how many CPUs were busy. */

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
