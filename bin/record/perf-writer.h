/* Turning ring pages into a perf.data in pipe mode, on standard output, in this machine's byte
 * order. */
#ifndef RECORD_PERF_WRITER_H
#define RECORD_PERF_WRITER_H

#include "bin/trace/formats.h"
#include "common/memory.h"

/* The kernel's own texts, which the recording passes on, and what they say. */
struct format_texts {
    struct buffer header_page, header_event;
    struct buffer of_kind[EVENT_KINDS]; /* empty for an event that is not recorded */
    struct formats parsed;
};

/* Fills in `parsed`. False if a text cannot be read. */
bool format_texts_parse(struct format_texts *texts);

void perf_write_start(const struct format_texts *texts);
/* Returns the time of the page's last event. */
uint64_t perf_write_page(const struct formats *formats, uint32_t cpu, struct slice bytes);
/* Says that every CPU has been read once more. */
void perf_write_round(void);

#endif
