/* A hash table with open addressing, at most half full. */
#include "common/map.h"

#include "common/memory.h"

#include <time.h>

static uint64_t hash(const struct map *map, struct slice name)
{
    uint64_t sum = map->seed + name.len;
    size_t i = 0;
    for (; name.len - i > 8; i += 8)
        sum = map_mix(sum ^ load64(name.at + i, NATIVE));
    return map_mix(sum) ^ pack_bytes(name.at + i, name.len - i);
}

/* The slot that holds the key, and the name if one is given, or else the free slot for it. */
INLINE struct map_slot *probe(const struct map *map, uint64_t key, const struct slice *name)
{
    for (size_t i = map_home(map, key);; i = (i + 1) & (map->capacity - 1)) {
        struct map_slot *slot = &map->slots[i];
        if (!slot->value ||
            (slot->key == key && (!name || slice_equal(*name, *(struct slice *)slot->value))))
            return slot;
    }
}

/* A small map is kept sparse: each collision costs a lookup a mispredicted branch. */
static bool is_full(const struct map *map)
{
    return map->count >= map->capacity / (map->capacity < 4096 ? 8 : 2);
}

static void grow(struct map *map)
{
    const struct map old = *map;
    if (old.capacity == 0) {
        struct timespec now = {0};
        clock_gettime(CLOCK_REALTIME, &now);
        map->seed = map_mix((uint64_t)now.tv_nsec ^ (uintptr_t)&now);
    }
    map->capacity = old.capacity > 0 ? 2 * old.capacity : 8;
    map->shift = 64 - __builtin_ctzll(map->capacity);
    map->slots = allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i].value)
            continue;
        size_t place = map_home(map, old.slots[i].key);
        while (map->slots[place].value)
            place = (place + 1) & (map->capacity - 1);
        map->slots[place] = old.slots[i];
    }
    free(old.slots);
}

void *map_find_named(const struct map *map, struct slice name)
{
    return map->count > 0 ? probe(map, hash(map, name), &name)->value : NULL;
}

void *map_get(struct map *map, uint64_t number, size_t size)
{
    if (is_full(map))
        grow(map);
    struct map_slot *slot = probe(map, number, NULL);
    if (!slot->value) {
        *slot = (struct map_slot){number, allocate(1, size)};
        map->count++;
    }
    return slot->value;
}

void *map_get_named(struct map *map, struct slice name, size_t size)
{
    if (is_full(map))
        grow(map);
    const uint64_t key = hash(map, name);
    struct map_slot *slot = probe(map, key, &name);
    if (!slot->value) {
        struct slice *value = allocate(1, size + name.len);
        put_bytes((char *)value + size, name.at, name.len);
        *value = (struct slice){(char *)value + size, name.len};
        *slot = (struct map_slot){key, value};
        map->count++;
    }
    return slot->value;
}

/* Closes the gap with the later slots that were pushed past it. */
static void vacate(struct map *map, const struct map_slot *slot)
{
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(slot - map->slots);
    free(slot->value);
    for (size_t i = (gap + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        if (((i - map_home(map, map->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            map->slots[gap] = map->slots[i];
            gap = i;
        }
    }
    map->slots[gap].value = NULL;
    map->count--;
}

void map_remove(struct map *map, uint64_t number)
{
    vacate(map, probe(map, number, NULL));
}

void map_remove_named(struct map *map, struct slice name)
{
    vacate(map, probe(map, hash(map, name), &name));
}

void map_clear(struct map *map)
{
    for (size_t i = 0; i < map->capacity; i++)
        free(map->slots[i].value);
    free(map->slots);
    *map = (struct map){0};
}

void **map_sorted(const struct map *map, int (*compare)(const void *, const void *))
{
    void **values = allocate(map->count, sizeof *values);
    for (size_t i = 0, count = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            values[count++] = map->slots[i].value;
    if (compare)
        qsort(values, map->count, sizeof *values, compare);
    return values;
}

int map_by_name(const void *a, const void *b)
{
    return slice_compare(**(struct slice *const *)a, **(struct slice *const *)b);
}
