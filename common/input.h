/* An input, streamed through a buffer of its own and handed out as slices of it. */
#ifndef COMMON_INPUT_H
#define COMMON_INPUT_H

#include "common/program.h"
#include "common/scan.h"

/* The most that can be kept unread: the longest line, record or tag. */
enum { INPUT_LIMIT = 1 << 20 };

enum input_state {
    INPUT_READING,
    INPUT_ENDED,
    INPUT_STOPPED, /* by a signal, so a partial last record is nobody's fault */
    INPUT_FAILED,  /* and the reason has been given */
};

enum input_kind {
    INPUT_FILE,   /* it has a size, and can be read at any offset */
    INPUT_PIPE,   /* or a socket */
    INPUT_DEVICE, /* or a file of the kernel's, which states no size */
};

struct input {
    const char *path, *name; /* as it was given, and for messages */
    const char *at, *end;    /* the unread bytes; a newline and the slack follow them */
    uint64_t line;           /* of the line last handed out */
    uint64_t end_offset;     /* how many bytes have come, read or not */
    enum input_kind kind;
    uint64_t size; /* of a file */
    enum input_state state;
    bool unterminated; /* the line last handed out had no newline */
    bool skips_long_lines;
    bool rests_when_dry; /* for a tenth of a second, after a read has emptied a device */
    /* If set, called before each read of a live input, and at each tick in it. */
    void (*on_pause)(void *context);
    void *context;
    int fd;
    char *landing;  /* of each read */
    char head[128]; /* the first bytes, to say what was given */
    size_t head_len;
};

/*
 * Opens each of the `paths` in turn, up to a NULL, and has `read` read it. "-" is standard input. A
 * file that cannot be opened is reported. After a signal, no other is opened.
 */
void input_each(const char *const *paths, void (*read)(void *context, struct input *input),
                void *context);
/*
 * Keeps the unread bytes, at most INPUT_LIMIT, though they may move. False if no more came. A live
 * input may be long in coming, so standard output is flushed first.
 */
bool input_more(struct input *input);
/* Reports the error, and ends the input. Only the first is reported. Returns false. */
bool input_fail(struct input *input, uint64_t line, const char *format, ...) PRINTF_LIKE(3);

static inline bool input_is_live(const struct input *input)
{
    return input->kind != INPUT_FILE;
}

static inline size_t input_len(const struct input *input)
{
    return (size_t)(input->end - input->at);
}

static inline uint64_t input_offset(const struct input *input)
{
    return input->end_offset - input_len(input);
}

/* Reads that many of the bytes at hand. */
static inline struct slice input_take(struct input *input, size_t len)
{
    input->at += len;
    return (struct slice){input->at - len, len};
}

/* False if the input ends with fewer than `len` bytes unread. */
static inline bool input_need(struct input *input, size_t len)
{
    while (input_len(input) < len)
        if (!input_more(input))
            return false;
    return true;
}

/* Reads on to the end of the line that is begun, and returns it; NULL if there is no line. */
const char *input_complete_line(struct input *input);

/* The line that ends at that newline, without its LF or CRLF. It is valid until more is read. */
static inline struct slice input_take_line(struct input *input, const char *stop)
{
    struct slice line = slice_between(input->at, stop);
    input->at = stop + 1;
    input->line++;
    while (*--stop == '\r' && line.len > 0)
        line.len--;
    return line;
}

static inline bool input_line(struct input *input, struct slice *line)
{
    const char *stop = scan_far(input->at, input->end, '\n');
    if (stop == input->end && (stop = input_complete_line(input)) == NULL)
        return false;
    *line = input_take_line(input, stop);
    return true;
}

#endif
