/* The parts of the recorder. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "bin/trace/formats.h"
#include "common/memory.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>

/* Turning ring pages into a perf.data in pipe mode and native byte order, on standard output. */

/* The kernel's own texts, which the recording passes on, and what they say. */
struct format_texts {
    struct buffer header_page, header_event;
    struct buffer of_kind[EVENT_KINDS]; /* empty for an event that is not recorded */
    struct formats parsed;
    uint8_t kind_of_id[UINT16_MAX + 1];
};

/* Fills in `parsed`. False if a text cannot be read. */
bool format_texts_parse(struct format_texts *texts);

void perf_write_start(const struct format_texts *texts);
/* Which records of a ring's pages are written, and what its pages have shown so far. */
struct ring_reading {
    uint32_t cpu;
    unsigned classes;
    uint64_t from, to; /* times, which bound its losses too */
    uint64_t last_event, last_loss;
};

void perf_write_page(const struct format_texts *texts, struct ring_reading *reading,
                     struct slice bytes);
/* Says that every CPU has been read once more. */
void perf_write_round(void);

/* The files of tracefs. A folder is its top level, or an instance. */

enum { PATH_ROOM = 384 };

/* The top level. If it is not mounted, that ends the program. */
const char *tracefs_find(void);
const char *tracefs_path(char path[PATH_ROOM], const char *folder, const char *name);
int tracefs_open(const char *folder, const char *name, int flags);
/* Adds the file to the text. False if there is no such file. */
bool tracefs_read(const char *folder, const char *name, struct buffer *text);
/* A failure ends the program, unless the remedy is NULL: then the setting can be done without. */
bool tracefs_set(const char *folder, const char *name, const char *value, const char *remedy);
/* Ends the program with the cause that errno gives. */
_Noreturn void tracefs_fail(const char *path, const char *remedy);

/* The top-level buffer, to which programs write their marks. */

struct borrowed_setting;

/* All zeros is one that has not been claimed. */
struct top_level {
    const char *path;
    int lock;
    ARRAY(struct borrowed_setting) changed;
};

/* Changes nothing. If anyone else uses the buffer, that ends the program. */
void top_level_claim(struct top_level *top);
/* Makes it take marks, on the clock and in pages of the size of that instance's. */
void top_level_set_up(struct top_level *top, const char *instance, uint64_t kib, size_t cpus);
/* Puts back what was changed. */
void top_level_give_back(struct top_level *top);

/* A tracefs instance of the recorder's own, and with marks the top-level buffer too. */

/* All zeros is one that has not been made. */
struct instance {
    char path[80];
    DIR *folder;   /* of all instances */
    int switch_fd; /* tracing_on */
    int guard;     /* free_buffer, whose close stops the instance */
    struct format_texts texts;
    struct top_level top;
    uint32_t cpus;
    /* Each CPU's, and with marks the top level's too. An offline CPU's is not polled. */
    ARRAY(int) rings;
    ARRAY(struct pollfd) polled;
};

/*
 * Makes it, with those classes of tracepoints, and with tracing off. A failure ends the program
 * with a message that says what would mend it.
 */
void instance_make(struct instance *instance, uint64_t kib, unsigned classes);
/* A signal handler may call this one. */
void instance_set_tracing(const struct instance *instance, bool on);
/* The time by the rings' own clock, to the microsecond, or 0 if the kernel does not say. */
uint64_t instance_now(const struct instance *instance);
/* Reads a page of at most texts.parsed.page_size bytes. Returns its size, or 0 for none. */
size_t instance_read(struct instance *instance, size_t ring, char *page);
/* Waits for that long, or for a signal. True if a ring became ready to be read first. */
bool instance_wait(struct instance *instance, int msec);
void instance_remove(struct instance *instance);

/* The command that runs while it is recorded, in a process group of its own. */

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
