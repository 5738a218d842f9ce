/* A merge sort of a map's values by their names. */
#include "bin/table/name-sort.h"

#include "common/memory.h"

/* Most names differ in their first eight bytes, which spares a look at the value. */
struct sorted {
    uint64_t head;
    struct slice *name;
};

static inline bool precedes(const struct sorted *a, const struct sorted *b)
{
    return a->head != b->head ? a->head < b->head : slice_compare(*a->name, *b->name) < 0;
}

/* musl's qsort takes ten times as long. `spare` has room for half. */
static void merge_sort(struct sorted *list, size_t count, struct sorted *spare)
{
    const size_t half = count / 2;
    if (count < 2)
        return;
    merge_sort(list, half, spare);
    merge_sort(list + half, count - half, spare);
    put_bytes((char *)spare, (const char *)list, half * sizeof *list);
    const struct sorted *left = spare, *right = list + half, *end = list + count;
    for (struct sorted *to = list; left < spare + half; to++) {
        const bool from_right = right < end && precedes(right, left);
        *to = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
}

void **sort_by_name(const struct map *map)
{
    const size_t count = map->count;
    struct sorted *list = allocate(count + count / 2, sizeof *list);
    for (size_t i = 0, index = 0; i < count; i++)
        list[i].name = map_next(map, &index);
    for (size_t i = 0; i < count; i++) {
        char head[8] = {0};
        put_bytes(head, list[i].name->at, list[i].name->len < 8 ? list[i].name->len : 8);
        list[i].head = load64(head, BIG);
    }
    merge_sort(list, count, list + count);
    void **sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = list[i].name;
    free(list);
    return sorted;
}
