/* The options that both programs which draw share. */
#ifndef PLOT_PICTURE_H
#define PLOT_PICTURE_H

#include "bin/table/digits.h"
#include "common/options.h"

#define PICTURE_HELP \
    "  --from X, --to X  draw this part of the x axis, in seconds if that is a trace's clock\n" \
    "  --title TEXT      head the picture with this\n" \
    "  -T FORMAT         svg, which is the default, png, pdf or text\n"

enum terminal { TERMINAL_SVG, TERMINAL_PNG, TERMINAL_PDF, TERMINAL_TEXT };

/* The value of --from or --to. */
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
/* --from and --to in the column's own unit, and infinite where absent; or a usage error. */
struct range picture_range(const struct picture *picture, struct measure measure);

/* By its name, which loses the _nsec or _usec at its end. */
struct measure measure_column(struct slice *name);

#endif
