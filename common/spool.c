/* Writing an unlinked file under TMPDIR. */
#include "common/spool.h"

#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *folder(void)
{
    const char *path = getenv("TMPDIR");
    return path && *path ? path : "/tmp";
}

/* The signals that end the input only set a flag, so none can leave the file behind. */
static bool make_file(struct spool *spool)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/tracefilters-XXXXXX", folder());
    return (spool->fd = mkstemp(path)) >= 0 && unlink(path) == 0 &&
           fcntl(spool->fd, F_SETFD, FD_CLOEXEC) == 0;
}

bool spool_add(struct spool *spool, struct slice bytes)
{
    if (bytes.len == 0)
        return true;
    const bool is_new = spool->size == 0;
    spool->size += bytes.len;
    return ((!is_new || make_file(spool)) && write_fully(spool->fd, bytes)) ||
           input_fail(
               spool->owner, 0,
               "a temporary file is needed, and cannot be written in %s: %s; set TMPDIR to a "
               "folder with room, or %s",
               folder(), strerror(errno), spool->way_round);
}
