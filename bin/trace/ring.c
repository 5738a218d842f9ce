/* A ring page is a time, a length with flags, and records that start with a type and a delta. */
#include "bin/trace/ring.h"

static uint64_t load_long(const struct formats *formats, const char *at)
{
    return formats->long_size == 8 ? load64(at, formats->order) : load32(at, formats->order);
}

bool ring_open(struct ring_page *page, const struct formats *formats, struct slice piece,
               size_t page_len)
{
    if (piece.len < formats->page_data_at)
        return false;
    const uint64_t commit = load_long(formats, piece.at + 8);
    const size_t len = commit & RING_DELTA_MASK, at_hand = piece.len - formats->page_data_at;
    const bool has_count = commit >> 30 & 1 && at_hand >= len + formats->long_size;
    const char *data = piece.at + formats->page_data_at;
    *page = (struct ring_page){
        .order = formats->order,
        .beyond = len,
        .has_loss = commit >> 31 & 1,
        .lost = has_count ? load_long(formats, data + len) : 0,
        .time = load64(piece.at, formats->order),
    };
    page->at = page->end = data;
    ring_go_on(page, (struct slice){data, at_hand});
    return len <= page_len - formats->page_data_at;
}

void ring_go_on(struct ring_page *page, struct slice piece)
{
    const size_t left = (size_t)(page->end - page->at) + page->beyond;
    page->beyond = left > piece.len ? left - piece.len : 0;
    page->at = page->quick_end = piece.at;
    page->end = piece.at + (left - page->beyond);
}

static enum ring_record next_event(struct ring_page *page)
{
    const enum byte_order order = page->order;
    const enum ring_record too_few = page->beyond > 0 ? RING_SHORT : RING_DAMAGE;
    while (page->at != page->end || page->beyond > 0) {
        if (page->end - page->at < RING_WORD)
            return too_few;
        const uint32_t header = load32(page->at, order);
        const uint32_t type = ring_type(header, order), delta = ring_delta(header, order);
        const char *body = page->at + RING_WORD;
        const size_t left = (size_t)(page->end - body);
        if (type == RING_TYPE_PADDING && delta == 0)
            break;
        if (left < RING_WORD)
            return too_few;
        const uint64_t word = load32(body, order);
        if (type >= RING_TYPE_LONG_DELTA) {
            const uint64_t base = type == RING_TYPE_TIME ? page->time >> 59 << 59 : page->time;
            page->time = base + (word << RING_DELTA_BITS) + delta;
            page->at = body + RING_WORD;
            continue;
        }
        /* A length that stands in a word counts that word too. */
        const size_t skipped = type == RING_TYPE_LONG_EVENT ? RING_WORD : 0;
        const uint64_t len = skipped > 0 || type == RING_TYPE_PADDING
                                 ? (word + 3) / RING_WORD * RING_WORD
                                 : (uint64_t)type * RING_WORD;
        if (len > left || len < skipped + RING_WORD)
            return len > left ? too_few : RING_DAMAGE;
        page->time += delta;
        page->at = body + len;
        page->raw = slice_between(body + skipped, page->at);
        if (type != RING_TYPE_PADDING)
            return RING_EVENT;
    }
    return RING_END;
}

enum ring_record ring_next_any(struct ring_page *page)
{
    if (!page->has_loss && page->order == NATIVE)
        page->quick_end = page->end;
    if (page->has_event) {
        page->has_event = false;
        return RING_EVENT;
    }
    const enum ring_record record = next_event(page);
    if (!page->has_loss || record == RING_DAMAGE || record == RING_SHORT)
        return record;
    page->has_loss = false;
    page->has_event = record == RING_EVENT;
    return RING_LOSS;
}
