/* Choosing the source of cycles, and joining it to the pass with the stages that it needs. */
#include "bin/cycle/cycles.h"

bool cycles_option(struct cycle_options *options, const char *option)
{
    const enum cycle_source source = option_is(option, "--cycles")  ? BY_TIMER
                                     : option_is(option, "--waker") ? BY_WAKER
                                                                    : NO_CYCLES;
    if (source == NO_CYCLES)
        return false;
    if (options->source != NO_CYCLES && options->source != source)
        report_usage("--cycles and --waker do not go together");
    if (source == BY_WAKER && *optarg == '\0')
        report_usage("--waker takes a part of a task's name:tid, or of an interrupt's name");
    *options = (struct cycle_options){source, slice_of(source == BY_TIMER ? "" : optarg)};
    return true;
}

void cycles_join(struct cycles *cycles, struct pass *pass)
{
    const enum cycle_source source = cycles->options.source;
    if (source == NO_CYCLES)
        return;
    if (source == BY_TIMER && !cycles->timers)
        pass_add(pass, timers_stage(cycles->timers = &cycles->own_timers, pass));
    if (source == BY_WAKER && !cycles->history)
        pass_add(pass, history_stage(cycles->history = &cycles->own_history, KEEP_PRESENT));
    pass_add(pass, open_cycles_stage(&cycles->open, pass, cycles->take, cycles->context));
    pass_add(pass, source == BY_TIMER ? by_timer_stage(cycles) : by_waker_stage(cycles));
}
