/* A hash table with open addressing, at most half full. */
#include "common/map.h"

#include "common/memory.h"

#include <time.h>

static uint64_t mix(uint64_t value)
{
    value *= GOLDEN_RATIO;
    return value ^ value >> 32;
}

static uint64_t hash(const struct map *map, struct slice name)
{
    uint64_t sum = map->seed + name.len;
    size_t i = 0;
    for (; name.len - i > 8; i += 8)
        sum = mix(sum ^ load64(name.at + i, NATIVE));
    return mix(sum) ^ pack_bytes(name.at + i, name.len - i);
}

/* The slot that holds the key, and the name if one is given, or else the free slot for it. */
static inline struct map_slot *probe(const struct map *map, uint64_t key, const struct slice *name)
{
    for (size_t i = map_home(map, key);; i = (i + 1) & (map->capacity - 1)) {
        struct map_slot *slot = &map->slots[i];
        if (!slot->value ||
            (slot->key == key && (!name || slice_equal(*name, *(struct slice *)slot->value))))
            return slot;
    }
}

static void grow(struct map *map)
{
    const struct map old = *map;
    struct timespec now;
    if (old.capacity == 0 && clock_gettime(CLOCK_REALTIME, &now) == 0)
        map->seed = mix((uint64_t)now.tv_nsec ^ (uintptr_t)&now);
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

static inline void *get(struct map *map, uint64_t number, const struct slice *name, size_t size)
{
    /* A small map is kept sparse: each collision costs a lookup a mispredicted branch. */
    if (map->count >= map->capacity / (map->capacity < 4096 ? 8 : 2))
        grow(map);
    const uint64_t key = name ? hash(map, *name) : number;
    struct map_slot *slot = probe(map, key, name);
    if (slot->value)
        return slot->value;
    char *value = allocate(1, size + (name ? name->len : 0));
    if (name)
        *(struct slice *)value =
            slice_between(value + size, put_bytes(value + size, name->at, name->len));
    *slot = (struct map_slot){key, value};
    map->count++;
    return value;
}

void *map_get(struct map *map, uint64_t number, size_t size)
{
    return get(map, number, NULL, size);
}

void *map_get_named(struct map *map, struct slice name, size_t size)
{
    return get(map, 0, &name, size);
}

/* Closes the gap with the later slots that were pushed past it. */
void map_remove(struct map *map, uint64_t number, const struct slice *name)
{
    const struct map_slot *slot = probe(map, name ? hash(map, *name) : number, name);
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

void *map_next(const struct map *map, size_t *place)
{
    while (*place < map->capacity)
        if (map->slots[(*place)++].value)
            return map->slots[*place - 1].value;
    return NULL;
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
    for (size_t i = 0, place = 0; i < map->count; i++)
        values[i] = map_next(map, &place);
    qsort(values, map->count, sizeof *values, compare);
    return values;
}

int map_by_name(const void *a, const void *b)
{
    return slice_compare(**(struct slice *const *)a, **(struct slice *const *)b);
}
