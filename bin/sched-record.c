/* sched-record: records the scheduler from the kernel's raw pages. */
#include "bin/record/record.h"
#include "common/interrupt.h"
#include "common/options.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

static const char help[] =
    "usage: sched-record [-t TIME] [--irq] [--timers] [--marks] [--buffer KIB]\n"
    "                    [command [argument ...]]\n"
    "Record the scheduler to standard output, until the time is up, the command ends or a signal\n"
    "comes. The other scheduler programs read the result, and so does perf script.\n\n"
    "  -t TIME           stop after this long, such as 10s\n"
    "  --irq             record interrupts too, so that sched-blame can name them\n"
    "  --timers          record timers too, for sched-cycles\n"
    "  --marks           record what programs write to trace_marker too, for --mark\n"
    "  --buffer KIB      the size of each CPU's ring; the default is 2048\n"
    "\nexample: sched-record -t 10s | sched-summary\n";

/* Nanoseconds. Without a full ring, passes are this far apart at the least and at the most. */
enum {
    MSEC = 1000000,
    SECOND = 1000 * MSEC,
    SHORTEST_REST = 100 * MSEC,
    LONGEST_REST = 200 * MSEC
};

/* A process has one, and must undo it however it exits. */
static struct recorder {
    uint64_t duration, kib;
    unsigned classes;
    struct child child;
    volatile sig_atomic_t is_over; /* its time is up, or the command has ended */
    /* By the rings' clock. The top-level buffer goes on taking marks before and after. */
    uint64_t clock_offset, began_at;
    volatile uint64_t stopped_at; /* once it is over */
    struct instance instance;
    char *page;
} recorder;

static void read_options(int argc, char **argv)
{
    enum { LEAST_KIB = 4 };
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    command.ends_at_operand = true;
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "-t"))
            recorder.duration = option_time(option, optarg, 1);
        else if (option_is(option, "--irq"))
            recorder.classes |= CLASS_INTERRUPT;
        else if (option_is(option, "--timers"))
            recorder.classes |= CLASS_TIMER | CLASS_SOFTIRQ;
        else if (option_is(option, "--marks"))
            recorder.classes |= CLASS_MARK;
        else
            recorder.kib = option_whole("--buffer", optarg, LEAST_KIB, 1 << 22);
    }
    recorder.child.words = optind < argc ? argv + optind : NULL;
    if (isatty(STDOUT_FILENO))
        report_usage("the recording is binary; pipe it into sched-summary, or send it to a file");
}

/* By the rings' clock. */
static uint64_t now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec + recorder.clock_offset;
}

static void stop_tracing(void)
{
    if (!recorder.is_over)
        recorder.stopped_at = now();
    recorder.is_over = true;
    instance_set_tracing(&recorder.instance, false);
}

static void clean_up(void)
{
    instance_remove(&recorder.instance);
    child_finish(&recorder.child);
}

static void fail_output(int error)
{
    clean_up();
    signal(SIGPIPE, SIG_DFL);
    if (error == EPIPE)
        raise(SIGPIPE);
    if (error == EINTR || error == EAGAIN)
        interrupt_pass_on();
    report_fatal((struct place){"standard output", 0}, "%s", strerror(error));
}

/* Tracing and the command must stop on time even while a write blocks, so this does it. */
static SIGNAL_HANDLER void on_signal(int number, siginfo_t *info, void *unused)
{
    (void)unused;
    const int error = errno;
    /* A program that was started with exec may have children that are not the command. */
    if (number == SIGCHLD && info->si_pid != recorder.child.pid)
        return;
    stop_tracing();
    if (number != SIGCHLD)
        child_stop(&recorder.child);
    errno = error;
}

static void stop_on(int number)
{
    sigaction(number,
              &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NOCLDSTOP},
              NULL);
}

static void start_timer(void)
{
    const struct itimerspec duration = {
        .it_value = {(time_t)(recorder.duration / SECOND), (long)(recorder.duration % SECOND)}};
    timer_t timer;
    stop_on(SIGRTMIN);
    if (timer_create(CLOCK_MONOTONIC,
                     &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN},
                     &timer) != 0 ||
        timer_settime(timer, 0, &duration, NULL) != 0)
        report_fatal(NOWHERE, "-t needs a timer: %s; the kernel needs CONFIG_POSIX_TIMERS",
                     strerror(errno));
}

/* Reads a ring until it is empty or past that time, so that it ends under any load. */
static uint64_t drain(size_t ring, struct ring_reading *reading, uint64_t until)
{
    struct instance *instance = &recorder.instance;
    uint64_t bytes = 0;
    for (size_t len; reading->last_event <= until && reading->last_event <= reading->to &&
                     (len = instance_read(instance, ring, recorder.page)) > 0;
         bytes += len) {
        if (recorder.is_over && reading->classes == CLASS_MARK)
            reading->to = recorder.stopped_at;
        perf_write_page(&instance->texts, reading, (struct slice){recorder.page, len});
    }
    return bytes;
}

/* Returns the most bytes that one CPU had. */
static uint64_t make_pass(uint64_t until)
{
    const uint32_t cpus = recorder.instance.cpus;
    uint64_t most = 0;
    for (uint32_t cpu = 0; cpu < cpus; cpu++) {
        struct ring_reading marks = {cpu, CLASS_MARK, recorder.began_at, .to = UINT64_MAX};
        uint64_t bytes = recorder.classes & CLASS_MARK ? drain(cpus + cpu, &marks, until) : 0;
        /* Where marks were lost, the CPU's other events go too, so the whole gap shows. */
        struct ring_reading events = {cpu, ALL_CLASSES, marks.last_loss, .to = UINT64_MAX};
        bytes += drain(cpu, &events, until);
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
static void rest_after_wake(uint64_t bytes, uint64_t elapsed)
{
    const uint64_t quarter = recorder.kib * 1024 / 4;
    if (bytes >= quarter)
        return;
    uint64_t rest =
        bytes > 0 && elapsed < SHORTEST_REST ? elapsed * quarter / bytes : SHORTEST_REST;
    rest = rest < SHORTEST_REST ? rest : SHORTEST_REST;
    nanosleep(&(struct timespec){.tv_nsec = (long)rest}, NULL);
}

static void record(void)
{
    struct instance *instance = &recorder.instance;
    struct child *child = &recorder.child;
    /* In a time namespace this process's clock is offset, and that of the rings is not. */
    const uint64_t own_time = now(), ring_time = instance_now(instance);
    recorder.clock_offset = ring_time > 0 ? ring_time - own_time : 0;
    instance_set_tracing(instance, true);
    recorder.began_at = now();
    if (child->words) {
        stop_on(SIGCHLD);
        child_start(child);
    }
    if (recorder.duration > 0)
        start_timer();
    for (uint64_t last_pass = now();
         !child_has_ended(child) && !recorder.is_over && !interrupt_ends_input(false);) {
        const bool was_called = instance_wait(instance, LONGEST_REST / MSEC);
        const uint64_t start = now(), bytes = make_pass(start);
        if (was_called && !recorder.is_over)
            rest_after_wake(bytes, start - last_pass);
        last_pass = start;
    }
    stop_tracing();
    child_has_ended(child);
    child_stop(child);
    make_pass(UINT64_MAX);
}

int main(int argc, char **argv)
{
    program_start("sched-record");
    recorder.kib = 2048;
    recorder.classes = CLASS_SWITCH | CLASS_WAKE | CLASS_SCHEDULING;
    read_options(argc, argv);
    output.on_failure = fail_output;
    output.is_raw = true;
    interrupt_catch();
    atexit(clean_up);
    instance_make(&recorder.instance, recorder.kib, recorder.classes);
    recorder.page = allocate(1, recorder.instance.texts.parsed.page_size + SLACK);
    /* A closed pipe must not end the program before it has cleaned up. */
    stop_on(SIGPIPE);
    perf_write_start(&recorder.instance.texts);
    record();
    clean_up();
    program_finish();
}
