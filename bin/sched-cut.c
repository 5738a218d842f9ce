/* sched-cut: writes a recording of the scheduler, or a stretch of it, as the kernel's text. */
#include "bin/trace/readers.h"
#include "bin/trace/text/writer.h"
#include "common/options.h"

static const char help[] =
    "usage: sched-cut [--from SECONDS] [--to SECONDS] [file]\n"
    "Write a recording of the scheduler, or a stretch of it, as the kernel's text.\n\n"
    "  --from SECONDS    write the events at or after this time of the trace's clock\n"
    "  --to SECONDS      write those before this time\n"
    "\nexample: sched-cut --from 102.9 --to 103.1 trace.dat >spike.txt\n";

struct job {
    struct span span;
    struct text_writer writer;
    bool has_heading;
    /* Events are numbered from 1. These are of the last that was read, and that was in the span. */
    uint64_t count, last_inside;
    ARRAY(uint64_t) sound_until; /* by CPU, its last switch or loss: a gap would begin after it */
    struct event seam;           /* that is due if the span goes on, unless it is EVENT_OTHER */
};

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    for (const char *option; (option = command_option(&command)) != NULL;)
        (option_is(option, "--from") ? span_set_from : span_set_to)(&job->span, optarg);
    span_check(&job->span);
    return command_files(&command, false);
}

static void print_heading(struct job *job)
{
    if (!job->has_heading)
        output_text(SLICE(TEXT_HEADING));
    job->has_heading = true;
}

static void print_event(struct job *job, const struct event *event)
{
    print_heading(job);
    output_commit(text_put_event(&job->writer, output_room(TEXT_LINE_ROOM), event));
}

/* Damage has no time of its own. It is inside if the event before it is. */
static bool is_inside(const struct job *job, const struct event *event)
{
    if (!kind_is(event->kind, CLASS_DAMAGE))
        return span_holds(&job->span, event->time);
    return job->count > 1 ? job->last_inside == job->count - 1 : job->span.from == 0;
}

/* A loss stands at the end of its gap, which may be long after the span. */
static bool reaches_inside(struct job *job, const struct event *loss)
{
    return (loss->cpu != NO_CPU ? *ITEM(job->sound_until, loss->cpu) : 0) < job->last_inside;
}

static void on_event(void *context, const struct event *event)
{
    struct job *job = context;
    job->count++;
    if (is_inside(job, event)) {
        if (job->seam.kind == EVENT_SEAM)
            print_event(job, &job->seam);
        job->seam.kind = EVENT_OTHER;
        job->last_inside = job->count;
        print_event(job, event);
    } else if (event->kind == EVENT_LOSS && reaches_inside(job, event)) {
        print_event(job, event);
    } else {
        text_pass_over(&job->writer, event);
        if (event->kind == EVENT_SEAM && job->last_inside > 0)
            job->seam = *event;
    }
    if (event->kind == EVENT_SWITCH || (event->kind == EVENT_LOSS && event->cpu != NO_CPU))
        *ITEM(job->sound_until, event->cpu) = job->count;
}

static void cut_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct sink sink = {
        .classes = ALL_CLASSES, .wants_flags = true, .context = job, .on_event = on_event};
    if (!trace_read(input, &sink) || job->last_inside > 0)
        return;
    print_heading(job);
    report_note((struct place){input->name, 0},
                "no event lies between --from and --to; they take the trace's own clock, as "
                "\"max at\" does");
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-cut");
    trace_each(read_options(&job, argc, argv), cut_trace, &job);
    program_finish();
}
