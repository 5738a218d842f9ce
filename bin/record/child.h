/* The command that runs while it is recorded, in a process group of its own. */
#ifndef RECORD_CHILD_H
#define RECORD_CHILD_H

#include <signal.h>
#include <stdbool.h>

/* Set the words, and leave the rest zero. */
struct child {
    char **words;                  /* NULL if there is no command */
    volatile sig_atomic_t pid;     /* while it runs */
    volatile sig_atomic_t stopped; /* its process group, once that has been told to end */
};

/* Its standard output goes to standard error. If it cannot start, that is an error. */
void child_start(struct child *child);
/* It is an error if it has failed, unless it was told to end. False if there is no command. */
bool child_has_ended(struct child *child);
/* Sends SIGTERM to its process group, once, if it still runs. A signal handler may call this. */
void child_stop(struct child *child);
/* Stops it, and warns of what outlives that by a second. */
void child_finish(struct child *child);

#endif
