/* The options that both programs which draw share. */
#ifndef PLOT_PICTURE_H
#define PLOT_PICTURE_H

#include "bin/table/digits.h"
#include "common/options.h"

#include <math.h>

#define PICTURE_HELP \
    "  --from X, --to X  draw this part of the x axis, in seconds if that is a trace's clock\n" \
    "  --title TEXT      head the picture with this\n" \
    "  -T FORMAT         svg, which is the default, png, pdf or text\n"

enum terminal { TERMINAL_SVG, TERMINAL_PNG, TERMINAL_PDF, TERMINAL_TEXT };

/* The value of --from, --to or --limit. */
struct edge {
    enum { EDGE_ABSENT, EDGE_BARE, EDGE_TIME } form;
    struct decimal number; /* of a time, in nanoseconds */
};

/* All zeros is what no option has changed. */
struct picture {
    enum terminal terminal;
    const char *title;
    struct edge from, to;
};

/* How a column counts. */
struct measure {
    double nsec;   /* in one of its units, or 0 if it is no time */
    bool is_clock; /* of a trace, so that a bare --from is seconds */
};

struct range {
    double low, high;
};

void picture_option(struct picture *picture, const char *option, const char *text);
struct edge edge_read(const char *option, const char *text);
/* In the column's own unit, or a usage error. */
double edge_place(struct edge edge, struct measure measure, double absent);
/* --from and --to in the column's own unit, and infinite where absent; or a usage error. */
struct range picture_range(const struct picture *picture, struct measure measure);

/* By its name, which loses the _nsec or _usec at its end. */
struct measure measure_column(struct slice *name);

/*
 * The columns into which a range is thinned. Their width is a power of two, and they start at a
 * multiple of it. So each column of a wider range is made of whole columns of a narrower one.
 */

struct grid {
    double origin, width, per_unit;
    size_t columns;
};

/* It uses from half of the columns to all of them. There must be at least two. */
static inline struct grid grid_over(struct range range, size_t columns)
{
    int exponent = 0;
    frexp(fmax((range.high - range.low) / (double)(columns - 1), 1e-200), &exponent);
    const double width = ldexp(1, exponent);
    const double origin = range.high > range.low ? floor(range.low / width) * width : range.low;
    return (struct grid){origin, width, 1 / width, columns};
}

static inline size_t grid_column(const struct grid *grid, double x)
{
    const size_t column = (size_t)(int32_t)((x - grid->origin) * grid->per_unit);
    return column < grid->columns ? column : grid->columns - 1;
}

/*
 * Writing a script for gnuplot 5.0. Its data blocks hold only numbers, and every text goes through
 * script_string, so nothing from a table can be run or be taken for markup.
 */

enum { PICTURE_WIDTH = 1000, TEXT_WIDTH = 79 };

struct axis {
    char name; /* x or y */
    struct slice label;
    struct range range; /* in nanoseconds if it is a time */
    bool is_time, is_log;
    bool is_short; /* so that it has room for few tics */
};

/* What an axis counts in. */
struct unit {
    double size;      /* in what the range counts */
    const char *name; /* of a time; else empty, or the letter for a power of 1,000 */
};

/* Sets the terminal, the title and a note. The height is in pixels, or for text in lines. */
void script_begin(const struct picture *picture, unsigned height, const char *note);
/* The text in quotes, cut with ... to `most` characters. */
void script_string(const struct picture *picture, struct slice text, size_t most);
/* Sets the axis's range and tics, in the unit that suits the range. */
struct unit script_axis(const struct picture *picture, struct axis axis);
void script_label(const struct picture *picture, struct axis axis, struct unit unit);
/* Writes three digits and their unit, within quotes that are open. A time is in nanoseconds. */
void script_figure(const struct picture *picture, double value, bool is_time);

#endif
