/* Parsing the kernel's format texts. */
#include "bin/trace/formats.h"

bool number_after(struct slice text, const char *label, uint64_t *value)
{
    const char *at = slice_find(text, slice_of(label));
    return at && take_literal(&at, label) && take_number(&at, value) && at <= slice_end(text);
}

/* The name in "field:char comm[16]; offset:8; ..." or "field:__data_loc char[] comm; ..." */
static struct slice declared_name(struct slice line)
{
    const char *stop = memchr(line.at, ';', line.len), *start = stop;
    if (!stop || !slice_starts(slice_trim(line), SLICE("field:")))
        return SLICE("");
    while (start > line.at && start[-1] != ' ')
        start--;
    return slice_between(start, scan_near(start, stop, '['));
}

/* The line that describes the field, or else an empty one. */
static struct slice find_field(struct slice text, struct slice name)
{
    for (const char *at = text.at, *end = slice_end(text); at < end;) {
        const struct slice line = slice_between(at, scan_near(at, end, '\n'));
        if (slice_equal(declared_name(line), name))
            return line;
        at = slice_end(line) + 1;
    }
    return SLICE("");
}

static bool read_field(struct slice line, bool is_text, struct raw_field *field)
{
    uint64_t offset = 0, size = 0;
    if (!number_after(line, "offset:", &offset) || !number_after(line, "size:", &size) ||
        offset > UINT16_MAX || size > UINT16_MAX)
        return false;
    *field = (struct raw_field){(uint16_t)offset, (uint16_t)size,
                                slice_find(line, SLICE("__data_loc")) != NULL};
    if (is_text)
        return !field->located || size == 4;
    return size == 4 || size == 8;
}

bool formats_read_header_page(struct formats *formats, struct slice text)
{
    const struct slice data = find_field(text, SLICE("data"));
    struct raw_field commit;
    uint64_t offset = 0, size = 0;
    if (!read_field(find_field(text, SLICE("commit")), false, &commit) ||
        !number_after(data, "offset:", &offset) || !number_after(data, "size:", &size) ||
        offset < 8U + commit.size || offset > 64 || size > INT32_MAX)
        return false;
    formats->long_size = commit.size;
    formats->page_data_at = (size_t)offset;
    formats->page_size = (size_t)(offset + size);
    return true;
}

/* Of one of a task's three fields, which follow one another in a format's array. */
static bool has_usual_place(const struct field *field, const struct raw_field *raw)
{
    return field->type == FIELD_COMM
               ? !raw->located && raw->size == COMM_MOST + 1
               : raw->size == 4 && raw->offset == raw[-1].offset + raw[-1].size;
}

bool formats_read_event(struct formats *formats, struct slice text)
{
    const char *at = text.at;
    const enum event_kind kind =
        take_literal(&at, "name: ") ? take_tracepoint_name(&at, formats->classes) : EVENT_OTHER;
    if (kind == EVENT_OTHER || at >= slice_end(text) || *at != '\n')
        return true;
    struct format format = {
        .kind = kind, .order = formats->order, .size = 8}; /* the common fields */
    bool is_usual = format.order == NATIVE && kind_is(kind, TIMELINE_CLASSES);
    for (size_t i = 0; i < MOST_FIELDS && tracepoint_rows[kind].fields[i].type != FIELD_NONE; i++) {
        const struct field *field = &tracepoint_rows[kind].fields[i];
        struct raw_field *raw = &format.fields[i];
        if (!read_field(find_field(text, field_name(field)), field_is_text(field), raw)) {
            if (field->type != FIELD_MODE)
                return false;
            *raw = (struct raw_field){0};
        }
        if (is_usual && is_usually_fixed(kind, field) && !has_usual_place(field, raw))
            is_usual = false;
        if ((size_t)raw->offset + raw->size > format.size)
            format.size = (size_t)raw->offset + raw->size;
        /* Of a number that is not long, the lower half will do. */
        if (raw->size == 8 && formats->order == BIG && !field_is_text(field) &&
            !field_is_long(field))
            raw->offset += 4;
    }
    if (!number_after(text, "\nID: ", &format.id))
        return false;
    /* Before Linux 4.14. Since then 64 is a thread that is parked. */
    if (kind == EVENT_SWITCH && slice_find(text, SLICE("{ 64, \"x\" }")))
        format.dead_state = 64;
    if (is_usual && format.dead_state == 0)
        format.quick_as = kind_is(kind, CLASS_WAKE) ? EVENT_WAKING : kind;
    formats->of_kind[kind] = format;
    return true;
}

/* The block of formats in a trace.dat or a perf.data. */

struct tracing_start tracing_read_start(struct cursor *cursor)
{
    struct tracing_start start = {0};
    if (!slice_equal(cursor_bytes(cursor, strlen(TRACING_MAGIC)), SLICE(TRACING_MAGIC)))
        cursor->failed = true;
    const char *version = cursor_string(cursor).at;
    take_number(&version, &start.version);
    cursor->order = cursor_number(cursor, 1) ? BIG : LITTLE;
    /* The size of the recorder's long. header_page gives the kernel's. */
    cursor_skip(cursor, 1);
    start.page_size = cursor_number(cursor, 4);
    return start;
}

void tracing_read_headers(struct cursor *cursor, struct formats *formats)
{
    cursor_string(cursor);
    /* A perf.data has no pages, so it is for their reader to mind if this fails. */
    formats_read_header_page(formats, cursor_bytes(cursor, cursor_number(cursor, 8)));
    cursor_string(cursor);
    cursor_skip(cursor, cursor_number(cursor, 8));
}

/* A count of formats, and those. They are passed over if `formats` is NULL. */
static void read_events(struct cursor *cursor, struct formats *formats)
{
    for (uint64_t count = cursor_number(cursor, 4); count > 0 && !cursor->failed; count--) {
        const uint64_t size = cursor_number(cursor, 8);
        if (!formats)
            cursor_skip(cursor, size);
        else if (!formats_read_event(formats, cursor_bytes(cursor, size)))
            cursor->failed = true;
    }
}

void tracing_read_ftrace_events(struct cursor *cursor, struct formats *formats)
{
    read_events(cursor, formats->classes & CLASS_MARK ? formats : NULL);
}

void tracing_read_systems(struct cursor *cursor, struct formats *formats)
{
    for (uint64_t count = cursor_number(cursor, 4); count > 0 && !cursor->failed; count--) {
        const struct slice system = cursor_string(cursor);
        bool wanted = false;
        for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
            wanted |= kind_is(kind, formats->classes) &&
                      slice_equal(system, tracepoint_rows[kind].system);
        read_events(cursor, wanted ? formats : NULL);
    }
}
