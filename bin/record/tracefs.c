/* Finding tracefs, and reading and writing its files. */
#include "bin/record/record.h"
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

_Noreturn void tracefs_fail(const char *path, const char *remedy)
{
    const bool is_denied = errno == EACCES || errno == EPERM;
    report_fatal((struct place){path, 0}, "%s; %s", strerror(errno),
                 is_denied        ? "run it as root"
                 : errno == EROFS ? "use mount -o remount,rw on tracefs"
                                  : remedy);
}

const char *tracefs_path(char path[PATH_ROOM], const char *folder, const char *name)
{
    snprintf(path, PATH_ROOM, "%.120s/%s", folder, name);
    return path;
}

int tracefs_open(const char *folder, const char *name, int flags)
{
    char path[PATH_ROOM];
    return open(tracefs_path(path, folder, name), flags | O_CLOEXEC);
}

bool tracefs_set(const char *folder, const char *name, const char *value, const char *remedy)
{
    char path[PATH_ROOM];
    const int fd = tracefs_open(folder, name, O_WRONLY);
    const bool written = fd >= 0 && write_fully(fd, slice_of(value));
    const int error = errno;
    close(fd);
    errno = error;
    if (!written && remedy)
        tracefs_fail(tracefs_path(path, folder, name), remedy);
    return written;
}

bool tracefs_read(const char *folder, const char *name, struct buffer *text)
{
    char piece[4096];
    const int fd = tracefs_open(folder, name, O_RDONLY);
    for (ssize_t got; fd >= 0 && (got = read(fd, piece, sizeof piece)) > 0;)
        buffer_add(text, (struct slice){piece, (size_t)got});
    if (fd >= 0)
        close(fd);
    return text->len > 0;
}

const char *tracefs_find(void)
{
    static const char *const roots[] = {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"};
    char path[PATH_ROOM];
    for (size_t i = 0; i < COUNT(roots); i++) {
        if (access(tracefs_path(path, roots[i], "trace"), F_OK) == 0)
            return roots[i];
        if (errno == EACCES)
            tracefs_fail(roots[i], "");
    }
    report_fatal(NOWHERE,
                 "tracefs is not mounted; use mount -t tracefs tracefs %s, which needs a kernel "
                 "with CONFIG_FTRACE",
                 *roots);
}
