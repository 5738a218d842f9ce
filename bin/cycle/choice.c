/* Choosing the source of cycles, joining it to the pass, and ending each task's last cycle. */
#include "bin/cycle/cycles.h"

static struct slice text_of(const char *option, const char *what)
{
    if (*optarg == '\0')
        report_usage("%s takes %s", option, what);
    return slice_of(optarg);
}

bool cycles_option(struct cycle_options *options, const char *option)
{
    if (option_is(option, "--cycles"))
        options->asks_for_timers = true;
    else if (option_is(option, "--waker"))
        options->waker =
            text_of("--waker", "a part of a task's name:tid, or of an interrupt's name");
    else if (option_is(option, "--mark"))
        options->mark = text_of("--mark", "the name of a slice");
    else
        return false;
    if (options->asks_for_timers && options->waker.len > 0)
        report_usage("--cycles and --waker do not go together");
    options->source = options->mark.len > 0    ? BY_MARK
                      : options->waker.len > 0 ? BY_WAKER
                                               : BY_TIMER;
    return true;
}

static void on_task_end(void *context, const struct task *task, enum change change,
                        const struct event *event)
{
    const struct cycles *cycles = context;
    (void)change;
    (void)event;
    cycles->end_last(cycles->source, task, true);
}

static int by_tid(const void *left, const void *right)
{
    const struct task *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->id.tid > b->id.tid) - (a->id.tid < b->id.tid);
}

static void on_end(void *context)
{
    const struct cycles *cycles = context;
    ARRAY(const void *) tasks = {0};
    const struct task *task;
    for (size_t index = 0;
         (task = timeline_next_task(&cycles->open.pass->timeline, &index)) != NULL;)
        if (open_cycle_of(&cycles->open, task))
            APPEND(tasks) = task;
    if (tasks.len > 1)
        qsort(tasks.at, tasks.len, sizeof *tasks.at, by_tid);
    for (size_t i = 0; i < tasks.len; i++)
        cycles->end_last(cycles->source, tasks.at[i], false);
    free(tasks.at);
}

void cycles_join(struct cycles *cycles, struct pass *pass)
{
    const enum cycle_source source = cycles->options.source;
    const bool has_waker = cycles->options.waker.len > 0;
    if (source == NO_CYCLES)
        return;
    if (!has_waker && !cycles->timers)
        pass_add(pass, timers_stage(cycles->timers = &cycles->own_timers, pass));
    if (has_waker && !cycles->history)
        pass_add(pass, history_stage(cycles->history = &cycles->own_history, KEEP_PRESENT));
    pass_add(pass, open_cycles_stage(&cycles->open, pass, cycles->take, cycles->context));
    pass_add(pass, source == BY_TIMER   ? by_timer_stage(cycles)
                   : source == BY_WAKER ? by_waker_stage(cycles)
                                        : by_mark_stage(cycles));
    pass_add(pass, (struct stage){cycles, .changes = TASK_ENDED, .on_change = on_task_end,
                                  .on_end = on_end});
}
