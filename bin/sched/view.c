/* Headers and headings. */
#include "bin/sched/view.h"

#include <stdio.h>

void view_header(struct view *view, const char *names)
{
    char header[256];
    if (view->has_begun)
        return;
    snprintf(header, sizeof header, "%s%s", names, view->names_files ? ",file" : "");
    table_header(&view->table, header);
    view->has_begun = true;
}

void view_heading(struct view *view)
{
    if (!view->names_files)
        return;
    output_text(view->has_begun ? SLICE("\n==> ") : SLICE("==> "));
    output_visible(slice_of(view->path), 0);
    output_text(SLICE(" <==\n"));
    view->has_begun = true;
}
