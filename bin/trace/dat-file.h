/* The headers of a trace.dat. */
#ifndef TRACE_DAT_FILE_H
#define TRACE_DAT_FILE_H

#include "bin/trace/dat.h"

/* False after an error. */
bool dat_read_headers(struct dat *dat);

#endif
