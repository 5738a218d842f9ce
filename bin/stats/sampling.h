/* Cutting groups to equal counts, since a maximum grows with the number of values. */
#ifndef STATS_SAMPLING_H
#define STATS_SAMPLING_H

#include "bin/stats/grouping.h"
#include "common/map.h"

struct sampling {
    uint64_t count;         /* that is kept; 0 if a column gives it */
    size_t by_count, index; /* of that column, among those of --by */
    struct map least;       /* by the text in that column, the least count of a group */
    struct buffer label;
};

/* Reads the value of --sample, once --by is known. */
struct sampling sampling_of(const char *text, const struct grouping *grouping);
/* Every group is to be noted, and then every one cut. */
void sampling_note(struct sampling *sampling, struct slice key, const struct distribution *values);
void sampling_cut(struct sampling *sampling, struct slice key, struct distribution *values);

#endif
