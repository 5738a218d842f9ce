/*
 * events FILE: prints the class, the CPU, the time and every field of each event, as the readers
 * give them.
 */
#include "bin/trace/readers.h"
#include "common/output.h"

#include <inttypes.h>

static void print_event(void *context, const struct event *event)
{
    const struct tracepoint *row = &tracepoint_rows[event->kind];
    (void)context;
    output_format("%s %u %" PRIu32 " %" PRIu64, row->name.at ? row->name.at : "",
                  (unsigned)row->of_class, event->cpu, event->time);
    for (const struct field *field = row->fields;
         field < row->fields + MOST_FIELDS && field->type != FIELD_NONE; field++) {
        const void *value = (const char *)event + field->member;
        output_text(field->label);
        if (field_is_text(field))
            output_text(*(const struct slice *)value);
        else
            output_format("%" PRIu64, field_is_long(field) ? *(const uint64_t *)value
                                                           : *(const uint32_t *)value);
    }
    output_byte('\n');
}

static void print_events(void *context, struct input *input)
{
    trace_read(input, context);
}

int main(int argc, char **argv)
{
    struct sink sink = {.classes = ALL_CLASSES, .on_event = print_event};
    program_start("events");
    if (argc == 2)
        trace_each((const char *[]){argv[1], NULL}, print_events, &sink);
    program_finish();
}
