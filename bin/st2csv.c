/* st2csv: a row for each job in the schedule traces of LITMUS^RT. */
#include "common/options.h"
#include "common/sniff.h"

#include <inttypes.h>

static const char help[] =
    "usage: st2csv [--timeline] [--csv|--tsv] [file ...]\n"
    "Write a row for each job in the schedule traces of one run of LITMUS^RT: its response time,\n"
    "and whether it met its deadline.\n\n"
    "  --timeline        write who ran on which CPU instead, for sched-lanes\n"
    "\nexample: st2csv st-*.bin | colstats --by pid --scale 1e-6 response_nsec\n";

#define REMEDY "give the st-*.bin of st-trace-schedule, and an overhead trace to ft2csv"

enum { RECORD_SIZE = 24, NAME_SIZE = 16, PIDS = 1 << 16, CPUS = 1 << 8 };
enum type { NAME = 1, PARAMETERS, RELEASE, SWITCH_TO = 5, SWITCH_AWAY, COMPLETION, LAST_TYPE = 13 };

struct record {
    uint8_t type, cpu;
    uint16_t pid;
    uint32_t job;
    uint64_t time;
    /* A release's deadline; or twice a completion's CPU time, plus 1 if it was forced. */
    uint64_t more;
};

struct task {
    char name[NAME_SIZE];
    uint32_t period; /* 0 if it is not known */
    uint64_t last_switch;
};

struct job {
    uint64_t release, deadline, end, completion; /* the last is that record's `more` */
    uint32_t number, preemptions, migrations;
    uint16_t pid;
    bool has_ended;
};

struct trace {
    struct table_writer table;
    ARRAY(struct record) records; /* the releases, switches and completions */
    struct task *tasks;           /* by pid */
    bool has_input, has_release;
    ARRAY(struct job) jobs;
    uint64_t first_time; /* of a release or a switch */
    bool has_stale_times;
    uint64_t orphans; /* completions with no release */
};

/* Reading. */

static void add_record(struct trace *trace, const char *bytes)
{
    const struct record record = {(uint8_t)bytes[0],         (uint8_t)bytes[1],
                                  load16(bytes + 2, LITTLE), load32(bytes + 4, LITTLE),
                                  load64(bytes + 8, LITTLE), load64(bytes + 16, LITTLE)};
    if (record.type == NAME)
        memcpy(trace->tasks[record.pid].name, bytes + 8, NAME_SIZE);
    else if (record.type == PARAMETERS)
        trace->tasks[record.pid].period = load32(bytes + 12, LITTLE);
    else if (record.type == RELEASE || (record.type >= SWITCH_TO && record.type <= COMPLETION))
        APPEND(trace->records) = record;
}

/* Of one file's records: all, those of no known type, and those whose number seems byte-swapped. */
struct census {
    uint64_t all, foreign, swapped;
};

static bool is_schedule_trace(struct input *input, struct census census)
{
    if (2 * census.foreign > census.all)
        return sniff_refuse(input, 0, "not a schedule trace", REMEDY);
    return 2 * census.swapped <= census.all ||
           input_fail(input, 0,
                      "this schedule trace is big-endian, and only little-endian ones are read");
}

static void read_file(void *context, struct input *input)
{
    enum { PLAINLY_FOREIGN = 1 << 20 };
    struct trace *trace = context;
    const size_t before = trace->records.len;
    struct census census = {0};
    if (!sniff_signature(input))
        return;
    trace->has_input |= input_len(input) > 0;
    while (census.foreign < census.all / 2 + PLAINLY_FOREIGN && input_need(input, RECORD_SIZE)) {
        const char *bytes = input_take(input, RECORD_SIZE).at;
        census.all++;
        census.foreign += *bytes < NAME || *bytes > LAST_TYPE;
        census.swapped += load32(bytes + 4, LITTLE) >= 1 << 24;
        add_record(trace, bytes);
    }
    census.foreign +=
        census.all == 0 && input_len(input) > 0 && (*input->at < NAME || *input->at > LAST_TYPE);
    if (!is_schedule_trace(input, census)) {
        trace->records.len = before;
        return;
    }
    if (input_len(input) > 0 && input->state == INPUT_ENDED)
        report_warning((struct place){input->name, 0},
                       "byte %" PRIu64
                       ": the last record is cut short, and was left out; copy the file again",
                       input_offset(input));
}

/* Sorting. */

enum order { BY_TIME, BY_JOB };

/* Of equal times, a switch to a task comes last. */
static inline uint64_t key_of(const struct record *record, enum order order)
{
    return order == BY_TIME ? record->time << 1 | (record->type == SWITCH_TO)
                            : (uint64_t)record->pid << 32 | record->job;
}

/* A radix sort, which keeps equal records in their order. musl's qsort does not, and is slow. */
static void sort_records(struct trace *trace, enum order order)
{
    enum { BITS = 11, DIGITS = 1 << BITS };
    const size_t len = trace->records.len;
    struct record *from = trace->records.at, *to = allocate(len, sizeof *to);
    uint64_t differing = 0;
    for (size_t i = 1; i < len; i++)
        differing |= key_of(&from[i], order) ^ key_of(from, order);
    for (int shift = 0; shift < 64; shift += BITS) {
        size_t places[DIGITS + 1] = {0};
        if ((differing >> shift) % DIGITS == 0)
            continue;
        for (size_t i = 0; i < len; i++)
            places[(key_of(&from[i], order) >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (size_t i = 0; i < len; i++)
            to[places[(key_of(&from[i], order) >> shift) % DIGITS]++] = from[i];
        struct record *const sorted = to;
        to = from;
        from = sorted;
    }
    free(to);
    trace->records.at = from;
    trace->records.capacity = len;
}

/* Jobs. */

/* No release is logged for a job that is already due when the one before it ends. */
static void add_late_release(struct trace *trace, const struct record *first)
{
    const struct job before =
        trace->jobs.len > 0 ? trace->jobs.at[trace->jobs.len - 1] : (struct job){0};
    const uint32_t period = trace->tasks[first->pid].period;
    if (before.has_ended && before.pid == first->pid && before.number + 1 == first->job &&
        period > 0 && before.release + period <= before.end)
        APPEND(trace->jobs) = (struct job){before.release + period, before.deadline + period,
                                           .number = first->job, .pid = first->pid};
}

/* Takes the records that have one pid and number, in order of time. */
static void add_job(struct trace *trace, const struct record *first, const struct record *end)
{
    const size_t before = trace->jobs.len;
    const struct record *record = first, *away = NULL;
    while (record < end && record->type != RELEASE)
        record++;
    if (record == end)
        add_late_release(trace, first);
    for (record = first; record < end; record++) {
        struct job *job = trace->jobs.len > before ? &trace->jobs.at[trace->jobs.len - 1] : NULL;
        if (record->type == RELEASE && !(job && job->release == record->time)) {
            APPEND(trace->jobs) =
                (struct job){record->time, record->more, .number = record->job, .pid = record->pid};
            away = NULL;
        } else if (!job) {
            trace->orphans += record->type == COMPLETION;
        } else if (job->has_ended || record->time < job->release) {
            continue;
        } else if (record->type == SWITCH_AWAY) {
            away = record;
        } else if (record->type == SWITCH_TO && away) {
            job->preemptions++;
            job->migrations += record->cpu != away->cpu;
            away = NULL;
        } else if (record->type == COMPLETION) {
            trace->has_stale_times |= record->more / 2 > record->time - trace->first_time;
            /* A job that was released again, at another time, has a row for each. */
            for (size_t i = trace->jobs.len;
                 i > before && !(job = &trace->jobs.at[i - 1])->has_ended; i--) {
                job->has_ended = true;
                job->end = record->time;
                job->completion = record->more;
            }
        }
    }
}

/* Takes the records in order of time. */
static void find_jobs(struct trace *trace)
{
    trace->first_time = UINT64_MAX;
    for (size_t i = 0; i < trace->records.len; i++) {
        const struct record *record = &trace->records.at[i];
        if (record->type != COMPLETION && record->time < trace->first_time)
            trace->first_time = record->time;
        if (record->type == SWITCH_TO || record->type == SWITCH_AWAY)
            trace->tasks[record->pid].last_switch = record->time;
    }
    sort_records(trace, BY_JOB);
    const struct record *records = trace->records.at;
    for (size_t first = 0, end = 0; first < trace->records.len; first = end) {
        while (end < trace->records.len &&
               key_of(&records[end], BY_JOB) == key_of(&records[first], BY_JOB))
            end++;
        add_job(trace, records + first, records + end);
    }
    /* The records have served, so each now stands for a job while those are put in order. */
    trace->records.len = trace->jobs.len;
    for (size_t i = 0; i < trace->jobs.len; i++)
        trace->records.at[i] = (struct record){.time = trace->jobs.at[i].release, .more = i};
    sort_records(trace, BY_TIME);
}

/* Writing. */

static void end_with_name(const struct trace *trace, uint16_t pid)
{
    char name[NAME_SIZE + SLACK] = "";
    memcpy(name, trace->tasks[pid].name, NAME_SIZE);
    table_text(&trace->table, slice_of(name));
    table_end_row();
}

static void print_job(const struct trace *trace, const struct job *job)
{
    const struct table_writer *table = &trace->table;
    const bool is_early = job->has_ended && job->end < job->deadline;
    const uint32_t period = trace->tasks[job->pid].period;
    table_unsigned(table, job->release);
    table_unsigned(table, job->deadline);
    table_unsigned_if(table, job->has_ended, job->end - job->release);
    output_text(is_early ? SLICE("-") : SLICE(""));
    table_unsigned_if(table, job->has_ended,
                      is_early ? job->deadline - job->end : job->end - job->deadline);
    table_unsigned_if(table, job->has_ended && !trace->has_stale_times, job->completion / 2);
    table_unsigned(table, job->preemptions);
    table_unsigned(table, job->migrations);
    table_plain(table, !job->has_ended             ? SLICE("unfinished")
                       : job->end <= job->deadline ? SLICE("met")
                                                   : SLICE("missed"));
    table_unsigned_if(table, job->has_ended, job->completion % 2);
    table_unsigned(table, job->number);
    table_unsigned_if(table, period > 0, period);
    table_unsigned(table, job->pid);
    end_with_name(trace, job->pid);
}

static void print_jobs(struct trace *trace)
{
    const struct job *first_overdue = NULL;
    uint64_t overdue = 0;
    find_jobs(trace);
    table_header(&trace->table, "release_nsec,deadline_nsec,response_nsec,lateness_nsec,ran_nsec,"
                                "preemptions,migrations,outcome,forced,job,period_nsec,pid,task");
    for (size_t i = 0; i < trace->jobs.len; i++) {
        const struct job *job = &trace->jobs.at[trace->records.at[i].more];
        print_job(trace, job);
        if (!job->has_ended && trace->tasks[job->pid].last_switch > job->deadline && overdue++ == 0)
            first_overdue = job;
    }
    if (trace->has_stale_times)
        report_note(NOWHERE, "this kernel does not log a job's CPU time, so ran_nsec is empty");
    if (first_overdue)
        report_warning(
            NOWHERE,
            "job %" PRIu32
            " of pid %u never completed, though its task ran after its deadline (jobs: %" PRIu64
            "); it missed that, or its record is in a file that was not given",
            first_overdue->number, first_overdue->pid, overdue);
    if (trace->orphans > 0)
        report_warning(NOWHERE,
                       "completions have no release, and so no row (%" PRIu64
                       "); give all the files of the run",
                       trace->orphans);
}

/* A task that completes a job leaves its CPU in the next. */
static void print_timeline(const struct trace *trace)
{
    const struct table_writer *table = &trace->table;
    const struct record *arrivals[CPUS] = {0};
    table_header(table, "start_nsec,duration_nsec,state,cpu,tid,prio,task");
    for (size_t i = 0; i < trace->records.len; i++) {
        const struct record *record = &trace->records.at[i], *arrival = arrivals[record->cpu];
        if (record->type == SWITCH_TO || record->type == SWITCH_AWAY)
            arrivals[record->cpu] = record->type == SWITCH_TO ? record : NULL;
        if (record->type != SWITCH_AWAY || !arrival || arrival->pid != record->pid ||
            record->job - arrival->job > 1)
            continue;
        table_unsigned(table, arrival->time);
        table_unsigned(table, record->time - arrival->time);
        table_plain(table, SLICE("RUNNING"));
        table_unsigned(table, record->cpu);
        table_unsigned(table, record->pid);
        table_plain(table, SLICE(""));
        end_with_name(trace, record->pid);
    }
}

int main(int argc, char **argv)
{
    struct trace trace = {.table.style = STYLE_CSV};
    struct command command;
    bool wants_timeline = false;
    program_start("st2csv");
    command_start(&command, argc, argv, help, &trace.table);
    while (command_option(&command))
        wants_timeline = true;
    trace.tasks = allocate(PIDS, sizeof *trace.tasks);
    input_each(command_files(&command, true), read_file, &trace);
    for (size_t i = 0; i < trace.records.len; i++)
        trace.has_release |= trace.records.at[i].type == RELEASE;
    if (!trace.has_release && program.worst >= SEVERITY_ERROR)
        program_finish();
    if (!trace.has_release && trace.has_input)
        report_fatal(NOWHERE, "no job is released; " REMEDY);
    if (!trace.has_input)
        report_note(NOWHERE, "the input is empty, so there is no job");
    sort_records(&trace, BY_TIME);
    if (wants_timeline)
        print_timeline(&trace);
    else
        print_jobs(&trace);
    program_finish();
}
