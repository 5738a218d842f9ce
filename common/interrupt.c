/* Signals that end the input. */
#include "common/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static volatile sig_atomic_t caught, watched_fd = -1, watched_is_pipe;

static void on_signal(int number)
{
    const int saved = errno;
    if (caught) {
        signal(number, SIG_DFL);
        raise(number);
    }
    caught = number;
    /* A flag alone would be missed by a read that is just about to block. */
    if (number == SIGTERM || !watched_is_pipe)
        close(watched_fd);
    errno = saved;
}

static void catch_unless_ignored(int number)
{
    struct sigaction action = {0};
    /* A shell has its background jobs ignore the Ctrl-C that is meant for the foreground. */
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = on_signal};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void interrupt_watch(int fd, bool is_pipe)
{
    static bool catching;
    watched_is_pipe = is_pipe;
    watched_fd = fd;
    if (!catching) {
        catch_unless_ignored(SIGINT);
        catch_unless_ignored(SIGTERM);
        catching = true;
    }
}

bool interrupted(void)
{
    return caught != 0;
}

void interrupt_pass_on(void)
{
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}
