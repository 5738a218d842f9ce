/* What the state machine makes: an interval in the life of a task. */
#ifndef SCHED_INTERVAL_H
#define SCHED_INTERVAL_H

#include "bin/sched/gap.h"
#include "bin/sched/state.h"
#include "bin/trace/event.h"

/* A lower priority is more urgent, and those below this are real-time. */
enum { IDLE_TID = 0, FIRST_ORDINARY_PRIO = 100 };

struct interval {
    uint64_t start, duration;
    enum state state;
    uint32_t cpu;
    struct stamp stamp;
};

/* Who a task is, as its latest event says. */
struct identity {
    uint32_t tid;
    int32_t prio;
    bool has_prio;
    uint8_t name_len;
    char name[TASK_NAME_MOST];
    uint64_t birth; /* counts the tasks, since tids are used again */
};

static inline struct slice identity_name(const struct identity *id)
{
    return (struct slice){id->name, id->name_len};
}

ALWAYS_INLINE void identity_update(struct identity *id, const struct subject *subject,
                                   bool has_prio)
{
    /* A fixed length is the quickest to copy. */
    memcpy(id->name, subject->name.at, COMM_MOST + 1);
    if (subject->name.len > COMM_MOST)
        memcpy(id->name, subject->name.at, sizeof id->name);
    id->name_len = (uint8_t)subject->name.len;
    if (has_prio) {
        id->prio = subject->prio;
        id->has_prio = true;
    }
}

enum { LABEL_ROOM = TASK_NAME_MOST + 1 + NUMBER_ROOM + SLACK };

/* name:tid */
static inline struct slice task_label(struct slice name, uint32_t tid, char label[LABEL_ROOM])
{
    char *colon = (char *)memcpy(label, name.at, name.len) + name.len;
    *colon = ':';
    return slice_between(label, put_unsigned(colon + 1, tid));
}

static inline struct slice identity_label(const struct identity *id, char label[LABEL_ROOM])
{
    return task_label(identity_name(id), id->tid, label);
}

/* To the microsecond, with 3 decimals for milliseconds or 6 for seconds. Returns `text`. */
static inline const char *time_text(char text[NUMBER_ROOM], uint64_t nsec, unsigned decimals)
{
    *put_fixed(text, divide_rounded(nsec, 1000), decimals) = '\0';
    return text;
}

static inline uint64_t time_within(uint64_t time, uint64_t from, uint64_t to)
{
    return time < from ? from : time < to ? time : to;
}

#endif
