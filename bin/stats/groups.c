/* The options, the keys and the reading of groups. */
#include "bin/stats/groups.h"

/* Reading the options that choose a column and its groups. */

void grouping_option(struct grouping *grouping, const char *option)
{
    if (option_is(option, "--weight")) {
        grouping->weight_column = optarg;
        return;
    }
    if (option_is(option, "--scale")) {
        const struct decimal factor = option_positive(option, optarg);
        grouping->scale = wide_of_decimal(factor);
        if (!ordinal_admits(factor))
            report_usage("--scale takes a factor from 1e-40 to below 1e20, not \"%s\"", optarg);
        return;
    }
    for (char *rest = optarg; rest;) {
        const char *name = option_next_item(&rest);
        if (grouping->by_count == MOST_BY || *name == '\0')
            report_usage("--by takes from 1 to %d columns, with commas between", MOST_BY);
        grouping->by[grouping->by_count++] = name;
    }
}

static void check_column(const char *column)
{
    if (column && column[strspn(column, "0")] == '\0')
        report_usage("a column is a name, or a number from 1, not \"%s\"", column);
}

void grouping_read_column(struct grouping *grouping, int argc, char **argv)
{
    if (optind >= argc)
        report_usage("name a COLUMN");
    check_column(grouping->column = argv[optind++]);
    check_column(grouping->weight_column);
    for (size_t i = 0; i < grouping->by_count; i++)
        check_column(grouping->by[i]);
    if (wide_is_zero(grouping->scale))
        grouping->scale = wide_whole(1);
}

/* Parting a group's key into its labels. */

/* Adds the label that starts at *at in a key of several, and moves past it. */
static void take_label(const char **at, struct buffer *text)
{
    for (; (*at)[0] != '\0' || (*at)[1] != '\0'; *at += **at == '\0' ? 2 : 1)
        buffer_add_byte(text, **at);
    *at += 2;
}

void labels_write(struct slice key, size_t count, struct results *results)
{
    struct buffer label = {0};
    if (count == 1)
        results_text(results, key);
    for (size_t i = 0; count > 1 && i < count; i++) {
        label.len = 0;
        take_label(&key.at, &label);
        results_text(results, buffer_slice(&label));
    }
    free(label.at);
}

void labels_pick(struct slice key, size_t count, size_t index, struct buffer *text)
{
    buffer_set(text, key);
    for (size_t i = 0; count > 1 && i <= index; i++) {
        text->len = 0;
        take_label(&key.at, text);
    }
}

void labels_describe(struct slice key, size_t count, struct buffer *text)
{
    buffer_set(text, count == 1 ? key : SLICE(""));
    for (size_t i = 0; count > 1 && i < count; i++) {
        buffer_add(text, i > 0 ? SLICE(",") : SLICE(""));
        take_label(&key.at, text);
    }
}

/* Reading a column into groups. */

/* Weights may add up to this, which keeps every rank within the reach of wide_floor. */
#define MOST_VALUES UINT64_C(999999999999999999)

/* Where a table has the columns. */
struct columns {
    size_t value, weight, by[MOST_BY];
};

#define BY_FILE SIZE_MAX

static inline struct slice text_of(struct table_reader *table, size_t column)
{
    return column == BY_FILE ? slice_of(table->input->path) : table_read_text(table, column);
}

static inline struct slice key_of_row(struct groups *groups, struct table_reader *table,
                                      const struct columns *columns)
{
    if (groups->grouping.by_count <= 1)
        return groups->grouping.by_count == 1 ? text_of(table, *columns->by) : SLICE("");
    groups->key.len = 0;
    for (size_t i = 0; i < groups->grouping.by_count; i++)
        labels_join(&groups->key, text_of(table, columns->by[i]));
    return buffer_slice(&groups->key);
}

static bool read_weight(struct table_reader *table, size_t column, uint64_t *weight)
{
    struct decimal value;
    int64_t whole = 0;
    if (table_digits(table, column, &whole)) {
        *weight = (uint64_t)whole;
        return true;
    }
    return (table_decimal(table, column, &value) && (!value.negative || value.digits == 0) &&
            decimal_to_whole(value, 0, weight)) ||
           table_reject(table, column);
}

static void note_empty(struct groups *groups, struct table_reader *table,
                       const struct columns *columns)
{
    if (groups->grouping.by_count > 0)
        map_get_named(&groups->empty, key_of_row(groups, table, columns), sizeof(struct slice));
}

/* One of a histogram's highest values is held back, since its footer may tell what that was. */
struct highest {
    void *group; /* NULL while there is none */
    struct decimal value;
    uint64_t factor; /* that all the values have in common */
};

/* Returns the weight that is left to be added. */
static uint64_t hold_highest(struct groups *groups, struct highest *highest, void *group,
                             struct decimal value, uint64_t weight)
{
    uint64_t whole = 0;
    for (whole = decimal_to_whole(value, 0, &whole) ? whole : 1; whole > 0;) {
        const uint64_t rest = highest->factor % whole;
        highest->factor = whole;
        whole = rest;
    }
    if (highest->group &&
        wide_compare(wide_of_decimal(value), wide_of_decimal(highest->value)) <= 0)
        return weight;
    if (highest->group)
        groups->add(groups->context, highest->group, highest->value, 1);
    highest->group = group;
    highest->value = value;
    return weight - 1;
}

static void add_highest(struct groups *groups, const struct histogram_notes *notes,
                        struct highest highest, struct reading *reading)
{
    const bool is_higher =
        notes->overflows.count == 0 && notes->maximum > 0 &&
        wide_compare(wide_whole(notes->maximum), wide_of_decimal(highest.value)) > 0;
    groups->add(groups->context, highest.group,
                is_higher ? (struct decimal){.digits = notes->maximum} : highest.value, 1);
    reading->has_low_maximum = notes->is_osnoise && highest.factor > 1;
    reading->has_wide_buckets = is_higher || reading->has_low_maximum;
    if (reading->has_wide_buckets)
        report_note((struct place){groups->input->name, 0},
                    "its buckets are wide, and each counts as its low edge, so %s too low; record "
                    "with -b 1",
                    reading->has_low_maximum ? "all figures are"
                                             : "the figures other than the maximum are");
}

static void read_rows(struct groups *groups, struct table_reader *table,
                      const struct columns *columns, struct reading *reading)
{
    const bool holds_highest = table->layout.histogram.is_histogram && table->weight_column;
    struct highest highest = {0};
    struct tally rounded = {0};
    void *group = NULL;
    while (table_next(table)) {
        int64_t whole = 0;
        uint64_t weight = 1;
        struct decimal value;
        if (groups->grouping.by_count == 1)
            prefetch_groups(table, *columns->by, &groups->map);
        if (table_digits(table, columns->value, &whole)) {
            value = (struct decimal){.digits = (uint64_t)whole};
        } else if (!table_decimal(table, columns->value, &value) || !ordinal_admits(value)) {
            if (table_word(table, columns->value).len == 0 ||
                table_says_missing(table, columns->value))
                note_empty(groups, table, columns);
            if (table_word(table, columns->value).len > 0)
                table_reject(table, columns->value);
            else
                reading->empty_cells++;
            continue;
        }
        if (groups->grouping.weight_column && !read_weight(table, columns->weight, &weight))
            continue;
        reading->rows++;
        if (weight == 0) {
            note_empty(groups, table, columns);
            continue;
        }
        if (weight > MOST_VALUES - groups->values) {
            input_fail(table->input, table->input->line,
                       "the weights add up to the limit of 1e18; check this row");
            break;
        }
        groups->values += weight;
        if (!group || groups->grouping.by_count > 0)
            group =
                map_get_named(&groups->map, key_of_row(groups, table, columns), groups->group_size);
        if (holds_highest && (weight = hold_highest(groups, &highest, group, value, weight)) == 0)
            continue;
        if (!groups->add(groups->context, group, value, weight))
            tally_add(&rounded, table->input->line, table_word(table, columns->value));
    }
    if (highest.group)
        add_highest(groups, &table->layout.histogram, highest, reading);
    report_tally(
        table->input->name, &rounded,
        "not all values of the group are 64-bit integers, so they are rounded to 17 digits");
}

static bool may_be_file(const char *column)
{
    return slice_equal_any_case(slice_of(column), SLICE("file"));
}

static bool find_columns(struct groups *groups, struct table_reader *table, struct columns *columns)
{
    if (!table_column(table, groups->grouping.column, &columns->value) ||
        (groups->grouping.weight_column &&
         !table_column(table, groups->grouping.weight_column, &columns->weight)))
        return false;
    table->value_column = &columns->value;
    table->weight_column = groups->grouping.weight_column ? &columns->weight : NULL;
    for (size_t i = 0; i < groups->grouping.by_count; i++) {
        const char *by = groups->grouping.by[i];
        if (may_be_file(by) && (table->layout.header.len == 0 || !table_has_column(table, by)))
            columns->by[i] = BY_FILE;
        else if (!table_column(table, by, &columns->by[i]))
            return false;
        if (table->layout.header.len > 0 && groups->by_names[i].len == 0 && is_digit(*by))
            buffer_set(&groups->by_names[i], table_word(table, columns->by[i]));
    }
    return true;
}

struct reading groups_read(struct groups *groups, struct input *input)
{
    struct reading reading = {0};
    struct table_reader table;
    struct columns columns = {0};
    const char *wanted[2 + MOST_BY] = {groups->grouping.column, groups->grouping.weight_column};
    size_t count = groups->grouping.weight_column ? 2 : 1;
    for (size_t i = 0; i < groups->grouping.by_count; i++)
        if (!may_be_file(groups->grouping.by[i]))
            wanted[count++] = groups->grouping.by[i];
    const uint64_t before = groups->values;
    groups->input = input;
    if (table_open(&table, input, (struct wanted){wanted, count, NULL}) &&
        find_columns(groups, &table, &columns)) {
        groups->has_table = true;
        read_rows(groups, &table, &columns, &reading);
        if (groups->values == before && input->state != INPUT_FAILED)
            report_note((struct place){input->name, 0}, "column \"%s\" has no values",
                        groups->grouping.column);
    } else if (input->state != INPUT_FAILED) {
        groups->has_table = true;
        report_warning((struct place){input->name, 0}, "the input is empty, so it has no values");
    }
    const struct histogram_notes *histogram = &table.layout.histogram;
    reading.unread = table_unread(&table);
    reading.lacks_weight = histogram->is_histogram && !groups->grouping.weight_column;
    if (groups->grouping.weight_column) {
        reading.overflowed = histogram->overflows.count > 0;
        report_tally(input->name, &histogram->overflows,
                     "the histogram left out the values of its overflow, so the maximum and the "
                     "tail are too low; record it with more buckets");
    }
    table_close(&table);
    return reading;
}

void groups_report_empty(struct groups *groups, bool warns_if_most)
{
    enum { MOST_NAMED = 5 };
    void **keys = map_sorted_by_name(&groups->empty);
    struct buffer names = {0};
    size_t count = 0;
    for (size_t i = 0; i < groups->empty.count; i++) {
        const struct slice *key = keys[i];
        if (map_find_named(&groups->map, *key) || ++count > MOST_NAMED)
            continue;
        const struct slice name = groups_name(groups, *key);
        buffer_add(&names, count > 1 ? SLICE("\", \"") : SLICE(""));
        buffer_add(&names, (struct slice){name.at, name.len < 60 ? name.len : 60});
    }
    if (count > 0)
        report(
            warns_if_most && count > groups->map.count ? SEVERITY_WARNING : SEVERITY_NOTE, NOWHERE,
            "groups that have rows, but no value in column \"%s\", were left out (%zu: \"%s\"%s)",
            groups->grouping.column, count, names.at, count > MOST_NAMED ? " and others" : "");
    free(names.at);
    free(keys);
}

void groups_headings(const struct groups *groups, struct results *results)
{
    for (size_t i = 0; i < groups->grouping.by_count; i++)
        results_text(results, groups->by_names[i].len > 0 ? buffer_slice(&groups->by_names[i])
                                                          : slice_of(groups->grouping.by[i]));
}

struct slice groups_name(struct groups *groups, struct slice key)
{
    labels_describe(key, groups->grouping.by_count, &groups->key);
    return groups->grouping.by_count > 0 ? buffer_slice(&groups->key)
                                         : slice_of(groups->grouping.column);
}
