/* Choosing the reader of a trace, or refusing it by name. */
#include "bin/trace/formats.h"
#include "bin/trace/perfetto/perfetto.h"
#include "bin/trace/readers.h"
#include "bin/trace/seekable.h"
#include "common/sniff.h"

#include <stdio.h>
#include <unistd.h>

static bool starts(struct input *input, const char *magic)
{
    return input_len(input) >= strlen(magic) && memcmp(input->at, magic, strlen(magic)) == 0;
}

static bool is_compressed_atrace(struct slice head)
{
    const char *at = slice_find(head, SLICE("TRACE:"));
    if (!at || !take_literal(&at, "TRACE:"))
        return false;
    at += strspn(at, "\r\n");
    /* A zlib stream starts with an x, and a byte that makes the two a multiple of 31. */
    return at + 1 < slice_end(head) && *at == 'x' && (uint8_t)at[1] % 31 == 1 && at[1] != ' ';
}

static bool is_json(struct slice head)
{
    const char *at = head.at + 1 + strspn(head.at + 1, " \t\r\n");
    return at < slice_end(head) &&
           ((*head.at == '{' && *at == '"') || (*head.at == '[' && *at == '{'));
}

/* It starts with a name that NULs pad to 100 bytes, so no text is kept waiting for more. */
static bool is_tar(struct input *input)
{
    enum { NAME_END = 99, MAGIC_AT = 257 };
    return input_len(input) > NAME_END && input->at[NAME_END] == '\0' &&
           input_need(input, MAGIC_AT + 5) && memcmp(input->at + MAGIC_AT, "ustar", 5) == 0;
}

/* Refuses the traces of other tools that hold one of ours. */
static bool sniff_wrappers(struct input *input)
{
    enum { HEAD = 100 }; /* less than any event's line, so a live trace is not kept waiting */
    input_need(input, HEAD);
    if (is_tar(input))
        return input_fail(input, 0,
                          "the input is a tar archive, as of a ring's raw pages; unpack it, and "
                          "give a trace.dat or the text of a trace");
    const struct slice head = {input->at, input_len(input) < HEAD ? input_len(input) : HEAD};
    if (head.len == 0)
        return true;
    if (is_compressed_atrace(head))
        return input_fail(input, 0,
                          "the input is a compressed atrace; record without -z, or pipe it through "
                          "traceconv systrace");
    if (is_json(head))
        return input_fail(
            input, 0,
            "the input is JSON, such as Chrome's; pipe it through jq -r .systemTraceEvents");
    return true;
}

static bool make_seekable(struct input *input)
{
    return !input_is_live(input) || spool_input(input);
}

bool trace_read(struct input *input, struct sink *sink)
{
    static const char lacks[] = "no sched_switch event";
    static const char remedy[] =
        "record with sched-record, perf sched record or trace-cmd record -e sched";
    const char *binary = NULL;
    /* The kernel wakes a reader of trace_pipe for every event, and each such wake is an event. */
    input->rests_when_dry = true;
    input_need(input, strlen(TRACING_MAGIC));
    if (starts(input, "PERFILE2") || starts(input, "2ELIFREP")) {
        binary = "perf.data";
        if (perf_is_pipe_mode(input) || make_seekable(input))
            trace_read_perf(input, sink);
    } else if (starts(input, "\x17\x08\x44")) {
        binary = "trace.dat";
        if (make_seekable(input))
            trace_read_dat(input, sink);
    } else if (packets_begin(input)) {
        binary = "Perfetto trace";
        if (make_seekable(input))
            trace_read_perfetto(input, sink);
    } else if (sniff_text(input) && sniff_wrappers(input) && sniff_lines(input)) {
        trace_read_text(input, sink);
    }
    if (sink->has_seen[EVENT_SWITCH])
        return true;
    if (input->state == INPUT_STOPPED)
        return input_fail(input, 0, "%s came before the signal", lacks);
    return binary ? input_fail(input, 0, "%s in this %s; %s", lacks, binary, remedy)
                  : sniff_refuse(input, 0, lacks, remedy);
}

/* perf record --threads makes a folder, with a file for each thread. */
static bool is_perf_folder(const char *path)
{
    char data[4096];
    snprintf(data, sizeof data, "%s/data.0", path);
    return access(data, F_OK) == 0;
}

void trace_each(const char *const *paths, void (*read)(void *context, struct input *input),
                void *context)
{
    for (; *paths; paths++) {
        if (is_perf_folder(*paths))
            report_error((struct place){*paths, 0},
                         "cannot read this perf.data: it is a folder; " THREADS_REMEDY);
        else
            input_each((const char *[]){*paths, NULL}, read, context);
    }
}
