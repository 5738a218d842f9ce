/*
 * A hash table that owns its values. One map is keyed either by numbers or by names; a named
 * value starts with a struct slice, which the map points at its own copy of the name.
 * Values never move. All zeros is an empty map.
 */
#ifndef COMMON_MAP_H
#define COMMON_MAP_H

#include "common/slice.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

struct map_slot {
    uint64_t key; /* the number, or the name's hash */
    void *value;
};

struct map {
    struct map_slot *slots;
    size_t capacity, count;
    int shift;
    uint64_t seed; /* differs from run to run, so that no input can be made to collide */
};

/* The product's top bits spread neighbouring keys evenly. */
static inline size_t map_home(const struct map *map, uint64_t key)
{
    return (size_t)((key ^ map->seed) * GOLDEN_RATIO >> map->shift);
}

/* The number's value, or NULL. */
static inline void *map_find(const struct map *map, uint64_t number)
{
    if (map->count == 0)
        return NULL;
    size_t i = map_home(map, number);
    while (map->slots[i].key != number && map->slots[i].value)
        i = (i + 1) & (map->capacity - 1);
    return map->slots[i].value;
}

void *map_find_named(const struct map *map, struct slice name);
/* The number's or the name's value. If it has none yet, a new one of `size` zeroed bytes. */
void *map_get(struct map *map, uint64_t number, size_t size) NEVER_NULL;
void *map_get_named(struct map *map, struct slice name, size_t size) NEVER_NULL;
/* Frees the value of the name or, without one, of the number. It must be in the map. */
void map_remove(struct map *map, uint64_t number, const struct slice *name);
void map_clear(struct map *map);

/* Gives each value in turn, in no order, and then NULL. *place starts at 0. */
void *map_next(const struct map *map, size_t *place);
/* The map->count values, for the caller to free. `compare` is given pointers to the pointers. */
void **map_sorted(const struct map *map, int (*compare)(const void *, const void *));
int map_by_name(const void *a, const void *b);

#endif
