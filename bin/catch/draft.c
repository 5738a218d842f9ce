/* Making, renaming and removing files, and never over another. */
#include "bin/catch/draft.h"

#include "common/number.h"
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Makes an empty file whose name is the stem, a number from `first` unless that is 1, and `end`. */
static bool claim_name(struct buffer *stem, uint64_t first, struct slice end)
{
    const size_t len = stem->len;
    for (uint64_t number = first;; number++) {
        char text[1 + NUMBER_ROOM] = "-";
        stem->len = len;
        buffer_add(stem, slice_between(text, number > 1 ? put_unsigned(text + 1, number) : text));
        buffer_add(stem, end);
        const int fd = open(stem->at, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0)
            return close(fd) == 0;
        if (errno != EEXIST)
            return false;
    }
}

bool draft_create(struct draft *draft, const char *prefix)
{
    static uint64_t count;
    const char *slash = strrchr(prefix, '/');
    struct buffer path = {0};
    char name[2 * NUMBER_ROOM];
    snprintf(name, sizeof name, ".sched-catch-%ld", (long)getpid());
    buffer_add(&path, slice_between(prefix, slash ? slash + 1 : prefix));
    buffer_add(&path, slice_of(name));
    if (claim_name(&path, ++count, SLICE("")))
        draft->path = path.at;
    else
        free(path.at);
    return draft->path != NULL;
}

static int reopen(const struct draft *draft)
{
    return open(draft->path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
}

/* Keeps the errno of the first failure. */
static bool close_after(int fd, bool has_worked)
{
    const int error = errno;
    const bool is_closed = close(fd) == 0;
    if (!has_worked)
        errno = error;
    return has_worked && is_closed;
}

bool draft_add(const struct draft *draft, struct slice bytes)
{
    const int fd = reopen(draft);
    return fd >= 0 && close_after(fd, write_fully(fd, bytes));
}

bool draft_sync(const struct draft *draft)
{
    const int fd = reopen(draft);
    return fd >= 0 && close_after(fd, fsync(fd) == 0);
}

/* The FAT of a board's memory card has no links, so the name is claimed and then replaced. */
bool draft_publish(struct draft *draft, struct buffer *name)
{
    if (!claim_name(name, 1, SLICE(".txt")))
        return false;
    if (rename(draft->path, name->at) != 0) {
        const int error = errno;
        unlink(name->at);
        errno = error;
        return false;
    }
    free(draft->path);
    draft->path = NULL;
    return true;
}

void draft_discard(struct draft *draft)
{
    if (draft->path)
        unlink(draft->path);
    free(draft->path);
    draft->path = NULL;
}
