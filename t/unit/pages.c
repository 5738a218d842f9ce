/*
 * pages FOLDER: does what sched-record does between the kernel and its output. The folder has
 * header_page, header_event, a format for each event by its name, and the raw pages of cpu0 and
 * cpu1.
 */
#include "bin/record/record.h"
#include "common/output.h"
#include "common/program.h"

#include <stdio.h>

static void load(const char *folder, const char *name, struct buffer *bytes)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    for (size_t len; file && (len = fread(path, 1, sizeof path, file)) > 0;)
        buffer_add(bytes, (struct slice){path, len});
    if (file)
        fclose(file);
}

int main(int argc, char **argv)
{
    static struct format_texts texts;
    static struct buffer pages;
    program_start("pages");
    if (argc != 2)
        report_usage("name a folder");
    load(argv[1], "header_page", &texts.header_page);
    load(argv[1], "header_event", &texts.header_event);
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (tracepoint_rows[kind].name.len > 0)
            load(argv[1], tracepoint_rows[kind].name.at, &texts.of_kind[kind]);
    if (!format_texts_parse(&texts))
        report_fatal(NOWHERE, "the formats cannot be read");
    /* Real pages are in their own machine's byte order. */
    if (NATIVE != LITTLE)
        return 77;
    perf_write_start(&texts);
    for (uint32_t cpu = 0; cpu < 2; cpu++) {
        pages.len = 0;
        load(argv[1], cpu == 0 ? "cpu0" : "cpu1", &pages);
        for (size_t at = 0; at + texts.parsed.page_size <= pages.len; at += texts.parsed.page_size)
            perf_write_page(&texts, &(struct ring_reading){cpu, ALL_CLASSES, .to = UINT64_MAX},
                            (struct slice){pages.at + at, texts.parsed.page_size});
    }
    perf_write_round();
    program_finish();
}
