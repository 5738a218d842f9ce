/* Memory that is there or ends the program, arrays that grow, and a buffer of bytes. */
#ifndef COMMON_MEMORY_H
#define COMMON_MEMORY_H

#include "common/slice.h"

#include <stdlib.h>

/* Zeroed. */
void *allocate(size_t count, size_t size) NEVER_NULL;
/* The array with room for at least `wanted` items. The new room is not zeroed. */
void *enlarge(void *array, size_t *capacity, size_t wanted, size_t size) COLD NEVER_NULL;
/* Zeroes the items from *len up to `wanted`, which becomes the length. */
void zero_up_to(void *array, size_t *len, size_t wanted, size_t size) COLD;

/* An array that grows. All zeros is an empty one. */
#define ARRAY(type) \
    struct { \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type takes none */ \
        size_t len, capacity; \
    }
/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
#define RESERVE(array, wanted) \
    ((array).at = (wanted) <= (array).capacity \
                      ? (array).at \
                      : enlarge((array).at, &(array).capacity, wanted, sizeof *(array).at))
/* The new last item, to be assigned. */
#define APPEND(array) (*(RESERVE(array, (array).len + 1), &(array).at[(array).len++]))
/* The address of that item. An array that is too short first grows by items that are all zeros. */
#define ITEM(array, index) \
    ((index) < (array).len \
         ? (void)0 \
         : zero_up_to(RESERVE(array, (index) + 1), &(array).len, (index) + 1, sizeof *(array).at), \
     &(array).at[index])
/* NOLINTEND(bugprone-sizeof-expression) */

/* Bytes, followed by a NUL and the slack. All zeros is an empty one. */
struct buffer {
    char *at;
    size_t len, capacity;
};

void buffer_add(struct buffer *buffer, struct slice text);
void buffer_add_byte(struct buffer *buffer, char byte);
void buffer_set(struct buffer *buffer, struct slice text);

static inline struct slice buffer_slice(const struct buffer *buffer)
{
    return (struct slice){buffer->at ? buffer->at : "", buffer->len};
}

#endif
