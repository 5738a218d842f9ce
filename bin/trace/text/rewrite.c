/* The lines of function_graph, and those of tracefs's fields option. */
#include "bin/trace/text/rewrite.h"

#include "common/number.h"
#include "common/scan.h"

static struct slice take_all(const char **at, const char *bytes)
{
    const struct slice taken = {*at, strspn(*at, bytes)};
    *at = scan_past_blanks(slice_end(taken));
    return taken;
}

/* "84.101595 |   2)  sh-7  |  |  " and the event in a C comment. Returns where the event starts. */
static const char *add_graph_prefix(struct slice line, struct buffer *usual)
{
    const char *at = scan_past_blanks(line.at), *event = NULL;
    const struct slice time = take_all(&at, "0123456789.");
    take_all(&at, "|");
    const struct slice cpu = take_all(&at, "0123456789");
    if (time.len == 0 || cpu.len == 0 || *at != ')')
        return NULL;
    for (; at < slice_end(line) && !event; at++) {
        const char *opening = scan_past_blanks(at + 1);
        if ((*at == '|' || *at == ')') && opening > at + 1 && take_literal(&opening, "/* "))
            event = opening;
    }
    buffer_add_byte(usual, '[');
    buffer_add(usual, cpu);
    buffer_add(usual, SLICE("] "));
    buffer_add(usual, time);
    buffer_add(usual, SLICE(": "));
    return event;
}

/* "=0x13 (19)" becomes "=19". */
static bool add_in_decimal(struct slice text, struct buffer *usual)
{
    const char *done = text.at, *end = slice_end(text);
    for (const char *at = done;
         at < end && (at = slice_find(slice_between(at, end), SLICE("=0x"))) != NULL;) {
        const char *equals = at;
        uint64_t value = 0;
        at += strlen("=0x");
        if (take_hex(&at, 16, &value) == 0 || !take_literal(&at, " ("))
            continue;
        const struct slice number = {at, strspn(at, "-0123456789")};
        if (*slice_end(number) != ')' || slice_end(number) >= end)
            continue;
        buffer_add(usual, slice_between(done, equals + 1));
        buffer_add(usual, number);
        done = slice_end(number) + 1;
    }
    buffer_add(usual, slice_between(done, end));
    return done > text.at;
}

bool text_rewrite(struct slice line, struct buffer *usual)
{
    usual->len = 0;
    const char *event = slice_ends(line, SLICE(" */")) ? add_graph_prefix(line, usual) : NULL;
    if (!event || slice_end(line) - event < (int)strlen(" */")) {
        usual->len = 0;
        return add_in_decimal(line, usual);
    }
    add_in_decimal(slice_between(event, slice_end(line) - strlen(" */")), usual);
    return true;
}
