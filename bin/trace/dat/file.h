/* The headers of a trace.dat. */
#ifndef DAT_FILE_H
#define DAT_FILE_H

#include "bin/trace/dat/dat.h"

/* False after an error. */
bool dat_read_headers(struct dat *dat);

#endif
