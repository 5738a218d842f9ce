/* pika-expand: decodes the deltas of a PIKA or GIMP performance log. */
#include "bin/pika/log.h"
#include "common/options.h"

static const char help[] =
    "usage: pika-expand [file]\n"
    "Decode a PIKA or GIMP performance log, so that every sample is complete. Progressive logs\n"
    "and those that a crash cut short are put in order too.\n\n"
    "\nexample: pika-expand performance.log | pika2csv\n";

struct job {
    struct xml xml;
    bool is_log, has_backtraces;
    struct values vars, symbol;
    struct threads threads;
    struct buffer record;    /* kept until it is complete, as the log may be cut within it */
    struct buffer addresses; /* of a progressive log, kept until its end */
};

/* Copies the text up to the element's next child, and tells whether there is one. */
static bool next_child(struct xml *xml, struct element *element)
{
    const bool has_child = xml_next(xml);
    element_add(element, xml->tag.text);
    if (has_child)
        element_enter(element);
    return has_child;
}

static void write_values(const struct values *values, struct element *element, struct slice name)
{
    for (size_t i = 0; i < values->in_order.len; i++)
        element_add(element, buffer_slice(&values->in_order.at[i]->element));
    element_close(element, name);
}

/* Each expand_ function takes the element whose start tag was just read. */

static void expand_values(struct xml *xml, struct values *values, struct buffer *to)
{
    struct element element = element_open(to, xml->tag.start);
    const bool has_child = xml_next(xml);
    element_add(&element, xml->tag.text);
    values_update(values, xml, has_child);
    write_values(values, &element, xml->tag.name);
}

static void expand_backtrace(struct job *job)
{
    struct xml *xml = &job->xml;
    struct element backtrace = element_open(&job->record, xml->tag.start);
    bool has_thread = xml_next(xml);
    element_add(&backtrace, xml->tag.text);
    for (; has_thread; has_thread = xml_next(xml))
        threads_update(&job->threads, xml);
    threads_write(&job->threads, &backtrace);
    element_close(&backtrace, xml->tag.name);
}

static void expand_sample(struct job *job)
{
    struct xml *xml = &job->xml;
    struct element sample = element_open(&job->record, xml->tag.start);
    bool lacks_vars = true, lacks_backtrace = job->has_backtraces;
    element_enter(&sample);
    while (next_child(xml, &sample)) {
        if (lacks_vars && xml_is(xml, "vars")) {
            expand_values(xml, &job->vars, &job->record);
            lacks_vars = false;
        } else if (lacks_backtrace && xml_is(xml, "backtrace")) {
            expand_backtrace(job);
            lacks_backtrace = false;
        } else {
            element_copy(xml, &job->record);
        }
    }
    if (lacks_vars) {
        struct element vars = element_open(&job->record, SLICE("<vars"));
        write_values(&job->vars, &vars, SLICE("vars"));
    }
    if (lacks_backtrace) {
        struct element backtrace = element_open(&job->record, SLICE("<backtrace"));
        threads_write(&job->threads, &backtrace);
        element_close(&backtrace, SLICE("backtrace"));
    }
    element_close(&sample, xml->tag.name);
}

static void keep_record(struct job *job, struct element *parent)
{
    if (!job->xml.broken)
        element_add(parent, buffer_slice(&job->record));
    job->record.len = 0;
}

/* Adds the entries of an <address-map> to `map`, each with the text that follows it. */
static void expand_addresses(struct job *job, struct element *map, bool has_entry)
{
    struct xml *xml = &job->xml;
    while (has_entry) {
        if (xml_is(xml, "address"))
            expand_values(xml, &job->symbol, &job->record);
        else
            element_copy(xml, &job->record);
        keep_record(job, map);
        has_entry = xml_next(xml);
        element_add(map, xml->tag.text);
    }
}

static void expand_address_map(struct job *job)
{
    struct element map = element_open(NULL, job->xml.tag.start);
    const bool has_entry = xml_next(&job->xml);
    element_add(&map, job->xml.tag.text);
    expand_addresses(job, &map, has_entry);
    element_close(&map, job->xml.tag.name);
}

static void expand_samples(struct job *job)
{
    struct xml *xml = &job->xml;
    struct element samples = element_open(NULL, xml->tag.start);
    job->is_log = true;
    for (bool follows_map = false;;) {
        const bool has_child = xml_next(xml);
        if (!follows_map)
            element_add(&samples, xml->tag.text);
        if (!has_child)
            break;
        follows_map = xml_is(xml, "address-map");
        if (follows_map)
            expand_addresses(job, &(struct element){&job->addresses, true}, xml_next(xml));
        else if (xml_is(xml, "sample"))
            expand_sample(job);
        else
            element_copy(xml, &job->record);
        keep_record(job, &samples);
    }
    element_close(&samples, xml->tag.name);
}

static bool is_nonzero_integer(struct slice text)
{
    struct decimal value;
    text = slice_trim(text);
    return strspn(text.at, "+-0123456789") >= text.len && parse_decimal(text, &value) &&
           value.digits != 0;
}

static void expand_params(struct job *job)
{
    struct xml *xml = &job->xml;
    struct element params = element_open(NULL, xml->tag.start);
    while (next_child(xml, &params)) {
        const bool is_backtrace = xml_is(xml, "backtrace");
        element_copy(xml, NULL);
        if (is_backtrace)
            job->has_backtraces = is_nonzero_integer(xml->tag.text);
    }
    element_close(&params, xml->tag.name);
}

static void expand_log(void *context, struct input *input)
{
    struct job *job = context;
    struct xml *xml = &job->xml;
    if (!document_open(xml, input, &job->is_log))
        return;
    struct element root = element_open(NULL, xml->tag.start);
    while (next_child(xml, &root)) {
        if (xml_is(xml, "samples"))
            expand_samples(job);
        else if (xml_is(xml, "address-map"))
            expand_address_map(job);
        else if (xml_is(xml, "params"))
            expand_params(job);
        else
            element_copy(xml, NULL);
    }
    if (job->addresses.len > 0) {
        output_text(SLICE("<address-map>"));
        output_text(buffer_slice(&job->addresses));
        output_text(SLICE("</address-map>"));
    }
    element_close(&root, xml->tag.name);
    document_close(xml, job->is_log);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    struct command command;
    program_start("pika-expand");
    command_start(&command, argc, argv, help, NULL);
    command_option(&command);
    output.is_raw = true; /* a sample must not wait for the newline after it */
    input_each(command_files(&command, false), expand_log, &job);
    program_finish();
}
