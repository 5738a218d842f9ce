/* Breaking lines, and spelling holders for people. */
#include "bin/blame/paragraph.h"

#include "bin/sched/damage.h"

#include <inttypes.h>
#include <stdio.h>

enum { COLUMNS = 80 };

void paragraph_begin(struct view *view, bool has_printed)
{
    if (has_printed)
        output_byte('\n');
    else
        view_heading(view);
}

void line_add(struct line *line, const char *space, const char *phrase)
{
    const size_t len = strlen(phrase);
    if (line->column + strlen(space) + len > COLUMNS) {
        line->column = line->indent + len > COLUMNS ? 2 : line->indent;
        output_byte('\n');
        output_repeat(' ', line->column);
        space = "";
    }
    output_format("%s%s", space, phrase);
    line->column += strlen(space) + len;
}

struct line line_of_figures(uint64_t nsec, uint64_t of)
{
    char time[NUMBER_ROOM], percent[NUMBER_ROOM], figures[PHRASE_ROOM];
    struct line line = {0};
    uint64_t per_mille = 0;
    scale_rounded(nsec, 1000, of, &per_mille);
    *put_fixed(percent, per_mille, 1) = '\0';
    snprintf(figures, sizeof figures, "%10s ms %5s%%  ", time_text(time, nsec, 3), percent);
    line_add(&line, "", figures);
    line.indent = line.column + 2;
    return line;
}

const char *holder_describe(char text[PHRASE_ROOM], const char *before, const struct holder *holder,
                            bool with_prio)
{
    const struct slice name = holder->id == NOBODY_KNOWN ? SLICE("unknown") : holder_name(holder);
    const bool is_thread = holder_has_prio(holder);
    char *to = stpcpy(text, before);
    const char *limit = to + (is_thread ? 24 : 42);
    size_t done = 0;
    /* A character of UTF-8 is kept whole. */
    while (done < name.len && (to < limit || (to < limit + 3 && (name.at[done] & 0xc0) == 0x80)))
        to = put_visible(to, name.at[done++]);
    to = put_bytes(to, "...", done < name.len ? 3 : 0);
    *to = '\0';
    if (is_thread)
        snprintf(to, NUMBER_ROOM + 8, with_prio ? ":%" PRIu32 " (prio %" PRId32 ")" : ":%" PRIu32,
                 holder_tid(holder), holder->prio);
    return text;
}
