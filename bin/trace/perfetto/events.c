/* The events of a Perfetto trace: each CPU's bundles, merged by time, and their losses. */
#include "bin/trace/merge.h"
#include "bin/trace/perfetto/bundle.h"
#include "bin/trace/perfetto/perfetto.h"
#include "bin/trace/readers.h"
#include "bin/trace/seekable.h"

#include <inttypes.h>

/* One CPU, at its next event. */
struct stream {
    struct bundle bundle;
    struct buffer bytes;
    uint64_t offset;   /* of those, for messages */
    size_t taken;      /* of its bundles */
    uint64_t last_end; /* the time of its last event, or 0 */
    bool is_loss_due;
    /* The task that it last switched to, if that is known. */
    bool knows_task;
    struct subject task;
    char name[TASK_NAME_MOST + SLACK];
};

struct reader {
    struct input *input;
    struct sink *sink;
    struct survey survey;
    ARRAY(struct stream *) streams; /* by CPU */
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
    struct stream *stream = reader->streams.at[cpu];
    stream->is_loss_due = stream->knows_task = false;
    reader->switched.len = 0;
    if (time >= reader->survey.first_time)
        sink_put(reader->sink, &(struct event){.kind = EVENT_LOSS, .cpu = cpu, .time = time});
}

/* Moves to the CPU's next bundle that has events. False if there is none. */
static bool turn_bundle(struct reader *reader, uint32_t cpu)
{
    struct stream *stream = reader->streams.at[cpu];
    struct bundle *bundle = &stream->bundle;
    const struct survey_cpu *surveyed = &reader->survey.cpus.at[cpu];
    do {
        const bool has_more = stream->taken < surveyed->bundles.len;
        const struct bundle_place place =
            has_more
                ? surveyed->bundles.at[stream->taken++]
                : (struct bundle_place){.follows_drop = reader->survey.drops > surveyed->drops};
        stream->is_loss_due |= place.follows_drop && !reader->survey.has_previous_ends;
        if (!has_more)
            return false;
        stream->offset = place.offset;
        stream->bytes.len = input_read_at(reader->input, place.offset,
                                          RESERVE(stream->bytes, place.len + SLACK), place.len);
        if (stream->bytes.len < place.len || !bundle_open(bundle, buffer_slice(&stream->bytes)))
            return fail_at(reader, place.offset,
                           stream->bytes.len < place.len ? "it shrank while it was read"
                                                         : bundle->fault);
        stream->is_loss_due |= bundle->has_loss ||
                               (bundle->has_previous_end && stream->last_end > 0 &&
                                bundle->previous_end != stream->last_end) ||
                               (bundle->has_parse_error && bundle_time(bundle) == UINT64_MAX);
    } while (bundle_time(bundle) == UINT64_MAX);
    return true;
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
           (cpu >= reader->streams.len || !reader->streams.at[cpu] ||
            !reader->streams.at[cpu]->knows_task) &&
           !(*switched_byte(reader, tid) >> tid % 8 & 1);
}

static inline void put_event(struct reader *reader, struct stream *stream, enum bundle_form form)
{
    const struct event *event = &reader->event;
    const struct subject *renamed = &event->wake.task;
    if (event->time < reader->survey.first_time || event->time > reader->survey.last_time)
        return;
    if (event->kind == EVENT_SWITCH)
        put_switch(reader, stream, form == FORM_COMPACT_SWITCH);
    else if (event->kind != EVENT_OTHER && !may_wake_runner(reader, event))
        sink_put(reader->sink, event);
    else if (form == FORM_RENAME && renamed->name.len <= TASK_NAME_MOST &&
             (renamed->tid == 0 || renamed->tid == stream->task.tid))
        set_name(stream, renamed->name);
}

static inline bool hand_on(void *context, uint64_t run, uint64_t *time, uint64_t rival)
{
    (void)rival;
    struct reader *reader = context;
    const uint32_t cpu = (uint32_t)run;
    struct stream *stream = reader->streams.at[cpu];
    struct bundle *bundle = &stream->bundle;
    /* Damage stops every CPU at once, since the others' delays would be false without that one. */
    if (reader->stopped)
        return false;
    const enum bundle_form form = bundle_read(bundle, reader->sink->classes, &reader->event);
    if (bundle->fault)
        return fail_at(reader, stream->offset, bundle->fault);
    reader->event.cpu = cpu;
    *time = bundle_time(bundle);
    /* A parse error has dropped events somewhere in its bundle. */
    if (stream->is_loss_due || (*time == UINT64_MAX && bundle->has_parse_error))
        put_loss(reader, cpu, reader->event.time);
    put_event(reader, stream, form);
    if (*time < UINT64_MAX)
        return true;
    stream->last_end = reader->event.time;
    const bool has_more = turn_bundle(reader, cpu);
    *time = bundle_time(bundle);
    return has_more;
}

static void merge_streams(struct reader *reader)
{
    const struct survey *survey = &reader->survey;
    merge_heap heap = {0};
    for (uint32_t cpu = 0; cpu < survey->cpus.len; cpu++) {
        if (survey->cpus.at[cpu].bundles.len == 0)
            continue;
        struct stream *stream = *ITEM(reader->streams, cpu) = allocate(1, sizeof *stream);
        if (!reader->stopped && turn_bundle(reader, cpu))
            merge_add(&heap, (struct merge_entry){bundle_time(&stream->bundle), cpu});
    }
    merge_until(&heap, UINT64_MAX, hand_on, reader);
    free(heap.at);
    for (uint32_t cpu = 0; cpu < reader->streams.len; cpu++) {
        struct stream *stream = reader->streams.at[cpu];
        if (!stream)
            continue;
        if (stream->is_loss_due)
            put_loss(reader, cpu,
                     reader->event.time > survey->first_time ? reader->event.time
                                                             : survey->first_time);
        bundle_free(&stream->bundle);
        free(stream->bytes.at);
        free(stream);
    }
}

void trace_read_perfetto(struct input *input, struct sink *sink)
{
    struct reader reader = {.input = input, .sink = sink};
    sink->is_perfetto = true;
    if (survey_trace(input, &reader.survey))
        merge_streams(&reader);
    if (reader.survey.fault)
        fail_at(&reader, reader.survey.end, reader.survey.fault);
    for (size_t cpu = 0; cpu < reader.survey.cpus.len; cpu++)
        free(reader.survey.cpus.at[cpu].bundles.at);
    free(reader.survey.cpus.at);
    free(reader.streams.at);
    free(reader.switched.at);
}
