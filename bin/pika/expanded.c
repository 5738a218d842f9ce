/* Reading an expanded log. */
#include "bin/pika/expanded.h"

static void refuse_deltas(struct log *log, const char *sign)
{
    if (!log->xml.broken)
        xml_fail(&log->xml, "the log is still delta-encoded (%s); pipe it through pika-expand",
                 sign);
}

static void add_attribute(struct buffer *to, const struct xml *xml, const char *name)
{
    const struct slice value = xml_attribute(xml, name);
    if (value.at)
        xml_decode(value, to);
}

static void set_attribute(struct buffer *to, const struct xml *xml, const char *name)
{
    to->len = 0;
    add_attribute(to, xml, name);
}

bool log_parse_address(struct log *log, struct slice text, uint64_t *address)
{
    text = text.at ? text : SLICE("");
    const char *at = text.at + (slice_starts(text, SLICE("0x")) ? 2 : 0);
    if (take_hex(&at, 16, address) > 0 && at == slice_end(text))
        return true;
    xml_fail(&log->xml, "an address is not a number in hex: \"%.*s\"", SHOWN(text));
    return false;
}

static struct log_label add_label(struct log *log, const char *attribute)
{
    const size_t start = log->labels.len;
    add_attribute(&log->labels, &log->xml, attribute);
    return (struct log_label){start, log->labels.len - start};
}

static void read_thread(struct log *log)
{
    struct xml *xml = &log->xml;
    if (xml_attribute(xml, "head").at || xml_attribute(xml, "tail").at)
        refuse_deltas(log, "a thread has a head or a tail");
    if (!log->wants_stacks) {
        xml_skip(xml);
        return;
    }
    const struct slice running = xml_attribute(xml, "running");
    struct log_thread thread = {.first_frame = log->frames.len,
                                .running = running.len > 0 && !slice_equal(running, SLICE("0"))};
    thread.id = add_label(log, "id");
    thread.name = add_label(log, "name");
    thread.state = add_label(log, "running");
    for (; xml_next(xml); thread.frame_count++) {
        log_parse_address(log, xml_attribute(xml, "address"), &APPEND(log->frames));
        xml_skip(xml);
    }
    APPEND(log->threads) = thread;
}

static void read_sample(struct log *log)
{
    struct xml *xml = &log->xml;
    bool has_vars = false;
    set_attribute(&log->id, xml, "id");
    set_attribute(&log->time, xml, "t");
    log->threads.len = log->frames.len = log->labels.len = 0;
    while (xml_next(xml)) {
        if (xml_is(xml, "vars") && !has_vars) {
            const size_t named = values_update(&log->vars, xml, xml_next(xml));
            if (named < log->vars.in_order.len)
                refuse_deltas(log, "a sample lacks a value that an earlier one had");
            has_vars = true;
        } else if (xml_is(xml, "backtrace")) {
            while (xml_next(xml))
                read_thread(log);
        } else {
            xml_skip(xml);
        }
    }
    if (!has_vars)
        refuse_deltas(log, "a sample lacks <vars>");
}

static void read_marker(struct log *log)
{
    struct xml *xml = &log->xml;
    set_attribute(&log->id, xml, "id");
    set_attribute(&log->time, xml, "t");
    bool has_child = xml_next(xml);
    log->text.len = 0;
    xml_decode(xml->tag.text, &log->text);
    for (; has_child; has_child = xml_next(xml))
        xml_skip(xml);
}

/* Reads or enters the element whose start tag was just read. LOG_END means that it is no item. */
static enum log_item read_element(struct log *log)
{
    struct xml *xml = &log->xml;
    const enum log_section section = log->section;
    if (section == IN_SAMPLES && xml_is(xml, "sample")) {
        read_sample(log);
        return LOG_SAMPLE;
    }
    if (section == IN_SAMPLES && xml_is(xml, "marker")) {
        read_marker(log);
        return LOG_MARKER;
    }
    if (section == IN_ADDRESSES && xml_is(xml, "address") && log->wants_stacks) {
        log_parse_address(log, xml_attribute(xml, "value"), &log->address);
        values_update(&log->symbol, xml, xml_next(xml));
        return LOG_ADDRESS;
    }
    if (section == IN_VARIABLES && xml_is(xml, "var")) {
        set_attribute(&log->name, xml, "name");
        set_attribute(&log->type, xml, "type");
        xml_skip(xml);
        return LOG_VARIABLE;
    }
    if (section == IN_SAMPLES && xml_is(xml, "address-map"))
        refuse_deltas(log, "an address map lies among the samples");
    if (section == IN_ROOT && xml_is(xml, "var-defs"))
        log->section = IN_VARIABLES;
    else if (section == IN_ROOT && xml_is(xml, "samples"))
        log->section = IN_SAMPLES;
    else if (section == IN_ROOT && xml_is(xml, "address-map"))
        log->section = IN_ADDRESSES;
    else
        xml_skip(xml);
    log->is_log |= log->section == IN_SAMPLES;
    return LOG_END;
}

bool log_open(struct log *log, struct input *input)
{
    return document_open(&log->xml, input, &log->is_log);
}

enum log_item log_next(struct log *log)
{
    for (;;) {
        if (xml_next(&log->xml)) {
            const enum log_item item = read_element(log);
            if (item != LOG_END && !log->xml.broken)
                return item;
        } else if (log->section != IN_ROOT) {
            log->section = IN_ROOT;
        } else {
            document_close(&log->xml, log->is_log);
            return LOG_END;
        }
    }
}

void log_check_stacks(const struct log *log, bool has_frames, bool has_map)
{
    const struct place file = {log->xml.input->name, 0};
    if (!has_frames)
        report_warning(file, "the log has no backtraces; record it with \"Include backtrace\" on");
    else if (!has_map)
        report_warning(file, "the log has no address map, so frames have no names; record a "
                             "progressive log, whose map survives a crash");
}
