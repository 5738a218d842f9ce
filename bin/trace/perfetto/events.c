/* The events of a Perfetto trace: each CPU's bundles, merged by time, and their losses. */
#include "bin/trace/merge.h"
#include "bin/trace/perfetto/bundle.h"
#include "bin/trace/perfetto/perfetto.h"
#include "bin/trace/readers.h"
#include "bin/trace/seekable.h"

#include <inttypes.h>
#include <stdio.h>

/* A bundle, at its next event. Most tools write one at a time for each CPU, but not all. */
struct open_bundle {
    struct bundle bundle;
    struct buffer bytes;
    bool is_loss_due;
};

/* The task that a CPU last switched to, if that is known. */
struct stream {
    bool knows_task;
    struct subject task;
    char name[TASK_NAME_MOST + SLACK];
};

struct reader {
    struct input *input;
    struct sink *sink;
    struct survey survey;
    struct stream *streams;      /* by CPU */
    struct open_bundle **opened; /* by the bundles' index */
    ARRAY(struct open_bundle *) spare;
    merge_heap heap;
    ARRAY(uint8_t) switched; /* a bit for each tid that was in a switch since the last loss */
    bool stopped;
    struct event event;
};

static COLD bool fail_at(struct reader *reader, uint64_t offset, const char *fault)
{
    reader->stopped = true;
    return reader->input->state != INPUT_STOPPED &&
           input_fail(reader->input, 0,
                      "byte %" PRIu64 ": cannot read this Perfetto trace further: %s", offset,
                      fault);
}

/* A gap that ended before the events that count is no loss. */
static COLD void put_loss(struct reader *reader, uint32_t cpu, uint64_t time)
{
    reader->streams[cpu].knows_task = false;
    reader->switched.len = 0;
    if (time >= reader->survey.first_time)
        sink_put(reader->sink, &(struct event){.kind = EVENT_LOSS, .cpu = cpu, .time = time});
}

static bool shows_loss(const struct survey *survey, struct loss_signs signs)
{
    return signs.is_sure || (signs.follows_drop && !survey->has_previous_ends);
}

static inline void set_name(struct stream *stream, struct slice name)
{
    stream->task.name = slice_between(stream->name, put_bytes(stream->name, name.at, name.len));
}

/* Real tids are below UNNAMED_TID, and any other shares a bit with one of them. */
static inline uint8_t *switched_byte(struct reader *reader, uint32_t tid)
{
    return ITEM(reader->switched, tid % UNNAMED_TID / 8);
}

static inline void put_switch(struct reader *reader, struct stream *stream, bool is_compact)
{
    static const char no_name[SLACK] = "<...>";
    enum { DEAD_BEFORE_4_14 = 64 };
    struct event *event = &reader->event;
    const struct subject *prev = &event->switched.prev, *next = &event->switched.next;
    if (is_compact)
        event->switched.prev =
            stream->knows_task ? stream->task
                               : (struct subject){slice_of(no_name), UNNAMED_TID + event->cpu, 0};
    if ((is_compact && !stream->knows_task) ||
        (event->switched.state == DEAD_BEFORE_4_14 && !reader->survey.has_new_kernel))
        event->switched.state = LEFT_DEAD;
    *switched_byte(reader, prev->tid) |= (uint8_t)((prev->tid < UNNAMED_TID) << prev->tid % 8);
    *switched_byte(reader, next->tid) |= (uint8_t)(1 << next->tid % 8);
    sink_put(reader->sink, event);
    stream->knows_task = true;
    stream->task = *next;
    set_name(stream, next->name);
}

/* If it is not known who runs on the target, it may be this task, which will leave unnamed. */
static inline bool may_wake_runner(struct reader *reader, const struct event *event)
{
    const uint32_t cpu = event->wake.target_cpu, tid = event->wake.task.tid;
    return (event->kind == EVENT_WAKING || event->kind == EVENT_WAKEUP) &&
           reader->survey.is_compact &&
           (cpu >= reader->survey.cpus.len || !reader->streams[cpu].knows_task) &&
           !(*switched_byte(reader, tid) >> tid % 8 & 1);
}

static inline void put_event(struct reader *reader, struct stream *stream, enum bundle_form form)
{
    const struct event *event = &reader->event;
    const struct subject *renamed = &event->switched.prev;
    if (event->time < reader->survey.first_time || event->time > reader->survey.last_time)
        return;
    if (event->kind == EVENT_SWITCH)
        put_switch(reader, stream, form == FORM_COMPACT_SWITCH);
    else if (event->kind != EVENT_OTHER && !may_wake_runner(reader, event))
        sink_put(reader->sink, event);
    else if (form == FORM_RENAME && stream->knows_task &&
             event->switched.next.name.len <= TASK_NAME_MOST &&
             (renamed->tid > 0 ? renamed->tid == stream->task.tid
                               : slice_equal(renamed->name, stream->task.name)))
        set_name(stream, event->switched.next.name);
}

static inline size_t index_of(uint64_t run)
{
    return (size_t)(run % (UINT64_C(1) << RUN_CPU_SHIFT));
}

static inline bool hand_on(void *context, uint64_t run, uint64_t *time, uint64_t rival)
{
    (void)rival;
    struct reader *reader = context;
    const uint32_t cpu = (uint32_t)(run >> RUN_CPU_SHIFT);
    struct open_bundle *open = reader->opened[index_of(run)];
    struct bundle *bundle = &open->bundle;
    /* Damage stops every CPU at once, since the others' delays would be false without that one. */
    if (!reader->stopped) {
        const enum bundle_form form = bundle_read(bundle, reader->sink->classes, &reader->event);
        reader->event.cpu = cpu;
        *time = bundle_time(bundle);
        /* A parse error has dropped events somewhere in its bundle. */
        if (open->is_loss_due || (*time == UINT64_MAX && bundle->has_parse_error))
            put_loss(reader, cpu, reader->event.time);
        open->is_loss_due = false;
        if (bundle->fault)
            fail_at(reader, reader->survey.bundles.at[index_of(run)].offset, bundle->fault);
        else
            put_event(reader, &reader->streams[cpu], form);
    }
    if (*time < UINT64_MAX && !reader->stopped)
        return true;
    APPEND(reader->spare) = open;
    return false;
}

static void open_bundle(struct reader *reader, struct merge_entry start)
{
    const struct bundle_place *place = &reader->survey.bundles.at[index_of(start.run)];
    struct open_bundle *open =
        reader->spare.len > 0 ? reader->spare.at[--reader->spare.len] : allocate(1, sizeof *open);
    reader->opened[index_of(start.run)] = open;
    open->is_loss_due = shows_loss(&reader->survey, place->before);
    open->bytes.len = input_read_at(reader->input, place->offset,
                                    RESERVE(open->bytes, place->len + SLACK), place->len);
    if (open->bytes.len < place->len || !bundle_open(&open->bundle, buffer_slice(&open->bytes)) ||
        bundle_time(&open->bundle) != start.time)
        fail_at(reader, place->offset, "it changed while it was read");
    merge_add(&reader->heap, start);
}

/* A bundle is opened only when its first event is due. */
static void merge_bundles(struct reader *reader)
{
    struct survey *survey = &reader->survey;
    for (merge_heap *starts = &survey->starts;; merge_advance(starts, false, 0)) {
        const bool is_over = starts->len == 0 || reader->stopped;
        if (is_over || starts->at->time > 0)
            merge_until(&reader->heap, is_over ? UINT64_MAX : starts->at->time - 1, hand_on,
                        reader);
        if (is_over)
            break;
        if (index_of(starts->at->run) < survey->bundles.len && !reader->stopped)
            open_bundle(reader, *starts->at);
    }
    for (uint32_t i = 0; i < survey->cpus.len; i++) {
        const struct survey_cpu *cpu = &survey->cpus.at[i];
        struct loss_signs signs = cpu->after;
        signs.follows_drop |= survey->drops > cpu->drops;
        if (cpu->has_bundle && shows_loss(survey, signs))
            put_loss(reader, i,
                     reader->event.time > survey->first_time ? reader->event.time
                                                             : survey->first_time);
    }
}

static void report_early_end(struct reader *reader)
{
    const struct survey *survey = &reader->survey;
    char time[NUMBER_ROOM], extent[2 * NUMBER_ROOM], text[256];
    *put_fixed(time, survey->last_time, 9) = '\0';
    snprintf(extent, sizeof extent,
             survey->last_time > 0 ? "it was read up to %s s" : "no round of the CPUs was whole",
             time);
    if (survey->fault) {
        snprintf(text, sizeof text, survey->is_refused ? "%s" : "%s (%s)", survey->fault, extent);
        fail_at(reader, survey->end, text);
    } else if (survey->was_full) {
        report_note(
            (struct place){reader->input->name, 0},
            "the buffer was full, so the recording stopped early, and %s; give it a larger size_kb",
            extent);
    }
}

void trace_read_perfetto(struct input *input, struct sink *sink)
{
    struct reader reader = {.input = input, .sink = sink};
    struct survey *survey = &reader.survey;
    sink->is_perfetto = true;
    const bool is_read = survey_trace(input, survey);
    reader.streams = allocate(survey->cpus.len, sizeof *reader.streams);
    reader.opened = allocate(survey->bundles.len, sizeof(struct open_bundle *));
    if (is_read)
        merge_bundles(&reader);
    report_early_end(&reader);
    for (size_t i = 0; i < reader.spare.len; i++) {
        bundle_free(&reader.spare.at[i]->bundle);
        free(reader.spare.at[i]->bytes.at);
        free(reader.spare.at[i]);
    }
    free(reader.spare.at);
    free(reader.heap.at);
    free(reader.opened);
    free(reader.streams);
    free(reader.switched.at);
    free(survey->starts.at);
    free(survey->bundles.at);
    free(survey->cpus.at);
}
