/* Reading the options that choose a column and its groups. */
#include "bin/stats/grouping.h"

#include "common/program.h"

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
