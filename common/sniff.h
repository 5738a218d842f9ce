/* Telling from its first bytes that an input is not what the program reads, and saying so. */
#ifndef COMMON_SNIFF_H
#define COMMON_SNIFF_H

#include "common/input.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Each of these is false once it has failed the input. */

/* Refuses what is plainly something else, such as gzip, with the command that mends it. */
bool sniff_signature(struct input *input);
/* The same, and passes over a byte-order mark. */
bool sniff_text(struct input *input);
/* The same, and refuses lines that end in CR alone. */
bool sniff_lines(struct input *input);
/* For an input that will not do: names the program that reads it, if it knows one. */
bool sniff_kin(struct input *input);
/* Refuses the input for what it `lacks`, and says what it holds instead and what to do. */
bool sniff_refuse(struct input *input, uint64_t line, const char *lacks, const char *remedy);

#endif
