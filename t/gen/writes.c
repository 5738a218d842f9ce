/*
 * writes COMMAND ...: runs it with its output on a pipe that keeps writes apart, and prints for
 * each its size, its count of newlines, and whether it ends in one. The pipe parts a write at each
 * page.
 */
#define _GNU_SOURCE /* NOLINT: for pipe2 and O_DIRECT */

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static char bytes[1 << 16];
    int ends[2], status = 1;
    if (argc < 2 || pipe2(ends, O_DIRECT) != 0)
        return 2;
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execvp(argv[1], argv + 1);
        return 127;
    }
    close(ends[1]);
    const ssize_t page = sysconf(_SC_PAGESIZE);
    ssize_t size = 0, lines = 0;
    for (ssize_t got; (got = read(ends[0], bytes, sizeof bytes)) > 0;) {
        size += got;
        for (ssize_t i = 0; i < got; i++)
            lines += bytes[i] == '\n';
        if (got == page && bytes[got - 1] != '\n')
            continue;
        printf("%zd %zd %s\n", size, lines, bytes[got - 1] == '\n' ? "whole" : "torn");
        size = lines = 0;
    }
    wait(&status);
    return status != 0;
}
