/* Decoding a page of the kernel's ring buffer, wherever it came from. */
#ifndef TRACE_RING_H
#define TRACE_RING_H

#include "bin/trace/formats.h"

enum ring_record {
    RING_EVENT,
    RING_LOSS, /* events were lost before this page; it has the time of the page's first */
    RING_END,
    RING_SHORT, /* of bytes: the next record lies partly beyond the piece at hand */
    RING_DAMAGE,
};

struct ring_page {
    enum byte_order order;
    const char *at, *end;  /* the records that are left */
    const char *quick_end; /* `end`, while ring_next may take its short cut */
    size_t beyond;         /* bytes of records after `end` */
    bool has_loss;
    bool has_event; /* the first, which was read to give the loss its time */
    uint64_t lost;  /* how many events, or 0 if the page does not say */
    /* Of the record that ring_next gave. */
    uint64_t time;
    struct slice raw; /* at least 4 bytes */
};

/* Takes the first piece, or all, of a page of that length. False if its header is damaged. */
bool ring_open(struct ring_page *page, const struct formats *formats, struct slice piece,
               size_t page_len);
/* After RING_SHORT: takes a longer piece that starts at page->at. */
void ring_go_on(struct ring_page *page, struct slice piece);
enum ring_record ring_next_any(struct ring_page *page);

enum { RING_DELTA_BITS = 27, RING_DELTA_MASK = (1 << RING_DELTA_BITS) - 1, RING_WORD = 4 };
/* The types between the first two are events of that many words. */
enum { RING_TYPE_LONG_EVENT = 0, RING_TYPE_PADDING = 29, RING_TYPE_LONG_DELTA, RING_TYPE_TIME };

/* A record starts with a word of bit-fields. */
static inline uint32_t ring_type(uint32_t header, enum byte_order order)
{
    return order == LITTLE ? header & 31 : header >> RING_DELTA_BITS;
}

static inline uint32_t ring_delta(uint32_t header, enum byte_order order)
{
    return order == LITTLE ? header >> 5 : header & RING_DELTA_MASK;
}

/*
 * Nearly every record is a short event, in this machine's byte order. If the one at *at is, and
 * ends by the page's quick_end, this gives it, and moves *at and *time on. A page needs its slack.
 */
static inline bool ring_take_short(const char **at, const char *quick_end, uint64_t *time,
                                   struct slice *raw)
{
    const uint32_t header = load32(*at, NATIVE), type = ring_type(header, NATIVE);
    const struct slice data = {*at + RING_WORD, (size_t)type * RING_WORD};
    if (type - 1 >= RING_TYPE_PADDING - 1 || slice_end(data) > quick_end)
        return false;
    *time += ring_delta(header, NATIVE);
    *raw = data;
    *at = slice_end(data);
    return true;
}

static inline enum ring_record ring_next(struct ring_page *page)
{
    return ring_take_short(&page->at, page->quick_end, &page->time, &page->raw)
               ? RING_EVENT
               : ring_next_any(page);
}

static inline uint16_t ring_id(const struct ring_page *page)
{
    return load16(page->raw.at, page->order);
}

#endif
