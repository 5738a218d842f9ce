/* The parameters in a trace's name. */
#include "bin/ft/columns.h"
#include "common/options.h"

static bool is_among(const char *parameter, const char *columns)
{
    for (size_t len; *columns; columns += len + (columns[len] == ','))
        if (slice_equal_any_case(slice_of(parameter),
                                 (struct slice){columns, len = strcspn(columns, ",")}))
            return true;
    return false;
}

void ft_parameters_read(ft_parameters *parameters, const char *columns)
{
    parameters->len = 0;
    for (char *rest = optarg; rest;) {
        const char *parameter = option_next_item(&rest);
        bool is_taken = is_among(parameter, columns);
        for (size_t i = 0; i < parameters->len; i++)
            is_taken |= is_among(parameter, parameters->at[i]);
        if (*parameter == '\0' || strpbrk(parameter, "=/"))
            report_usage("--keys takes names with commas between, such as scheduler,n");
        if (is_taken)
            report_usage("--keys cannot add \"%s\", which is a column already", parameter);
        APPEND(*parameters) = parameter;
    }
}

/* A parameter starts the name or follows _. Its value ends at _, or else at `dot` if given. */
static bool find_value(struct slice name, const char *dot, const char *parameter,
                       struct slice *value)
{
    const char *end = slice_end(name);
    for (const char *at = name.at; at < end; at++) {
        if ((at != name.at && at[-1] != '_') ||
            !slice_starts(slice_between(at, end), slice_of(parameter)) ||
            at[strlen(parameter)] != '=')
            continue;
        const char *start = at + strlen(parameter) + 1;
        const char *stop = start + strcspn(start, "_/");
        *value = slice_between(start, dot && dot >= start && dot < stop ? dot : stop);
        return true;
    }
    return false;
}

/* In the base name, or else in the nearest folder that has it. */
static bool find_in_path(const char *path, const char *parameter, struct slice *value)
{
    for (const char *end = path + strlen(path), *name = end;; end = --name) {
        while (name > path && name[-1] != '/')
            name--;
        if (find_value(slice_between(name, end), *end ? NULL : strrchr(name, '.'), parameter,
                       value))
            return true;
        if (name == path)
            return false;
    }
}

void ft_parameters_encode(const ft_parameters *parameters, const struct table_writer *table,
                          const char *path, struct buffer *cells)
{
    for (size_t i = 0; i < parameters->len; i++) {
        struct slice value = SLICE("");
        if (!find_in_path(path, parameters->at[i], &value))
            report_warning((struct place){path, 0}, "the name has no %s=, so that column is empty",
                           parameters->at[i]);
        buffer_add_byte(cells, table_separator(table));
        table_encode_value(table, value, cells);
    }
}
