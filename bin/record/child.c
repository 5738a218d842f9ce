/* Starting and ending the command. */
#include "bin/record/record.h"

#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

void child_start(struct child *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t pid = 0;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    error = error ? error
                  : posix_spawnp(&pid, *child->words, &actions, &attributes, child->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error == 0)
        child->pid = pid;
    else
        report_error((struct place){*child->words, 0}, "the command cannot start: %s",
                     strerror(error));
}

bool child_has_ended(struct child *child)
{
    int status = 0;
    if (child->pid > 0 && waitpid(child->pid, &status, WNOHANG) == child->pid)
        child->pid = 0;
    if (status != 0 && !child->stopped)
        report_error((struct place){*child->words, 0}, "the command %s %d; the recording is whole",
                     WIFEXITED(status) ? "ended with status" : "was killed by signal",
                     WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    return child->words && child->pid == 0;
}

void child_stop(struct child *child)
{
    if (child->pid == 0 || child->stopped)
        return;
    child->stopped = child->pid;
    kill(-child->stopped, SIGTERM);
    /* One that reads the terminal from its own group has been suspended. */
    kill(-child->stopped, SIGCONT);
}

/* As process 1 of a container, this inherits the command's orphans, and must wait for them. */
static bool is_alive(pid_t group)
{
    while (waitpid(-group, NULL, WNOHANG) > 0)
        continue;
    return kill(-group, 0) == 0;
}

void child_finish(struct child *child)
{
    enum { TRIES = 100, NSEC_BETWEEN = 10000000 };
    child_stop(child);
    const pid_t group = child->stopped;
    int tries = 0;
    child->pid = child->stopped = 0;
    for (; group > 0 && tries < TRIES && is_alive(group); tries++)
        nanosleep(&(struct timespec){.tv_nsec = NSEC_BETWEEN}, NULL);
    if (tries == TRIES)
        report_warning((struct place){*child->words, 0},
                       "some of the command still runs a second after SIGTERM; end it "
                       "with kill -KILL -- -%ld",
                       (long)group);
}
