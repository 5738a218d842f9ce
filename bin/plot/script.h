/*
 * Writing a script for gnuplot 5.0. Its data blocks hold only numbers, and every text goes through
 * script_string, so nothing from a table can be run or be taken for markup.
 */
#ifndef PLOT_SCRIPT_H
#define PLOT_SCRIPT_H

#include "bin/plot/picture.h"

enum { PICTURE_WIDTH = 1000, TEXT_WIDTH = 79 };

struct axis {
    char name; /* x or y */
    struct slice label;
    struct range range; /* in nanoseconds if it is a time */
    bool is_time, is_log;
};

/* What an axis counts in. */
struct unit {
    double size;      /* in what the range counts */
    const char *name; /* or empty */
};

/* Chooses the terminal, and sets the title. The height is in pixels, or for text in lines. */
void script_begin(const struct picture *picture, unsigned height);
/* The text in quotes, cut with ... to `most` characters. */
void script_string(const struct picture *picture, struct slice text, size_t most);
/* Sets the axis's range, tics and label, in the unit that suits the range. */
struct unit script_axis(const struct picture *picture, struct axis axis);
struct unit script_unit(const struct picture *picture, double nsec);

#endif
