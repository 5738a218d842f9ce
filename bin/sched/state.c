/* Reading the names of states from the command line. */
#include "bin/sched/state.h"

#include "common/options.h"

static unsigned states_named(struct slice word)
{
    static const struct {
        const char *word;
        unsigned states;
    } choices[] = {
        {"running", 1U << RUNNING},
        {"woken", 1U << WOKEN},
        {"preempted", 1U << PREEMPTED},
        {"delayed", DELAYS},
        {"sleeping", SLEEPS},
        {"sleeping_uninterruptibly", 1U << SLEEPING_UNINTERRUPTIBLY},
    };
    for (size_t i = 0; i < COUNT(choices); i++)
        if (slice_equal_any_case(word, slice_of(choices[i].word)))
            return choices[i].states;
    report_usage("--state takes running, woken, preempted, delayed, sleeping or "
                 "sleeping_uninterruptibly, not \"%.*s\"",
                 SHOWN(word));
}

unsigned option_states(char *list)
{
    unsigned states = 0;
    for (char *rest = list; rest;)
        states |= states_named(slice_of(option_next_item(&rest)));
    return states;
}
