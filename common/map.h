/*
 * A hash table, used in one of three ways: from a key to a count, from a key to a value that the
 * map owns, or from a name to such a value. A named value starts with a struct slice, which the map
 * points at its own copy of the name. Values never move. All zeros is an empty map.
 */
#ifndef COMMON_MAP_H
#define COMMON_MAP_H

#include "common/slice.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

struct map_slot {
    uint64_t key; /* of a name, its hash */
    union {
        uint64_t count; /* 0 in a free slot */
        void *value;
    };
};

struct map {
    struct map_slot *slots;
    size_t capacity, count;
    int shift;
    uint64_t seed; /* differs from run to run, so that no input can be made to collide */
};

/* The key that stands for the name. */
uint64_t map_hash(const struct map *map, struct slice name);

/* The product's top bits spread neighbouring keys evenly. */
static inline size_t map_home(const struct map *map, uint64_t key)
{
    return (size_t)((key ^ map->seed) * GOLDEN_RATIO >> map->shift);
}

/* The key's slot, or else the free one for it. The map must have slots. */
static inline struct map_slot *map_slot(const struct map *map, uint64_t key)
{
    size_t i = map_home(map, key);
    while (map->slots[i].key != key && map->slots[i].count)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

/* The key's count. If that is 0 the key is new, and the caller must raise it. */
uint64_t *map_count(struct map *map, uint64_t key) NEVER_NULL;

/* The key's or the name's value, or NULL. */
static inline void *map_find(const struct map *map, uint64_t key)
{
    return map->count > 0 ? map_slot(map, key)->value : NULL;
}

void *map_find_named(const struct map *map, struct slice name);
/* The same, but if there is none, a new one of `size` zeroed bytes. */
void *map_get(struct map *map, uint64_t key, size_t size) NEVER_NULL;
void *map_get_named(struct map *map, struct slice name, size_t size) NEVER_NULL;
/* Frees the value of the name or, without one, of the key. It must be in the map. */
void map_remove(struct map *map, uint64_t key, const struct slice *name);
void map_clear(struct map *map);

/* Gives each value in turn, in no order, and then NULL. *index starts at 0. */
void *map_next(const struct map *map, size_t *index);
/* The map->count values, for the caller to free. `compare` is given pointers to the pointers. */
void **map_sorted(const struct map *map, int (*compare)(const void *, const void *));
/* The same for named values, in the bytewise order of their names. */
void **map_sorted_by_name(const struct map *map);

#endif
