/*
 * The headers of a trace.dat. Version 6 has its parts in a row; version 7 has a list of options
 * that point to sections. No size or offset in either is trusted.
 */
#include "bin/trace/dat/options.h"
#include "bin/trace/seekable.h"

enum { SECTION_HEADER_SIZE = 16, SECTION_COMPRESSED = 1 };

static bool is_sound(struct dat_headers *headers, const struct cursor *cursor, const char *part)
{
    if (!cursor->failed && !headers->file.failed)
        return true;
    return dat_fail(headers->dat, headers->offset, headers->file.cut || cursor->cut, part);
}

static void go_to(struct dat_headers *headers, uint64_t offset)
{
    const uint64_t size = headers->file.input->size;
    headers->offset = offset;
    cursor_seek(&headers->file, offset, offset < size ? size - offset : 0);
    /* So that reading past the end counts as a cut. */
    headers->file.left = UINT64_MAX;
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

static bool read_cpu_table(struct dat_headers *headers, uint64_t cpus, uint32_t buffer)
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
        dat_add_cpu(headers, file, number, buffer, headers->start.page_size);
    if (headers->has_clock_texts && headers->dat->cpus.len > known) {
        /* "local [counter] mono". Old versions wrote an absurd size here. */
        const uint64_t size = cursor_number(file, 8);
        const struct slice clocks = cursor_bytes(file, size <= LONGEST_CLOCKS ? size : 0);
        const char *end = slice_end(clocks), *open = scan_near(clocks.at, end, '[');
        if (open < end)
            dat_note_clock(headers->counter, slice_between(open + 1, scan_near(open, end, ']')));
    }
    return is_sound(headers, file, "its CPUs' data");
}

static bool read_version_6(struct dat_headers *headers)
{
    struct cursor *file = &headers->file;
    tracing_read_headers(file, &headers->dat->formats);
    tracing_read_ftrace_events(file, &headers->dat->formats);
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
        dat_read_options(headers, file);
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
    struct dat_headers *headers = context;
    if (bytes.len > headers->unpacked_size - headers->unpacked.len)
        dat_fail(headers->dat, headers->offset, false, "a compressed section");
    else
        buffer_add(&headers->unpacked, bytes);
}

static struct cursor unpack_section(struct dat_headers *headers, struct cursor packed)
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
static bool enter_section(struct dat_headers *headers, uint64_t offset, struct cursor *content)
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

static struct cursor open_section(struct dat_headers *headers, uint64_t offset)
{
    struct cursor content;
    return enter_section(headers, offset, &content) ? unpack_section(headers, content) : content;
}

static bool read_option_list(struct dat_headers *headers, uint64_t offset)
{
    ARRAY(uint64_t) seen = {0};
    struct cursor section = headers->file;
    uint64_t end = 0;
    /* A file that was never finished has no list. */
    section.failed |= offset == 0;
    while (offset != 0 && !section.failed) {
        section = open_section(headers, offset);
        for (size_t i = 0; i < seen.len; i++)
            section.failed |= seen.at[i] == offset || i == DAT_MOST_PARTS;
        APPEND(seen) = offset;
        dat_read_options(headers, &section);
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

static bool read_version_7(struct dat_headers *headers)
{
    struct dat *dat = headers->dat;
    const struct slice packing = cursor_string(&headers->file);
    if (!headers->file.failed && !slice_equal(packing, SLICE("none")) &&
        !slice_equal(packing, SLICE("zstd")))
        return input_fail(dat->input, 0,
                          "cannot read this trace.dat: it is compressed with %.*s; use trace-cmd "
                          "convert --compression none, though many builds of that lack zlib; "
                          "trace-cmd report on the machine that recorded it works",
                          SHOWN(packing));
    cursor_string(&headers->file);
    if (!read_option_list(headers, cursor_number(&headers->file, 8)))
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
    if (headers->ftrace_events > 0 && dat->formats.classes & CLASS_MARK) {
        section = open_section(headers, headers->ftrace_events);
        tracing_read_ftrace_events(&section, &dat->formats);
        if (!is_sound(headers, &section, "its formats"))
            return false;
    }
    section = open_section(headers, headers->event_formats);
    tracing_read_systems(&section, &dat->formats);
    return is_sound(headers, &section, "its formats");
}

static bool read_any_version(struct dat_headers *headers)
{
    struct dat *dat = headers->dat;
    headers->start = tracing_read_start(&headers->file);
    dat->formats.order = headers->file.order;
    if (!is_sound(headers, &headers->file, "its header"))
        return false;
    if (headers->start.version != 6 && headers->start.version != 7)
        return dat_refuse(headers, "its version is neither 6 nor 7; pipe in trace-cmd report -t");
    if (!(headers->start.version == 6 ? read_version_6(headers) : read_version_7(headers)))
        return false;
    if (headers->has_latency_text && dat->cpus.len == 0)
        return dat_refuse(headers, "it holds a latency tracer's text; pipe in trace-cmd report");
    if (*headers->counter && dat->multiplier == 0)
        return input_fail(dat->input, 0,
                          "cannot read this trace.dat: its clock, %s, is not a time; record with "
                          "-C mono, or with --tsc2nsec",
                          headers->counter);
    return dat->formats.long_size > 0 || dat_fail(dat, headers->header_info, false, "its formats");
}

bool dat_read_headers(struct dat *dat)
{
    struct dat_headers headers = {.dat = dat, .file = {.input = dat->input, .left = UINT64_MAX}};
    const bool read = read_any_version(&headers);
    dat_finish_options(&headers);
    free(headers.buffers.at);
    free(headers.unpacked.at);
    return read;
}
