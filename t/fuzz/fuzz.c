/*
 * The libFuzzer target. FUZZ_TARGET names a parser; the input's size picks one of the command
 * lines that use it. Each input is read twice, whole and in pieces, and must give one result
 * and the same messages.
 *
 * The programs are compiled to call the fuzz_ functions here in place of libc's, so that they can
 * exit, and leave their memory behind, as they always do.
 */
#include "bin/programs.h"

#include <glob.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Noreturn void fuzz_exit(int status);
ssize_t fuzz_read(int fd, void *buffer, size_t len);
ssize_t fuzz_write(int fd, const void *buffer, size_t len);
void *fuzz_calloc(size_t count, size_t size);
void *fuzz_realloc(void *memory, size_t size);
void fuzz_free(void *memory);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define TRACES "sched-text perf-data trace-dat perfetto"

static const struct command {
    const char *targets;
    program_main *main;
    const char *words;
} commands[] = {
    {"ft", ft2csv_main, "CXS"},
    {"ft", ft2csv_main, "LOCK"},
    {"ft", ft2csv_main, "-p -r -a 1 --max 90000 SCHED"},
    {"ft", ft2csv_main, "-l"},
    {"ft", ft2csv_main, "--all --mhz 0.001"},
    {"ft", ft2csv_main, "--all -s 5 -x -i --byte-order big --layout current"},
    {"jobs", st2csv_main, ""},
    {"jobs", st2csv_main, "--timeline --tsv"},
    {TRACES, sched_summary_main, ""},
    {TRACES, sched_summary_main, "--csv --proc k --by-name -C 0,1"},
    {TRACES, sched_timeline_main, "--csv"},
    {TRACES, sched_blame_main, "--top 2"},
    {TRACES, sched_blame_main, "--over 0 --tsv"},
    {TRACES, sched_blame_main, "--interrupted"},
    {TRACES, sched_cycles_main, "--name loop"},
    {TRACES, sched_cycles_main, "--waker i"},
    {TRACES, sched_chain_main, "--mark cycle --over 0"},
    {TRACES, sched_catch_main, "--mark cycle --over 0 -m 2"},
    {TRACES, sched_chain_main, "--top 2"},
    {TRACES, sched_chain_main, "--cycles --over 0 --folded"},
    {TRACES, sched_cut_main, "--from 1.0003 --to 3"},
    {TRACES, sched_catch_main, "--over 0 --around 50us -m 3"},
    {TRACES, sched_catch_main, "--over 0 --cycles -m 2"},
    {"table", cpuseries_main, "--interval 1ns --by execname"},
    {"table", cpuseries_main, "--rate --interval 1000000s --origin 0"},
    {"table", cpuseries_main, "--rate --interval 100000s --by task"},
    {"table", colstats_main, "--by 2,1 4"},
    {"table", colstats_main, "--scale 1e-40 --csv 1"},
    {"table", colstats_main, "--hist --scale 9999999999999999999 2"},
    {"table", colstats_main, "--cdf --by task duration_nsec"},
    {"table", colstats_main, "--weight 2 --digits 2 --stats sum,p0.1,stddev,max 1"},
    {"table", colstats_main, "--hist --bin 3e17 --scale 7 --by file 2"},
    {"table", colcompare_main, "--by 1 2 - /dev/stdin"},
    {"table", colcompare_main, "--stat p50 --tolerance 1e-40 1 - /dev/stdin"},
    {"table", colcompare_main, "--limit 5 --lower-is-worse --weight 2 1"},
    {"table", colstats_main, "--by g --sample g x"},
    {"table", colplot_main, ""},
    {"table", colplot_main, "-x 1 -y 2,4 --by 3 --from 2 -T text"},
    {"table", sched_lanes_main, ""},
    {"kstats", kstats_sort_main, ""},
    {"kstats", kstats_sort_main, "--merge --csv"},
    {"xml", pika_expand_main, ""},
    {"xml", pika2csv_main, ""},
    {"xml", pika2csv_main, "--stacks"},
    {"xml", pika_fold_main, "--by-thread"},
    {"xml", pika_fold_main, "--from #1 --to 2s"},
};

enum { MOST_BLOCKS = 1 << 16, LARGEST_BLOCK = 1 << 26, MOST_OUTPUT = 1 << 22 };

struct result {
    uint64_t hash, len; /* of the output */
    uint64_t messages;  /* their hash */
    int status;
};

/* The state of the run in progress. */
static struct {
    jmp_buf start;
    struct result result;
    size_t most_read;
    void *blocks[MOST_BLOCKS];
    size_t block_count;
} run;

void fuzz_exit(int status)
{
    run.result.status = status;
    longjmp(run.start, 1);
}

ssize_t fuzz_read(int fd, void *buffer, size_t len)
{
    return read(fd, buffer, len < run.most_read ? len : run.most_read);
}

static void add_to_hash(uint64_t *hash, const char *at, const char *end)
{
    for (; at < end; at++)
        *hash = *hash * 31 + (uint8_t)*at;
}

/* An excerpt shows as much of the input as has arrived, so what is in quotes is left out. */
static void add_message(const char *at, const char *end)
{
    const char *opening = memchr(at, '"', (size_t)(end - at)), *closing = end;
    while (opening && closing[-1] != '"')
        closing--;
    add_to_hash(&run.result.messages, at, opening ? opening : end);
    add_to_hash(&run.result.messages, closing, end);
}

/* A log may rightly expand to far more than is worth waiting for, so the disk fills. */
ssize_t fuzz_write(int fd, const void *buffer, size_t len)
{
    const char *end = (const char *)buffer + len;
    if (fd == STDERR_FILENO) {
        add_message(buffer, end);
        return (ssize_t)len;
    }
    if (run.result.len > MOST_OUTPUT)
        return write(-1, buffer, len);
    add_to_hash(&run.result.hash, buffer, end);
    run.result.len += len;
    return (ssize_t)len;
}

static void forget(const void *memory)
{
    for (size_t i = run.block_count; memory && i-- > 0;) {
        if (run.blocks[i] == memory) {
            run.blocks[i] = run.blocks[--run.block_count];
            return;
        }
    }
}

void *fuzz_calloc(size_t count, size_t size)
{
    if (run.block_count == MOST_BLOCKS || count > LARGEST_BLOCK / size)
        return NULL;
    return run.blocks[run.block_count++] = calloc(count, size);
}

void *fuzz_realloc(void *memory, size_t size)
{
    if (run.block_count == MOST_BLOCKS || size > LARGEST_BLOCK)
        return NULL;
    forget(memory);
    return run.blocks[run.block_count++] = realloc(memory, size);
}

void fuzz_free(void *memory)
{
    forget(memory);
    free(memory);
}

/* sched-catch would give the next run's files other names. */
static void remove_files(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

static struct result run_command(const struct command *command, size_t most_read)
{
    static char words[128], *argv[16];
    int argc = 0;
    snprintf(words, sizeof words, "fuzz %s", command->words);
    for (char *word = strtok(words, " "); (argv[argc] = word) != NULL; word = strtok(NULL, " "))
        argc++;
    const int saved_output = dup(STDOUT_FILENO), next_fd = dup(STDIN_FILENO);
    close(next_fd);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    optind = 0;
    run.result = (struct result){0};
    run.most_read = most_read;
    if (setjmp(run.start) == 0)
        command->main(argc, argv);
    while (run.block_count > 0)
        free(run.blocks[--run.block_count]);
    if (command->main == sched_catch_main)
        remove_files("incident-*");
    close(next_fd);
    dup2(saved_output, STDOUT_FILENO);
    close(saved_output);
    return run.result;
}

static const struct command *pick_command(size_t number)
{
    const char *target = getenv("FUZZ_TARGET");
    const struct command *matches[sizeof commands / sizeof *commands];
    size_t count = 0;
    for (size_t i = 0; target && i < sizeof commands / sizeof *commands; i++)
        if (strstr(commands[i].targets, target))
            matches[count++] = &commands[i];
    if (count == 0)
        abort();
    return matches[number % count];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    if (!file && ((file = tmpfile()) == NULL || dup2(fileno(file), STDIN_FILENO) < 0))
        abort();
    if (pwrite(STDIN_FILENO, data, size, 0) != (ssize_t)size ||
        ftruncate(STDIN_FILENO, (off_t)size) != 0)
        abort();
    const struct command *command = pick_command(size);
    const struct result whole = run_command(command, SIZE_MAX);
    const struct result pieces = run_command(command, 1 + size / 17);
    if (whole.status == 2 || whole.status != pieces.status ||
        ((whole.hash != pieces.hash || whole.messages != pieces.messages) &&
         whole.len <= MOST_OUTPUT))
        abort();
    return 0;
}
