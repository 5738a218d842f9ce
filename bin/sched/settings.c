/* Reading the options that the scheduler programs share. */
#include "bin/sched/settings.h"

#include "common/program.h"

static void read_list(filter_list *list, const char *option, char *text, uint64_t most)
{
    for (list->len = 0; text;) {
        const uint64_t number = option_whole(option, option_next_item(&text), most);
        APPEND(*list) = (struct filter_value){(uint32_t)number, false};
    }
}

static uint64_t read_seconds(const char *option, const char *text)
{
    struct decimal seconds;
    uint64_t nsec = 0;
    if (!parse_decimal(slice_of(text), &seconds) || seconds.negative ||
        !decimal_to_whole(seconds, 9, &nsec))
        report_usage("%s takes seconds of the trace's clock, such as 116.25, not \"%s\"", option,
                     text);
    return nsec;
}

void settings_option(struct settings *settings, int option, char *text)
{
    struct filter *filter = &settings->filter;
    settings->view.names_files |= option == 'H';
    settings->pinned |= option == OPTION_PINNED;
    filter->is_set |= option != 'H' && option != OPTION_PINNED;
    filter->has_to |= option == OPTION_TO;
    if (option == 'C')
        read_list(&filter->cpus, "-C", text, CPU_LIMIT - 1);
    else if (option == OPTION_TID)
        read_list(&filter->tids, "--tid", text, INT32_MAX);
    else if (option == OPTION_PROC)
        filter->proc = slice_of(text);
    else if (option == OPTION_FROM)
        filter->from = read_seconds("--from", text);
    else if (option == OPTION_TO)
        filter->to = read_seconds("--to", text);
}

const char *const *settings_files(struct settings *settings, const struct command *command)
{
    const char *const *paths = command_files(command, true);
    if (settings->filter.has_to && settings->filter.from >= settings->filter.to)
        report_usage("--from must be earlier than --to");
    settings->view.names_files |= paths[1] != NULL;
    return paths;
}
