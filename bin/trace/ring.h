/* Decoding a page of the kernel's ring buffer, wherever it came from. */
#ifndef TRACE_RING_H
#define TRACE_RING_H

#include "bin/trace/formats.h"

enum ring_record {
    RING_EVENT,
    RING_GAP, /* events were lost before this page; it has the time of the page's first */
    RING_END,
    RING_DAMAGE,
};

struct ring_page {
    enum byte_order order;
    const char *at, *end; /* the records that are left */
    bool has_gap;
    bool holds_event; /* the first, which was read to give the gap its time */
    uint64_t lost;    /* how many events, or 0 if the page does not say */
    /* Of the record that ring_next gave. */
    uint64_t time;
    struct slice raw; /* at least 4 bytes */
};

/* False if the page's header is damaged. All zeros is a page that has ended. */
bool ring_open(struct ring_page *page, const struct formats *formats, struct slice bytes);
enum ring_record ring_next(struct ring_page *page);

static inline enum event_kind ring_kind(const struct ring_page *page, const struct formats *formats)
{
    return formats_kind_of(formats, load16(page->raw.at, page->order));
}

#endif
