/* Which results are printed: those over a length as they come, or the longest few at the end. */
#ifndef BLAME_SELECTION_H
#define BLAME_SELECTION_H

#include "bin/blame/ranking.h"
#include "bin/sched/pass.h"

/* What --top and --over ask for. All zeros is neither. */
struct choice {
    uint64_t top, over;
    bool has_over;
};

/* A result is a record of the program's that begins with a struct interval. */
struct selection {
    /* The program sets these, and leaves the rest zero. */
    struct choice choice;
    struct pass *pass;
    void *context;
    size_t (*size)(const void *result);
    void (*print)(void *context, const void *result);
    /* If set, gives what is kept in place of a result that is still among the longest. */
    const void *(*renew)(void *context, const void *result);

    struct ranking longest; /* of the results that were released */
    /* By risk: a result that is no longer cannot enter the top, unless there were withdrawals
     * since. */
    struct {
        uint64_t duration, withdrawals;
    } bars[RISKS];
};

void choice_top(struct choice *choice, const char *text);
void choice_over(struct choice *choice, const char *text);

/* What the pass is to have as its pending results. */
struct pending selection_start(struct selection *selection);

/* Whether each result is printed as it comes. */
static inline bool selection_streams(const struct selection *selection)
{
    return selection->longest.most == 0;
}

static inline uint64_t selection_bar(const struct selection *selection, enum risk risk)
{
    return selection->bars[risk].withdrawals == selection->pass->withdrawals
               ? selection->bars[risk].duration
               : 0;
}

/* Whether a result of that length and stamp may be printed. */
static inline bool selection_admits(const struct selection *selection,
                                    const struct interval *interval)
{
    return interval->duration >= selection->choice.over &&
           interval->duration > selection_bar(selection, interval->stamp.risk);
}

void selection_add(struct selection *selection, const void *result);
/* After the pass: prints the longest if `prints`, and frees the memory. */
void selection_finish(struct selection *selection, bool prints);

#endif
