/* Feather-Trace's events: their numbers, names and kinds. A pair is an event and the next. */
#ifndef FT_EVENTS_H
#define FT_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

enum ft_layout { FT_CLASSIC, FT_CURRENT };

enum {
    FT_LOCK = 30, /* the first event during which a task may suspend */
    FT_LOCK_SUSPEND = 38,
    FT_LOCK_RESUME = 39,
    FT_SCHED = 100, /* the first event that belongs to a CPU, not to a task */
    FT_EVENTS = 256,
    FT_NAME_ROOM = 32,
};

/* An event as the user named it. A name may mean its number in only one of the layouts. */
struct ft_choice {
    uint8_t event;
    bool in_layout[2];
};

/* Ends the program with a usage error if the word is no event. */
struct ft_choice ft_parse_event(const char *word);
/* A record that stands alone and holds a duration. */
bool ft_is_single(enum ft_layout layout, unsigned event);
/* The start of a pair, or a single. */
bool ft_is_measured(enum ft_layout layout, unsigned event);
/* Its custom is to count whatever the task's type. */
bool ft_is_for_any_task(enum ft_layout layout, unsigned event);
/* SCHED, or the number. Both return `name`. */
const char *ft_event_name(enum ft_layout layout, unsigned event, char name[FT_NAME_ROOM]);
/* SCHED_START, SCHED_END, or the number. */
const char *ft_record_name(enum ft_layout layout, unsigned event, char name[FT_NAME_ROOM]);

#endif
