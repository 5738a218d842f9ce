/* Signals that end the input. */
#include "common/interrupt.h"

#include "common/compiler.h"

#include <stddef.h>
#include <sys/time.h>

static volatile sig_atomic_t caught, caught_at, ends_pipes, ticks;

volatile sig_atomic_t interrupt_child;

static void die_by(int number)
{
    if (interrupt_child > 0)
        kill(interrupt_child, SIGKILL);
    signal(number, SIG_DFL);
    raise(number);
}

static SIGNAL_HANDLER void on_signal(int number)
{
    if (number == SIGALRM) {
        ticks++;
    } else if (caught && ticks - caught_at > TICKS_A_SECOND) {
        die_by(number);
    } else if (!caught) {
        /* The ticks also wake a read that missed the flag, as it was just about to block. */
        interrupt_start_ticking();
        caught_at = ticks;
        caught = number;
    }
    ends_pipes |= number == SIGTERM || number == SIGHUP;
}

static void handle(int number)
{
    struct sigaction action = {.sa_handler = on_signal};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void interrupt_start_ticking(void)
{
    const struct timeval tick = {0, 1000000 / TICKS_A_SECOND};
    if (ticks == 0) {
        ticks = 1;
        handle(SIGALRM);
        setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
    }
}

unsigned interrupt_ticks(void)
{
    return (unsigned)ticks;
}

void interrupt_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction old;
    /* nohup, and a shell for its background jobs, ask that one be ignored. */
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            handle(numbers[i]);
}

bool interrupt_ends_input(bool is_pipe)
{
    return is_pipe ? ends_pipes : caught != 0;
}

bool interrupt_gives_up(unsigned since)
{
    return caught &&
           ticks - ((int)since > caught_at ? (int)since : caught_at) >= 2 * TICKS_A_SECOND;
}

void interrupt_pass_on(void)
{
    if (caught)
        die_by(caught);
}
