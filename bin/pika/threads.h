/* The live threads of a log, each with the stack that its deltas have built. */
#ifndef PIKA_THREADS_H
#define PIKA_THREADS_H

#include "bin/pika/xml-write.h"
#include "common/map.h"

/* A thread as it is written out, and where each of its frames starts and the last one ends. */
struct thread_stack {
    struct buffer element;
    ARRAY(size_t) frames;
};

struct thread {
    struct slice id;
    struct thread_stack stack;
    size_t position; /* in threads.live */
};

/* All zeros is an empty set. */
struct threads {
    struct map by_id;
    ARRAY(struct thread *) live; /* in order of first appearance; NULL where one has just ended */
    struct thread_stack spare;
};

/* Takes in the <thread> whose start tag was just read. */
void threads_update(struct threads *threads, struct xml *xml);
void threads_write(struct threads *threads, struct element *backtrace);

#endif
