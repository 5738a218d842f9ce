/* What the sequence numbers say: records that were lost or are out of order, and seams. */
#ifndef FT_HOLES_H
#define FT_HOLES_H

#include "bin/ft/trace.h"

/* Missing records may still come within this many others. */
enum { FT_LATENESS = 16 };

struct ft_hole {
    uint64_t index; /* of the record after it */
    uint32_t first, len, missing;
};

/* All zeros has seen no record. */
struct ft_holes {
    uint64_t count, lost, first_index;
    uint64_t late, first_late_index;

    uint64_t index;
    uint32_t due; /* one above the highest number since the last seam */
    uint8_t cpu;  /* of the first record since then */
    bool has_other_cpu;
    struct ft_hole open[FT_LATENESS + 1];
    size_t open_count;
};

void ft_holes_read(struct ft_holes *holes, struct slice records, enum byte_order order);
/* Gives the warnings, once the file has been read. */
void ft_holes_report(struct ft_holes *holes, const char *file);

#endif
