/*
 * SIGINT, SIGTERM and SIGHUP end the input, not the program, which writes its result and then dies
 * by the signal. Another within a second is the same request, as GNU timeout sends two; a later
 * one ends the program at once.
 */
#ifndef COMMON_INTERRUPT_H
#define COMMON_INTERRUPT_H

#include <signal.h>
#include <stdbool.h>

enum { TICKS_A_SECOND = 5 };

/* The pid of a helper that is to die with the program, or 0. */
extern volatile sig_atomic_t interrupt_child;

void interrupt_catch(void);
/* Ctrl-C reaches a whole pipeline at once, so a pipe is read on: its writer is finishing too. */
bool interrupt_ends_input(bool is_pipe);
/* Starts the process's one timer. Each tick makes a call that blocks fail with EINTR. */
void interrupt_start_ticking(void);
unsigned interrupt_ticks(void);
/* Whether a wait that began at that tick has gone on for two seconds after a signal. */
bool interrupt_gives_up(unsigned since);
/* Dies by the signal that came, if one did. */
void interrupt_pass_on(void);

#endif
