/* The rare parts of an event's body. */
#include "bin/trace/text/fields.h"

uint64_t state_of_letters(const char *word, const char *end)
{
    const char *letter = *word ? strchr(LEAVING_LETTERS, *word == 'x' ? 'X' : *word) : NULL;
    const bool has_no_load = *word == 'D' && scan_near(word, end, 'N') < end;
    return letter && !has_no_load ? 1U << (letter - LEAVING_LETTERS) : LEFT_IDLE;
}

/*
 * perf's address, trace-cmd's latency and vendors' fields may follow a body. Another event may not:
 * then a line's end was lost, and perhaps some digits with it.
 */
bool may_follow_body(struct slice rest)
{
    return *rest.at == ' ' &&
           (scan_near(rest.at, slice_end(rest), ':') == slice_end(rest) ||
            (!slice_find(rest, SLICE(": sched_")) && !slice_find(rest, SLICE(" sched:"))));
}

/* ARRAY[69, 6e, 00, ...], as trace-cmd report -R prints a name that is not plain ASCII. */
bool decode_long_name(struct text_body *body, struct slice *name, char decoded[TASK_NAME_MOST])
{
    const char *at = name->at;
    size_t len = 0;
    if (!take_literal(&at, "ARRAY["))
        return name->len <= TASK_NAME_MOST || pass_limit(body, NAME_LIMIT_PASSED);
    do {
        uint64_t byte = 0;
        if (take_hex(&at, 2, &byte) != 2 || len == TASK_NAME_MOST)
            return false;
        decoded[len++] = (char)byte;
    } while (take_literal(&at, ", "));
    if (!take_literal(&at, "]") || at != slice_end(*name))
        return false;
    *name = (struct slice){decoded, strnlen(decoded, len)};
    return true;
}
