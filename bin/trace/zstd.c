/* Running zstd -dc. One socket is both its ends: unlike a pipe, it can be written without SIGPIPE.
 */
#include "bin/trace/zstd.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static int spawn(struct zstd *zstd, int end)
{
    static char name[] = "zstd", options[] = "-dcq";
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* In a group of its own, Ctrl-C leaves it to finish. It ends when its socket closes. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    /* A parent that ignores this would have its children's statuses thrown away. */
    signal(SIGCHLD, SIG_DFL);
    int error = posix_spawn_file_actions_adddup2(&actions, end, STDIN_FILENO);
    error = error ? error : posix_spawn_file_actions_adddup2(&actions, end, STDOUT_FILENO);
    error = error ? error
                  : posix_spawnp(&zstd->pid, name, &actions, &attributes,
                                 (char *[]){name, options, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static void start(struct zstd *zstd)
{
    int ends[2] = {-1, -1};
    const int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                          ? spawn(zstd, ends[1])
                          : errno;
    zstd->socket = ends[0];
    close(ends[1]);
    if (error == 0)
        return;
    close(ends[0]);
    zstd->pid = 0;
    input_fail(zstd->input, 0, "it is compressed, and zstd cannot be run: %s; install zstd, or %s",
               strerror(error), zstd->way_round);
}

/* False once the output has ended, or is no longer wanted. */
static bool receive(struct zstd *zstd, int flags)
{
    char bytes[1 << 14];
    const ssize_t got = recv(zstd->socket, bytes, sizeof bytes, flags);
    if (got > 0)
        zstd->take(zstd->context, (struct slice){bytes, (size_t)got});
    return zstd->input->state != INPUT_FAILED &&
           (got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN)));
}

bool zstd_feed(struct zstd *zstd, struct slice packed)
{
    if (zstd->pid == 0 && zstd->input->state != INPUT_FAILED)
        start(zstd);
    while (packed.len > 0 && zstd->input->state != INPUT_FAILED) {
        const ssize_t sent = send(zstd->socket, packed.at, packed.len, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent > 0) {
            packed = slice_between(packed.at + sent, slice_end(packed));
            continue;
        }
        poll(&(struct pollfd){.fd = zstd->socket, .events = POLLIN | POLLOUT}, 1, -1);
        if (!receive(zstd, MSG_DONTWAIT))
            break; /* zstd_finish will say why */
    }
    return zstd->input->state != INPUT_FAILED;
}

bool zstd_finish(struct zstd *zstd, uint64_t place)
{
    int status = 0;
    if (zstd->pid == 0)
        return zstd->input->state != INPUT_FAILED;
    shutdown(zstd->socket, SHUT_WR);
    while (zstd->input->state != INPUT_FAILED && receive(zstd, 0))
        continue;
    if (zstd->input->state == INPUT_FAILED)
        kill(zstd->pid, SIGKILL);
    close(zstd->socket);
    while (waitpid(zstd->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    zstd->pid = 0;
    if (status != 0)
        input_fail(
            zstd->input, 0,
            "byte %" PRIu64
            ": zstd failed, so the data from here on may be damaged; copy the file again, or %s",
            place, zstd->way_round);
    return zstd->input->state != INPUT_FAILED;
}
