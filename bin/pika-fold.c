/* pika-fold: folds the stacks of an expanded performance log, for a flame graph. */
#include "bin/pika/expanded.h"
#include "common/options.h"

#include <inttypes.h>
#include <stdio.h>

static const char help[] =
    "usage: pika-fold [--all-states] [--by-thread] [--addresses] [--from WHEN] [--to WHEN] [file]\n"
    "Write the stacks of a log from pika-expand, folded for flamegraph.pl.\n\n"
    "  --all-states      count sleeping threads too\n"
    "  --by-thread       put the thread's name at the root of each stack\n"
    "  --addresses       show a frame that has no symbol as an address, not as its library\n"
    "  --from WHEN, --to WHEN\n"
    "                    keep the samples from a time or a marker, such as 2.5s or '#2', to "
    "another\n"
    "\nexample: pika-expand performance.log | pika-fold | flamegraph.pl >flame.svg\n";

/* How often something was seen asleep, and running. */
struct states {
    uint64_t counts[2];
};

/* The map of addresses comes last, so stacks are counted by address and named afterwards. */
struct counted_stack {
    struct slice key; /* the frames, innermost first; the thread's label; the count of frames */
    size_t frame_count;
    struct states seen;
};

struct symbol {
    struct buffer name; /* the symbol, or else [object], or nothing */
    bool is_object;
    const uint64_t *base; /* NULL if it has none */
    uint64_t own_base;
};

/* Entries with one symbol and source, but no base, share the lowest of their addresses. */
struct baseless {
    struct slice symbol_and_source;
    uint64_t lowest;
};

struct folded {
    struct slice text;
    uint64_t count;
};

/* One end of the samples that are kept. */
struct bound {
    const char *marker; /* its id, until that has been met */
    uint64_t nsec;      /* UINT64_MAX meanwhile */
};

struct job {
    bool all_states, by_thread, addresses;
    struct bound from, to;
    bool is_bounded;
    struct log log;
    struct map stacks, innermost, symbols, baseless, folded;
    struct buffer text;
};

static struct bound option_bound(const char *option)
{
    return *optarg == '#' ? (struct bound){optarg + 1, UINT64_MAX}
                          : (struct bound){NULL, option_time(option, optarg, 0)};
}

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        job->all_states |= option_is(option, "--all-states");
        job->by_thread |= option_is(option, "--by-thread");
        job->addresses |= option_is(option, "--addresses");
        job->is_bounded |= option_is(option, "--from") || option_is(option, "--to");
        if (option_is(option, "--from"))
            job->from = option_bound(option);
        else if (option_is(option, "--to"))
            job->to = option_bound(option);
    }
    return command_files(&command, false);
}

/* Of the sample or marker that was just read. */
static uint64_t time_of_item(struct log *log)
{
    struct decimal usec;
    uint64_t nsec = 0;
    if (!parse_decimal(buffer_slice(&log->time), &usec) || usec.negative ||
        !decimal_to_whole(usec, 3, &nsec))
        xml_fail(&log->xml, "--from and --to need times, and t is no number: \"%.*s\"",
                 SHOWN(buffer_slice(&log->time)));
    return nsec;
}

static void meet_marker(struct log *log, struct bound *bound)
{
    if (bound->marker && slice_equal(buffer_slice(&log->id), slice_of(bound->marker)))
        *bound = (struct bound){NULL, time_of_item(log)};
}

/* The states of all samples count for their innermost addresses, as in upstream's viewer. */
static void count_thread(struct job *job, const struct log_thread *thread, bool is_kept)
{
    if (thread->frame_count == 0)
        return;
    const uint64_t *frames = job->log.frames.at + thread->first_frame;
    struct states *innermost = map_get(&job->innermost, *frames, sizeof *innermost);
    innermost->counts[thread->running]++;
    if (!is_kept)
        return;
    buffer_set(&job->text,
               (struct slice){(const char *)frames, thread->frame_count * sizeof *frames});
    if (job->by_thread)
        buffer_add(&job->text,
                   log_label(&job->log, thread->name.len > 0 ? thread->name : thread->id));
    buffer_add(&job->text,
               (struct slice){(const char *)&thread->frame_count, sizeof thread->frame_count});
    struct counted_stack *stack =
        map_get_named(&job->stacks, buffer_slice(&job->text), sizeof *stack);
    stack->frame_count = thread->frame_count;
    stack->seen.counts[thread->running]++;
}

static void count_sample(struct job *job)
{
    const uint64_t time = job->is_bounded ? time_of_item(&job->log) : 0;
    for (size_t i = 0; i < job->log.threads.len && !job->log.xml.broken; i++)
        count_thread(job, &job->log.threads.at[i], time >= job->from.nsec && time < job->to.nsec);
}

static void name_after_object(struct symbol *symbol, struct slice object)
{
    const char *file = slice_end(object);
    while (file > object.at && file[-1] != '/' && file[-1] != '\\')
        file--;
    buffer_add_byte(&symbol->name, '[');
    xml_decode(slice_between(file, slice_end(object)), &symbol->name);
    buffer_add_byte(&symbol->name, ']');
    symbol->is_object = true;
}

static void add_symbol(struct job *job)
{
    struct log *log = &job->log;
    const struct slice name = values_text(&log->symbol, SLICE("symbol"));
    const struct slice object = values_text(&log->symbol, SLICE("object"));
    const struct slice source = values_text(&log->symbol, SLICE("source"));
    const struct slice base = values_text(&log->symbol, SLICE("base"));
    struct symbol *symbol = map_get(&job->symbols, log->address, sizeof *symbol);
    *symbol = (struct symbol){.name = {symbol->name.at, 0, symbol->name.capacity}};
    xml_decode(name, &symbol->name);
    if (name.len == 0 && object.len > 0 && !job->addresses)
        name_after_object(symbol, object);
    if (base.len > 0 && log_parse_address(log, base, &symbol->own_base)) {
        symbol->base = &symbol->own_base;
    } else if (name.len > 0 && source.len > 0) {
        const size_t count = job->baseless.count;
        buffer_set(&job->text, name);
        buffer_add_byte(&job->text, '\0');
        buffer_add(&job->text, source);
        struct baseless *group =
            map_get_named(&job->baseless, buffer_slice(&job->text), sizeof *group);
        if (job->baseless.count > count || log->address < group->lowest)
            group->lowest = log->address;
        symbol->base = &group->lowest;
    }
}

/* `running` is noisy, so an innermost address that mostly has one state is taken to always. */
static uint64_t weigh(const struct job *job, const struct counted_stack *stack)
{
    const struct states *innermost = map_find(&job->innermost, load64(stack->key.at, NATIVE));
    const uint64_t running = innermost->counts[true], all = running + innermost->counts[false];
    if (job->all_states || (all >= 10 && 4 * running >= 3 * all))
        return stack->seen.counts[false] + stack->seen.counts[true];
    return all >= 10 && 4 * running <= all ? 0 : stack->seen.counts[true];
}

static void add_name(struct buffer *text, struct slice name)
{
    if (text->len > 0)
        buffer_add_byte(text, ';');
    buffer_add(text, name);
    for (size_t i = text->len - name.len; i < text->len; i++)
        if (text->at[i] == ';' || is_space(text->at[i]))
            text->at[i] = '_';
}

static void name_frames(struct job *job, const struct counted_stack *stack)
{
    static const struct symbol unknown = {0};
    const char *label = stack->key.at + stack->frame_count * sizeof(uint64_t);
    const struct symbol *shown = NULL;
    uint64_t previous = 0;
    job->text.len = 0;
    add_name(&job->text, slice_between(label, slice_end(stack->key) - sizeof stack->frame_count));
    for (size_t i = stack->frame_count; i-- > 0;) {
        const uint64_t address = load64(stack->key.at + i * sizeof address, NATIVE);
        const struct symbol *symbol = map_find(&job->symbols, address);
        symbol = symbol ? symbol : &unknown;
        const uint64_t function = symbol->base ? *symbol->base : address;
        const bool repeats =
            shown && (function == previous ||
                      (symbol->is_object && shown->is_object &&
                       slice_equal(buffer_slice(&symbol->name), buffer_slice(&shown->name))));
        previous = function;
        if (repeats)
            continue;
        char hex[NUMBER_ROOM];
        if (symbol->name.len == 0)
            snprintf(hex, sizeof hex, "0x%" PRIx64, function);
        add_name(&job->text, symbol->name.len > 0 ? buffer_slice(&symbol->name) : slice_of(hex));
        shown = symbol;
    }
}

static void print_folded(struct job *job)
{
    const struct counted_stack *stack;
    for (size_t index = 0; (stack = map_next(&job->stacks, &index)) != NULL;) {
        if (weigh(job, stack) == 0)
            continue;
        name_frames(job, stack);
        struct folded *folded =
            map_get_named(&job->folded, buffer_slice(&job->text), sizeof *folded);
        folded->count += weigh(job, stack);
    }
    void **sorted = map_sorted_by_name(&job->folded);
    for (size_t i = 0; i < job->folded.count; i++) {
        const struct folded *folded = sorted[i];
        output_text(folded->text);
        output_format(" %" PRIu64 "\n", folded->count);
    }
    free(sorted);
}

static void warn_of_lacks(const struct job *job)
{
    const struct place file = {job->log.xml.input->name, 0};
    if (job->innermost.count > 0 && job->stacks.count == 0)
        report_note(file, "no stack lies between --from and --to");
    else
        log_check_stacks(&job->log, job->innermost.count > 0, job->symbols.count > 0);
    if (job->stacks.count > 0 && job->folded.count == 0)
        report_warning(file, "no thread was running; --all-states counts those that slept");
}

static void read_log(void *context, struct input *input)
{
    struct job *job = context;
    if (!log_open(&job->log, input))
        return;
    for (enum log_item item; (item = log_next(&job->log)) != LOG_END;) {
        if (item == LOG_SAMPLE) {
            count_sample(job);
        } else if (item == LOG_MARKER) {
            meet_marker(&job->log, &job->from);
            meet_marker(&job->log, &job->to);
        } else if (item == LOG_ADDRESS) {
            add_symbol(job);
        }
    }
    if (job->from.marker || job->to.marker) {
        input_fail(input, 0, "the log has no marker #%s; grep '<marker' lists those that it has",
                   job->from.marker ? job->from.marker : job->to.marker);
        return;
    }
    print_folded(job);
    if (input->state != INPUT_FAILED)
        warn_of_lacks(job);
}

int main(int argc, char **argv)
{
    struct job job = {.log.wants_stacks = true, .to.nsec = UINT64_MAX};
    program_start("pika-fold");
    input_each(read_options(&job, argc, argv), read_log, &job);
    program_finish();
}
