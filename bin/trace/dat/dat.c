/* What the parts of the trace.dat reader window_size. */
#include "bin/trace/dat/dat.h"

#include "bin/trace/seekable.h"

#include <inttypes.h>
#include <unistd.h>

bool dat_fail(struct dat *dat, uint64_t offset, bool cut, const char *part)
{
    if (dat->input->state == INPUT_STOPPED)
        return false;
    return input_fail(dat->input, 0,
                      "byte %" PRIu64 ": this trace.dat is %s in %s; copy or record it again",
                      offset, cut ? "cut short" : "damaged", part);
}

bool dat_read(struct dat *dat, const struct dat_cpu *cpu, uint64_t offset, size_t len,
              struct buffer *to)
{
    struct input *file = cpu->spooled ? &dat->spooled : dat->input;
    if (offset > file->size || len > file->size - offset)
        return dat_fail(dat, offset, true, "a CPU's data");
    to->len = input_read_at(file, offset, RESERVE(*to, len + SLACK), len);
    if (input_is_over(file))
        dat->input->state = file->state;
    return to->len == len || dat_fail(dat, offset + to->len, true, "a CPU's data");
}

void dat_free(struct dat *dat)
{
    for (size_t i = 0; i < dat->cpus.len; i++) {
        free(dat->cpus.at[i].page.at);
        free(dat->cpus.at[i].window.at);
    }
    free(dat->cpus.at);
    free(dat->drops.at);
    if (dat->spooled.size > 0)
        close(dat->spooled.fd);
}
