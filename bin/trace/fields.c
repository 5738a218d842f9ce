/* The one copy of the field reader for recordings of the other byte order. */
#include "bin/trace/fields.h"

bool fields_read_foreign(const struct format *format, struct slice raw, struct event *event)
{
    return fields_read_in(format, raw, NATIVE == LITTLE ? BIG : LITTLE, event);
}
