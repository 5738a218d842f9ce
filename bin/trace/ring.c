/* A ring page is a time, a length with flags, and records that each start with a type and a step.
 */
#include "bin/trace/ring.h"

enum { STEP_BITS = 27, STEP_MASK = (1 << STEP_BITS) - 1, WORD = 4 };

/* The types between are events of that many words. */
enum { TYPE_LONG_EVENT = 0, TYPE_PADDING = 29, TYPE_LONG_STEP = 30, TYPE_TIME = 31 };

static uint64_t load_long(const struct formats *formats, const char *at)
{
    return formats->long_size == 8 ? load64(at, formats->order) : load32(at, formats->order);
}

bool ring_open(struct ring_page *page, const struct formats *formats, struct slice bytes)
{
    if (bytes.len < formats->page_data_at)
        return false;
    const uint64_t commit = load_long(formats, bytes.at + 8);
    const size_t len = commit & STEP_MASK, room = bytes.len - formats->page_data_at;
    const bool has_gap = commit >> 31 & 1, has_count = commit >> 30 & 1;
    if (len > room)
        return false;
    const char *data = bytes.at + formats->page_data_at;
    *page = (struct ring_page){
        .order = formats->order,
        .at = data,
        .end = data + len,
        .has_gap = has_gap,
        .lost = has_count && room - len >= formats->long_size ? load_long(formats, data + len) : 0,
        .time = load64(bytes.at, formats->order),
    };
    return true;
}

static inline enum ring_record next_event(struct ring_page *page)
{
    const enum byte_order order = page->order;
    while (page->at != page->end) {
        if (page->end - page->at < WORD)
            return RING_DAMAGE;
        const uint32_t header = load32(page->at, order);
        const uint32_t type = order == LITTLE ? header & 31 : header >> STEP_BITS;
        const uint32_t step = order == LITTLE ? header >> 5 : header & STEP_MASK;
        const char *body = page->at + WORD;
        const size_t left = (size_t)(page->end - body);
        if (type == TYPE_PADDING && step == 0)
            break;
        if (left < WORD)
            return RING_DAMAGE;
        const uint64_t word = load32(body, order);
        if (type >= TYPE_LONG_STEP) {
            const uint64_t base = type == TYPE_TIME ? page->time >> 59 << 59 : page->time;
            page->time = base + (word << STEP_BITS) + step;
            page->at = body + WORD;
            continue;
        }
        /* A length that stands in a word counts that word too. */
        const size_t skipped = type == TYPE_LONG_EVENT ? WORD : 0;
        const uint64_t len =
            skipped > 0 || type == TYPE_PADDING ? (word + 3) / WORD * WORD : (uint64_t)type * WORD;
        if (len > left || len < skipped + WORD)
            return RING_DAMAGE;
        page->time += step;
        page->at = body + len;
        page->raw = slice_between(body + skipped, page->at);
        if (type != TYPE_PADDING)
            return RING_EVENT;
    }
    return RING_END;
}

enum ring_record ring_next(struct ring_page *page)
{
    if (page->holds_event) {
        page->holds_event = false;
        return RING_EVENT;
    }
    const enum ring_record record = next_event(page);
    if (!page->has_gap || record == RING_DAMAGE)
        return record;
    page->has_gap = false;
    page->holds_event = record == RING_EVENT;
    return RING_GAP;
}
