/* The commands that every picture has, and text that stays text. */
#include "bin/plot/picture.h"

#include <math.h>
#include <stdio.h>

void script_begin(const struct picture *picture, unsigned height, const char *note)
{
    if (picture->terminal == TERMINAL_TEXT)
        output_format("set terminal dumb nofeed noenhanced size %d,%u\n", TEXT_WIDTH, height);
    else if (picture->terminal == TERMINAL_PDF)
        output_format("set terminal pdfcairo noenhanced size %din,%.2fin font 'sans,17'\n",
                      PICTURE_WIDTH / 100, height / 100.0);
    else
        output_format("set terminal %s noenhanced size %d,%u background 'white'\n",
                      picture->terminal == TERMINAL_SVG ? "svg font 'sans-serif,15'"
                                                        : "pngcairo font 'sans,12'",
                      PICTURE_WIDTH, height);
    if (picture->terminal != TERMINAL_TEXT)
        output_text(SLICE("set border 3\nset tics out nomirror\n"));
    else
        output_text(SLICE("set border 3 back\nset tics scale 0 nomirror\n"));
    if (!picture->title && !*note)
        return;
    output_text(SLICE("set title "));
    script_string(picture, slice_of(picture->title ? picture->title : note),
                  picture->terminal == TERMINAL_TEXT ? 70 : 200);
    output_format(picture->title && *note ? ".\"\\n%s\"\n" : "\n", note);
}

/* The length of the first character, or 0 unless it is UTF-8 that XML can show. */
static size_t character_length(struct slice text)
{
    static const uint32_t least[] = {0, ' ', 0xa0, 0x800, 0x10000};
    const uint8_t first = (uint8_t)*text.at;
    const size_t len = first < 0x80   ? 1
                       : first < 0xc0 ? 0
                       : first < 0xe0 ? 2
                       : first < 0xf0 ? 3
                                      : 4;
    uint32_t code = len > 1 ? first & (0xffU >> len) : first;
    if (len > text.len)
        return 0;
    for (size_t i = 1; i < len; i++) {
        if ((text.at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text.at[i] & 0x3f);
    }
    const bool is_shown = code >= least[len] && code != 0x7f && code <= 0x10ffff &&
                          code >> 11 != 0xd800 >> 11 && code >> 1 != 0xfffe >> 1;
    return is_shown ? len : 0;
}

/* Single quotes keep backquotes and @ inert. gnuplot misreads a doubled one in some places. */
void script_string(const struct picture *picture, struct slice text, size_t most)
{
    const char *const end = slice_end(text);
    output_byte('\'');
    for (const char *at = text.at; at < end; most--) {
        const size_t len = character_length(slice_between(at, end));
        if (most <= 3 && (size_t)(end - at) > most) {
            output_repeat('.', most);
            break;
        }
        if (len == 0 || (len > 1 && picture->terminal == TERMINAL_TEXT) ||
            (*at == '>' && slice_ends(slice_between(text.at, at), SLICE("]]"))))
            output_byte('?');
        else
            output_text(*at == '\'' ? SLICE("'.\"'\".'") : (struct slice){at, len});
        at += len > 0 ? len : 1;
    }
    output_byte('\'');
}

static struct unit unit_of(const struct picture *picture, double size, bool is_time)
{
    const char *const times[] = {"ns", picture->terminal == TERMINAL_TEXT ? "us" : "\xc2\xb5s",
                                 "ms", "s"};
    const char *const counts[] = {"", "k", "M", "G", "T"};
    struct unit unit = {1, is_time ? *times : *counts};
    for (size_t i = 1; i < (is_time ? COUNT(times) : COUNT(counts)) && size >= 1000 * unit.size;
         i++)
        unit = (struct unit){1000 * unit.size, is_time ? times[i] : counts[i]};
    return unit;
}

void script_figure(const struct picture *picture, double value, bool is_time)
{
    const struct unit unit = unit_of(picture, fabs(value) * 1.0005, is_time);
    output_format("%.3g%s%s", value / unit.size, is_time ? " " : "", unit.name);
}

/* Of a value above 0. */
static int decade_of(double value)
{
    int decade = 0;
    for (; value >= 10; decade++)
        value /= 10;
    for (; value < 1; decade--)
        value *= 10;
    return decade;
}

/* The next of 1, 2, 5, 10 and so on. */
static struct decimal next_step(struct decimal step)
{
    return step.digits == 5
               ? (struct decimal){1, step.exponent + 1, false, false}
               : (struct decimal){step.digits == 1 ? 2 : 5, step.exponent, false, false};
}

/* gnuplot marks only the powers of ten, of which a short axis may have none. */
static void set_log_tics(const struct picture *picture, struct axis axis, struct range range)
{
    const char name = axis.name, *before = "(";
    output_format("set logscale %c\nset format %c '%s'\n", name, name,
                  range.low >= 0.5 && range.high >= 1e6 && range.high < 1e15 ? "%.0s%c" : "%g");
    if (range.high > range.low * (axis.is_short                        ? 9
                                  : picture->terminal == TERMINAL_TEXT ? 50
                                                                       : 1000))
        return;
    output_format("set %ctics ", name);
    for (struct decimal tic = {1, decade_of(range.low), false, false};
         decimal_to_double(tic) <= range.high; tic = next_step(tic), before = ", ")
        output_format("%s%g", before, decimal_to_double(tic));
    output_text(SLICE(")\n"));
}

/* As many tics, at steps of 1, 2 or 5, as there is room for the digits that tell them apart. */
static void set_even_tics(const struct picture *picture, struct axis axis, struct range range,
                          const char *letter)
{
    const char name = axis.name;
    const double span = range.high - range.low, reach = fmax(fabs(range.low), fabs(range.high));
    const int width =
        4 + (reach >= 1 ? decade_of(reach) : 0) + (span < 10 ? 2 - decade_of(span) : 0);
    const double room = axis.is_short ? 3
                        : name == 'y'
                            ? 8
                            : fmin(10, (picture->terminal == TERMINAL_TEXT ? 56. : 80.) / width);
    struct decimal step = {1, decade_of(span / room), false, false};
    while (decimal_to_double(step) < span / room)
        step = next_step(step);
    const int decimals = -step.exponent;
    output_format("set %ctics %g\n", name, decimal_to_double(step));
    if (reach < 1e15 && decimals < 15)
        output_format("set format %c '%%.%df%s'\n", name, decimals > 0 ? decimals : 0, letter);
}

struct unit script_axis(const struct picture *picture, struct axis axis)
{
    const double reach = fmax(fabs(axis.range.low), fabs(axis.range.high));
    const double span = axis.range.high - axis.range.low;
    const struct unit unit = unit_of(picture,
                                     axis.is_time                  ? reach
                                     : !axis.is_log && span >= 1e5 ? span
                                                                   : 0,
                                     axis.is_time);
    struct range range = {axis.range.low / unit.size, axis.range.high / unit.size};
    /* gnuplot refuses a range that is empty, or that its digits cannot show. */
    const double least = reach > 0 ? reach / unit.size * 1e-13 : 1;
    if (!axis.is_log && range.high - range.low < least) {
        const double margin = range.high > range.low || reach == 0 ? least : least * 1e12;
        range = (struct range){range.low - margin, range.high + margin};
    }
    output_format("set %crange [%.15g:%.15g]\n", axis.name, range.low, range.high);
    if (axis.is_log)
        set_log_tics(picture, axis, range);
    else
        set_even_tics(picture, axis, range, axis.is_time ? "" : unit.name);
    return unit;
}

void script_label(const struct picture *picture, struct axis axis, struct unit unit)
{
    enum { LONGEST_LABEL = 70 };
    /* Text cannot be turned on its side, so there it goes above. */
    output_format(axis.name == 'y' && picture->terminal == TERMINAL_TEXT ? "set x2label "
                                                                         : "set %clabel ",
                  axis.name);
    script_string(picture, axis.label, LONGEST_LABEL);
    output_format(axis.is_time ? ".' (%s)'\n" : "\n", unit.name);
}
