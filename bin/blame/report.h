/* The two ways in which an explanation is printed. */
#ifndef BLAME_REPORT_H
#define BLAME_REPORT_H

#include "bin/blame/explanation.h"
#include "bin/blame/paragraph.h"

#define EXPLANATION_COLUMNS \
    "start_nsec,delay_nsec,state,tid,prio,task,held_nsec,cpu,holder_tid,holder_prio,holder," \
    "waker_tid,waker"

/* A row for each holding. */
void print_rows(const struct view *view, const struct explanation *explanation);
/* A paragraph for people, which fits a serial console. */
void print_paragraph(const struct explanation *explanation);

#endif
