/*
 * dribble SEED MOST command ...: runs the command with this program's input cut into reads of
 * from 1 to MOST bytes. A socket of packets keeps the pieces apart, as a pipe would not.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static void feed(int socket, uint64_t random, size_t most)
{
    char piece[4096];
    for (;;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        const size_t len = fread(piece, 1, 1 + (size_t)(random >> 33) % most % sizeof piece, stdin);
        if (len == 0 || send(socket, piece, len, MSG_NOSIGNAL) < 0)
            return;
    }
}

int main(int argc, char **argv)
{
    int ends[2];
    if (argc < 4 || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0)
        return 2;
    if (fork() == 0) {
        close(ends[0]);
        feed(ends[1], strtoull(argv[1], NULL, 10), strtoul(argv[2], NULL, 10));
        return 0;
    }
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    execvp(argv[3], argv + 3);
    perror(argv[3]);
    return 2;
}
