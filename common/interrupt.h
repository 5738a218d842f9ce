/*
 * SIGINT and SIGTERM end the input, not the program, which writes its result and then dies by
 * the signal. Ctrl-C reaches a whole pipeline at once, so on SIGINT a pipe is left open: its
 * writer is finishing too. A second signal ends the program at once.
 */
#ifndef COMMON_INTERRUPT_H
#define COMMON_INTERRUPT_H

#include <stdbool.h>

/* Names the descriptor that a signal closes, or -1 for none. */
void interrupt_watch(int fd, bool is_pipe);
bool interrupted(void);
/* Dies by the signal that came, if one did. */
void interrupt_pass_on(void);

#endif
