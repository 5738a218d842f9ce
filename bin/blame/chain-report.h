/* The three ways in which a chain is printed. */
#ifndef BLAME_CHAIN_REPORT_H
#define BLAME_CHAIN_REPORT_H

#include "bin/blame/chain.h"
#include "bin/blame/paragraph.h"

#define CHAIN_COLUMNS \
    "start_nsec,duration_nsec,tid,prio,task,part_nsec,cause,via,cpu,holder_tid,holder_prio,holder"

/* A row for each part. `text` is room to work in. */
void chain_print_rows(const struct view *view, const struct chain *chain, struct buffer *text);
/* The same as stacks for flamegraph.pl. */
void chain_print_folded(const struct chain *chain);
void chain_print_paragraph(const struct chain *chain);

#endif
