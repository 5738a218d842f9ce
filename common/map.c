/* A hash table with open addressing, at most half full. */
#include "common/map.h"

#include "common/memory.h"

#include <time.h>

static uint64_t mix(uint64_t value)
{
    value *= GOLDEN_RATIO;
    return value ^ value >> 32;
}

uint64_t map_hash(const struct map *map, struct slice name)
{
    uint64_t sum = map->seed + name.len;
    size_t i = 0;
    for (; name.len - i > 8; i += 8)
        sum = mix(sum ^ load64(name.at + i, NATIVE));
    return mix(sum) ^ pack_bytes(name.at + i, name.len - i);
}

/* The name's slot, or else the free one for it. No two short names of one length share a hash. */
static inline struct map_slot *named_slot(const struct map *map, uint64_t key, struct slice name)
{
    for (size_t i = map_home(map, key);; i = (i + 1) & (map->capacity - 1)) {
        struct map_slot *slot = &map->slots[i];
        const struct slice *held = slot->value;
        if (!slot->count || (slot->key == key && held->len == name.len &&
                             (name.len <= 8 || slice_equal(name, *held))))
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
        size_t to = map_home(map, old.slots[i].key);
        while (old.slots[i].count && map->slots[to].count)
            to = (to + 1) & (map->capacity - 1);
        if (old.slots[i].count)
            map->slots[to] = old.slots[i];
    }
    free(old.slots);
}

/* A small map is kept sparse: each collision costs a lookup a mispredicted branch. */
static inline void make_room(struct map *map)
{
    if (map->count >= map->capacity >> (map->capacity < 4096 ? 3 : map->capacity < 16384 ? 2 : 1))
        grow(map);
}

static inline struct map_slot *claim_slot(struct map *map, uint64_t key)
{
    make_room(map);
    struct map_slot *slot = map_slot(map, key);
    map->count += slot->count == 0;
    slot->key = key;
    return slot;
}

uint64_t *map_count(struct map *map, uint64_t key)
{
    return &claim_slot(map, key)->count;
}

void *map_find_named(const struct map *map, struct slice name)
{
    return map->count > 0 ? named_slot(map, map_hash(map, name), name)->value : NULL;
}

void *map_get(struct map *map, uint64_t key, size_t size)
{
    struct map_slot *slot = claim_slot(map, key);
    return slot->value ? slot->value : (slot->value = allocate(1, size));
}

void *map_get_named(struct map *map, struct slice name, size_t size)
{
    make_room(map);
    const uint64_t key = map_hash(map, name);
    struct map_slot *slot = named_slot(map, key, name);
    if (slot->value)
        return slot->value;
    char *value = allocate(1, size + name.len);
    *(struct slice *)value =
        slice_between(value + size, put_bytes(value + size, name.at, name.len));
    slot->key = key;
    map->count++;
    return slot->value = value;
}

/* Fills the freed slot with the later ones that were pushed past it. */
void map_remove(struct map *map, uint64_t key, const struct slice *name)
{
    const struct map_slot *slot =
        name ? named_slot(map, map_hash(map, *name), *name) : map_slot(map, key);
    const size_t mask = map->capacity - 1;
    size_t freed = (size_t)(slot - map->slots);
    free(slot->value);
    for (size_t i = (freed + 1) & mask; map->slots[i].count; i = (i + 1) & mask) {
        if (((i - map_home(map, map->slots[i].key)) & mask) >= ((i - freed) & mask)) {
            map->slots[freed] = map->slots[i];
            freed = i;
        }
    }
    map->slots[freed].count = 0;
    map->count--;
}

void *map_next(const struct map *map, size_t *index)
{
    while (*index < map->capacity)
        if (map->slots[(*index)++].value)
            return map->slots[*index - 1].value;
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
    for (size_t i = 0, index = 0; i < map->count; i++)
        values[i] = map_next(map, &index);
    qsort(values, map->count, sizeof *values, compare);
    return values;
}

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

void **map_sorted_by_name(const struct map *map)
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
