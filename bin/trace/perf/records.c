/* The records of a perf.data, in rounds. */
#include "bin/trace/perf/perf.h"

#include <inttypes.h>

bool perf_refuse(struct perf *perf, const char *cause)
{
    return input_fail(perf->input, 0, "cannot read this perf.data: %s", cause);
}

/* A signal may end the input anywhere, which is no fault of the recording's. */
bool perf_damaged(struct perf *perf, const char *part)
{
    const char *limit = perf->events.limit;
    const char *effect = !perf->within_round ? ""
                         : perf->has_rounds  ? ", so its last round was dropped"
                                             : ", so its last delays may be too long";
    if (perf->input->state == INPUT_STOPPED)
        return false;
    return input_fail(perf->input, 0,
                      "byte %" PRIu64 ": this perf.data is %s in %s%s%s%s; copy or record it again",
                      perf->offset, perf->input->state == INPUT_ENDED ? "cut short" : "damaged",
                      part, limit ? ", where " : "", limit ? limit : "", effect);
}

bool perf_read_formats(struct perf *perf, uint64_t size)
{
    struct cursor cursor = {.input = perf->input, .left = size};
    tracing_read_start(&cursor);
    tracing_read_headers(&cursor, &perf->events.formats);
    tracing_read_ftrace_events(&cursor, &perf->events.formats);
    tracing_read_systems(&cursor, &perf->events.formats);
    cursor_skip(&cursor, cursor.left);
    if (cursor.failed)
        return perf_damaged(perf, "its tracepoint formats");
    const char *lack = perf_match_formats(&perf->events);
    perf->order.starts_with_gaps = perf->events.overwrites;
    return !lack || perf_refuse(perf, lack);
}

/* An error stops zstd, so the whole rounds are unpacked first. */
static bool end_in_record(struct perf *perf)
{
    if (perf->compressed)
        perf_unpack_rest(perf, true);
    return perf_damaged(perf, "a record");
}

static bool read_payload(struct perf *perf, uint32_t type, struct slice body)
{
    if (type == RECORD_COMPRESSED_WITH_SIZE) {
        if (body.len < 8 || load64(body.at, perf->events.formats.order) > body.len - 8)
            return end_in_record(perf);
        body = (struct slice){body.at + 8, (size_t)load64(body.at, perf->events.formats.order)};
    }
    perf->within_round = true;
    perf_unpack_add(perf, body);
    return true;
}

static bool end_round(struct perf *perf)
{
    perf->has_rounds = true;
    perf->within_round = false;
    if (perf->compressed)
        return perf_unpack_blocks(perf);
    perf_order_end_round(&perf->order);
    return true;
}

/* In pipe mode, an attr states its own size, and its ids follow. */
static bool read_attr(struct perf *perf, struct slice body)
{
    const enum byte_order order = perf->events.formats.order;
    const size_t size = body.len >= ATTR_LEAST ? load32(body.at + ATTR_SIZE_AT, order) : 0;
    if (size < ATTR_LEAST || size > body.len)
        return perf_damaged(perf, "an event's description");
    perf_add_attr(&perf->events, body.at);
    for (size_t i = size; body.len - i >= 8; i += 8)
        perf_add_id(&perf->events, load64(body.at + i, order));
    return true;
}

static bool read_own_record(struct perf *perf, uint32_t type, struct slice body)
{
    const enum byte_order order = perf->events.formats.order;
    struct cursor rest = {.input = perf->input, .left = UINT64_MAX, .failed = body.len < 8};
    switch (type) {
    case RECORD_FINISHED_ROUND:
        return end_round(perf);
    case RECORD_ATTR:
        return read_attr(perf, body);
    case RECORD_COMPRESSED:
    case RECORD_COMPRESSED_WITH_SIZE:
        return read_payload(perf, type, body);
    /* These two are followed by data that their size does not count. */
    case RECORD_TRACING_DATA:
        return perf_read_formats(perf, body.len >= 4 ? load32(body.at, order) : 0);
    case RECORD_AUXTRACE:
        cursor_skip(&rest, load64(body.at, order));
        return !rest.failed || perf_damaged(perf, "a hardware trace");
    default:
        return true;
    }
}

/* No record's header is text, as its type is a small number. */
static bool is_at_text(const struct input *input)
{
    size_t len = 0;
    while (len < RECORD_HEADER_SIZE && len < input_len(input) &&
           (is_space(input->at[len]) || (input->at[len] >= ' ' && input->at[len] <= '~')))
        len++;
    return len > 1 && (len == RECORD_HEADER_SIZE || len == input_len(input));
}

/* Of the bytes at hand, at most that many. */
static bool take_kernel_records(struct perf *perf, uint32_t type, uint64_t most)
{
    struct input *input = perf->input;
    struct event event;
    const struct slice records = {input->at,
                                  most < input_len(input) ? (size_t)most : input_len(input)};
    const size_t len = perf_read_kernel_records(&perf->events, records, &perf->order, &event);
    if (len == 0)
        return end_in_record(perf);
    perf->within_round |= type == RECORD_SAMPLE;
    /* The sink may have failed the input, which leaves no bytes to take. */
    if (input->state == INPUT_FAILED)
        return false;
    input_take(input, len);
    return true;
}

/* In pipe mode, text ends the records: perf's own messages, or the magic of the next recording. */
static bool read_records(struct perf *perf, uint64_t end)
{
    struct input *input = perf->input;
    const enum byte_order order = perf->events.formats.order;
    while ((perf->offset = input_offset(input)) < end) {
        if (!input_need(input, RECORD_HEADER_SIZE))
            return (end == UINT64_MAX && input->state == INPUT_ENDED &&
                    (input_len(input) == 0 || is_at_text(input))) ||
                   end_in_record(perf);
        const uint32_t type = load32(input->at, order);
        const size_t size = perf_record_size(input->at, order);
        if (type > UINT16_MAX && end == UINT64_MAX && is_at_text(input))
            return true;
        if (size < RECORD_HEADER_SIZE || size > end - perf->offset || !input_need(input, size))
            return end_in_record(perf);
        if (!(type < RECORD_FIRST_OF_PERF
                  ? take_kernel_records(perf, type, end - perf->offset)
                  : read_own_record(perf, type,
                                    perf_record_body(input_take(input, size).at, size))))
            return false;
    }
    return true;
}

/* A round that was half read lacks some CPUs' part, and the others' delays would be false. */
void perf_read_records(struct perf *perf, uint64_t end)
{
    const bool whole = read_records(perf, end);
    /* perf writes its closing lines after its last round, whose end it may not mark. */
    const bool has_closed =
        whole &&
        (end != UINT64_MAX || (input_len(perf->input) > 0 && perf_magic_order(perf->input) < 0));
    const bool half_read = perf->within_round && !has_closed;
    const bool drops_round = half_read && (perf->has_rounds || perf->input->state == INPUT_STOPPED);
    if (whole && drops_round)
        report_warning((struct place){perf->input->name, 0},
                       "this perf.data is cut short within a round, which was dropped; end the "
                       "recorder with Ctrl-C, and let it finish");
    if (perf->compressed && !perf->is_unpacked)
        perf_unpack_rest(perf, drops_round);
    /* The output of a zstd that failed or was stopped may end within any round. */
    if (perf->compressed && !perf->is_unpacked)
        perf_order_hand_on(&perf->order, perf->settled);
    perf_order_finish(&perf->order, perf->compressed ? !perf->is_unpacked : drops_round);
    free(perf->packed.at);
    free(perf->unpacked.at);
}
