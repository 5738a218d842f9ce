/*
 * What perf record -z compresses. All the payloads together are one frame, whose output is the
 * kernel's records. The marks of the rounds stand outside it.
 */
#ifndef PERF_UNPACK_H
#define PERF_UNPACK_H

#include "bin/trace/perf/perf.h"

void perf_unpack_add(struct perf *perf, struct slice payload);
/*
 * At the end of a round. It gives zstd only whole blocks, so that the frame can be ended wherever
 * the recording does. False after an error.
 */
bool perf_unpack_blocks(struct perf *perf);
/* Ends the frame, with or without the round at hand, and waits for the last of its records. */
void perf_unpack_rest(struct perf *perf, bool drops_round);

#endif
