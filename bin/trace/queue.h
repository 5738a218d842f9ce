/*
 * Events that must be kept, packed into 16 to 20 bytes each as a rule. A task that comes again is
 * stored once. An event's line is not kept.
 */
#ifndef TRACE_QUEUE_H
#define TRACE_QUEUE_H

#include "bin/trace/event.h"
#include "common/memory.h"

/* All zeros is an empty one. */
struct queue {
    ARRAY(uint32_t) words;
    uint64_t time; /* of the last event */
    struct buffer subjects;
    uint32_t recent[1024]; /* by tid, 1 + the offset of a subject that may serve again */
};

/* Between two events of a queue. */
struct queue_position {
    size_t word;
    uint64_t time; /* of the event before */
};

void queue_add(struct queue *queue, const struct event *event);
/* Gives the event at the position, and moves past it. Its slices last until the queue changes. */
void queue_read(const struct queue *queue, struct queue_position *position, struct event *event);
/* Empties the queue, but keeps its memory. */
void queue_reset(struct queue *queue);
void queue_free(struct queue *queue);

static inline struct queue_position queue_end(const struct queue *queue)
{
    return (struct queue_position){queue->words.len, queue->time};
}

/* A long number takes one word if it is below this, and else this and two more. */
#define QUEUE_ESCAPE UINT32_MAX

static inline uint64_t queue_long_at(const uint32_t *word)
{
    return *word != QUEUE_ESCAPE ? *word : (uint64_t)word[1] << 32 | word[2];
}

/* The time of the event at the position. */
static inline uint64_t queue_time_at(const struct queue *queue, struct queue_position position)
{
    return position.time + queue_long_at(&queue->words.at[position.word]);
}

#endif
