/* Reading the shared options, and writing headers and headings. */
#include "bin/sched/settings.h"

#include <stdio.h>

static void read_names(filter_list *list, char *text)
{
    for (list->len = 0; text;)
        APPEND(*list) = (struct filter_value){.text = slice_of(option_next_item(&text))};
}

static void read_ranges(filter_list *list, const char *option, char *text, uint64_t most)
{
    for (list->len = 0; text;) {
        char *item = option_next_item(&text), *dash = *item ? strchr(item + 1, '-') : NULL;
        if (dash)
            *dash = '\0';
        const uint64_t first = option_whole(option, item, 0, most),
                       last = dash ? option_whole(option, dash + 1, 0, most) : first;
        if (dash)
            *dash = '-';
        if (last < first)
            report_usage("%s takes a range with its lower end first, not \"%s\"", option, item);
        APPEND(*list) =
            (struct filter_value){slice_of(item), (uint32_t)first, .last = (uint32_t)last};
    }
}

void settings_option(struct settings *settings, const char *option, char *text)
{
    struct filter *filter = &settings->filter;
    settings->view.names_files |= option_is(option, "-H");
    settings->pinned |= option_is(option, "--pinned");
    filter->is_set |= !option_is(option, "-H") && !option_is(option, "--pinned");
    if (option_is(option, "-C"))
        read_ranges(&filter->cpus, option, text, CPU_LIMIT - 1);
    else if (option_is(option, "--tid"))
        read_ranges(&filter->tids, option, text, INT32_MAX);
    else if (option_is(option, "--name"))
        read_names(&filter->names, text);
    else if (option_is(option, "--rt"))
        filter->real_time = true;
    else if (option_is(option, "--proc"))
        filter->proc = slice_of(text);
    else if (option_is(option, "--from"))
        span_set_from(&filter->span, text);
    else if (option_is(option, "--to"))
        span_set_to(&filter->span, text);
}

const char *const *settings_files(struct settings *settings, const struct command *command)
{
    const char *const *paths = command_files(command, true);
    span_check(&settings->filter.span);
    settings->view.names_files |= paths[1] != NULL;
    return paths;
}

void view_header(struct view *view, const char *names)
{
    char header[256];
    if (view->has_begun)
        return;
    snprintf(header, sizeof header, "%s%s", names, view->names_files ? ",file" : "");
    table_header(&view->table, header);
    view->has_begun = true;
}

void view_heading(struct view *view)
{
    if (!view->names_files)
        return;
    output_text(view->has_begun ? SLICE("\n==> ") : SLICE("==> "));
    output_visible(slice_of(view->path), 0);
    output_text(SLICE(" <==\n"));
    view->has_begun = true;
}
