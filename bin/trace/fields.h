/* Reading an event's raw data, as perf's samples and the ring's records both hold it. */
#ifndef TRACE_FIELDS_H
#define TRACE_FIELDS_H

#include "bin/trace/formats.h"

/* Fills in the event, whose kind is known. False if the data is damaged. */
bool fields_read(const struct formats *formats, struct slice raw, struct event *event);

#endif
