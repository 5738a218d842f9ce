/* DynamoRIO's logs: finding the blocks of timers in them, and adding up those that count. */
#include "bin/kstats/kstats.h"
#include "common/number.h"

/* The state of one file. */
struct reader {
    struct kstats_log *log;
    struct input *input;
    struct map *block;   /* that takes the nodes */
    struct map threads;  /* by tid, the nodes of each one's last block */
    struct map headless; /* nodes outside any block, which count as one more thread's */
    struct map open;     /* the thread's block that is being read */
    uint64_t tid;
    uint64_t open_line; /* of its heading, or 0 */
    struct tally unreadable, repeated;
};

static void clear_nodes(struct map *nodes)
{
    struct kstats_node *node;
    for (size_t index = 0; (node = map_next(nodes, &index)) != NULL;)
        free(node->description.at);
    map_clear(nodes);
}

/* A minimum of 0 stands for none. */
static bool is_lower(uint64_t minimum, uint64_t other)
{
    return minimum > 0 && (other == 0 || minimum < other);
}

static void add_node(struct kstats_log *log, struct map *nodes, const struct kstats_node *node)
{
    struct kstats_node *sum = map_get_named(nodes, node->name, sizeof *sum);
    const bool is_new = sum->rank == 0;
    for (enum kstats_figure i = 0; i < FIGURES; i++) {
        const uint64_t value = node->figures[i];
        if (i != LEAST && i != MOST)
            log->overflowed |= __builtin_add_overflow(sum->figures[i], value, &sum->figures[i]);
        else if (i == MOST ? value > sum->figures[i] : is_lower(value, sum->figures[i]))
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

/* The open block takes the place of its thread's earlier snapshot, unless it is empty. */
static void keep_block(struct reader *reader)
{
    struct map *earlier = map_get(&reader->threads, reader->tid, sizeof *earlier);
    if (reader->open.count == 0)
        return;
    if (map_find_named(&reader->open, SLICE("thread_measured")) &&
        kstats_measured(&reader->open) < kstats_measured(earlier))
        tally_add(&reader->log->restarts, 0, slice_of(reader->input->name));
    clear_nodes(earlier);
    *earlier = reader->open;
    reader->open = (struct map){0};
}

/* Ends a thread's block that has no closing line, if one is open. */
static void cut_block(struct reader *reader, bool ends_file)
{
    if (reader->open_line == 0)
        return;
    const struct map *earlier = map_find(&reader->threads, reader->tid);
    const bool counts = !ends_file || !earlier || earlier->count == 0;
    report_warning((struct place){reader->input->name, reader->open_line},
                   "this block is cut short: it has no \"} KSTATS\", so %s",
                   counts ? "nodes may be missing" : "the thread's earlier one counts");
    if (counts)
        keep_block(reader);
    clear_nodes(&reader->open);
    reader->open_line = 0;
}

static void read_heading(struct reader *reader, struct slice line)
{
    const char *thread = slice_find(line, SLICE("Thread "));
    uint64_t tid = 0;
    if (slice_find(line, SLICE("} KSTATS"))) {
        keep_block(reader);
        reader->block = &reader->headless;
        reader->open_line = 0;
    } else if (slice_find(line, SLICE("Process KSTATS:"))) {
        cut_block(reader, false);
        reader->block = &reader->log->processes;
    } else if (thread && take_literal(&thread, "Thread ") && take_number(&thread, &tid) &&
               take_literal(&thread, " KSTATS {")) {
        cut_block(reader, false);
        reader->block = &reader->open;
        reader->tid = tid;
        reader->open_line = reader->input->line;
    }
}

/* Moves the nodes to those of all threads. */
static void add_block(struct kstats_log *log, struct map *block)
{
    const struct kstats_node *node;
    for (size_t index = 0; (node = map_next(block, &index)) != NULL;)
        add_node(log, &log->threads, node);
    clear_nodes(block);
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
    struct reader reader = {.log = log, .input = input, .block = &reader.headless};
    struct slice line;
    input->skips_long_lines = true;
    for (skip_to_keyword(input); input_line(input, &line); skip_to_keyword(input)) {
        const char *totc = kstats_find_totc(line);
        if (totc)
            read_node(&reader, line, totc);
        else if (slice_find(line, SLICE("KSTATS")))
            read_heading(&reader, line);
    }
    cut_block(&reader, true);
    struct map *block;
    for (size_t index = 0; (block = map_next(&reader.threads, &index)) != NULL;)
        add_block(log, block);
    map_clear(&reader.threads);
    add_block(log, &reader.headless);
    report_tally(
        input->name, &reader.unreadable,
        "a node's line cannot be read, and was passed over; it may be cut short or wrapped");
    report_tally(input->name, &reader.repeated,
                 "a node is repeated with no heading between, and was added up; keep the KSTATS "
                 "lines, which tell snapshots apart");
}

const struct map *kstats_total(const struct kstats_log *log)
{
    /* A process block is the sum of its threads already. */
    return log->processes.count > 0 ? &log->processes : &log->threads;
}

void kstats_warn_of_runs(const struct kstats_log *log, const char *name)
{
    if (kstats_measured(&log->processes) > 0 &&
        kstats_measured(&log->threads) > kstats_measured(&log->processes))
        report_warning((struct place){name, 0},
                       "thread blocks were left out that measure more than the process blocks, so "
                       "they are of another run; give one run's files, or only process logs");
    report_tally(name, &log->restarts,
                 "a thread's time falls from one block to the next, so the block of another run "
                 "was left out; give one run's files, or only process logs");
}

void kstats_clear(struct kstats_log *log)
{
    clear_nodes(&log->processes);
    clear_nodes(&log->threads);
    *log = (struct kstats_log){0};
}
