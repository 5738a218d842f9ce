/* Reading the options of a picture, and the units of columns. */
#include "bin/plot/picture.h"

#include <math.h>

struct edge edge_read(const char *option, const char *text)
{
    struct edge edge = {.form = EDGE_BARE};
    if (parse_decimal(slice_of(text), &edge.number))
        return edge;
    edge = (struct edge){.form = EDGE_TIME};
    if (!parse_time(text, &edge.number.digits))
        report_usage("%s takes a number, or a time such as 250ms, not \"%s\"", option, text);
    return edge;
}

static enum terminal read_terminal(const char *text)
{
    static const char *const names[] = {[TERMINAL_SVG] = "svg",
                                        [TERMINAL_PNG] = "png",
                                        [TERMINAL_PDF] = "pdf",
                                        [TERMINAL_TEXT] = "text"};
    for (enum terminal terminal = 0; terminal < COUNT(names); terminal++)
        if (slice_equal_any_case(slice_of(text), slice_of(names[terminal])))
            return terminal;
    report_usage("-T takes svg, png, pdf or text, not \"%s\"", text);
}

void picture_option(struct picture *picture, const char *option, const char *text)
{
    if (option_is(option, "--from"))
        picture->from = edge_read(option, text);
    else if (option_is(option, "--to"))
        picture->to = edge_read(option, text);
    else if (option_is(option, "--title"))
        picture->title = text;
    else
        picture->terminal = read_terminal(text);
}

double edge_place(struct edge edge, struct measure measure, double absent)
{
    if (edge.form == EDGE_ABSENT)
        return absent;
    if (edge.form == EDGE_BARE && !measure.is_clock)
        return decimal_to_double(edge.number);
    if (measure.nsec == 0)
        report_usage("that axis is not known to be a time, so give a number with no unit, or a "
                     "label that ends in _nsec");
    edge.number.exponent += edge.form == EDGE_BARE ? 9 : 0;
    return decimal_to_double(edge.number) / measure.nsec;
}

struct range picture_range(const struct picture *picture, struct measure measure)
{
    const struct range range = {edge_place(picture->from, measure, -INFINITY),
                                edge_place(picture->to, measure, INFINITY)};
    if (range.low >= range.high)
        report_usage("--from must be below --to");
    return range;
}

struct measure measure_column(struct slice *name)
{
    static const char *const clocks[] = {"start", "due", "release", "time", "wall", "delay_max_at"};
    struct measure measure = {0};
    if (name->len <= strlen("_nsec"))
        return measure;
    const struct slice unit = {slice_end(*name) - strlen("_nsec"), strlen("_nsec")};
    measure.nsec = slice_equal_any_case(unit, SLICE("_nsec"))   ? 1
                   : slice_equal_any_case(unit, SLICE("_usec")) ? 1000
                                                                : 0;
    name->len -= measure.nsec > 0 ? unit.len : 0;
    for (size_t i = 0; measure.nsec > 0 && i < COUNT(clocks); i++)
        measure.is_clock |= slice_equal_any_case(*name, slice_of(clocks[i]));
    return measure;
}
