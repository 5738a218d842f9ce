/* Walking through the fields of packets, which may be too large to hold. */
#include "bin/trace/perfetto/perfetto.h"
#include "bin/trace/perfetto/protobuf.h"
#include "bin/trace/seekable.h"
#include "common/number.h"

enum packet_field {
    PACKET = 1, /* of the file */
    BUNDLE = 1,
    TIME = 8,
    WRITER = 10,
    FTRACE_STATS = 34,
    TRACE_STATS = 35,
    DROPPED = 42,
    SYSTEM = 45,
    DEFLATED = 50,
    SERVICE = 69,
    FIRST = 87,
    MACHINE = 98,
    ZSTD = 133,
};

static const char cut[] = PERFETTO_CUT;
static const char damaged[] = "a packet is damaged; copy or record it again";

/* A packet starts as a newline does, and runs of spaces would pass for its fields. */
static bool may_be_binary(struct slice head)
{
    for (size_t i = 0; i < head.len; i++)
        if ((uint8_t)head.at[i] < ' ' && !is_space(head.at[i]) && head.at[i] != '\033')
            return true;
    return false;
}

bool packets_begin(struct input *input)
{
    enum { HEAD = 100 }; /* less than any event's line, so a live text is not kept waiting */
    struct pb_field field;
    if (input_len(input) == 0 || *input->at != '\n')
        return false;
    input_need(input, HEAD);
    struct pb_reader reader = {input->at, input->end, false};
    if (!may_be_binary(
            (struct slice){input->at, input_len(input) < HEAD ? input_len(input) : HEAD}) ||
        !pb_head(&reader, &field) || field.len == 0)
        return false;
    const size_t start = (size_t)(reader.at - input->at);
    if (field.len > INPUT_LIMIT - start || !input_need(input, start + (size_t)field.len))
        return true;
    reader = pb_open((struct slice){input->at + start, (size_t)field.len});
    while (pb_next(&reader, &field))
        continue;
    return !reader.is_damaged;
}

static bool fail(struct packets *packets, const char *fault)
{
    packets->fault = fault;
    return false;
}

/* Reads the head of a field, which must end by that offset, or else has that fault. */
static bool read_head(struct packets *packets, uint64_t end, const char *past_end,
                      struct pb_field *field)
{
    struct input *input = packets->input;
    const uint64_t left = end - input_offset(input);
    input_need(input, PB_LONGEST_HEAD);
    struct pb_reader reader = pb_open(
        (struct slice){input->at, left < input_len(input) ? (size_t)left : input_len(input)});
    if (!pb_head(&reader, field))
        return fail(packets, left < PB_LONGEST_HEAD ? past_end : damaged);
    input->at = reader.at;
    return field->len <= end - input_offset(input) || fail(packets, past_end);
}

static bool skip(struct input *input, uint64_t len)
{
    if (len > input_len(input))
        return input_seek(input, input_offset(input) + len);
    input->at += len;
    return true;
}

/* Linux 4.14 numbered the states anew. */
static bool is_new_kernel(struct slice release)
{
    const char *at = release.at;
    uint64_t major = 0, minor = 0;
    return release.len > 0 && take_number(&at, &major) && take_literal(&at, ".") &&
           take_number(&at, &minor) && (major > 4 || (major == 4 && minor >= 14));
}

/* Whether some buffer has a count above 0 in that field. */
static bool has_chunks(struct slice stats, uint64_t count)
{
    enum { BUFFER = 1 };
    struct pb_field field;
    for (struct pb_reader reader = pb_open(stats); pb_next(&reader, &field);)
        if (field.number == BUFFER && pb_find(field.bytes, count).value > 0)
            return true;
    return false;
}

static void read_message(struct packets *packets, struct packet *packet, uint64_t number,
                         struct slice bytes)
{
    enum {
        OLDER_KEPT = 8,
        UNAME = 1,
        RELEASE = 3,
        TRACING_STARTED = 2,
        OVERWRITTEN = 3,
        DISCARDED = 18
    };
    if (number == BUNDLE) {
        packet->bundle_offset = input_offset(packets->input);
        packet->bundle_len = bytes.len;
        if (packets->on_bundle)
            packets->on_bundle(packets->context, bytes);
    }
    packet->keeps_older |= number == FTRACE_STATS && pb_find(bytes, OLDER_KEPT).value > 0;
    packet->has_overwritten |= number == TRACE_STATS && has_chunks(bytes, OVERWRITTEN);
    packet->has_discarded |= number == TRACE_STATS && has_chunks(bytes, DISCARDED);
    packet->is_service |= number == SERVICE;
    packet->has_new_kernel |=
        number == SYSTEM && is_new_kernel(pb_find(pb_find(bytes, UNAME).bytes, RELEASE).bytes);
    packet->starts_tracing |= number == SERVICE && pb_find(bytes, TRACING_STARTED).value > 0;
}

/* Gives the next bytes, without moving past them. */
static bool fetch(struct packets *packets, uint64_t len, struct slice *bytes)
{
    enum { LARGEST = 256 << 20 };
    struct input *input = packets->input;
    if (len > LARGEST)
        return fail(packets, "a bundle of events, or of figures, is past the limit of 256 MiB");
    const size_t size = (size_t)len;
    const bool is_whole = size <= INPUT_LIMIT
                              ? input_need(input, size)
                              : input_read_at(input, input_offset(input),
                                              RESERVE(packets->large, size + SLACK), size) == size;
    *bytes = (struct slice){size <= INPUT_LIMIT ? input->at : packets->large.at, size};
    return is_whole || fail(packets, cut);
}

static bool read_field(struct packets *packets, struct packet *packet, const struct pb_field *field)
{
    struct input *input = packets->input;
    const uint64_t number = field->number;
    if (field->has_bytes && (number == BUNDLE || number == FTRACE_STATS || number == TRACE_STATS ||
                             number == SYSTEM || number == SERVICE)) {
        struct slice bytes;
        if (!fetch(packets, field->len, &bytes))
            return false;
        read_message(packets, packet, number, bytes);
    }
    packet->time = number == TIME ? field->value : packet->time;
    packet->writer = number == WRITER ? field->value : packet->writer;
    packet->is_foreign |= number == MACHINE && field->value > 0;
    packet->is_first |= number == FIRST && field->value > 0;
    packet->follows_drop |= number == DROPPED && field->value > 0;
    packet->is_compressed |= number == DEFLATED || number == ZSTD;
    return skip(input, field->len);
}

bool packets_next(struct packets *packets, struct packet *packet)
{
    struct input *input = packets->input;
    struct pb_field field;
    *packet = (struct packet){.offset = input_offset(input)};
    packets->fault = NULL;
    if (packet->offset >= input->size || !read_head(packets, input->size, cut, &field))
        return false;
    if (field.number != PACKET || !field.has_bytes)
        return fail(packets, damaged);
    for (const uint64_t end = input_offset(input) + field.len; input_offset(input) < end;)
        if (!read_head(packets, end, damaged, &field) || !read_field(packets, packet, &field))
            return false;
    return true;
}
