/* The tracepoint formats of a perf.data: finding the five events' among them. */
#include "bin/sched/perf-formats.h"

/* The fields that each kind of event must have. */
#define WAKE_FIELDS \
    { \
        "comm", "pid", "prio", [FIELD_TARGET_CPU] = "target_cpu" \
    }
static const char *const field_names[SCHED_LOSS][FIELD_NAMES] = {
    [SCHED_SWITCH] = {"prev_comm", "prev_pid", "prev_prio", "next_comm", "next_pid", "next_prio",
                      "prev_state"},
    [SCHED_WAKING] = WAKE_FIELDS,
    [SCHED_WAKEUP] = WAKE_FIELDS,
    [SCHED_WAKEUP_NEW] = WAKE_FIELDS,
    [SCHED_STAT_RUNTIME] = {"comm", "pid", [FIELD_RUNTIME] = "runtime"},
};

static COLD bool number_after(struct slice text, const char *key, uint64_t *value)
{
    const char *at = slice_find(text, slice_of(key));
    return at && take_literal(&at, key) && take_number(&at, value) && at <= slice_end(text);
}

/* "field:char comm[16]; offset:8; size:16;" or "field:__data_loc char[] comm; ..." */
static COLD bool parse_field(struct slice line, const char *name, struct perf_field *field)
{
    const char *stop = memchr(line.at, ';', line.len);
    uint64_t offset = 0, size = 0;
    if (!stop || !slice_starts(slice_trim(line), SLICE("field:")))
        return false;
    const char *start = stop;
    while (start > line.at && start[-1] != ' ')
        start--;
    if (!slice_equal(slice_between(start, scan_near(start, stop, '[')), slice_of(name)) ||
        !number_after(line, "offset:", &offset) || !number_after(line, "size:", &size))
        return false;
    *field = (struct perf_field){(uint16_t)offset, (uint16_t)size,
                                 slice_find(line, SLICE("__data_loc")) != NULL};
    return offset <= UINT16_MAX && size <= UINT16_MAX;
}

static bool find_field(struct slice text, const char *name, struct perf_field *field)
{
    for (const char *at = text.at, *end = slice_end(text); at < end;) {
        const struct slice line = slice_between(at, scan_near(at, end, '\n'));
        if (parse_field(line, name, field)) {
            const bool is_text = slice_ends(slice_of(name), SLICE("comm"));
            return is_text ? !field->located || field->size == 4
                           : field->size == 4 || field->size == 8;
        }
        at = slice_end(line) + 1;
    }
    return false;
}

static COLD bool parse_format(struct perf_formats *formats, struct slice text)
{
    const char *at = text.at;
    const enum sched_kind kind = take_literal(&at, "name: ") ? sched_take_kind(&at) : SCHED_OTHER;
    if (kind == SCHED_OTHER || at >= slice_end(text) || *at != '\n')
        return true;
    struct perf_format format = {.known = true};
    for (size_t i = 0; i < FIELD_NAMES; i++) {
        const struct perf_field *field = &format.fields[i];
        if (field_names[kind][i] && !find_field(text, field_names[kind][i], &format.fields[i]))
            return false;
        if ((size_t)field->offset + field->size > format.size)
            format.size = (size_t)field->offset + field->size;
    }
    if (!number_after(text, "\nID: ", &format.id))
        return false;
    formats->of_kind[kind] = format;
    return true;
}

/* The part of the tracing data that is yet to be read. */
struct section {
    struct input *input;
    uint64_t left;
    enum byte_order order;
};

static bool take_bytes(struct section *section, uint64_t len, struct slice *bytes)
{
    if (len > section->left || len > INPUT_LIMIT || !input_need(section->input, (size_t)len))
        return false;
    *bytes = (struct slice){section->input->at, (size_t)len};
    section->input->at += len;
    section->left -= len;
    return true;
}

/* Moves past a string and its NUL, and tells whether it is `wanted`. */
static bool take_string(struct section *section, const char *wanted, bool *matches)
{
    struct slice byte;
    for (*matches = true; take_bytes(section, 1, &byte); wanted += *matches) {
        *matches &= *byte.at == *wanted;
        if (*byte.at == '\0')
            return true;
    }
    return false;
}

/* A 64-bit size, and that many bytes. */
static bool take_file(struct section *section, struct slice *text)
{
    return take_bytes(section, 8, text) &&
           take_bytes(section, load64(text->at, section->order), text);
}

/* A 32-bit count of formats, and those. They are passed over if `formats` is NULL. */
static bool take_formats(struct section *section, struct perf_formats *formats)
{
    struct slice bytes;
    if (!take_bytes(section, 4, &bytes))
        return false;
    for (uint32_t count = load32(bytes.at, section->order); count > 0; count--)
        if (!take_file(section, &bytes) || (formats && !parse_format(formats, bytes)))
            return false;
    return true;
}

bool perf_read_formats(struct perf_formats *formats, struct input *input, uint64_t size)
{
    struct section section = {input, size, LITTLE};
    struct slice bytes;
    bool matches = false;
    /* The magic and the version; then the byte order, the size of a long and that of a page. */
    if (!take_bytes(&section, 10, &bytes) || !slice_equal(bytes, SLICE("\x17\x08\x44tracing")) ||
        !take_string(&section, "", &matches) || !take_bytes(&section, 6, &bytes))
        return false;
    section.order = *bytes.at ? BIG : LITTLE;
    /* header_page and header_event, ftrace's own formats, and the count of systems. */
    for (int header = 0; header < 2; header++)
        if (!take_string(&section, "", &matches) || !take_file(&section, &bytes))
            return false;
    if (!take_formats(&section, NULL) || !take_bytes(&section, 4, &bytes))
        return false;
    for (uint32_t systems = load32(bytes.at, section.order); systems > 0; systems--)
        if (!take_string(&section, "sched", &matches) ||
            !take_formats(&section, matches ? formats : NULL))
            return false;
    return input_skip(input, section.left);
}

enum sched_kind perf_kind_of(const struct perf_formats *formats, uint64_t id)
{
    for (enum sched_kind kind = 0; kind < SCHED_LOSS; kind++)
        if (formats->of_kind[kind].known && formats->of_kind[kind].id == id)
            return kind;
    return SCHED_OTHER;
}
