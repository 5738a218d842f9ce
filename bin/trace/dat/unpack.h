/* The compressed data of a trace.dat. */
#ifndef DAT_UNPACK_H
#define DAT_UNPACK_H

#include "bin/trace/dat/dat.h"

/* Fills the windows of the compressed CPUs, or else makes all of those spooled ones. False after an
 * error. */
bool dat_unpack(struct dat *dat);

#endif
