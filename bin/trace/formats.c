/* Parsing the kernel's format texts. */
#include "bin/trace/formats.h"

#include "common/scan.h"

/* The fields that each kind of event must have. */
static const char *const field_names[TRACEPOINTS][FIELD_ROLES] = {
    [EVENT_SWITCH] = {"prev_comm", "prev_pid", "prev_prio", "next_comm", "next_pid", "next_prio",
                      "prev_state"},
    [EVENT_WAKING] = {"comm", "pid", "prio", [FIELD_NUMBER] = "target_cpu"},
    [EVENT_WAKEUP] = {"comm", "pid", "prio", [FIELD_NUMBER] = "target_cpu"},
    [EVENT_WAKEUP_NEW] = {"comm", "pid", "prio", [FIELD_NUMBER] = "target_cpu"},
    [EVENT_CHARGE] = {"comm", "pid", [FIELD_NUMBER] = "runtime"},
    [EVENT_MOVE] = {"comm", "pid", "prio", [FIELD_NUMBER] = "dest_cpu"},
    [EVENT_HARD_ENTRY] = {"name", "irq"},
    [EVENT_SOFT_ENTRY] = {[FIELD_NUMBER] = "vec"},
};

static bool number_after(struct slice text, const char *key, uint64_t *value)
{
    const char *at = slice_find(text, slice_of(key));
    return at && take_literal(&at, key) && take_number(&at, value) && at <= slice_end(text);
}

/* The name in "field:char comm[16]; offset:8; ..." or "field:__data_loc char[] comm; ..." */
static struct slice field_name(struct slice line)
{
    const char *stop = memchr(line.at, ';', line.len), *start = stop;
    if (!stop || !slice_starts(slice_trim(line), SLICE("field:")))
        return SLICE("");
    while (start > line.at && start[-1] != ' ')
        start--;
    return slice_between(start, scan_near(start, stop, '['));
}

/* The line that describes the field, or else an empty one. */
static struct slice find_field(struct slice text, const char *name)
{
    for (const char *at = text.at, *end = slice_end(text); at < end;) {
        const struct slice line = slice_between(at, scan_near(at, end, '\n'));
        if (slice_equal(field_name(line), slice_of(name)))
            return line;
        at = slice_end(line) + 1;
    }
    return SLICE("");
}

static bool read_field(struct slice line, enum field_role role, struct field *field)
{
    uint64_t offset = 0, size = 0;
    if (!number_after(line, "offset:", &offset) || !number_after(line, "size:", &size) ||
        offset > UINT16_MAX || size > UINT16_MAX)
        return false;
    *field = (struct field){(uint16_t)offset, (uint16_t)size,
                            slice_find(line, SLICE("__data_loc")) != NULL};
    if (role == FIELD_NAME || role == FIELD_NEXT_NAME)
        return !field->located || size == 4;
    return size == 4 || size == 8;
}

bool formats_read_header_page(struct formats *formats, struct slice text)
{
    const struct slice data = find_field(text, "data");
    struct field commit;
    uint64_t offset = 0, size = 0;
    if (!read_field(find_field(text, "commit"), FIELD_NUMBER, &commit) ||
        !number_after(data, "offset:", &offset) || !number_after(data, "size:", &size) ||
        offset < 8U + commit.size || offset > 64 || size > INT32_MAX)
        return false;
    formats->long_size = commit.size;
    formats->page_data_at = (size_t)offset;
    formats->page_size = (size_t)(offset + size);
    return true;
}

bool formats_read_event(struct formats *formats, struct slice text)
{
    const char *at = text.at;
    const enum event_kind kind = take_literal(&at, "name: ")
                                     ? take_tracepoint_name(&at, formats->wants_causes)
                                     : EVENT_OTHER;
    if (kind == EVENT_OTHER || at >= slice_end(text) || *at != '\n')
        return true;
    struct format format = {.known = true, .size = 8}; /* the common fields */
    for (enum field_role role = 0; role < FIELD_ROLES; role++) {
        struct field *field = &format.fields[role];
        if (field_names[kind][role] &&
            !read_field(find_field(text, field_names[kind][role]), role, field))
            return false;
        if ((size_t)field->offset + field->size > format.size)
            format.size = (size_t)field->offset + field->size;
        /* Of a pid or a priority, the lower half will do. */
        if (field->size == 8 && formats->order == BIG && role != FIELD_NUMBER &&
            role != FIELD_NAME && role != FIELD_NEXT_NAME)
            field->offset += 4;
    }
    if (!number_after(text, "\nID: ", &format.id))
        return false;
    formats->of_kind[kind] = format;
    return true;
}
