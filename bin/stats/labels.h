/*
 * A group's labels are its texts in the --by columns, and joined they are its key. One label is the
 * key as it stands. Several are each ended by two NULs, and a NUL within one is followed by a 1, so
 * that keys sort as their columns do.
 */
#ifndef STATS_LABELS_H
#define STATS_LABELS_H

#include "bin/stats/results.h"

/* Adds one of several labels to a key. */
static inline void labels_join(struct buffer *key, struct slice label)
{
    char *to = RESERVE(*key, key->len + 2 * label.len + 2 + SLACK) + key->len;
    for (size_t i = 0; i < label.len; i++)
        if ((*to++ = label.at[i]) == '\0')
            *to++ = 1;
    key->len = (size_t)(put_bytes(to, "\0\0", 2) - key->at);
}

/* Begins a row with the key's `count` labels. */
void labels_write(struct slice key, size_t count, struct results *results);
/* Sets the text to the one of that index. */
void labels_pick(struct slice key, size_t count, size_t index, struct buffer *text);
/* Sets the text to them with commas between, for a message. */
void labels_describe(struct slice key, size_t count, struct buffer *text);

#endif
