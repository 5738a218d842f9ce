/* What the generators of binary traces share: their words, bytes, and the lines of a schedule. */
#ifndef GEN_SCHEDULE_H
#define GEN_SCHEDULE_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum event {
    SWITCH,
    WAKING,
    WAKEUP,
    WAKEUP_NEW,
    STAT_RUNTIME,
    OTHER,
    MOVE,
    SET_PRIO,
    HARD_ENTRY,
    HARD_EXIT,
    SOFT_ENTRY,
    SOFT_EXIT,
    TIMER_START,
    TIMER_ENTRY,
    TIMER_EXIT,
    TICK_ENTRY,
    TICK_EXIT,
    MARK,
    EVENTS,
    LOST,
    ROUND
};
enum { FIRST_TRACEPOINT = 300 };

/* In a schedule, those of the scheduler lack their prefix. */
static const char *const event_names[] = {"switch",
                                          "waking",
                                          "wakeup",
                                          "wakeup_new",
                                          "stat_runtime",
                                          "other",
                                          "migrate_task",
                                          "pi_setprio",
                                          "irq_handler_entry",
                                          "irq_handler_exit",
                                          "softirq_entry",
                                          "softirq_exit",
                                          "hrtimer_start",
                                          "hrtimer_expire_entry",
                                          "hrtimer_expire_exit",
                                          "local_timer_entry",
                                          "local_timer_exit",
                                          "print",
                                          "",
                                          "lost",
                                          "round"};

/* The words of the command line choose the variant. */
static char **words;

static bool has(const char *word)
{
    for (char **given = words; *given; given++)
        if (strcmp(*given, word) == 0)
            return true;
    return false;
}

static struct {
    bool big, narrow, located;
} kernel;

static void choose_kernel(char **argv)
{
    words = argv;
    kernel.big = has("big");
    kernel.narrow = has("32");
    kernel.located = has("located");
}

struct bytes {
    unsigned char *at;
    size_t len, capacity;
};

static void set(struct bytes *bytes, size_t place, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes->at[place + i] = (unsigned char)(value >> 8 * (kernel.big ? size - 1 - i : i));
}

/* Adds `len` bytes, zeros if `from` is NULL, and returns their place. */
static size_t add(struct bytes *bytes, const void *from, size_t len)
{
    if (bytes->len + len >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->len + len) + 1;
        unsigned char *larger = realloc(bytes->at, bytes->capacity);
        if (!larger)
            abort();
        bytes->at = larger;
    }
    if (from)
        memcpy(bytes->at + bytes->len, from, len);
    else
        memset(bytes->at + bytes->len, 0, len);
    bytes->len += len;
    return bytes->len - len;
}

static size_t put(struct bytes *bytes, uint64_t value, size_t size)
{
    const size_t place = add(bytes, NULL, size);
    set(bytes, place, value, size);
    return place;
}

static uint64_t state_of(const char *word)
{
    static const char letters[] = "SDTtXZPI";
    if (*word == 'R')
        return word[1] == '+' ? 256 : 0;
    return strchr(letters, *word) ? 1U << (strchr(letters, *word) - letters)
                                  : strtoull(word, NULL, 10);
}

/* Takes a word of the schedule's line, in which ~ stands for a space. */
static char *next_word(void)
{
    static char none[] = "";
    char *word = strtok(NULL, " \n");
    for (char *at = word; at && *at; at++)
        *at = (char)(*at == '~' ? ' ' : *at);
    return word ? word : none;
}

/* The same for a mark, in which ^ stands for a newline. */
static const char *next_mark(void)
{
    char *mark = next_word();
    for (char *at = mark; (at = strchr(at, '^')) != NULL;)
        *at = '\n';
    return mark;
}

/* A line of the schedule, up to the event's own words. */
struct line {
    enum event event;
    uint64_t time, cpu, flags;
    char text[8192];
};

static bool read_line(struct line *line)
{
    char *rest = NULL;
    if (!fgets(line->text, sizeof line->text, stdin))
        return false;
    line->event = ROUND;
    if (strncmp(line->text, "round", 5) == 0)
        return true;
    line->time = 1000 * strtoull(strtok(line->text, " "), NULL, 10);
    line->cpu = strtoull(next_word(), &rest, 10);
    line->flags = *rest == 'h' ? 0x08 : *rest == 's' ? 0x10 : 0;
    const char *name = next_word();
    for (line->event = SWITCH; strcmp(name, event_names[line->event]) != 0;)
        if (++line->event == ROUND)
            abort();
    return true;
}

#endif
