/* sched-record: records the scheduler from the kernel's raw pages, cheaply enough to leave running.
 */
#include "bin/record/instance.h"
#include "common/interrupt.h"
#include "common/options.h"
#include "common/program.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static const char help[] =
    "usage: sched-record [-t TIME] [--irq] [--buffer KIB] [command [argument ...]]\n"
    "Record the scheduler to standard output, until the time is up, the command ends or a signal\n"
    "comes. sched-summary, sched-blame, sched-timeline and perf script read the result.\n\n"
    "  -t TIME           stop after this long, such as 10s\n"
    "  --irq             record interrupts too, so that sched-blame can name them\n"
    "  --buffer KIB      the size of each CPU's ring; the default is 2048\n";

/* Nanoseconds. Without a full ring, passes are this far apart at the least and at the most. */
enum { MSEC = 1000000, SHORTEST_REST = 100 * MSEC, LONGEST_REST = 200 * MSEC };

/* A process has one, and must undo it however it exits. */
static struct recorder {
    uint64_t duration, kib;
    unsigned classes;
    char **command; /* or NULL */
    pid_t child;    /* while the command runs */
    struct instance instance;
    char *page;
} recorder;

static void read_options(int argc, char **argv)
{
    enum { OPTION_IRQ = OPTION_OWN, OPTION_BUFFER, LEAST_KIB = 4 };
    static const struct option options[] = {
        {"irq", no_argument, NULL, OPTION_IRQ},
        {"buffer", required_argument, NULL, OPTION_BUFFER},
        COMMON_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = "+:ht:",
        .options = options,
        .help = help,
        .example = "sched-record -t 10s | sched-summary",
    };
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == 't')
            recorder.duration = option_time("-t", optarg, 1);
        else if (option == OPTION_IRQ)
            recorder.classes |= CLASS_INTERRUPT;
        else if ((recorder.kib = option_whole("--buffer", optarg, 1 << 22)) < LEAST_KIB)
            report_usage("--buffer takes at least %d KiB", LEAST_KIB);
    }
    recorder.command = optind < argc ? argv + optind : NULL;
    if (isatty(STDOUT_FILENO))
        report_usage("the recording is binary; pipe it into sched-summary, or send it to a file");
}

/* By the trace's clock. */
static uint64_t now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000 * MSEC + (uint64_t)time.tv_nsec;
}

static void clean_up(void)
{
    instance_remove(&recorder.instance);
    if (recorder.child > 0)
        kill(recorder.child, SIGTERM);
    recorder.child = 0;
}

static void fail_output(int error)
{
    clean_up();
    signal(SIGPIPE, SIG_DFL);
    if (error == EPIPE)
        raise(SIGPIPE);
    report_fatal((struct place){"standard output", 0}, "%s", strerror(error));
}

static void do_nothing(int number)
{
    (void)number;
}

/* A closed pipe must not end the program before it has cleaned up; the command's end must end a
 * wait. */
static void catch_signals(void)
{
    const struct sigaction action = {.sa_handler = do_nothing};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGCHLD, &action, NULL);
    interrupt_catch();
    output.on_failure = fail_output;
}

static void start_command(void)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    error = error ? error
                  : posix_spawnp(&recorder.child, *recorder.command, &actions, NULL,
                                 recorder.command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0)
        return;
    recorder.child = 0;
    report_error((struct place){*recorder.command, 0}, "the command cannot start: %s",
                 strerror(error));
}

static bool command_has_ended(void)
{
    int status = 0;
    if (recorder.child > 0 && waitpid(recorder.child, &status, WNOHANG) == recorder.child)
        recorder.child = 0;
    if (status != 0)
        report_error((struct place){*recorder.command, 0},
                     "the command %s %d; the recording is whole",
                     WIFEXITED(status) ? "ended with status" : "was killed by signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    return recorder.command && recorder.child == 0;
}

/* Reads each CPU until it is empty or past that time, so that it ends under any load. Returns the
 * most bytes that one had. */
static uint64_t make_pass(uint64_t until)
{
    struct instance *instance = &recorder.instance;
    uint64_t most = 0;
    for (uint32_t cpu = 0; cpu < instance->rings.len; cpu++) {
        uint64_t bytes = 0, time = 0;
        for (size_t len; time <= until && (len = instance_read(instance, cpu, recorder.page)) > 0;
             bytes += len)
            time =
                perf_write_page(&instance->texts.parsed, cpu, (struct slice){recorder.page, len});
        most = bytes > most ? bytes : most;
    }
    perf_write_round();
    output_flush();
    return most;
}

/*
 * Older kernels call a ring ready at its first event, and each wake of the recorder is an event. So
 * after a wake that found little, sleep until a ring may be a quarter full at the pace that it
 * showed.
 */
static void rest_after_wake(uint64_t bytes, uint64_t elapsed, uint64_t left)
{
    const uint64_t quarter = recorder.kib * 1024 / 4;
    if (bytes >= quarter)
        return;
    uint64_t rest =
        bytes > 0 && elapsed < SHORTEST_REST ? elapsed * quarter / bytes : SHORTEST_REST;
    rest = rest < SHORTEST_REST ? rest : SHORTEST_REST;
    nanosleep(&(struct timespec){.tv_nsec = (long)(rest < left ? rest : left)}, NULL);
}

static uint64_t time_left(uint64_t end)
{
    const uint64_t time = now();
    return time < end ? end - time : 0;
}

static void record(void)
{
    instance_set_tracing(&recorder.instance, true);
    const uint64_t end = recorder.duration > 0 ? now() + recorder.duration : UINT64_MAX;
    if (recorder.command)
        start_command();
    for (uint64_t last_pass = now(), left;
         !interrupt_ends_input(false) && !command_has_ended() && (left = time_left(end)) > 0;) {
        const bool was_called =
            instance_wait(&recorder.instance,
                          (int)((left < LONGEST_REST ? left : LONGEST_REST) + MSEC - 1) / MSEC);
        const uint64_t start = now(), bytes = make_pass(start);
        if (was_called)
            rest_after_wake(bytes, start - last_pass, time_left(end));
        last_pass = start;
    }
    instance_set_tracing(&recorder.instance, false);
    make_pass(UINT64_MAX);
}

int main(int argc, char **argv)
{
    program_start("sched-record");
    recorder.kib = 2048;
    recorder.classes = CLASS_SWITCH | CLASS_WAKE | CLASS_SCHEDULING;
    read_options(argc, argv);
    catch_signals();
    atexit(clean_up);
    instance_make(&recorder.instance, recorder.kib, recorder.classes);
    recorder.page = allocate(1, recorder.instance.texts.parsed.page_size + SLACK);
    perf_write_start(&recorder.instance.texts);
    record();
    clean_up();
    program_finish();
}
