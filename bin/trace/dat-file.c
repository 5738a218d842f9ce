/*
 * The headers of a trace.dat. Version 6 has its parts in a row; version 7 has a chain of options
 * that point to sections. No size or offset in either is trusted.
 */
#include "bin/trace/dat-file.h"

#include "bin/trace/input-file.h"
#include "bin/trace/tracing-data.h"
#include "common/map.h"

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
    OPTION_EVENT_FORMATS = 18,
    OPTION_BUFFER_TEXT = 22,
};

enum { SECTION_HEADER_SIZE = 16, SECTION_COMPRESSED = 1, CLOCK_ROOM = 64 };

struct instance {
    struct slice name;
    uint32_t buffer;
};

struct headers {
    struct dat *dat;
    struct tracing_start start;
    struct cursor file;
    uint64_t offset; /* of the part that is being read, for messages */
    uint64_t header_info, event_formats;
    /* By number: where version 6 has the buffer's table of CPUs, and version 7 its section. */
    ARRAY(uint64_t) buffers;
    /* Of struct instance. The texts of statistics may name one before its option does. */
    struct map instances;
    const struct instance *stated;           /* whose statistics follow; NULL for the top level's */
    ARRAY(const struct instance *) dropping; /* whose each of dat->drops is */
    bool has_clock_texts, has_latency_text;
    char counter[CLOCK_ROOM]; /* a clock that is no time, if a buffer with pages has one */
    /* The section at hand, if it was compressed. */
    struct buffer unpacked;
    uint64_t unpacked_size;
    struct input unpacked_input;
};

static bool refuse(struct headers *headers, const char *cause)
{
    return input_fail(headers->dat->input, 0, "cannot read this trace.dat: %s", cause);
}

static bool is_sound(struct headers *headers, const struct cursor *cursor, const char *part)
{
    if (!cursor->failed && !headers->file.failed)
        return true;
    return dat_fail(headers->dat, headers->offset, headers->file.cut || cursor->cut, part);
}

static void go_to(struct headers *headers, uint64_t offset)
{
    const uint64_t size = headers->file.input->size;
    headers->offset = offset;
    cursor_seek(&headers->file, offset, offset < size ? size - offset : 0);
    /* So that reading past the end counts as a cut. */
    headers->file.left = UINT64_MAX;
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

static void note_clock(char counter[CLOCK_ROOM], struct slice clock)
{
    if (!is_time(clock))
        snprintf(counter, CLOCK_ROOM, "%.*s", SHOWN(clock));
}

/* Reads an offset and a size. */
static void add_cpu(struct headers *headers, struct cursor *cursor, uint64_t number,
                    uint32_t buffer, uint64_t page_size)
{
    struct dat *dat = headers->dat;
    const uint64_t offset = cursor_number(cursor, 8), size = cursor_number(cursor, 8);
    if (size == 0 || !cursor_check(&headers->file, offset, size))
        return;
    dat->data_size += size;
    /* CPUs cannot share their data, so all of it fits in the file. */
    if (number >= CPU_LIMIT)
        cursor->failed = !refuse(headers, CPU_LIMIT_PASSED);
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

static struct instance *instance_named(struct headers *headers, struct slice name)
{
    return map_get_named(&headers->instances, name, sizeof(struct instance));
}

static void read_buffer_option(struct headers *headers, struct cursor *cursor)
{
    const uint32_t buffer = (uint32_t)headers->buffers.len;
    const size_t known = headers->dat->cpus.len;
    APPEND(headers->buffers) = cursor_number(cursor, 8);
    cursor->failed |= buffer == DAT_MOST_PARTS;
    instance_named(headers, cursor_string(cursor))->buffer = buffer;
    if (headers->start.version == 6)
        return;
    char counter[CLOCK_ROOM] = "";
    note_clock(counter, cursor_string(cursor));
    const uint64_t page_size = cursor_number(cursor, 4);
    for (uint64_t count = cursor_number(cursor, 4); count > 0 && !cursor->failed; count--)
        add_cpu(headers, cursor, cursor_number(cursor, 4), buffer, page_size);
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
static void read_statistics(struct headers *headers, struct slice text)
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

static void read_option(struct headers *headers, struct cursor *cursor, uint64_t option)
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
    } else if (option == OPTION_EVENT_FORMATS) {
        headers->event_formats = cursor_number(cursor, 8);
    }
    headers->has_clock_texts |= option == OPTION_TRACECLOCK;
    headers->has_latency_text |= option == OPTION_BUFFER_TEXT;
}

/* Up to and including the number that ends them. */
static void read_options(struct headers *headers, struct cursor *cursor)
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

/* Version 6. */

static bool skip_word(struct cursor *cursor, const char *word)
{
    const size_t len = strlen(word) + 1;
    if (!input_need(cursor->input, len) || memcmp(cursor->input->at, word, len) != 0)
        return false;
    cursor_skip(cursor, len);
    return true;
}

static bool read_cpu_table(struct headers *headers, uint64_t cpus, uint32_t buffer)
{
    enum { LONGEST_CLOCKS = 1024 };
    struct cursor *file = &headers->file;
    const size_t known = headers->dat->cpus.len;
    if (skip_word(file, "latency  ")) {
        headers->has_latency_text = true;
        return true;
    }
    if (!slice_starts(cursor_bytes(file, sizeof "flyrecord"), SLICE("flyrecord")) ||
        cpus > CPU_LIMIT)
        file->failed = true;
    for (uint64_t number = 0; number < cpus && !file->failed; number++)
        add_cpu(headers, file, number, buffer, headers->start.page_size);
    if (headers->has_clock_texts && headers->dat->cpus.len > known) {
        /* "local [counter] mono". Old versions wrote an absurd size here. */
        const uint64_t size = cursor_number(file, 8);
        const struct slice clocks = cursor_bytes(file, size <= LONGEST_CLOCKS ? size : 0);
        const char *end = slice_end(clocks), *open = scan_near(clocks.at, end, '[');
        if (open < end)
            note_clock(headers->counter, slice_between(open + 1, scan_near(open, end, ']')));
    }
    return is_sound(headers, file, "its CPUs' data");
}

static bool read_version_6(struct headers *headers)
{
    struct cursor *file = &headers->file;
    tracing_read_headers(file, &headers->dat->formats);
    tracing_skip_ftrace_events(file);
    tracing_read_systems(file, &headers->dat->formats);
    /* Symbols, printk formats, and names by pid. */
    cursor_skip(file, cursor_number(file, 4));
    cursor_skip(file, cursor_number(file, 4));
    cursor_skip(file, cursor_number(file, 8));
    if (!is_sound(headers, file, "its formats"))
        return false;
    headers->offset = input_offset(file->input);
    const uint64_t cpus = cursor_number(file, 4);
    APPEND(headers->buffers) = 0;
    if (skip_word(file, "options  "))
        read_options(headers, file);
    if (!is_sound(headers, file, "its options"))
        return false;
    headers->buffers.at[0] = input_offset(file->input);
    for (uint32_t buffer = 0; buffer < headers->buffers.len; buffer++) {
        go_to(headers, headers->buffers.at[buffer]);
        if (!read_cpu_table(headers, cpus, buffer))
            return false;
    }
    return true;
}

/* Version 7. */

static void add_unpacked(void *context, struct slice bytes)
{
    struct headers *headers = context;
    if (bytes.len > headers->unpacked_size - headers->unpacked.len)
        dat_fail(headers->dat, headers->offset, false, "a compressed section");
    else
        buffer_add(&headers->unpacked, bytes);
}

static struct cursor unpack_section(struct headers *headers, struct cursor packed)
{
    struct zstd zstd = {.input = headers->dat->input,
                        .way_round = DAT_UNPACKING,
                        .on_output = add_unpacked,
                        .context = headers};
    uint64_t left = cursor_number(&packed, 4);
    headers->unpacked_size = cursor_number(&packed, 4);
    packed.failed |= left > packed.left || headers->unpacked_size > DAT_PART_LIMIT;
    buffer_set(&headers->unpacked, SLICE(""));
    while (left > 0 && !packed.failed) {
        const struct slice piece = cursor_bytes(&packed, left < INPUT_LIMIT ? left : INPUT_LIMIT);
        packed.failed |= !zstd_feed(&zstd, piece);
        left -= piece.len;
    }
    packed.failed |=
        !zstd_finish(&zstd, headers->offset) || headers->unpacked.len != headers->unpacked_size;
    const struct slice bytes = buffer_slice(&headers->unpacked);
    headers->unpacked_input = input_of_bytes(bytes);
    return (struct cursor){&headers->unpacked_input, bytes.len, packed.order, packed.failed, false};
}

/* Reads a section's header, and tells whether it is compressed. */
static bool enter_section(struct headers *headers, uint64_t offset, struct cursor *content)
{
    struct cursor *file = &headers->file;
    go_to(headers, offset);
    cursor_skip(file, 2);
    const bool compressed = cursor_number(file, 2) & SECTION_COMPRESSED;
    cursor_skip(file, 4);
    const uint64_t size = cursor_number(file, 8);
    cursor_check(file, offset + SECTION_HEADER_SIZE, size);
    *content = *file;
    content->left = size;
    return compressed;
}

static struct cursor open_section(struct headers *headers, uint64_t offset)
{
    struct cursor content;
    return enter_section(headers, offset, &content) ? unpack_section(headers, content) : content;
}

static bool read_option_chain(struct headers *headers, uint64_t offset)
{
    ARRAY(uint64_t) seen = {0};
    struct cursor section = headers->file;
    uint64_t end = 0;
    /* A file that was never finished has no chain. */
    section.failed |= offset == 0;
    while (offset != 0 && !section.failed) {
        section = open_section(headers, offset);
        for (size_t i = 0; i < seen.len; i++)
            section.failed |= seen.at[i] == offset || i == DAT_MOST_PARTS;
        APPEND(seen) = offset;
        read_options(headers, &section);
        cursor_skip(&section, 4);
        offset = cursor_number(&section, 8);
        end = input_offset(headers->file.input) + section.left;
    }
    free(seen.at);
    if (!is_sound(headers, &section, "its options"))
        return false;
    /* The section of strings that follows is not needed, but it shows a cut. */
    if (end < headers->file.input->size)
        enter_section(headers, end, &section);
    return is_sound(headers, &section, "its last section");
}

static bool read_version_7(struct headers *headers)
{
    struct dat *dat = headers->dat;
    const struct slice packing = cursor_string(&headers->file);
    if (!headers->file.failed && !slice_equal(packing, SLICE("none")) &&
        !slice_equal(packing, SLICE("zstd")))
        return input_fail(dat->input, 0,
                          "cannot read this trace.dat: it is compressed with %.*s; use trace-cmd "
                          "convert --compression none, or record with --compression zstd",
                          SHOWN(packing));
    cursor_string(&headers->file);
    if (!read_option_chain(headers, cursor_number(&headers->file, 8)))
        return false;
    if (headers->header_info == 0 || headers->event_formats == 0)
        return dat_fail(dat, headers->offset, false, "its options");
    struct cursor section;
    bool compressed = false;
    for (size_t i = 0; i < dat->cpus.len; i++) {
        if (i == 0 || dat->cpus.at[i].buffer != dat->cpus.at[i - 1].buffer)
            compressed =
                enter_section(headers, headers->buffers.at[dat->cpus.at[i].buffer], &section);
        dat->cpus.at[i].compressed = compressed;
    }
    if (!is_sound(headers, &headers->file, "its CPUs' data"))
        return false;
    section = open_section(headers, headers->header_info);
    tracing_read_headers(&section, &dat->formats);
    if (!is_sound(headers, &section, "its formats"))
        return false;
    section = open_section(headers, headers->event_formats);
    tracing_read_systems(&section, &dat->formats);
    return is_sound(headers, &section, "its formats");
}

static bool read_any_version(struct headers *headers)
{
    struct dat *dat = headers->dat;
    headers->start = tracing_read_start(&headers->file);
    dat->formats.order = headers->file.order;
    if (!is_sound(headers, &headers->file, "its header"))
        return false;
    if (headers->start.version != 6 && headers->start.version != 7)
        return refuse(headers, "its version is neither 6 nor 7; pipe in trace-cmd report -t");
    if (!(headers->start.version == 6 ? read_version_6(headers) : read_version_7(headers)))
        return false;
    if (headers->has_latency_text && dat->cpus.len == 0)
        return refuse(headers, "it holds a latency tracer's text; pipe in trace-cmd report");
    if (*headers->counter && dat->multiplier == 0)
        return input_fail(dat->input, 0,
                          "cannot read this trace.dat: its clock, %s, is not a time; record with "
                          "-C mono, or with --tsc2nsec",
                          headers->counter);
    return dat->formats.long_size > 0 || dat_fail(dat, headers->header_info, false, "its formats");
}

bool dat_read_headers(struct dat *dat)
{
    struct headers headers = {.dat = dat, .file = {.input = dat->input, .left = UINT64_MAX}};
    const bool read = read_any_version(&headers);
    /* The top level is buffer 0 in version 6, and has an empty name in version 7. */
    for (size_t i = 0; i < dat->drops.len; i++)
        dat->drops.at[i].buffer =
            (headers.dropping.at[i] ? headers.dropping.at[i] : instance_named(&headers, SLICE("")))
                ->buffer;
    free(headers.dropping.at);
    map_clear(&headers.instances);
    free(headers.buffers.at);
    free(headers.unpacked.at);
    return read;
}
