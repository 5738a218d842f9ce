/* DynamoRIO's logs: finding the blocks of timers in them, and adding up those that count. */
#include "bin/kstats/log.h"

#include "common/number.h"

/* The state of one file. */
struct reader {
    struct kstats_log *log;
    struct input *input;
    struct map *block;
    bool stale;         /* the block still holds its thread's earlier snapshot */
    uint64_t earlier;   /* what the thread had measured then */
    uint64_t open_line; /* of a thread block's heading, until its closing line */
    struct tally unreadable, repeated;
};

static void clear_nodes(struct map *nodes)
{
    struct kstats_node *node;
    for (size_t index = 0; (node = map_next(nodes, &index)) != NULL;)
        free(node->description.at);
    map_clear(nodes);
}

static void add_node(struct kstats_log *log, struct map *nodes, const struct kstats_node *node)
{
    struct kstats_node *sum = map_get_named(nodes, node->name, sizeof *sum);
    const bool is_new = sum->rank == 0;
    for (enum kstats_figure i = 0; i < FIGURES; i++) {
        const uint64_t value = node->figures[i];
        if (i != LEAST && i != MOST)
            log->overflowed |= __builtin_add_overflow(sum->figures[i], value, &sum->figures[i]);
        else if (is_new || (i == LEAST ? value < sum->figures[i] : value > sum->figures[i]))
            sum->figures[i] = value;
    }
    sum->missing |= node->missing;
    if (node->description.len > 0 &&
        (sum->description.len == 0 || node->description_rank < sum->description_rank)) {
        buffer_set(&sum->description, buffer_slice(&node->description));
        sum->description_rank = node->description_rank;
    }
    if (is_new || node->rank < sum->rank)
        sum->rank = node->rank;
}

uint64_t kstats_measured(const struct map *nodes)
{
    const struct kstats_node *measured = map_find_named(nodes, SLICE("thread_measured"));
    return measured ? measured->figures[TOTAL] : 0;
}

static void keep_node(struct reader *reader, struct kstats_node *node, uint64_t line)
{
    if (reader->stale)
        clear_nodes(reader->block);
    reader->stale = false;
    if (slice_equal(node->name, SLICE("thread_measured")) && node->figures[TOTAL] < reader->earlier)
        tally_add(&reader->log->restarts, 0, slice_of(reader->input->name));
    const size_t count = reader->block->count;
    node->rank = node->description_rank = ++reader->log->nodes;
    add_node(reader->log, reader->block, node);
    if (reader->block->count == count && reader->block != &reader->log->processes)
        tally_add(&reader->repeated, line, node->name);
}

static void read_node(struct reader *reader, struct slice line, const char *totc)
{
    struct input *input = reader->input;
    struct kstats_node node = {.missing = (1U << FIGURES) - 1};
    struct buffer name = {0};
    const uint64_t first_line = input->line;
    if (!kstats_read_first_line(line, totc, &node)) {
        tally_add(&reader->unreadable, first_line, slice_trim(line));
        return;
    }
    buffer_set(&name, node.name);
    node.name = buffer_slice(&name);
    kstats_read_second_line(input, &node, &reader->unreadable);
    keep_node(reader, &node, first_line);
    free(node.description.at);
    free(name.at);
}

static void warn_if_open(const struct reader *reader)
{
    if (reader->open_line > 0)
        report_warning((struct place){reader->input->name, reader->open_line},
                       "this block is cut short: it has no \"} KSTATS\", so nodes may be missing");
}

static void read_heading(struct reader *reader, struct slice line)
{
    const char *thread = slice_find(line, SLICE("Thread "));
    uint64_t tid = 0;
    if (slice_find(line, SLICE("} KSTATS"))) {
        reader->block = &reader->log->headless;
        reader->open_line = 0;
    } else if (slice_find(line, SLICE("Process KSTATS:"))) {
        warn_if_open(reader);
        reader->block = &reader->log->processes;
        reader->open_line = 0;
    } else if (thread && take_literal(&thread, "Thread ") && take_number(&thread, &tid) &&
               take_literal(&thread, " KSTATS {")) {
        warn_if_open(reader);
        reader->block = map_get(&reader->log->threads, tid, sizeof(struct map));
        reader->open_line = reader->input->line;
    } else {
        return;
    }
    reader->stale = reader->open_line > 0;
    reader->earlier = reader->stale ? kstats_measured(reader->block) : 0;
}

/* Debug logs are nearly all other output. Passes over the lines without "totc" or "KSTATS". */
static void skip_to_keyword(struct input *input)
{
    const char *at = scan_towards(input->at, input->end, "otc", "KST", &input->line);
    while (at > input->at && at[-1] != '\n')
        at--;
    input->at = at;
}

void kstats_read(struct kstats_log *log, struct input *input)
{
    struct reader reader = {.log = log, .input = input, .block = &log->headless};
    struct slice line;
    input->skips_long_lines = true;
    for (skip_to_keyword(input); input_line(input, &line); skip_to_keyword(input)) {
        const char *totc = kstats_find_totc(line);
        if (totc)
            read_node(&reader, line, totc);
        else if (slice_find(line, SLICE("KSTATS")))
            read_heading(&reader, line);
    }
    warn_if_open(&reader);
    report_tally(
        input->name, &reader.unreadable,
        "a node's line cannot be read, and was passed over; it may be cut short or wrapped");
    report_tally(input->name, &reader.repeated,
                 "a node is repeated with no heading between, and was added up; keep the KSTATS "
                 "lines, which tell snapshots apart");
}

const struct map *kstats_total(struct kstats_log *log)
{
    /* A process block is the sum of its threads already. */
    if (log->processes.count > 0)
        return &log->processes;
    const struct map *block;
    const struct kstats_node *node;
    for (size_t thread = 0; (block = map_next(&log->threads, &thread)) != NULL;)
        for (size_t index = 0; (node = map_next(block, &index)) != NULL;)
            add_node(log, &log->headless, node);
    return &log->headless;
}

void kstats_warn_of_runs(const struct kstats_log *log, const char *name)
{
    const struct map *block;
    uint64_t threads = kstats_measured(&log->headless);
    for (size_t index = 0; (block = map_next(&log->threads, &index)) != NULL;)
        if (__builtin_add_overflow(threads, kstats_measured(block), &threads))
            threads = UINT64_MAX;
    if (kstats_measured(&log->processes) > 0 && threads > kstats_measured(&log->processes))
        report_warning((struct place){name, 0},
                       "thread blocks were left out that measure more than the process blocks, so "
                       "they are of another run; give one run's files, or only process logs");
    report_tally(name, &log->restarts,
                 "a thread's time falls from one block to the next, so the block of another run "
                 "was left out; give one run's files, or only process logs");
}

void kstats_clear(struct kstats_log *log)
{
    struct map *block;
    for (size_t index = 0; (block = map_next(&log->threads, &index)) != NULL;)
        clear_nodes(block);
    map_clear(&log->threads);
    clear_nodes(&log->processes);
    clear_nodes(&log->headless);
    *log = (struct kstats_log){0};
}
