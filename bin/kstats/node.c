/* The two lines in which DynamoRIO prints a timer. */
#include "bin/kstats/kstats.h"
#include "common/number.h"

static bool follows_number(struct slice line, const char *word)
{
    const struct slice before = slice_trim(slice_between(line.at, word));
    return before.len > 0 && is_digit(slice_end(before)[-1]) && slice_end(before) < word;
}

const char *kstats_find_totc(struct slice line)
{
    const char *totc = slice_find(line, SLICE("totc"));
    return totc && (totc[strlen("totc")] == ',' || follows_number(line, totc)) ? totc : NULL;
}

/* Reads "N label," as long as the label is one of the figures'. Returns where that stopped. */
static const char *read_figures(const char *at, struct kstats_node *node)
{
    static const struct {
        const char *label;
        enum kstats_figure figure;
    } labels[] = {{"totc", TOTAL},  {"num", CALLS},           {"minc", LEAST},
                  {"avg", FIGURES}, {"maxc", MOST},           {"self", SELF},
                  {"sub", SUB},     {"ms out", OUTLIER_MSEC}, {"ms", TOTAL_MSEC}};
    for (;;) {
        const char *next = scan_past_blanks(at);
        uint64_t value = 0;
        size_t i = 0;
        if (!take_number(&next, &value))
            return at;
        next = scan_past_blanks(next);
        while (i < COUNT(labels) && !take_literal(&next, labels[i].label))
            i++;
        if (i == COUNT(labels) || *next != ',')
            return at;
        at = next + 1;
        if (labels[i].figure < FIGURES) {
            node->figures[labels[i].figure] = value;
            node->missing &= ~(1U << labels[i].figure);
        }
        if (labels[i].figure == OUTLIER_MSEC)
            return at;
    }
}

bool kstats_read_first_line(struct slice line, const char *totc, struct kstats_node *node)
{
    const char *colon = totc, *end = slice_end(line);
    while (colon > line.at && *colon != ':')
        colon--;
    const char *name = colon;
    while (name > line.at && !is_space(name[-1]) && !strchr(">:\"", name[-1]))
        name--;
    node->name = slice_between(name, colon);
    /* A pasted line may have lost some of its figures, or have others in their place. */
    for (const char *at = colon; at < end; at = scan_near(at, end, ','))
        at = read_figures(at + 1, node);
    return node->name.len > 0 && !(node->missing & (1U << SELF | 1U << TOTAL));
}

static bool read_times_and_description(struct slice text, struct kstats_node *node)
{
    struct kstats_node read = *node;
    const char *rest = read_figures(text.at, &read);
    if (read.missing & 1U << OUTLIER_MSEC)
        return false;
    *node = read;
    buffer_set(&node->description, slice_trim(slice_between(rest, slice_end(text))));
    return true;
}

void kstats_read_second_line(struct input *input, struct kstats_node *node,
                             struct tally *unreadable)
{
    for (struct slice line; input_line(input, &line);) {
        const size_t margin = strspn(line.at, "> \t");
        if (margin >= line.len)
            continue;
        if (read_times_and_description(slice_between(line.at + margin, slice_end(line)), node))
            return;
        if (slice_find(line, SLICE("ms out,")))
            tally_add(unreadable, input->line, slice_trim(line));
        input->at = line.at;
        input->line--;
        return;
    }
}
