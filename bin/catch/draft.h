/* A file that is written under a hidden name, and gets its own only once it is whole. */
#ifndef CATCH_DRAFT_H
#define CATCH_DRAFT_H

#include "common/memory.h"

/* All zeros is none. It holds no descriptor, so there may be any number of them. */
struct draft {
    char *path;
};

/* Each of these is false, with errno set, if it fails. The draft must then be discarded. */

/* Makes an empty one, in the folder that names with this prefix are in. */
bool draft_create(struct draft *draft, const char *prefix);
bool draft_add(const struct draft *draft, struct slice bytes);
/* Waits until it is on the disk. */
bool draft_sync(const struct draft *draft);
/* Renames it to `name` with .txt, or else with -2.txt and so on. Sets `name` to the result. */
bool draft_publish(struct draft *draft, struct buffer *name);

/* Removes the file, if there is one. */
void draft_discard(struct draft *draft);

#endif
