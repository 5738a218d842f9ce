/*
 * Borrowing the top-level buffer. Before Linux 6.16 nothing copies marks to an instance, and the
 * option that does so since makes programs' writes fail if the recorder is killed.
 */
#include "bin/record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { WORD_ROOM = 48 };

struct borrowed_setting {
    char name[WORD_ROOM], value[WORD_ROOM];
};

/*
 * A setting's value, as it can be written back; empty if the kernel lacks it. A clock stands in
 * brackets, and a buffer that was never used gives its size as "7 (expanded: 1408)".
 */
static const char *get(const char *folder, const char *name, char value[WORD_ROOM])
{
    struct buffer text = {0};
    const char *at = tracefs_read(folder, name, &text) ? buffer_slice(&text).at : "";
    const char *sign = strpbrk(at, "[:");
    at = sign ? sign + 1 + strspn(sign + 1, " ") : at;
    snprintf(value, WORD_ROOM, "%.*s", (int)strcspn(at, "])\n"), at);
    free(text.at);
    return value;
}

void top_level_claim(struct top_level *top)
{
    char path[PATH_ROOM], tracer[WORD_ROOM], events[WORD_ROOM];
    top->path = tracefs_find();
    top->lock = tracefs_open(top->path, "tracing_on", O_WRONLY);
    if (top->lock < 0)
        tracefs_fail(tracefs_path(path, top->path, "tracing_on"), "the kernel needs CONFIG_FTRACE");
    if (flock(top->lock, LOCK_EX | LOCK_NB) != 0)
        report_fatal((struct place){top->path, 0},
                     "another sched-record takes the marks, and only one can; end that one first");
    if (strcmp(get(top->path, "current_tracer", tracer), "nop") != 0 ||
        strcmp(get(top->path, "events/enable", events), "0") != 0)
        report_fatal((struct place){top->path, 0},
                     "--marks needs the top-level buffer, which is in use; end that tracing, or "
                     "write nop to current_tracer and 0 to events/enable");
}

static void change(struct top_level *top, const char *name, const char *value, const char *remedy)
{
    struct borrowed_setting old;
    snprintf(old.name, sizeof old.name, "%s", name);
    get(top->path, name, old.value);
    APPEND(top->changed) = old;
    tracefs_set(top->path, name, value, remedy);
}

/* While the clock or a size is being set, programs' writes fail. So only what differs is set. */
static void borrow(struct top_level *top, const char *name, const char *value)
{
    char old[WORD_ROOM];
    if (*get(top->path, name, old) != '\0' && strcmp(old, value) != 0)
        change(top, name, value, "--marks needs this setting");
}

/* False if the CPUs differ in size. */
static bool make_room(struct top_level *top, const char *name, uint64_t kib)
{
    struct buffer text = {0};
    char size[NUMBER_ROOM];
    uint64_t old = 0;
    const char *at = tracefs_read(top->path, name, &text) ? buffer_slice(&text).at : "";
    const bool has_size = take_number(&at, &old);
    *put_unsigned(size, kib) = '\0';
    if (has_size && old < kib)
        change(top, name, size, "give a smaller --buffer");
    free(text.at);
    return has_size;
}

void top_level_set_up(struct top_level *top, const char *instance, uint64_t kib, size_t cpus)
{
    char word[WORD_ROOM];
    borrow(top, "trace_clock", "mono");
    borrow(top, "buffer_subbuf_size_kb", get(instance, "buffer_subbuf_size_kb", word));
    const bool has_one_size = make_room(top, "buffer_size_kb", kib);
    for (uint32_t cpu = 0; !has_one_size && cpu < cpus; cpu++) {
        snprintf(word, sizeof word, "per_cpu/cpu%u/buffer_size_kb", (unsigned)cpu);
        make_room(top, word, kib);
    }
    borrow(top, "options/overwrite", "1");
    borrow(top, "options/markers", "1");
    borrow(top, "tracing_on", "1");
}

void top_level_give_back(struct top_level *top)
{
    while (top->changed.len > 0) {
        const struct borrowed_setting *old = &top->changed.at[--top->changed.len];
        if (!tracefs_set(top->path, old->name, old->value, NULL))
            report_warning((struct place){top->path, 0}, "%s cannot be put back to %s: %s",
                           old->name, old->value, strerror(errno));
    }
}
