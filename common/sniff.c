/* Telling from its first bytes that an input is not what the program reads. */
#include "common/sniff.h"

static const struct signature {
    const char *bytes, *name, *remedy;
} signatures[] = {
    {"\x1f\x8b", "compressed with gzip", "pipe it through zcat"},
    {"\xfd\x37zXZ", "compressed with xz", "pipe it through xzcat"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "pipe it through zstdcat"},
    {"\x04\x22\x4d\x18", "compressed with lz4", "pipe it through lz4cat"},
    {"BZh9", "compressed with bzip2", "pipe it through bzcat"},
    {"PK\x03\x04", "a zip archive or a spreadsheet", "use unzip -p, or save it as CSV"},
    {"\xff\xfe", "UTF-16", "pipe it through iconv -f UTF-16 -t UTF-8"},
    {"\xfe\xff", "UTF-16", "pipe it through iconv -f UTF-16 -t UTF-8"},
    {"\x17\x08\x44trac", "a trace.dat", "give it to sched-summary or sched-timeline"},
    {"PERFILE2", "a perf.data", "give it to sched-summary or sched-timeline"},
    {"2ELIFREP", "a perf.data", "give it to sched-summary or sched-timeline"},
};

bool sniff_signature(struct input *input)
{
    input_need(input, 8);
    for (const struct signature *known = signatures; known < signatures + COUNT(signatures);
         known++)
        if (slice_starts((struct slice){input->head, input->head_len}, slice_of(known->bytes)))
            return input_fail(input, 0, "the input is %s; %s", known->name, known->remedy);
    return input->state != INPUT_FAILED;
}

bool sniff_text(struct input *input)
{
    if (!sniff_signature(input))
        return false;
    if (slice_starts(slice_between(input->at, input->end), SLICE(BYTE_ORDER_MARK)))
        input->at += strlen(BYTE_ORDER_MARK);
    return true;
}

bool sniff_lines(struct input *input)
{
    if (!sniff_text(input))
        return false;
    do
        if (scan_far(input->at, input->end, '\n') < input->end)
            return true;
    while (input_len(input) <= INPUT_LIMIT && input_more(input));
    const struct slice text = slice_trim(slice_between(input->at, input->end));
    if (memchr(text.at, '\r', text.len) && !memchr(text.at, '\0', text.len))
        return input_fail(input, 1, "lines end in CR alone; pipe it through tr '\\r' '\\n'");
    return input->state != INPUT_FAILED;
}

/* A mark among the first bytes, of a text that others of these programs read. */
static const struct signature kin[] = {
    {"KSTATS", "a kstats log", "kstats-sort"},
    {"DynamoRIO ", "a log of DynamoRIO", "kstats-sort"},
    {"-performance-log", "a PIKA or GIMP log", "pika-expand"},
    {"wall_nsec,op,", "a DTrace table", "cpuseries, colstats or colcompare"},
};

bool sniff_kin(struct input *input)
{
    while (input->head_len < sizeof input->head && input_more(input))
        continue;
    for (const struct signature *known = kin; known < kin + COUNT(kin); known++)
        if (slice_find((struct slice){input->head, input->head_len}, slice_of(known->bytes)) &&
            !strstr(known->remedy, program.name))
            return input_fail(input, 0, "the input is %s; give it to %s", known->name,
                              known->remedy);
    return true;
}

bool sniff_refuse(struct input *input, uint64_t line, const char *lacks, const char *remedy)
{
    if (!sniff_kin(input))
        return false;
    struct slice head = slice_trim((struct slice){input->head, input->head_len});
    if (input->head_len == 0)
        return input_fail(input, line, "%s: the input is empty; %s", lacks, remedy);
    if (memchr(head.at, '\0', head.len))
        return input_fail(input, line, "%s: the input is binary data; %s", lacks, remedy);
    const char *newline = memchr(head.at, '\n', head.len);
    head = slice_trim(slice_between(head.at, newline ? newline : slice_end(head)));
    return input_fail(input, line, "%s: the input is text that begins \"%.*s\"; %s", lacks,
                      SHOWN(head), remedy);
}
