/* Choosing the reader of a scheduler trace. */
#include "bin/sched/read.h"

#include "common/sniff.h"

bool sched_read(struct sched_timeline *timeline, struct input *input, const char *path)
{
    static const char lacks[] = "no sched_switch event";
    static const char remedy[] = "record with perf sched record, or enable sched_switch and "
                                 "sched_waking in tracefs or trace-cmd";
    if (!input_open(input, path))
        return false;
    if (sched_is_perf_data(input)) {
        sched_read_perf_data(timeline, input);
        if (!timeline->has_switches)
            input_fail(input, 0, "%s in this perf.data; %s", lacks, remedy);
    } else if (sniff_lines(input)) {
        sched_read_text(timeline, input);
        if (!timeline->has_switches)
            sniff_refuse(input, 0, lacks, remedy);
    }
    input_close(input);
    return timeline->has_switches;
}
