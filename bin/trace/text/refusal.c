/* The forms of text that are not read, each by a phrase that only it has. */
#include "bin/trace/text/refusal.h"

const char *text_foreign_form(struct slice line)
{
    static const struct {
        const char *phrase, *cause;
    } forms[] = {
        {"\033[", "it has a terminal's colour codes; turn those off, or pipe it through sed "
                  "'s/\\x1b\\[[0-9;]*m//g'"},
        {"prev_tid = ", "it is LTTng's text; record with sched-record, perf or trace-cmd"},
        {"sched_switch(",
         "it is the text of perf trace; use perf sched record, and give its perf.data"},
        {"sched_switch: task ",
         "it is the form of Linux 2.6.31 and before; record on a later kernel"},
        {" */", "function_graph gives no time or no CPU; turn its options funcgraph-abstime and "
                "funcgraph-cpu on"},
    };
    for (size_t i = 0; i < COUNT(forms) && slice_find(line, SLICE("sched_switch")); i++)
        if (slice_find(line, slice_of(forms[i].phrase)))
            return forms[i].cause;
    return NULL;
}
