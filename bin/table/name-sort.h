/* Sorting a great many named values. */
#ifndef TABLE_NAME_SORT_H
#define TABLE_NAME_SORT_H

#include "common/map.h"

/* What map_sorted gives with map_by_name, in a tenth of the time. */
void **sort_by_name(const struct map *map);

#endif
