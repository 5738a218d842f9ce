/* The stacks of an expanded log as a table, with a row for each frame. */
#ifndef PIKA_STACK_ROWS_H
#define PIKA_STACK_ROWS_H

#include "bin/pika/expanded.h"
#include "common/table-writer.h"

/* Reads the log, which is open, to its end. */
void stack_rows_write(struct log *log, const struct table_writer *table);

#endif
