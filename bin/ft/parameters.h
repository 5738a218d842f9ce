/* The parameters that people keep in a trace's name, as in scheduler=GSN-EDF_n=40.bin. */
#ifndef FT_PARAMETERS_H
#define FT_PARAMETERS_H

#include "common/table-writer.h"

typedef ARRAY(const char *) ft_parameters;

/* Reads optarg. `columns` are those that the table has already, with commas between. */
void ft_parameters_read(ft_parameters *parameters, const char *columns);
/* Adds a separator and a cell for each parameter's value in the path. Warns of the parameters that
 * it lacks. */
void ft_parameters_encode(const ft_parameters *parameters, const struct table_writer *table,
                          const char *path, struct buffer *cells);

#endif
