/* Making, reading and removing a tracefs instance. */
#include "bin/record/record.h"
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "sched-record-"

enum { NOT_OPEN = -1 };

/* Recorders take turns, since a new instance looks stale until one of its files is open. */
static void lock_folder(const struct instance *instance, int operation)
{
    while (flock(dirfd(instance->folder), operation) != 0 && errno == EINTR)
        continue;
}

/* Those of a recorder that was killed. The kernel refuses to remove one that is in use. */
static void remove_stale(const struct instance *instance, const char *folder)
{
    char path[PATH_ROOM];
    for (const struct dirent *entry; (entry = readdir(instance->folder)) != NULL;)
        if (slice_starts(slice_of(entry->d_name), SLICE(PREFIX)) &&
            slice_is_digits(slice_of(entry->d_name + strlen(PREFIX))))
            rmdir(tracefs_path(path, folder, entry->d_name));
}

static void make_folder(struct instance *instance)
{
    char folder[PATH_ROOM], path[sizeof instance->path];
    instance->folder = opendir(tracefs_path(folder, tracefs_find(), "instances"));
    if (!instance->folder)
        tracefs_fail(folder, "instances need Linux 3.17 or later");
    lock_folder(instance, LOCK_EX);
    remove_stale(instance, folder);
    /* A recorder in another container may have the same pid. */
    for (long number = getpid();; number++) {
        snprintf(path, sizeof path, "%.40s/" PREFIX "%ld", folder, number);
        if (mkdir(path, 0700) == 0)
            break;
        if (errno != EEXIST)
            tracefs_fail(
                path, errno == EINVAL
                          ? "kernel lockdown forbids tracing; boot with lockdown=none, or without "
                            "Secure Boot"
                          : "the kernel needs memory for 1.4 MiB a CPU to make an instance");
    }
    memcpy(instance->path, path, sizeof path);
    instance->guard = tracefs_open(instance->path, "free_buffer", O_WRONLY);
    instance->switch_fd = tracefs_open(instance->path, "tracing_on", O_WRONLY);
    if (instance->switch_fd < 0)
        tracefs_fail(path, "its tracing_on cannot be opened");
    lock_folder(instance, LOCK_UN);
}

/* False if the kernel lacks the event. */
static bool enable(struct instance *instance, enum event_kind kind)
{
    const struct tracepoint *row = &tracepoint_rows[kind];
    char name[64];
    snprintf(name, sizeof name, "events/%s/%s/format", row->system.at, row->name.at);
    if (!tracefs_read(kind == EVENT_MARK ? instance->top.path : instance->path, name,
                      &instance->texts.of_kind[kind]))
        return false;
    snprintf(name, sizeof name, "events/%s/%s/enable", row->system.at, row->name.at);
    if (kind != EVENT_MARK)
        tracefs_set(instance->path, name, "1", "the kernel needs CONFIG_EVENT_TRACING");
    return true;
}

static void enable_events(struct instance *instance, unsigned classes)
{
    /* For the timers' sake, only the softirq that fires them is needed. */
    if ((classes & CLASS_INTERRUPT) == CLASS_SOFTIRQ) {
        char filter[NUMBER_ROOM];
        snprintf(filter, sizeof filter, "vec == %d", HRTIMER_SOFTIRQ);
        tracefs_set(instance->path, "events/irq/softirq_entry/filter", filter, NULL);
        tracefs_set(instance->path, "events/irq/softirq_exit/filter", filter, NULL);
    }
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
        if (!kind_is(kind, classes) || enable(instance, kind) || tracepoint_rows[kind].is_optional)
            continue;
        report_fatal((struct place){instance->path, 0},
                     "there is no event %s/%s; the kernel needs CONFIG_EVENT_TRACING, which "
                     "CONFIG_ENABLE_DEFAULT_TRACERS selects",
                     tracepoint_rows[kind].system.at, tracepoint_rows[kind].name.at);
    }
    tracefs_read(instance->path, "events/header_page", &instance->texts.header_page);
    tracefs_read(instance->path, "events/header_event", &instance->texts.header_event);
    if (!format_texts_parse(&instance->texts))
        report_fatal(
            (struct place){instance->path, 0},
            "this kernel's formats cannot be read; record with trace-cmd, and pipe in its report");
}

/* Every CPU that can ever be online has a folder. */
static void count_cpus(struct instance *instance)
{
    char path[PATH_ROOM];
    DIR *entries = opendir(tracefs_path(path, instance->path, "per_cpu"));
    if (!entries)
        tracefs_fail(path, "instances need Linux 3.17 or later");
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        const char *at = entry->d_name;
        uint64_t number = 0;
        if (*at == '.' || !take_literal(&at, "cpu") || !take_number(&at, &number) ||
            number >= CPU_LIMIT)
            continue;
        instance->cpus = number >= instance->cpus ? (uint32_t)number + 1 : instance->cpus;
    }
    closedir(entries);
}

/* False while the CPU is offline. */
static bool open_ring(struct instance *instance, size_t ring)
{
    char name[64], path[PATH_ROOM];
    snprintf(name, sizeof name, "per_cpu/cpu%zu/trace_pipe_raw", ring % instance->cpus);
    const char *folder = ring < instance->cpus ? instance->path : instance->top.path;
    instance->polled.at[ring].fd = instance->rings.at[ring] =
        tracefs_open(folder, name, O_RDONLY | O_NONBLOCK);
    if (instance->rings.at[ring] < 0 && errno != ENODEV && errno != ENOENT)
        tracefs_fail(tracefs_path(path, folder, name), "each CPU needs a descriptor (ulimit -n)");
    return instance->rings.at[ring] >= 0;
}

void instance_make(struct instance *instance, uint64_t kib, unsigned classes)
{
    static const char too_old[] = "the kernel is too old";
    char size[NUMBER_ROOM];
    *put_unsigned(size, kib) = '\0';
    if (classes & CLASS_MARK)
        top_level_claim(&instance->top);
    make_folder(instance);
    instance_set_tracing(instance, false);
    /* Options come from the top level. Without overwrite, no page would tell of a loss. */
    tracefs_set(instance->path, "options/disable_on_free", "1", NULL);
    tracefs_set(instance->path, "options/overwrite", "1", NULL);
    tracefs_set(instance->path, "options/stacktrace", "0", NULL);
    tracefs_set(instance->path, "options/userstacktrace", "0", NULL);
    tracefs_set(instance->path, "buffer_percent", "50", NULL);
    tracefs_set(instance->path, "trace_clock", "mono", too_old);
    /*
     * Events are enabled before the size is set. Otherwise older kernels believe that the top
     * level's buffer has grown too, and leave it tiny.
     */
    enable_events(instance, classes);
    tracefs_set(instance->path, "buffer_size_kb", size, "give a smaller --buffer");
    count_cpus(instance);
    if (classes & CLASS_MARK)
        top_level_set_up(&instance->top, instance->path, kib, instance->cpus);
    while (instance->rings.len < (classes & CLASS_MARK ? 2 : 1) * (size_t)instance->cpus) {
        APPEND(instance->rings) = NOT_OPEN;
        APPEND(instance->polled) = (struct pollfd){.events = POLLIN};
        open_ring(instance, instance->rings.len - 1);
    }
}

void instance_set_tracing(const struct instance *instance, bool on)
{
    write_fully(instance->switch_fd, on ? SLICE("1") : SLICE("0"));
}

uint64_t instance_now(const struct instance *instance)
{
    struct buffer text = {0};
    char name[64];
    const char *at = NULL;
    uint64_t seconds = 0, usec = 0;
    for (size_t cpu = 0; !at && cpu < instance->cpus; cpu++) {
        snprintf(name, sizeof name, "per_cpu/cpu%zu/stats", cpu);
        text.len = 0;
        at = tracefs_read(instance->path, name, &text)
                 ? slice_find(buffer_slice(&text), SLICE("now ts:"))
                 : NULL;
    }
    if (at)
        at += strcspn(at, "0123456789");
    if (at && take_number(&at, &seconds) && take_literal(&at, "."))
        take_number(&at, &usec);
    free(text.at);
    return (seconds * 1000000 + usec) * 1000;
}

size_t instance_read(struct instance *instance, size_t ring, char *page)
{
    ssize_t got = 0;
    if (instance->rings.at[ring] < 0 && !open_ring(instance, ring))
        return 0;
    while ((got = read(instance->rings.at[ring], page, instance->texts.parsed.page_size)) < 0 &&
           errno == EINTR)
        continue;
    if (got < 0 && errno != EAGAIN && errno != ENODEV)
        tracefs_fail(instance->path, "a ring cannot be read");
    if (got > 0)
        instance->polled.at[ring].fd = instance->rings.at[ring];
    return got > 0 ? (size_t)got : 0;
}

bool instance_wait(struct instance *instance, int msec)
{
    const bool is_ready = poll(instance->polled.at, instance->polled.len, msec) > 0;
    for (size_t ring = 0; is_ready && ring < instance->polled.len; ring++)
        if (instance->polled.at[ring].revents & POLLERR)
            instance->polled.at[ring].fd = NOT_OPEN;
    return is_ready;
}

void instance_remove(struct instance *instance)
{
    if (*instance->path == '\0')
        return;
    lock_folder(instance, LOCK_EX);
    for (size_t ring = 0; ring < instance->rings.len; ring++)
        close(instance->rings.at[ring]);
    top_level_give_back(&instance->top);
    close(instance->guard);
    close(instance->switch_fd);
    instance->switch_fd = NOT_OPEN;
    if (rmdir(instance->path) != 0)
        report_warning((struct place){instance->path, 0},
                       "it is stopped, but cannot be removed: %s; the next run will try again",
                       strerror(errno));
    closedir(instance->folder);
    *instance->path = '\0';
}
