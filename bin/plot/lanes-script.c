/* The names, stripes and key of a timeline. Lane 1 is at the top, and each is 1 high. */
#include "bin/plot/lane.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* The margins are in characters. */
enum {
    RIGHT_MARGIN = 16,
    CHARACTER_PIXELS = 10,
    LANE_PIXELS = 26,
    LONGEST_NAME = 15,
    LONGEST_IN_TEXT = 11
};

/* One data block each: the tasks' paints, the CPUs' sums, and the tints of who ran. */
enum { LAYER_MANY = PAINTS, LAYER_TINTS, TINTS = 5, LAYERS = LAYER_TINTS + TINTS };

static const struct {
    const char *name, *title, *colour;
    int text_type; /* the line types of text are - . * # $ and so on, from -1 */
} layers[LAYERS] = {
    [PAINT_ASLEEP] = {"asleep", "asleep", "#e2e2e2", 0},
    [PAINT_BLOCKED] = {"blocked", "uninterruptible", "#8c8c8c", 4},
    [PAINT_RUNNING] = {"running", "running", "#0072b2", -1},
    [PAINT_DELAYED] = {"delayed", "waiting for a CPU", "#e8590c", 2},
    [LAYER_MANY] = {"many", "", "#0072b2", -1},
    {"ran1", "", "#99ddff", -1},
    {"ran2", "", "#44bb99", -1},
    {"ran3", "", "#eedd88", -1},
    {"ran4", "", "#ffaabb", -1},
    {"ran5", "", "#c3b1e1", -1},
};

struct drawing {
    const struct picture *picture;
    struct range range;
    const struct track *tracks;
    size_t count;
    bool is_text;
    double unit;
    unsigned left_margin;
    bool has_rows[LAYERS];
};

static struct slice name_of(const struct stripe *stripe)
{
    return (struct slice){stripe->name, stripe->name_len};
}

static size_t layer_of(const struct track *track, const struct stripe *stripe)
{
    return !track->is_cpu        ? stripe->paint
           : stripe->covered > 0 ? LAYER_MANY
                                 : LAYER_TINTS + (size_t)stripe->tint;
}

static int by_start(const void *left, const void *right)
{
    const struct stripe *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* A task has the tint of its tid, unless the one before it has that already. */
static void choose_tints(struct lane *lane)
{
    const struct stripe *before = NULL;
    if (lane->stripes.len > 1)
        qsort(lane->stripes.at, lane->stripes.len, sizeof *before, by_start);
    for (size_t i = 0; i < lane->stripes.len; i++) {
        struct stripe *stripe = &lane->stripes.at[i];
        stripe->tint =
            before && before->tid == stripe->tid ? before->tint : (uint8_t)(stripe->tid % TINTS);
        if (before && before->tid != stripe->tid && before->tint == stripe->tint)
            stripe->tint = (uint8_t)((stripe->tint + 2) % TINTS);
        before = stripe->covered > 0 ? before : stripe;
    }
}

static void print_names(const struct drawing *drawing, size_t index)
{
    const struct track *track = &drawing->tracks[index];
    const double delay = track->longest.end - track->longest.start;
    output_text(SLICE("set label "));
    script_string(drawing->picture, track->is_cpu ? SLICE("CPU ") : name_of(&track->longest),
                  drawing->is_text ? LONGEST_IN_TEXT : LONGEST_NAME);
    output_format(".'%s%" PRIu64 "' at graph 0, first %zu right offset -1,0\n",
                  track->is_cpu ? "" : ":", track->number, index + 1);
    if (delay == 0 && track->ran == 0)
        return;
    output_format("set label '%s ", delay > 0 ? "waited" : "ran");
    script_figure(drawing->picture, delay > 0 ? delay : track->ran, true);
    output_format("' at graph 1, first %zu offset 1,0\n", index + 1);
}

static void print_who_ran(const struct drawing *drawing, size_t index)
{
    const struct lane *lane = drawing->tracks[index].lane;
    const double characters = (drawing->is_text ? TEXT_WIDTH : PICTURE_WIDTH / CHARACTER_PIXELS) -
                              (double)(drawing->left_margin + RIGHT_MARGIN);
    for (size_t i = 0; i < lane->stripes.len; i++) {
        const struct stripe *stripe = &lane->stripes.at[i];
        const double room = (stripe->end - stripe->start) /
                                (drawing->range.high - drawing->range.low) * characters -
                            1;
        if (stripe->name_len == 0 || room < (stripe->name_len < 8 ? stripe->name_len : 8))
            continue;
        output_text(SLICE("set label "));
        script_string(drawing->picture, name_of(stripe), (size_t)room);
        output_format(" at %.15g,%zu center front%s\n",
                      (stripe->start + stripe->end) / 2 / drawing->unit, index + 1,
                      drawing->is_text ? "" : " font ',10'");
    }
}

/* A row is a start, a length, and the two edges in the lane. The sums of one column are stacked. */
static void print_stripes(struct drawing *drawing, size_t index, size_t layer)
{
    const double height = drawing->is_text ? 0 : 0.76;
    const struct track *track = &drawing->tracks[index];
    const struct stripe *first = track->lane->stripes.at;
    for (size_t i = 0; i < track->lane->stripes.len; i++) {
        const struct stripe *stripe = first + i;
        const double start = fmax(stripe->start, drawing->range.low),
                     end = fmin(stripe->end, drawing->range.high);
        const double share =
            stripe->covered > 0 ? fmin(stripe->covered / (stripe->end - stripe->start), 1) : 1;
        double below = 0;
        if (layer_of(track, stripe) != layer || share < (drawing->is_text ? 0.3 : 0.01))
            continue;
        for (size_t j = i + 1;
             stripe->covered > 0 && j < track->lane->stripes.len && first[j].start == stripe->start;
             j++)
            below += first[j].covered / (stripe->end - stripe->start);
        const double bottom = (double)index + 1 + height / 2 - height * fmin(below, 1 - share);
        if (!drawing->has_rows[layer])
            output_format("$%s <<EOD\n", layers[layer].name);
        drawing->has_rows[layer] = true;
        output_format("%.0f %.0f %.2f %.2f\n", start, end - start, bottom - height * share, bottom);
    }
}

static bool print_longest(const struct drawing *drawing)
{
    const double reach = drawing->is_text ? 0 : 0.4;
    bool has_rows = false;
    for (size_t i = 0; i < drawing->count; i++) {
        const struct stripe *delay = &drawing->tracks[i].longest;
        const double start = fmax(delay->start, drawing->range.low),
                     end = fmin(delay->end, drawing->range.high);
        if (delay->end > delay->start)
            output_format("%s%.0f %.0f %.1f %.1f\n", has_rows ? "" : "$longest <<EOD\n", start,
                          end - start, (double)i + 1 - reach, (double)i + 1 + reach);
        has_rows |= delay->end > delay->start;
    }
    output_text(has_rows ? SLICE("EOD\n") : SLICE(""));
    return has_rows;
}

static void print_layer(const struct drawing *drawing, const char *name, size_t layer)
{
    output_format(", \\\n    $%s using ($1/unit):3:($1/unit):(($1+$2)/unit):3:4 with boxxy ", name);
    if (drawing->is_text)
        output_format("fs empty lt %d", layers[layer].text_type);
    else
        output_format("fc rgb '%s'%s", layers[layer].colour,
                      layer >= LAYER_TINTS ? " lw 0.4 fs solid border lc rgb '#555555'" : "");
}

/* The longest delay of each task has an outline, so it shows however short it is. */
static void print_plot(const struct drawing *drawing, bool has_longest)
{
    output_format("unit = %g\nplot 1/0 notitle", drawing->unit);
    for (size_t layer = 0; layer < LAYERS; layer++) {
        if (!drawing->has_rows[layer])
            continue;
        print_layer(drawing, layers[layer].name, layer);
        output_format(" title '%s'", layers[layer].title);
    }
    if (has_longest) {
        print_layer(drawing, "longest", PAINT_DELAYED);
        output_text(drawing->is_text
                        ? SLICE(" notitle")
                        : SLICE(" fs solid border lc rgb 'black' title 'longest wait'"));
    }
    output_byte('\n');
}

static unsigned widest_name(const struct drawing *drawing)
{
    const size_t longest = drawing->is_text ? LONGEST_IN_TEXT : LONGEST_NAME;
    size_t widest = 0;
    for (const struct track *track = drawing->tracks; track < drawing->tracks + drawing->count;
         track++) {
        const size_t name = track->is_cpu ? strlen("CPU") : track->longest.name_len;
        const size_t width =
            (name < longest ? name : longest) + 1 + (size_t)count_digits(track->number | 1);
        widest = width > widest ? width : widest;
    }
    return (unsigned)widest;
}

static void print_frame(struct drawing *drawing)
{
    const bool is_text = drawing->is_text;
    const unsigned above = drawing->picture->title ? 3 : 1, below = 6;
    drawing->left_margin = widest_name(drawing) + 2;
    const unsigned lanes = drawing->count < 1000 ? (unsigned)drawing->count : 1000;
    script_begin(
        drawing->picture,
        is_text ? lanes + 2 + above + below : (lanes + 1) * LANE_PIXELS + 22 * (above + below), "");
    output_format("set lmargin %u\nset rmargin %d\nset tmargin %u\nset bmargin %u\n",
                  drawing->left_margin, RIGHT_MARGIN, above, below);
    const struct axis time = {'x', SLICE("time"), drawing->range, .is_time = true};
    const struct unit unit = script_axis(drawing->picture, time);
    script_label(drawing->picture, time, unit);
    drawing->unit = unit.size;
    output_format(is_text ? "set yrange [%zu:0]\n" : "set yrange [%zu.7:0.3]\n",
                  drawing->count + is_text);
    output_format(
        "unset ytics\nset border 1\nset style fill solid noborder\n"
        "set key at screen 0.5, character %s center bottom horizontal Left reverse samplen 2%s\n",
        is_text ? "1" : "0.4", is_text ? "" : " width -3");
}

void lanes_print(const struct picture *picture, struct range range, const struct track *tracks,
                 size_t count)
{
    enum { ALL_STRIPES = 36000, MOST_COLUMNS = 1024 };
    struct drawing drawing = {picture, range, tracks, count,
                              .is_text = picture->terminal == TERMINAL_TEXT};
    size_t stripes = 1; /* more than one column can have */
    for (size_t i = 0; i < count; i++)
        stripes += tracks[i].is_cpu ? 1 : PAINTS;
    const size_t most = drawing.is_text ? TEXT_WIDTH + TEXT_WIDTH / 2 : MOST_COLUMNS,
                 share = ALL_STRIPES / stripes + 2;
    print_frame(&drawing);
    for (size_t i = 0; i < count; i++) {
        lane_thin(tracks[i].lane, range, share < most ? share : most);
        if (tracks[i].is_cpu)
            choose_tints(tracks[i].lane);
        print_names(&drawing, i);
        print_who_ran(&drawing, i);
    }
    for (size_t layer = 0; layer < LAYERS; layer++) {
        for (size_t i = 0; i < count; i++)
            print_stripes(&drawing, i, layer);
        output_text(drawing.has_rows[layer] ? SLICE("EOD\n") : SLICE(""));
    }
    print_plot(&drawing, print_longest(&drawing));
}
