/* The one copy of the table that is kept in a program. */
#include "bin/trace/tracepoints.h"

const struct tracepoint *const tracepoint_rows = tracepoints;
