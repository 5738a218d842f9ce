/*
 * One pass over a trace, which runs the program's stages:
 *
 *     reader -> timeline -> stages -> pending -> the program's rows
 */
#ifndef SCHED_PASS_H
#define SCHED_PASS_H

#include "bin/sched/pending.h"
#include "bin/sched/settings.h"
#include "bin/sched/timeline.h"
#include "bin/trace/readers.h"

enum { MOST_STAGES = 12 };

struct pass {
    struct input *input;
    struct filter *filter;
    struct pending pending; /* the program sets it up after pass_start */
    bool has_result;        /* a stage's on_report clears it if there is none after all */

    struct stage stages[MOST_STAGES];
    size_t stage_count;
    bool pinned;
    struct sink sink;
    struct timeline timeline;
};

void pass_start(struct pass *pass, struct settings *settings, struct input *input);
void pass_add(struct pass *pass, struct stage stage);
/* Reads the trace, gives the warnings, and releases every record. Returns has_result. */
bool pass_run(struct pass *pass);
void pass_free(struct pass *pass);
/* Under PENDING_TO_END, has every record released and recalled now. Call it between events. */
void pass_recall(struct pass *pass);

/* The file, for a message about all of it. */
static inline struct place pass_file(const struct pass *pass)
{
    return (struct place){pass->input->name, 0};
}

#endif
