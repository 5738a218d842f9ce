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

/* A parameter starts the name or follows _, and its value ends at _ or at the name's last dot. */
static bool find_value(const char *name, const char *parameter, struct slice *value)
{
    const char *dot = strrchr(name, '.');
    for (const char *at = name; *at; at++) {
        if ((at != name && at[-1] != '_') || !slice_starts(slice_of(at), slice_of(parameter)) ||
            at[strlen(parameter)] != '=')
            continue;
        const char *start = at + strlen(parameter) + 1;
        const char *end = start + strcspn(start, "_");
        *value = slice_between(start, dot && dot >= start && dot < end ? dot : end);
        return true;
    }
    return false;
}

void ft_parameters_encode(const ft_parameters *parameters, const struct table_writer *table,
                          const char *path, struct buffer *cells)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < parameters->len; i++) {
        struct slice value = SLICE("");
        if (!find_value(name, parameters->at[i], &value))
            report_warning((struct place){path, 0}, "the name has no %s=, so that column is empty",
                           parameters->at[i]);
        buffer_add_byte(cells, table_separator(table));
        table_encode_value(table, value, cells);
    }
}
