/* The parameters that people keep in a trace's name, as in scheduler=GSN-EDF_n=40.bin. */
#ifndef FT_KEYS_H
#define FT_KEYS_H

#include "common/table-writer.h"

typedef ARRAY(const char *) ft_keys;

/* Reads optarg. `columns` are those that the table has already, with commas between. */
void ft_keys_read(ft_keys *keys, const char *columns);
/* Adds a separator and a cell for each key's value in the path. Warns of the keys that it lacks. */
void ft_keys_encode(const ft_keys *keys, const struct table_writer *table, const char *path,
                    struct buffer *cells);

#endif
