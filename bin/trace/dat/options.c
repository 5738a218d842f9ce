/* The options of a trace.dat: its buffers and their CPUs, its clock, and its dropped events. */
#include "bin/trace/dat/options.h"

#include <stdio.h>

enum option {
    OPTION_DONE = 0,
    OPTION_DATE = 1,
    OPTION_CPUSTAT = 2,
    OPTION_BUFFER = 3,
    OPTION_TRACECLOCK = 4,
    OPTION_OFFSET = 7,
    OPTION_TSC2NSEC = 14,
    OPTION_HEADER_INFO = 16,
    OPTION_FTRACE_EVENTS = 17,
    OPTION_EVENT_FORMATS = 18,
    OPTION_BUFFER_TEXT = 22,
};

bool dat_refuse(struct dat_headers *headers, const char *cause)
{
    return input_fail(headers->dat->input, 0, "cannot read this trace.dat: %s", cause);
}

/* Whether it counts nanoseconds. Old files name none, which means the local one. */
static bool is_time(struct slice clock)
{
    static const char *const times[] = {"",     "local",    "global", "perf",
                                        "mono", "mono_raw", "boot",   "tai"};
    for (size_t i = 0; i < COUNT(times); i++)
        if (slice_equal(clock, slice_of(times[i])))
            return true;
    return false;
}

void dat_note_clock(char counter[DAT_CLOCK_ROOM], struct slice clock)
{
    if (!is_time(clock))
        snprintf(counter, DAT_CLOCK_ROOM, "%.*s", SHOWN(clock));
}

void dat_add_cpu(struct dat_headers *headers, struct cursor *cursor, uint64_t number,
                 uint32_t buffer, uint64_t page_size)
{
    struct dat *dat = headers->dat;
    const uint64_t offset = cursor_number(cursor, 8), size = cursor_number(cursor, 8);
    if (size == 0 || !cursor_check(&headers->file, offset, size))
        return;
    dat->data_size += size;
    /* CPUs cannot share their data, so all of it fits in the file. */
    if (number >= CPU_LIMIT)
        cursor->failed = !dat_refuse(headers, CPU_LIMIT_PASSED);
    else if (dat->cpus.len == CPU_LIMIT || page_size < 64 || page_size > DAT_PAGE_LIMIT ||
             dat->data_size > dat->input->size)
        cursor->failed = true;
    else
        APPEND(dat->cpus) = (struct dat_cpu){.number = (uint32_t)number,
                                             .buffer = buffer,
                                             .page_size = (size_t)page_size,
                                             .offset = offset,
                                             .size = size,
                                             .next = offset,
                                             .page_offset = offset};
}

static struct dat_instance *instance_named(struct dat_headers *headers, struct slice name)
{
    return map_get_named(&headers->instances, name, sizeof(struct dat_instance));
}

static void read_buffer_option(struct dat_headers *headers, struct cursor *cursor)
{
    const uint32_t buffer = (uint32_t)headers->buffers.len;
    const size_t known = headers->dat->cpus.len;
    APPEND(headers->buffers) = cursor_number(cursor, 8);
    cursor->failed |= buffer == DAT_MOST_PARTS;
    instance_named(headers, cursor_string(cursor))->buffer = buffer;
    if (headers->start.version == 6)
        return;
    char counter[DAT_CLOCK_ROOM] = "";
    dat_note_clock(counter, cursor_string(cursor));
    const uint64_t page_size = cursor_number(cursor, 4);
    for (uint64_t count = cursor_number(cursor, 4); count > 0 && !cursor->failed; count--)
        dat_add_cpu(headers, cursor, cursor_number(cursor, 4), buffer, page_size);
    if (*counter && headers->dat->cpus.len > known)
        memcpy(headers->counter, counter, sizeof counter);
}

/* In decimal, or in hex after 0x. */
static uint64_t read_signed_text(struct cursor *cursor)
{
    const char *text = cursor_string(cursor).at;
    const bool negative = take_literal(&text, "-");
    uint64_t value = 0;
    if (take_literal(&text, "0x"))
        take_hex(&text, 16, &value);
    else
        take_number(&text, &value);
    return negative ? -value : value;
}

/* "CPU: 1 ... dropped events: 7", or "Buffer: NAME" before those of an instance. */
static void read_statistics(struct dat_headers *headers, struct slice text)
{
    const char *name = slice_find(text, SLICE("Buffer: "));
    uint64_t cpu = NO_CPU, count = 0;
    number_after(text, "CPU: ", &cpu);
    if (name && take_literal(&name, "Buffer: "))
        headers->stated =
            instance_named(headers, slice_between(name, scan_near(name, slice_end(text), '\n')));
    if (!number_after(text, "dropped events: ", &count) || count == 0)
        return;
    APPEND(headers->dat->drops) =
        (struct dat_loss){cpu < CPU_LIMIT ? (uint32_t)cpu : NO_CPU, 0, count};
    APPEND(headers->dropping) = headers->stated;
}

static void read_option(struct dat_headers *headers, struct cursor *cursor, uint64_t option)
{
    struct dat *dat = headers->dat;
    if (option == OPTION_DATE) {
        dat->time_offset += 1000 * read_signed_text(cursor);
    } else if (option == OPTION_OFFSET) {
        dat->time_offset += read_signed_text(cursor);
    } else if (option == OPTION_CPUSTAT) {
        read_statistics(headers, cursor_bytes(cursor, cursor->left));
    } else if (option == OPTION_BUFFER) {
        read_buffer_option(headers, cursor);
    } else if (option == OPTION_TSC2NSEC) {
        dat->multiplier = cursor_number(cursor, 4);
        dat->shift = cursor_number(cursor, 4);
        cursor->failed |= dat->shift > 32;
    } else if (option == OPTION_HEADER_INFO) {
        headers->header_info = cursor_number(cursor, 8);
    } else if (option == OPTION_FTRACE_EVENTS) {
        headers->ftrace_events = cursor_number(cursor, 8);
    } else if (option == OPTION_EVENT_FORMATS) {
        headers->event_formats = cursor_number(cursor, 8);
    }
    headers->has_clock_texts |= option == OPTION_TRACECLOCK;
    headers->has_latency_text |= option == OPTION_BUFFER_TEXT;
}

void dat_read_options(struct dat_headers *headers, struct cursor *cursor)
{
    for (uint64_t option; (option = cursor_number(cursor, 2)) != OPTION_DONE;) {
        const uint64_t size = cursor_number(cursor, 4), left = cursor->left;
        cursor->failed |= size > left;
        cursor->left = size;
        read_option(headers, cursor, option);
        cursor_skip(cursor, cursor->left);
        cursor->left = left - size;
    }
}

void dat_finish_options(struct dat_headers *headers)
{
    struct dat *dat = headers->dat;
    /* The top level is buffer 0 in version 6, and has an empty name in version 7. */
    for (size_t i = 0; i < dat->drops.len; i++)
        dat->drops.at[i].buffer =
            (headers->dropping.at[i] ? headers->dropping.at[i] : instance_named(headers, SLICE("")))
                ->buffer;
    free(headers->dropping.at);
    map_clear(&headers->instances);
}
