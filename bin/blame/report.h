/* Printing delays and chains with their causes. */
#ifndef BLAME_REPORT_H
#define BLAME_REPORT_H

#include "bin/blame/tracer.h"

#define EXPLANATION_COLUMNS \
    "start_nsec,delay_nsec,state,tid,prio,task,held_nsec,cpu,holder_tid,holder_prio,holder," \
    "waker_tid,waker"
#define CHAIN_COLUMNS \
    "start_nsec,duration_nsec,tid,prio,task,part_nsec,cause,via,cpu,holder_tid,holder_prio,holder"

/* The most lines of causes in a paragraph. If there are more causes, the last sums up the rest. */
enum { PARAGRAPH_LINES = 9 };

/* These print rows or a paragraph, as the view's style says. `is_first` is within the file. */
void explanation_print(struct view *view, const struct explanation *explanation, bool is_first);
void chain_print(struct view *view, const struct chain *chain, bool is_first);
/* As stacks for flamegraph.pl. */
void chain_print_folded(const struct chain *chain);

#endif
