/* What makes an XML document a performance log: its root's name, or else its <samples>. */
#ifndef PIKA_DOCUMENT_H
#define PIKA_DOCUMENT_H

#include "bin/pika/xml.h"
#include "common/sniff.h"

#define DOCUMENT_REMEDY "give a log from the Dashboard of PIKA or GIMP"

/* Sets *is_log by the root's name. The caller sets it too, on meeting <samples>. */
static inline bool document_open(struct xml *xml, struct input *input, bool *is_log)
{
    const bool has_root = xml_open(xml, input, DOCUMENT_REMEDY);
    *is_log = has_root && slice_ends(xml->tag.name, SLICE("-performance-log"));
    return has_root;
}

static inline void document_close(struct xml *xml, bool is_log)
{
    if (!is_log)
        sniff_refuse(xml->input, 0, "no <samples>", DOCUMENT_REMEDY);
    xml_close(xml);
}

#endif
