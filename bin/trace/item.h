/* Arrays that are indexed by a number from the trace, such as a CPU's. */
#ifndef TRACE_ITEM_H
#define TRACE_ITEM_H

#include "common/memory.h"

/* Zeroes the items from *len up to `wanted`, which becomes the length. */
COLD static inline void zero_up_to(void *array, size_t *len, size_t wanted, size_t size)
{
    memset((char *)array + *len * size, 0, (wanted - *len) * size);
    *len = wanted;
}

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
/* The address of that item. An array that is too short first grows by items that are all zeros. */
#define ITEM(array, index) \
    ((index) < (array).len \
         ? (void)0 \
         : zero_up_to(RESERVE(array, (index) + 1), &(array).len, (index) + 1, sizeof *(array).at), \
     &(array).at[index])
/* NOLINTEND(bugprone-sizeof-expression) */

#endif
