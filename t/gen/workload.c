/*
 * Loads for a guest, whose scheduling is known.
 *
 * workload spike: "victim" is woken while "hog", of a higher real-time priority, spins for 200 ms
 * on their CPU. Prints when it was woken and how long it waited, by its own clock.
 *
 * workload loop: "control" works for 2 ms in each of 30 periods of 40 ms. "hog" takes their CPU
 * once, for 100 ms. Prints when each period was due, began and ended.
 *
 * workload hang: "control" naps in each of 12 periods of 40 ms, and polls for a second in the last.
 *
 * workload inversion: "control" takes a mutex in each of 12 periods of 50 ms. Once "logger" has it,
 * and "hog", whose priority lies between theirs, keeps that from its CPU for 40 ms.
 *
 * workload pipeline: "sensor" wakes "filter", and that "motor", which marks each of 12 frames with
 * the time at which it was due. Once "filter" works for 45 ms.
 *
 * workload tick COUNT: "control" wakes that many times, a millisecond apart, and does nothing.
 *
 * workload marks COUNT: marks that many slices named "flood", each with a long name.
 *
 * workload switch COUNT: "ping" and "pong" pass a byte to and fro that many times on CPU 0, as fast
 * as they can. Prints the nanoseconds that it took.
 *
 * workload signal NUMBER command ...: runs the command with that signal's default action.
 *
 * workload apart SECONDS command ...: runs it as process 1 of a new pid namespace, and in a time
 * namespace whose monotonic clock is so much ahead.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void become(const char *name, int priority)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(0, &cpus);
    if (prctl(PR_SET_NAME, name) != 0 || sched_setaffinity(0, sizeof cpus, &cpus) != 0 ||
        pthread_setschedparam(pthread_self(), priority > 0 ? SCHED_FIFO : SCHED_OTHER,
                              &(struct sched_param){.sched_priority = priority}) != 0)
        exit(1);
}

static void pass(int from, int to)
{
    char byte = 0;
    if ((to >= 0 && write(to, &byte, 1) != 1) || (from >= 0 && read(from, &byte, 1) != 1))
        exit(1);
}

static void spike(const int there[2], const int back[2])
{
    uint64_t woken = 0;
    if (fork() == 0) {
        become("victim", 10);
        pass(-1, back[1]);
        if (read(there[0], &woken, sizeof woken) != sizeof woken)
            exit(1);
        const uint64_t waited = now() - woken;
        printf("%" PRIu64 " %" PRIu64 "\n", woken, waited);
        exit(0);
    }
    become("hog", 20);
    pass(back[0], -1);
    usleep(100000);
    woken = now();
    if (write(there[1], &woken, sizeof woken) != sizeof woken)
        exit(1);
    while (now() - woken < 200000000)
        continue;
}

static void sleep_until(uint64_t time)
{
    const struct timespec until = {(time_t)(time / 1000000000), (long)(time % 1000000000)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static uint64_t spin(uint64_t nsec)
{
    const uint64_t start = now();
    while (now() - start < nsec)
        continue;
    return start;
}

static void loop(void)
{
    enum { PERIODS = 30, PERIOD = 40000000 };
    const uint64_t first = now() + 500000000;
    uint64_t began[PERIODS], ended[PERIODS];
    if (fork() == 0) {
        become("hog", 20);
        sleep_until(first + 10 * (uint64_t)PERIOD - PERIOD / 4);
        spin(100000000);
        exit(0);
    }
    become("control", 10);
    for (uint64_t i = 0; i < PERIODS; i++) {
        sleep_until(first + i * PERIOD);
        began[i] = spin(2000000);
        ended[i] = now();
    }
    sleep_until(first + PERIODS * (uint64_t)PERIOD);
    for (uint64_t i = 0; i < PERIODS; i++)
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", first + i * PERIOD, began[i], ended[i]);
}

static void hang(void)
{
    enum { PERIODS = 12, PERIOD = 40000000 };
    const uint64_t first = now() + 500000000;
    become("control", 10);
    for (uint64_t i = 0; i < PERIODS; i++) {
        sleep_until(first + i * PERIOD);
        usleep(2000);
    }
    for (int polls = 0; polls < 200; polls++)
        usleep(5000);
}

static void tick(long count)
{
    become("control", 10);
    for (uint64_t due = now(); count-- > 0;)
        sleep_until(due += 1000000);
}

static int open_marks(void)
{
    return open("/sys/kernel/tracing/trace_marker", O_WRONLY);
}

static void flood(long count)
{
    const int marks = open_marks();
    for (char text[1000]; count-- > 0; dprintf(marks, "E|1\n")) {
        /* After a loss, a mark's writer is known only once its CPU has switched. */
        if (count % 100 == 0)
            sleep_until(now() + 1000000);
        if (write(marks, text, (size_t)snprintf(text, sizeof text, "B|1|flood %900ld", count)) < 0)
            exit(1);
    }
}

/* Each stage passes on the time at which the frame was due. */
static void pipeline(const int *there, const int *back)
{
    enum { FRAMES = 12, SLOW_FRAME = 7, PERIOD = 60000000 };
    const uint64_t first = now() + 300000000;
    const int marks = open_marks(), stage = fork() == 0 ? 0 : fork() == 0 ? 1 : 2;
    become((const char *[]){"sensor", "filter", "motor"}[stage], 10);
    for (uint64_t i = 0, due = first; i < FRAMES; i++, due += PERIOD) {
        if (stage == 0)
            sleep_until(due);
        else if (read((stage == 1 ? there : back)[0], &due, sizeof due) != sizeof due)
            exit(1);
        if (stage == 2)
            dprintf(marks, "B|%d|frame due=%" PRIu64 "\n", getpid(), due);
        spin(stage == 1 && i == SLOW_FRAME ? 45000000 : 1000000);
        if (stage == 2)
            dprintf(marks, "E|%d\n", getpid());
        else if (write((stage == 0 ? there : back)[1], &due, sizeof due) != sizeof due)
            exit(1);
    }
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void work_with_mutex(uint64_t from, uint64_t nsec)
{
    sleep_until(from);
    pthread_mutex_lock(&mutex);
    spin(nsec);
    pthread_mutex_unlock(&mutex);
}

static void *logger(void *due)
{
    become("logger", 10);
    work_with_mutex(*(const uint64_t *)due - 4000000, 9000000);
    return NULL;
}

static void inversion(void)
{
    enum { PERIODS = 12, PERIOD = 50000000 };
    const uint64_t first = now() + 500000000;
    uint64_t missed = first + 6 * (uint64_t)PERIOD;
    pthread_t thread;
    if (fork() == 0) {
        become("hog", 20);
        sleep_until(missed + 2000000);
        spin(40000000);
        exit(0);
    }
    pthread_create(&thread, NULL, logger, &missed);
    become("control", 30);
    for (uint64_t i = 0; i <= PERIODS; i++)
        work_with_mutex(first + i * PERIOD, 1000000);
    pthread_join(thread, NULL);
}

static void ping_pong(const int there[2], const int back[2], long count)
{
    if (fork() == 0) {
        become("pong", 0);
        for (long i = 0; i < count; i++) {
            pass(there[0], -1);
            pass(-1, back[1]);
        }
        exit(0);
    }
    become("ping", 0);
    const uint64_t start = now();
    for (long i = 0; i < count; i++)
        pass(back[0], there[1]);
    printf("%" PRIu64 "\n", now() - start);
}

static int run_apart(const char *seconds, char **command)
{
    enum { NEW_TIME = 0x80 };
    int status = 1;
    if (unshare(CLONE_NEWPID | NEW_TIME) != 0)
        return perror("unshare"), 1;
    FILE *offsets = fopen("/proc/self/timens_offsets", "w");
    if (!offsets || fprintf(offsets, "%d %s 0\n", CLOCK_MONOTONIC, seconds) < 0 ||
        fclose(offsets) != 0)
        return perror("timens_offsets"), 1;
    if (fork() == 0)
        _exit(execvp(*command, command));
    wait(&status);
    return status != 0;
}

int main(int argc, char **argv)
{
    int there[2], back[2], status = 0;
    if (argc > 3 && strcmp(argv[1], "signal") == 0) {
        signal((int)strtol(argv[2], NULL, 10), SIG_DFL);
        return execvp(argv[3], argv + 3);
    }
    if (argc > 3 && strcmp(argv[1], "apart") == 0)
        return run_apart(argv[2], argv + 3);
    if (pipe(there) != 0 || pipe(back) != 0)
        return 1;
    if (argc == 2 && strcmp(argv[1], "spike") == 0)
        spike(there, back);
    else if (argc == 2 && strcmp(argv[1], "loop") == 0)
        loop();
    else if (argc == 2 && strcmp(argv[1], "hang") == 0)
        hang();
    else if (argc == 2 && strcmp(argv[1], "pipeline") == 0)
        pipeline(there, back);
    else if (argc == 3 && strcmp(argv[1], "tick") == 0)
        tick(strtol(argv[2], NULL, 10));
    else if (argc == 3 && strcmp(argv[1], "marks") == 0)
        flood(strtol(argv[2], NULL, 10));
    else if (argc == 2 && strcmp(argv[1], "inversion") == 0)
        inversion();
    else if (argc == 3 && strcmp(argv[1], "switch") == 0)
        ping_pong(there, back, strtol(argv[2], NULL, 10));
    else
        return 2;
    wait(&status);
    return status != 0;
}
