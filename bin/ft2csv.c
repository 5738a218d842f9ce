/* ft2csv: pairs the records of a Feather-Trace file and prints how long each activity took. */
#include "bin/ft/columns.h"
#include "bin/ft/pairing.h"
#include "common/options.h"

#include <inttypes.h>

static const char help[] =
    "usage: ft2csv [-biprxeq] [-a CPU] [-o CPU] [-s N] [--max CYCLES] EVENT [file ...]\n"
    "       ft2csv -l [file]\n"
    "       ft2csv --all [--mhz N] [--keys KEYS] [--csv|--tsv] [file ...]\n"
    "Print the overheads in a Feather-Trace file: start, end and duration, in cycles.\n\n"
    "  -l                list the events in the file\n"
    "  --all             write every event of every file as one table\n"
    "  --mhz N           with --all, convert cycles to nanoseconds at this clock\n"
    "  --keys KEYS       with --all, add a column for each KEY=VALUE of the file's name\n"
    "  -b                keep the samples of best-effort tasks too\n"
    "  -i                drop a sample if another record lies within it\n"
    "  -x                keep samples that an interrupt hit\n"
    "  -e, -p            pair by CPU, or by pid, whatever the event\n"
    "  -s N              by pid, pass over a task's other records up to N after the start\n"
    "  -a CPU, -o CPU    avoid this CPU, or take only this one\n"
    "  --max CYCLES      drop longer samples; 0 keeps all\n"
    "  -r                write the durations alone, as native float32\n"
    "  -q                leave out the counters\n"
    "  --byte-order little|big, --layout classic|current\n"
    "                    override what the first records tell\n"
    "\nexample: ft2csv CXS trace.bin | colstats 3\n";

static const char columns[] =
    "file,event,cpu,pid,start_cycles,end_cycles,duration_cycles,duration_nsec";

enum mode { ONE_EVENT, LIST, ALL_EVENTS };

struct job {
    enum mode mode;
    const char *event_word;
    struct ft_choice event;
    struct ft_format format;
    struct ft_rules rules;
    bool raw, quiet;
    uint64_t millihertz; /* or 0 */
    ft_parameters parameters;
    struct table_writer table;

    struct input *input;
    struct ft_pairing pairing;
    struct buffer leads[FT_EVENTS]; /* each event's first two cells under --all, once needed */
    struct buffer parameter_cells;
    struct clock_column clock;
    struct ft_counters counters; /* of one event */
    struct map sums;             /* of all */
};

/* The second of two words gives true. */
static bool option_either(const char *option, const char *first, const char *second)
{
    if (strcmp(optarg, first) != 0 && strcmp(optarg, second) != 0)
        report_usage("%s takes %s or %s, not \"%s\"", option, first, second, optarg);
    return strcmp(optarg, second) == 0;
}

static void choose_mode(struct job *job, enum mode mode)
{
    if (job->mode != ONE_EVENT && job->mode != mode)
        report_usage("-l and --all do not go together");
    job->mode = mode;
}

static void read_option(struct job *job, const char *option)
{
    struct ft_rules *rules = &job->rules;
    rules->best_effort |= option_is(option, "-b");
    rules->no_interleaving |= option_is(option, "-i");
    rules->ignore_irqs |= option_is(option, "-x");
    job->raw |= option_is(option, "-r");
    job->quiet |= option_is(option, "-q");
    if (option_is(option, "-l") || option_is(option, "--all")) {
        choose_mode(job, option_is(option, "-l") ? LIST : ALL_EVENTS);
    } else if (option_is(option, "--mhz")) {
        if (!decimal_to_whole(option_positive(option, optarg), 9, &job->millihertz))
            report_usage("--mhz takes a clock such as 2600 or 19.2, not \"%s\"", optarg);
    } else if (option_is(option, "--keys")) {
        ft_parameters_read(&job->parameters, columns);
    } else if (option_is(option, "-e") || option_is(option, "-p")) {
        rules->follow = option_is(option, "-e") ? FT_BY_CPU : FT_BY_PID;
    } else if (option_is(option, "-s")) {
        rules->window = option_whole(option, optarg, 0, UINT64_MAX);
    } else if (option_is(option, "-a")) {
        rules->avoided_cpu = (int)option_whole(option, optarg, 0, FT_CPUS - 1);
    } else if (option_is(option, "-o")) {
        rules->only_cpu = (int)option_whole(option, optarg, 0, FT_CPUS - 1);
    } else if (option_is(option, "--max")) {
        rules->bound = option_whole(option, optarg, 0, UINT64_MAX);
        rules->bound_given = true;
    } else if (option_is(option, "--byte-order")) {
        job->format.order = option_either(option, "little", "big") ? BIG : LITTLE;
        job->format.order_given = true;
    } else if (option_is(option, "--layout")) {
        job->format.layout = option_either(option, "classic", "current") ? FT_CURRENT : FT_CLASSIC;
        job->format.layout_given = true;
    }
}

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->table);
    job->rules.avoided_cpu = job->rules.only_cpu = -1;
    for (const char *option; (option = command_option(&command)) != NULL;)
        read_option(job, option);
    if (job->mode != ONE_EVENT && job->raw)
        report_usage("-r goes with one EVENT");
    if (job->mode == ALL_EVENTS) {
        job->table.style = job->table.style == STYLE_TSV ? STYLE_TSV : STYLE_CSV;
        return command_files(&command, true);
    }
    if (job->millihertz > 0 || job->parameters.len > 0 || job->table.style != STYLE_REPORT)
        report_usage("--mhz, --keys, --csv and --tsv go with --all");
    if (job->mode == ONE_EVENT) {
        if (optind >= argc)
            report_usage("name an EVENT, or give -l or --all");
        job->event_word = argv[optind++];
        job->event = ft_parse_event(job->event_word);
    }
    return command_files(&command, job->mode == ONE_EVENT);
}

static void print_row(void *context, const struct ft_sample *sample)
{
    struct job *job = context;
    char *to = output_room(3 * (size_t)NUMBER_ROOM);
    to = put_bytes(put_clock(to, &job->clock, sample->start), ", ", 2);
    to = put_bytes(put_clock(to, &job->clock, sample->end), ", ", 2);
    output_commit(put_bytes(put_duration(to, &job->clock, sample->duration), "\n", 1));
}

static void print_float(void *context, const struct ft_sample *sample)
{
    const float duration = (float)sample->duration;
    (void)context;
    output_text((struct slice){(const char *)&duration, sizeof duration});
}

static void encode_lead(const struct job *job, uint8_t event, struct buffer *lead)
{
    char name[FT_NAME_ROOM];
    table_encode(&job->table, slice_of(job->input->path), lead);
    buffer_add_byte(lead, table_separator(&job->table));
    buffer_add(lead, slice_of(ft_event_name(job->pairing.format.layout, event, name)));
}

static void print_table_row(void *context, const struct ft_sample *sample)
{
    struct job *job = context;
    const char separator = table_separator(&job->table);
    struct buffer *lead = &job->leads[sample->event];
    uint64_t nsec = sample->duration;
    if (!sample->single && job->millihertz > 0 &&
        !scale_rounded(sample->duration, power_of_ten[12], job->millihertz, &nsec)) {
        input_fail(job->input, 0, "%" PRIu64 " cycles overflow 64 bits as nanoseconds; check --mhz",
                   sample->duration);
        return;
    }
    if (lead->len == 0)
        encode_lead(job, sample->event, lead);
    output_text(buffer_slice(lead));
    char *to = output_room(6 * (size_t)NUMBER_ROOM);
    *to++ = separator;
    to = put_short(to, sample->cpu);
    *to++ = separator;
    to = job->pairing.format.layout == FT_CURRENT ? put_short(to, sample->pid) : to;
    *to++ = separator;
    to = sample->single ? to : put_clock(to, &job->clock, sample->start);
    *to++ = separator;
    to = sample->single ? to : put_clock(to, &job->clock, sample->end);
    *to++ = separator;
    to = sample->single ? to : put_duration(to, &job->clock, sample->duration);
    *to++ = separator;
    to = sample->single || job->millihertz > 0 ? put_duration(to, &job->clock, nsec) : to;
    if (job->parameter_cells.len > 0) {
        output_commit(to);
        output_text(buffer_slice(&job->parameter_cells));
        to = output_room(1);
    }
    output_commit(put_bytes(to, "\n", 1));
}

static void print_header(const struct job *job)
{
    if (job->table.no_header)
        return;
    for (const char *at = columns; *at; at++)
        output_byte((char)(*at == ',' ? table_separator(&job->table) : *at));
    output_byte(table_separator(&job->table));
    for (size_t i = 0; i < job->parameters.len; i++)
        table_text(&job->table, slice_of(job->parameters.at[i]));
    table_end_row();
}

static void list_events(struct job *job)
{
    struct ft_pairing *pairing = &job->pairing;
    char name[FT_NAME_ROOM];
    ft_pairing_run(pairing, job->input);
    for (size_t i = 0; i < pairing->present_count; i++)
        output_format("%s\n", ft_record_name(pairing->format.layout, pairing->present[i], name));
}

static void pair_one_event(struct job *job)
{
    struct ft_pairing *pairing = &job->pairing;
    const unsigned event = job->event.event;
    const bool in_layout = job->event.in_layout[pairing->format.layout];
    pairing->ledger.sink = job->raw ? print_float : print_row;
    pairing->ledger.ordered = true;
    if (in_layout)
        ft_pairing_watch(pairing, event, false);
    ft_pairing_run(pairing, job->input);
    if (!in_layout)
        pairing->ledger.counts[event][FT_SKIPPED] = pairing->total;
    ft_counters_add(&job->counters, pairing, event);
    if (in_layout && ft_pairing_saw(pairing, event))
        ft_warn_misleading(pairing, job->input->name);
    else if (pairing->total > 0)
        ft_warn_absent(pairing, job->input->name, job->event_word);
}

static void pair_all_events(struct job *job)
{
    struct ft_pairing *pairing = &job->pairing;
    const enum ft_layout layout = pairing->format.layout;
    pairing->ledger.sink = print_table_row;
    job->parameter_cells.len = 0;
    if (input_len(job->input) > 0)
        ft_parameters_encode(&job->parameters, &job->table, job->input->path,
                             &job->parameter_cells);
    for (unsigned event = 0; event < FT_EVENTS; event++) {
        job->leads[event].len = 0;
        if (ft_is_measured(layout, event))
            ft_pairing_watch(pairing, event, ft_is_for_any_task(layout, event));
    }
    ft_pairing_run(pairing, job->input);
    ft_warn_misleading(pairing, job->input->name);
    ft_add_counters(&job->sums, pairing);
}

static void read_trace(void *context, struct input *input)
{
    struct job *job = context;
    job->input = input;
    const struct place file = {input->name, 0};
    struct ft_format format = job->format;
    if (!ft_detect(input, &format))
        return;
    ft_pairing_begin(&job->pairing, &format, &job->rules);
    if (job->mode == LIST)
        list_events(job);
    else if (job->mode == ONE_EVENT)
        pair_one_event(job);
    else
        pair_all_events(job);
    ft_holes_report(&job->pairing.holes, input->name);
    if (input->state == INPUT_ENDED && input_len(input) > 0)
        report_warning(file, "byte %" PRIu64 ": the last record is partial, and was passed over",
                       input_offset(input));
    else if (input->end_offset == 0 && !job->quiet)
        report_note(file, "the input is empty: no event was recorded");
}

int main(int argc, char **argv)
{
    program_start("ft2csv");
    struct job *job = allocate(1, sizeof *job);
    const char *const *paths = read_options(job, argc, argv);
    output.is_raw = job->raw;
    job->pairing.ledger.context = job;
    if (job->mode == ALL_EVENTS)
        print_header(job);
    input_each(paths, read_trace, job);
    if (!job->quiet) {
        ft_counters_print(&job->counters);
        ft_print_sums(&job->sums);
    }
    program_finish();
}
