/* Feather-Trace's events: their numbers, names and kinds. */
#include "bin/ft/records.h"
#include "common/number.h"

#include <stdio.h>

enum { DISCARDED = 255 }; /* what ftsort makes of the records that it throws out */

enum kind { UNNAMED, PAIR, ANY_TASK_PAIR, SINGLE, INSTANT };
enum layouts { CLASSIC = 1 << FT_CLASSIC, CURRENT = 1 << FT_CURRENT, BOTH = CLASSIC | CURRENT };

static const struct event {
    unsigned number;
    char name[20];
    enum kind kind;
    enum layouts layouts;
} events[] = {
    {10, "SYSCALL_IN", PAIR, CURRENT},
    {20, "SYSCALL_OUT", PAIR, CURRENT},
    {30, "LOCK", PAIR, CURRENT},
    {32, "READ_LOCK", PAIR, CURRENT},
    {38, "LOCK_SUSPEND", INSTANT, CURRENT},
    {39, "LOCK_RESUME", INSTANT, CURRENT},
    {40, "UNLOCK", PAIR, CURRENT},
    {42, "READ_UNLOCK", PAIR, CURRENT},
    {100, "SCHED", PAIR, BOTH},
    {102, "SCHED2", PAIR, BOTH},
    {104, "CXS", PAIR, BOTH},
    {106, "RELEASE", PAIR, BOTH},
    {108, "XCALL", PAIR, CURRENT},
    {110, "TICK", PAIR, BOTH},
    {112, "QUANTUM_BOUNDARY", ANY_TASK_PAIR, CURRENT},
    {114, "SCHED_TIMER", PAIR, CURRENT},
    {120, "PLUGIN_SCHED", PAIR, BOTH},
    {130, "PLUGIN_TICK", PAIR, BOTH},
    {140, "ENTER_NP", PAIR, BOTH},
    {150, "EXIT_NP", PAIR, BOTH},
    {160, "SRP_UP", PAIR, CLASSIC},
    {162, "SRP_DOWN", PAIR, CLASSIC},
    {170, "PI_UP", PAIR, CLASSIC},
    {172, "PI_DOWN", PAIR, CLASSIC},
    {180, "FIFO_UP", PAIR, CLASSIC},
    {182, "FIFO_DOWN", PAIR, CLASSIC},
    {190, "SEND_RESCHED", ANY_TASK_PAIR, BOTH},
    {192, "SEND_XCALL", ANY_TASK_PAIR, CURRENT},
    {200, "PCP_UP", PAIR, CLASSIC},
    {202, "PCP1_DOWN", PAIR, CLASSIC},
    {206, "PCP2_DOWN", PAIR, CLASSIC},
    {208, "RELEASE_LATENCY", SINGLE, BOTH},
    {209, "TIMER_LATENCY", SINGLE, BOTH},
    {210, "DPCP_INVOKE", PAIR, CLASSIC},
    {212, "DPCP_AGENT1", PAIR, CLASSIC},
    {214, "DPCP_AGENT2", PAIR, CLASSIC},
    {220, "MPCP_UP", PAIR, CLASSIC},
    {222, "MPCP_DOWN", PAIR, CLASSIC},
    {240, "SRPT", PAIR, CLASSIC},
};

static const struct event *find_event(enum ft_layout layout, unsigned number)
{
    for (const struct event *event = events; event < events + COUNT(events); event++)
        if (event->number == number && event->layouts >> layout & 1)
            return event;
    return NULL;
}

static enum kind kind_of(enum ft_layout layout, unsigned number)
{
    const struct event *event = find_event(layout, number);
    return event ? event->kind : UNNAMED;
}

static bool is_pair(enum kind kind)
{
    return kind == PAIR || kind == ANY_TASK_PAIR;
}

bool ft_is_single(enum ft_layout layout, unsigned event)
{
    return kind_of(layout, event) == SINGLE ||
           (layout == FT_CURRENT && event >= 200 && event != DISCARDED);
}

bool ft_is_measured(enum ft_layout layout, unsigned event)
{
    return ft_is_single(layout, event) || (event % 2 == 0 && kind_of(layout, event) != INSTANT);
}

bool ft_is_for_any_task(enum ft_layout layout, unsigned event)
{
    return kind_of(layout, event) == ANY_TASK_PAIR;
}

const char *ft_event_name(enum ft_layout layout, unsigned event, char name[FT_NAME_ROOM])
{
    if (kind_of(layout, event) == UNNAMED)
        snprintf(name, FT_NAME_ROOM, "%u", event);
    else
        snprintf(name, FT_NAME_ROOM, "%s", find_event(layout, event)->name);
    return name;
}

const char *ft_record_name(enum ft_layout layout, unsigned event, char name[FT_NAME_ROOM])
{
    if (!is_pair(kind_of(layout, event & ~1U)))
        return ft_event_name(layout, event, name);
    snprintf(name, FT_NAME_ROOM, "%s_%s", find_event(layout, event & ~1U)->name,
             event % 2 ? "END" : "START");
    return name;
}

static bool spells(const char *word, const char *name, const char *suffix)
{
    char whole[FT_NAME_ROOM];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    return slice_equal_any_case(slice_of(word), slice_of(whole));
}

struct ft_choice ft_parse_event(const char *word)
{
    const char *end = word;
    uint64_t number = 0;
    if (take_number(&end, &number) && *end == '\0' && number < FT_EVENTS)
        return (struct ft_choice){(uint8_t)number, {true, true}};
    for (const struct event *event = events; event < events + COUNT(events); event++) {
        if (spells(word, event->name, "_END"))
            report_usage("%s is the end of a pair; ask for %s", word, event->name);
        if (!spells(word, event->name, "") && !spells(word, event->name, "_START"))
            continue;
        return (struct ft_choice){(uint8_t)event->number,
                                  {event->layouts & CLASSIC, event->layouts & CURRENT}};
    }
    report_usage("unknown event \"%s\"; give a name such as SCHED or CXS, or a number up to 255 "
                 "(-l lists a file's events)",
                 word);
}
