/* pika2csv: writes the variables of an expanded performance log as a table. */
#include "bin/pika/expanded.h"
#include "common/options.h"

static const char help[] =
    "usage: pika2csv [--stacks] [--csv|--tsv] [file]\n"
    "Write a row for each sample of a log from pika-expand, with a column for each variable.\n\n"
    "  --stacks          write a row for each frame of each thread instead\n"
    "\nexample: pika-expand performance.log | pika2csv | colstats memory-used\n";

struct variable {
    struct buffer name;
    char ratio_mark;           /* between the two parts of a ratio, or 0 */
    const struct value *value; /* once a sample has had it */
};

/* A sample's row is kept until the next, as the markers after the last sample belong to it. */
struct job {
    struct table_writer table;
    bool stacks;
    struct log log;
    ARRAY(struct variable) variables;
    bool has_row;
    struct buffer row, row_markers, later_markers, text;
    size_t known_values;
    struct tally undefined, bad_ratios;
};

static void add_variable(struct job *job)
{
    const struct slice type = buffer_slice(&job->log.type);
    struct variable variable = {0};
    buffer_set(&variable.name, buffer_slice(&job->log.name));
    if (slice_equal(type, SLICE("size-ratio")))
        variable.ratio_mark = '/';
    else if (slice_equal(type, SLICE("int-ratio")))
        variable.ratio_mark = ':';
    APPEND(job->variables) = variable;
}

static void join_marker(struct buffer *markers, struct slice text)
{
    if (markers->len > 0 && text.len > 0)
        buffer_add(markers, SLICE(" | "));
    buffer_add(markers, text);
}

static void add_marker(struct job *job)
{
    const struct slice text = slice_trim(buffer_slice(&job->log.text));
    join_marker(&job->later_markers, text.len > 0 ? text : SLICE("marker "));
    if (text.len == 0)
        buffer_add(&job->later_markers, buffer_slice(&job->log.id));
}

static void print_name(struct job *job, const struct variable *variable, struct slice suffix)
{
    buffer_set(&job->text, buffer_slice(&variable->name));
    buffer_add(&job->text, suffix);
    table_text(&job->table, buffer_slice(&job->text));
}

static void print_header(struct job *job)
{
    if (job->table.no_header)
        return;
    table_plain(&job->table, SLICE("sample"));
    table_plain(&job->table, SLICE("time_usec"));
    for (size_t i = 0; i < job->variables.len; i++) {
        const struct variable *variable = &job->variables.at[i];
        print_name(job, variable, variable->ratio_mark ? SLICE("_num") : SLICE(""));
        if (variable->ratio_mark)
            print_name(job, variable, SLICE("_den"));
    }
    table_header(&job->table, "marker");
}

/* The header while there is no row yet. */
static void print_line(struct job *job)
{
    if (!job->has_row) {
        print_header(job);
        return;
    }
    output_text(buffer_slice(&job->row));
    table_text(&job->table, buffer_slice(&job->row_markers));
    table_end_row();
}

/* Gives the variables the values that no earlier sample had. */
static void match_new_values(struct job *job)
{
    const struct values *vars = &job->log.vars;
    for (size_t i = 0; i < job->variables.len; i++) {
        struct value *value =
            map_find_named(&vars->by_name, buffer_slice(&job->variables.at[i].name));
        job->variables.at[i].value = value;
        if (value)
            value->is_defined = true;
    }
    for (; job->known_values < vars->in_order.len; job->known_values++)
        if (!vars->in_order.at[job->known_values]->is_defined)
            tally_add(&job->undefined, xml_line(&job->log.xml),
                      vars->in_order.at[job->known_values]->name);
}

static void add_cell(struct job *job, struct slice text)
{
    table_encode_value(&job->table, text, &job->row);
    buffer_add_byte(&job->row, table_separator(&job->table));
}

static void add_cells_of(struct job *job, const struct variable *variable)
{
    job->text.len = 0;
    if (variable->value)
        xml_decode(value_text(variable->value), &job->text);
    const struct slice text = buffer_slice(&job->text);
    if (!variable->ratio_mark) {
        add_cell(job, text);
        return;
    }
    const char *end = slice_end(text), *mark = scan_near(text.at, end, variable->ratio_mark);
    if (mark == end && text.len > 0)
        tally_add(&job->bad_ratios, xml_line(&job->log.xml), text);
    add_cell(job, mark < end ? slice_between(text.at, mark) : SLICE(""));
    add_cell(job, mark < end ? slice_between(mark + 1, end) : SLICE(""));
}

static void add_sample(struct job *job)
{
    print_line(job);
    if (job->known_values < job->log.vars.in_order.len)
        match_new_values(job);
    job->has_row = true;
    job->row.len = 0;
    add_cell(job, buffer_slice(&job->log.id));
    add_cell(job, buffer_slice(&job->log.time));
    for (size_t i = 0; i < job->variables.len; i++)
        add_cells_of(job, &job->variables.at[i]);
    buffer_set(&job->row_markers, buffer_slice(&job->later_markers));
    job->later_markers.len = 0;
}

static void read_log(void *context, struct input *input)
{
    struct job *job = context;
    if (!log_open(&job->log, input))
        return;
    if (job->stacks) {
        stack_rows_write(&job->log, &job->table);
        return;
    }
    for (enum log_item item; (item = log_next(&job->log)) != LOG_END;) {
        if (item == LOG_SAMPLE)
            add_sample(job);
        else if (item == LOG_MARKER)
            add_marker(job);
        else if (!job->has_row)
            add_variable(job);
    }
    const bool failed = input->state == INPUT_FAILED;
    /* After an error, the markers that are left belong to a sample that was not read. */
    if (!failed)
        join_marker(&job->row_markers, buffer_slice(&job->later_markers));
    if (job->has_row || !failed)
        print_line(job);
    report_tally(input->name, &job->undefined, "a value has no column, as <var-defs> lacks it");
    report_tally(input->name, &job->bad_ratios,
                 "a ratio does not have two parts, so its cells are empty");
}

int main(int argc, char **argv)
{
    struct job job = {.table.style = STYLE_CSV};
    struct command command;
    program_start("pika2csv");
    command_start(&command, argc, argv, help, &job.table);
    while (command_option(&command))
        job.stacks = true;
    input_each(command_files(&command, false), read_log, &job);
    program_finish();
}
