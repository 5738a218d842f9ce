/* Reading a column into groups. */
#include "bin/stats/groups.h"

/* Weights may add up to this, which keeps every rank within the reach of big_floor. */
#define MOST_VALUES UINT64_C(999999999999999999)

/* Where a table has the columns. */
struct layout {
    size_t value, weight, by[MOST_BY];
};

#define BY_FILE SIZE_MAX

void groups_option(struct groups *groups, int option)
{
    if (option == OPTION_SCALE) {
        groups->scale = scale_of(option_positive("--scale", optarg));
        if (!key_admits(groups->scale.factor))
            report_usage("--scale takes a factor from 1e-40 to below 1e20, not \"%s\"", optarg);
        return;
    }
    for (char *rest = optarg; rest;) {
        const char *name = option_next_item(&rest);
        if (groups->by_count == MOST_BY || *name == '\0')
            report_usage("--by takes from 1 to %d columns, with commas between", MOST_BY);
        groups->by[groups->by_count++] = name;
    }
}

static void check_column(const char *column)
{
    if (column && column[strspn(column, "0")] == '\0')
        report_usage("a column is a name, or a number from 1, not \"%s\"", column);
}

void groups_take_column(struct groups *groups, int argc, char **argv)
{
    if (optind >= argc)
        report_usage("name a COLUMN");
    check_column(groups->column = argv[optind++]);
    check_column(groups->weight_column);
    for (size_t i = 0; i < groups->by_count; i++)
        check_column(groups->by[i]);
    if (groups->scale.factor.digits == 0)
        groups->scale = scale_of((struct decimal){.digits = 1});
}

static inline struct slice text_of(struct table_reader *table, size_t column)
{
    return column == BY_FILE ? slice_of(table->input->path) : table_read_text(table, column);
}

/*
 * Several texts are each ended by two NULs, and a NUL within one is followed by a 1. So keys sort
 * as their columns do.
 */
static inline struct slice key_of_row(struct groups *groups, struct table_reader *table,
                                      const struct layout *layout)
{
    if (groups->by_count <= 1)
        return groups->by_count == 1 ? text_of(table, *layout->by) : SLICE("");
    struct buffer *key = &groups->key;
    key->len = 0;
    for (size_t i = 0; i < groups->by_count; i++) {
        const struct slice text = text_of(table, layout->by[i]);
        char *to = RESERVE(*key, key->len + 2 * text.len + 2 + SLACK) + key->len;
        for (size_t j = 0; j < text.len; j++)
            if ((*to++ = text.at[j]) == '\0')
                *to++ = 1;
        key->len = (size_t)(put_bytes(to, "\0\0", 2) - key->at);
    }
    return buffer_slice(key);
}

static bool read_weight(struct table_reader *table, size_t column, uint64_t *weight)
{
    struct decimal value;
    return (table_decimal(table, column, &value) && (!value.negative || value.digits == 0) &&
            decimal_to_whole(value, 0, weight)) ||
           table_reject(table, column);
}

static void read_rows(struct groups *groups, struct table_reader *table,
                      const struct layout *layout)
{
    struct tally rounded = {0};
    struct slice *group = NULL;
    while (table_next(table)) {
        int64_t whole = 0;
        uint64_t weight = 1;
        struct decimal value;
        if (table_digits(table, layout->value, &whole)) {
            value = (struct decimal){.digits = (uint64_t)whole};
        } else if (table_word(table, layout->value).len == 0) {
            continue;
        } else if (!table_decimal(table, layout->value, &value) || !key_admits(value)) {
            table_reject(table, layout->value);
            continue;
        }
        if (groups->weight_column && (!read_weight(table, layout->weight, &weight) || weight == 0))
            continue;
        if (weight > MOST_VALUES - groups->values) {
            input_fail(table->input, table->input->line,
                       "the weights add up to the limit of 1e18; check this row");
            break;
        }
        groups->values += weight;
        const struct slice key = key_of_row(groups, table, layout);
        if (!group || !slice_equal(*group, key))
            group = map_get_named(&groups->map, key, groups->group_size);
        if (!groups->add(groups->context, group, value, weight))
            tally_add(&rounded, table->input->line, table_word(table, layout->value));
    }
    report_tally(
        table->input->name, &rounded,
        "not all values of the group are 64-bit integers, so they are rounded to 17 digits");
}

static bool may_be_file(const char *column)
{
    return slice_equal_any_case(slice_of(column), SLICE("file"));
}

static bool find_columns(struct groups *groups, struct table_reader *table, struct layout *layout)
{
    if (!table_column(table, groups->column, &layout->value) ||
        (groups->weight_column && !table_column(table, groups->weight_column, &layout->weight)))
        return false;
    table->value_column = layout->value;
    for (size_t i = 0; i < groups->by_count; i++) {
        const char *by = groups->by[i];
        if (may_be_file(by) && (table->layout.header.len == 0 || !table_has_column(table, by)))
            layout->by[i] = BY_FILE;
        else if (!table_column(table, by, &layout->by[i]))
            return false;
        if (table->layout.header.len > 0 && groups->by_names[i].len == 0 && is_digit(*by))
            buffer_set(&groups->by_names[i], table_word(table, layout->by[i]));
    }
    return true;
}

void groups_read(void *context, struct input *input)
{
    struct groups *groups = context;
    struct table_reader table;
    struct layout layout = {0};
    const char *wanted[2 + MOST_BY] = {groups->column, groups->weight_column};
    size_t count = groups->weight_column ? 2 : 1;
    for (size_t i = 0; i < groups->by_count; i++)
        if (!may_be_file(groups->by[i]))
            wanted[count++] = groups->by[i];
    const uint64_t before = groups->values;
    groups->input = input;
    if (table_open(&table, input, wanted, count) && find_columns(groups, &table, &layout)) {
        groups->has_table = true;
        read_rows(groups, &table, &layout);
        if (groups->values == before && input->state != INPUT_FAILED)
            report_note((struct place){input->name, 0}, "column \"%s\" has no values",
                        groups->column);
    } else if (input->state != INPUT_FAILED) {
        groups->has_table = true;
        report_warning((struct place){input->name, 0}, "the input is empty, so it has no values");
    }
    table_close(&table);
}

/* Most keys differ in their first eight bytes, which spares a look at the group. */
struct sorted {
    uint64_t head;
    struct slice *group;
};

static inline bool precedes(const struct sorted *a, const struct sorted *b)
{
    return a->head != b->head ? a->head < b->head : slice_compare(*a->group, *b->group) < 0;
}

/* musl's qsort takes ten times as long. `spare` has room for half. */
static void merge_sort(struct sorted *list, size_t count, struct sorted *spare)
{
    const size_t half = count / 2;
    if (count < 2)
        return;
    merge_sort(list, half, spare);
    merge_sort(list + half, count - half, spare);
    put_bytes((char *)spare, (const char *)list, half * sizeof *list);
    const struct sorted *left = spare, *right = list + half, *end = list + count;
    for (struct sorted *to = list; left < spare + half; to++) {
        const bool from_right = right < end && precedes(right, left);
        *to = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
}

void **groups_sorted(const struct groups *groups)
{
    const size_t count = groups->map.count;
    struct sorted *list = allocate(count + count / 2, sizeof *list);
    for (size_t i = 0, index = 0; i < count; i++)
        list[i].group = map_next(&groups->map, &index);
    for (size_t i = 0; i < count; i++) {
        char head[8] = {0};
        put_bytes(head, list[i].group->at, list[i].group->len < 8 ? list[i].group->len : 8);
        list[i].head = load64(head, BIG);
    }
    merge_sort(list, count, list + count);
    void **sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = list[i].group;
    free(list);
    return sorted;
}

void groups_headings(const struct groups *groups, struct results *results)
{
    for (size_t i = 0; i < groups->by_count; i++)
        results_text(results, groups->by_names[i].len > 0 ? buffer_slice(&groups->by_names[i])
                                                          : slice_of(groups->by[i]));
}

/* Adds the text that starts at *at in a key of several, and moves past it. */
static void take_text(const char **at, struct buffer *text)
{
    for (; (*at)[0] != '\0' || (*at)[1] != '\0'; *at += **at == '\0' ? 2 : 1)
        buffer_add_byte(text, **at);
    *at += 2;
}

void groups_labels(struct groups *groups, const void *group, struct results *results)
{
    const struct slice *key = group;
    const char *at = key->at;
    if (groups->by_count == 1)
        results_text(results, *key);
    for (size_t i = 0; groups->by_count > 1 && i < groups->by_count; i++) {
        groups->key.len = 0;
        take_text(&at, &groups->key);
        results_text(results, buffer_slice(&groups->key));
    }
}

struct slice groups_name(struct groups *groups, const void *group)
{
    const struct slice *key = group;
    const char *at = key->at;
    if (groups->by_count <= 1)
        return groups->by_count == 1 ? *key : slice_of(groups->column);
    groups->key.len = 0;
    for (size_t i = 0; i < groups->by_count; i++) {
        buffer_add(&groups->key, i > 0 ? SLICE(",") : SLICE(""));
        take_text(&at, &groups->key);
    }
    return buffer_slice(&groups->key);
}
