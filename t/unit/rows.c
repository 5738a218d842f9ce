/*
 * rows [queued]: makes up two events for each row of the table of tracepoints, with another value
 * in every field, and writes them as text. With an argument, they pass through a queue first.
 */
#include "bin/trace/queue.h"
#include "bin/trace/text/writer.h"
#include "bin/trace/tracepoints.h"
#include "common/output.h"
#include "common/program.h"

static struct event make_event(enum event_kind kind, uint32_t round)
{
    static const char letters[SLACK] = "abcdefghijklmnopqrstuvwxyz";
    struct event event = {.kind = kind, .cpu = 3, .time = 1000 * round + kind};
    for (uint32_t i = 0; i < MOST_FIELDS; i++) {
        const struct field *field = &tracepoint_rows[kind].fields[i];
        const uint64_t value = 100 * round + 10 + i;
        if (field_is_text(field))
            *(struct slice *)field_in(&event, field) = (struct slice){letters + i + round, 4};
        else if (field->type == FIELD_STATE || field->type == FIELD_HANDLED)
            field_set(&event, field, round - 1);
        else if (field->type == FIELD_MODE)
            field_set(&event, field, round);
        else if (field->type != FIELD_NONE)
            field_set(&event, field, field_is_long(field) ? value << 32 * (round - 1) : value);
    }
    return event;
}

static void print_event(struct text_writer *writer, const struct event *event)
{
    output_commit(text_put_event(writer, output_room(TEXT_LINE_ROOM), event));
}

int main(int argc, char **argv)
{
    static struct queue queue;
    static struct text_writer writer;
    program_start(*argv);
    for (uint32_t round = 1; round <= 2; round++) {
        for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
            const struct event event = make_event(kind, round);
            if (tracepoint_rows[kind].name.len > 0 && argc > 1)
                queue_add(&queue, &event);
            else if (tracepoint_rows[kind].name.len > 0)
                print_event(&writer, &event);
        }
    }
    for (struct queue_position position = {0}; position.word < queue.words.len;) {
        struct event event;
        memset(&event, 0x5a, sizeof event);
        queue_read(&queue, &position, &event);
        print_event(&writer, &event);
    }
    program_finish();
}
