/* Running zstd -dc over a socket, which unlike a pipe can be written without SIGPIPE. */
#include "bin/trace/zstd.h"

#include "common/interrupt.h"
#include "common/memory.h"
#include "common/output.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { RECEIVED_SIZE = 1 << 18 };

static char name[] = "zstd", unpack[] = "-dcq", no_threads[] = "--no-asyncio", version[] = "-V";

/* Its descriptors up to `last` are the socket's `end`. Returns an error number. */
static int spawn(pid_t *pid, char *const *words, int end, int last)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* In a group of its own, Ctrl-C leaves it to finish. It ends when its socket closes. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    /* A parent that ignores this would have its children's statuses thrown away. */
    signal(SIGCHLD, SIG_DFL);
    int error = 0;
    for (int fd = STDIN_FILENO; fd <= last && error == 0; fd++)
        error = posix_spawn_file_actions_adddup2(&actions, end, fd);
    error = error ? error : posix_spawnp(pid, name, &actions, &attributes, words, environ);
    interrupt_child = error ? 0 : *pid;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* After a signal, a zstd that has done nothing since that tick ends the program. */
static void end_if_stuck(unsigned since)
{
    if (!interrupt_gives_up(since))
        return;
    output_flush();
    interrupt_pass_on();
}

static int wait_for(pid_t pid)
{
    int status = 0;
    for (const unsigned since = interrupt_ticks(); waitpid(pid, &status, 0) < 0 && errno == EINTR;)
        end_if_stuck(since);
    interrupt_child = 0;
    return status;
}

/*
 * From 1.5.3 on, zstd hands each frame from thread to thread, at twice the cost of unpacking it.
 * Older ones refuse the option.
 */
static bool can_do_without_threads(void)
{
    static enum { UNASKED, CAN, CANNOT } answer;
    int ends[2];
    pid_t pid = 0;
    if (answer == UNASKED && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        answer =
            spawn(&pid, (char *[]){name, no_threads, version, NULL}, ends[1], STDERR_FILENO) == 0 &&
                    shutdown(ends[0], SHUT_WR) == 0 && wait_for(pid) == 0
                ? CAN
                : CANNOT;
        close(ends[0]);
        close(ends[1]);
    }
    return answer == CAN;
}

static void start(struct zstd *zstd)
{
    char *const words[] = {
        name, unpack, zstd->has_many_frames && can_do_without_threads() ? no_threads : NULL, NULL};
    int ends[2] = {-1, -1};
    const int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                          ? spawn(&zstd->pid, words, ends[1], STDOUT_FILENO)
                          : errno;
    zstd->socket = ends[0];
    close(ends[1]);
    if (error == 0) {
        zstd->received = allocate(1, RECEIVED_SIZE);
        return;
    }
    close(ends[0]);
    zstd->pid = 0;
    input_fail(zstd->input, 0, "it is compressed, and zstd cannot be run: %s; install zstd, or %s",
               strerror(error), zstd->way_round);
}

/* False once the output has ended, or is no longer wanted. */
static bool receive(struct zstd *zstd, int flags)
{
    const ssize_t got = recv(zstd->socket, zstd->received, RECEIVED_SIZE, flags);
    if (got > 0) {
        zstd->on_output(zstd->context, (struct slice){zstd->received, (size_t)got});
        zstd->progress_at = interrupt_ticks();
    }
    end_if_stuck(zstd->progress_at);
    return zstd->input->state != INPUT_FAILED &&
           (got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN)));
}

bool zstd_feed(struct zstd *zstd, struct slice packed)
{
    if (zstd->pid == 0 && zstd->input->state != INPUT_FAILED)
        start(zstd);
    zstd->progress_at = interrupt_ticks();
    while (packed.len > 0 && zstd->input->state != INPUT_FAILED) {
        const ssize_t sent = send(zstd->socket, packed.at, packed.len, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent > 0) {
            packed = slice_between(packed.at + sent, slice_end(packed));
            zstd->progress_at = interrupt_ticks();
            continue;
        }
        poll(&(struct pollfd){.fd = zstd->socket, .events = POLLIN | POLLOUT}, 1, -1);
        if (!receive(zstd, MSG_DONTWAIT))
            break; /* zstd_finish will say why */
    }
    return zstd->input->state != INPUT_FAILED;
}

bool zstd_finish(struct zstd *zstd, uint64_t offset)
{
    if (zstd->pid == 0)
        return zstd->input->state != INPUT_FAILED;
    shutdown(zstd->socket, SHUT_WR);
    zstd->progress_at = interrupt_ticks();
    while (zstd->input->state != INPUT_FAILED && receive(zstd, 0))
        continue;
    if (zstd->input->state == INPUT_FAILED)
        kill(zstd->pid, SIGKILL);
    close(zstd->socket);
    free(zstd->received);
    const int status = wait_for(zstd->pid);
    zstd->pid = 0;
    if (status != 0)
        input_fail(
            zstd->input, 0,
            "byte %" PRIu64
            ": zstd failed, so the data from here on may be damaged; copy the file again, or %s",
            offset, zstd->way_round);
    return zstd->input->state != INPUT_FAILED;
}
