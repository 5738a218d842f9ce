/*
 * trace-dat [word ...]: writes a trace.dat from a schedule (see dialect.awk) on standard input.
 *
 *   7         version 7, not 6             big, 32   the kernel's byte order and word size
 *   zstd      the same, compressed         located   names as __data_loc
 *   small     pages of 256 bytes           large, huge  pages of 16 or 64 KiB
 *   split     wakes are in an instance     twice     an instance has all events but the first again
 *   odd       long events, padding and absolute times between the events
 *   date      1,000 s more by DATE         offset    7 ns less by OFFSET
 *   tsc       stamps are 4 to the nanosecond, from 2^60 on
 *   counter   the clock is not a time      dropped   a ring stopped when full
 *   second-dropped  so did one of the instance
 *   unused-lost     an instance has no event that is read, and has lost some
 */
#include "t/gen/recording.h"

enum { CPUS = 512, BUFFERS = 2, STEP_BITS = 27 };

static struct ring {
    struct bytes pages;
    size_t page; /* the place of the one that is being filled */
    uint64_t time;
    bool has_lost;
} rings[BUFFERS][CPUS];

static size_t page_size, cpus = 1, buffers = 1;
static bool is_odd, has_tsc, is_packed;

static size_t long_size(void)
{
    return kernel.narrow ? 4 : 8;
}

static void end_page(struct ring *ring)
{
    struct bytes *pages = &ring->pages;
    if (pages->len == ring->page)
        return;
    /* As in the kernel, the flags are a negative int. */
    const uint64_t flags = ring->has_lost ? UINT64_MAX << 30 : 0;
    set(pages, ring->page + 8, (pages->len - ring->page - 8 - long_size()) | flags, long_size());
    put(pages, ring->has_lost ? 7 : 0, long_size());
    add(pages, NULL, ring->page + page_size - pages->len);
    ring->page = pages->len;
    ring->has_lost = false;
}

static void put_header(struct bytes *pages, uint64_t type, uint64_t step)
{
    step &= (1 << STEP_BITS) - 1;
    put(pages, kernel.big ? type << STEP_BITS | step : step << 5 | type, 4);
}

static void put_event(struct ring *ring, uint64_t time, const struct bytes *raw)
{
    enum { MOST_OVERHEAD = 40 };
    struct bytes *pages = &ring->pages;
    if (pages->len - ring->page + raw->len + MOST_OVERHEAD > page_size)
        end_page(ring);
    if (pages->len == ring->page) {
        put(pages, ring->time = time, 8);
        put(pages, 0, long_size());
    }
    const uint64_t kind = is_odd ? time / 1000 % 4 : 0;
    if (kind == 1 || time < ring->time) {
        put_header(pages, 31, time);
        put(pages, (ring->time = time) >> STEP_BITS, 4);
    } else if ((time - ring->time) >> STEP_BITS != 0) {
        put_header(pages, 30, time - ring->time);
        put(pages, (time - ring->time) >> STEP_BITS, 4);
        ring->time = time;
    } else if (kind == 2 && time > ring->time) {
        put_header(pages, 29, 1);
        put(pages, 12, 4);
        put(pages, UINT64_MAX, 8);
        ring->time++;
    }
    const bool is_long = kind == 3 || raw->len / 4 > 28;
    put_header(pages, is_long ? 0 : raw->len / 4, time - ring->time);
    put(pages, raw->len + 4, is_long ? 4 : 0);
    add(pages, raw->at, raw->len);
    ring->time = time;
}

static void read_schedule(void)
{
    const bool split = has("split"), twice = has("twice");
    struct bytes raw = {0};
    buffers += split || twice || has("unused-lost");
    if (has("unused-lost")) {
        put(&raw, FIRST_TRACEPOINT + OTHER, 2);
        add(&raw, NULL, 38);
        rings[1][0].has_lost = true;
        put_event(&rings[1][0], 5000, &raw);
        raw.len = 0;
    }
    for (struct line line; read_line(&line);) {
        if (line.event == ROUND)
            continue;
        cpus = line.cpu >= cpus ? (size_t)line.cpu + 1 : cpus;
        struct ring *ring =
            &rings[split && line.event >= WAKING && line.event <= WAKEUP_NEW][line.cpu % CPUS];
        if (line.event == LOST) {
            end_page(ring);
            ring->has_lost = true;
            continue;
        }
        const uint64_t time = has_tsc ? (UINT64_C(1) << 60) + 4 * line.time : line.time;
        const bool is_first = raw.len == 0;
        raw.len = 0;
        put_raw(&raw, &line);
        add(&raw, NULL, (4 - raw.len % 4) % 4);
        put_event(ring, time, &raw);
        if (twice && !is_first)
            put_event(&rings[1][line.cpu % CPUS], time + 1, &raw);
    }
    for (size_t i = 0; i < (size_t)BUFFERS * CPUS; i++)
        end_page(&rings[i / CPUS][i % CPUS]);
    free(raw.at);
}

static size_t begin_option(struct bytes *bytes, unsigned option)
{
    put(bytes, option, 2);
    return put(bytes, 0, 4);
}

static void end_option(struct bytes *bytes, size_t size)
{
    set(bytes, size, bytes->len - size - 4, 4);
}

static void put_text_option(struct bytes *bytes, unsigned option, const char *text)
{
    const size_t size = begin_option(bytes, option);
    put_string(bytes, text);
    end_option(bytes, size);
}

static const char *clock_name(void)
{
    return has("counter") ? "counter" : has_tsc ? "x86-tsc" : "local";
}

static void put_common_options(struct bytes *bytes)
{
    put_text_option(bytes, 99, "unknown");
    put_text_option(bytes, 2,
                    has("dropped") ? "CPU: 0\ndropped events: 3\n" : "CPU: 0\ndropped events: 0\n");
    put_text_option(bytes, 2, "CPU: 1\ndropped events: 0\n");
    if (has("second-dropped")) {
        put_text_option(bytes, 2, "\nBuffer: second\n\n");
        put_text_option(bytes, 2, "CPU: 0\ndropped events: 5\n");
    }
    if (has("date"))
        put_text_option(bytes, 1, "0x3b9aca00");
    if (has("offset"))
        put_text_option(bytes, 7, "-7");
    if (has_tsc) {
        const size_t size = begin_option(bytes, 14);
        put(bytes, 1 << 29, 4);
        put(bytes, 31, 4);
        put(bytes, 0, 8);
        end_option(bytes, size);
    }
}

static void align(struct bytes *bytes)
{
    add(bytes, NULL, (page_size - bytes->len % page_size) % page_size);
}

static void put_version_6(struct bytes *bytes)
{
    size_t link = 0;
    char clocks[64];
    snprintf(clocks, sizeof clocks, "global [%s] mono", clock_name());
    put_tracing_data(bytes, "6", page_size);
    put(bytes, cpus, 4);
    put_string(bytes, "options  ");
    put_common_options(bytes);
    put_text_option(bytes, 4, clocks);
    if (buffers > 1) {
        const size_t size = begin_option(bytes, 3);
        link = put(bytes, 0, 8);
        put_string(bytes, "second");
        end_option(bytes, size);
    }
    put(bytes, 0, 2);
    for (size_t buffer = 0; buffer < buffers; buffer++) {
        if (buffer > 0)
            set(bytes, link, bytes->len, 8);
        put_string(bytes, "flyrecord");
        const size_t table = add(bytes, NULL, 16 * cpus);
        put_file(bytes, clocks);
        align(bytes);
        for (size_t cpu = 0; cpu < cpus; cpu++) {
            const struct bytes *pages = &rings[buffer][cpu].pages;
            set(bytes, table + 16 * cpu, add(bytes, pages->at, pages->len), 8);
            set(bytes, table + 16 * cpu + 8, pages->len, 8);
        }
    }
}

/* Two sizes, and a whole frame. */
static void put_frame(struct bytes *bytes, const unsigned char *from, size_t len)
{
    put(bytes, 6 + 3 + len, 4);
    put(bytes, len, 4);
    add(bytes, ZSTD_FRAME, 6);
    put_raw_block(bytes, from, len, true);
}

static size_t begin_section(struct bytes *bytes, unsigned id, bool packed)
{
    const size_t start = put(bytes, id, 2);
    put(bytes, packed, 2);
    add(bytes, NULL, 4 + 8);
    return start;
}

static void end_section(struct bytes *bytes, size_t start)
{
    set(bytes, start + 8, bytes->len - start - 16, 8);
}

/* Writes the section, and the option that points to it. */
static void put_section(struct bytes *bytes, struct bytes *options, unsigned id,
                        void (*put_content)(struct bytes *))
{
    const size_t start = begin_section(bytes, id, is_packed), size = begin_option(options, id);
    struct bytes content = {0};
    put_content(&content);
    if (is_packed)
        put_frame(bytes, content.at, content.len);
    else
        add(bytes, content.at, content.len);
    end_section(bytes, start);
    put(options, start, 8);
    end_option(options, size);
    free(content.at);
}

static void put_buffer(struct bytes *bytes, struct bytes *options, size_t buffer)
{
    const size_t start = begin_section(bytes, 3, is_packed), size = begin_option(options, 3);
    const size_t chunk = (page_size > 16384 ? 1 : 8) * page_size;
    put(options, start, 8);
    put_string(options, buffer > 0 ? "second" : "");
    put_string(options, clock_name());
    put(options, page_size, 4);
    put(options, cpus, 4);
    for (size_t cpu = 0; cpu < cpus; cpu++) {
        const struct bytes *pages = &rings[buffer][cpu].pages;
        align(bytes);
        const size_t data = bytes->len, count_size = is_packed && pages->len > 0 ? 4 : 0;
        put(bytes, (pages->len + chunk - 1) / chunk, count_size);
        for (size_t done = 0; is_packed && done < pages->len; done += chunk)
            put_frame(bytes, pages->at + done,
                      pages->len - done < chunk ? pages->len - done : chunk);
        add(bytes, pages->at, is_packed ? 0 : pages->len);
        put(options, cpu, 4);
        put(options, data, 8);
        put(options, bytes->len - data - count_size, 8);
    }
    end_section(bytes, start);
    end_option(options, size);
}

/* Links the section from that place, and returns the place of its own link. */
static size_t put_options(struct bytes *bytes, struct bytes *options, size_t link)
{
    const size_t start = begin_section(bytes, 0, false);
    set(bytes, link, start, 8);
    add(bytes, options->at, options->len);
    options->len = 0;
    const size_t size = begin_option(bytes, 0), next = put(bytes, 0, 8);
    end_option(bytes, size);
    end_section(bytes, start);
    return next;
}

static void put_version_7(struct bytes *bytes)
{
    struct bytes options = {0};
    put_tracing_start(bytes, "7", page_size);
    put_string(bytes, is_packed ? "zstd" : "none");
    put_string(bytes, is_packed ? "1.5.4" : "");
    size_t link = put(bytes, 0, 8);
    put_section(bytes, &options, 16, put_headers);
    put_section(bytes, &options, 17, put_ftrace_events);
    put_section(bytes, &options, 18, put_systems);
    put_common_options(&options);
    link = put_options(bytes, &options, link);
    for (size_t buffer = 0; buffer < buffers; buffer++)
        put_buffer(bytes, &options, buffer);
    put_options(bytes, &options, link);
    const size_t strings = begin_section(bytes, 15, false);
    put_string(bytes, "section");
    end_section(bytes, strings);
    free(options.at);
}

int main(int argc, char **argv)
{
    struct bytes bytes = {0};
    (void)argc;
    choose_kernel(argv);
    page_size = has("small") ? 256 : has("large") ? 16384 : has("huge") ? 65536 : 4096;
    is_odd = has("odd");
    has_tsc = has("tsc");
    is_packed = has("zstd");
    read_schedule();
    (has("7") || is_packed ? put_version_7 : put_version_6)(&bytes);
    fwrite(bytes.at, 1, bytes.len, stdout);
    free(bytes.at);
    return fflush(stdout) != 0;
}
