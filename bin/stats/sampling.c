/* Finding how many values each group keeps. */
#include "bin/stats/sampling.h"

#include "bin/stats/labels.h"
#include "common/program.h"

struct least {
    struct slice label;
    uint64_t count;
};

struct sampling sampling_of(const char *text, const struct grouping *grouping)
{
    struct sampling sampling = {.by_count = grouping->by_count};
    if (slice_is_digits(slice_of(text))) {
        if ((sampling.count = option_whole("--sample", text, 0, UINT64_MAX)) > 0)
            return sampling;
    }
    for (; sampling.index < grouping->by_count; sampling.index++)
        if (slice_equal_any_case(slice_of(text), slice_of(grouping->by[sampling.index])))
            return sampling;
    report_usage("--sample takes a count from 1, or one of the --by columns, not \"%s\"", text);
}

static uint64_t *least_of(struct sampling *sampling, struct slice key)
{
    labels_pick(key, sampling->by_count, sampling->index, &sampling->label);
    struct least *least =
        map_get_named(&sampling->least, buffer_slice(&sampling->label), sizeof *least);
    return &least->count;
}

void sampling_note(struct sampling *sampling, struct slice key, const struct distribution *values)
{
    if (sampling->count > 0)
        return;
    uint64_t *least = least_of(sampling, key);
    if (*least == 0 || distribution_count(values) < *least)
        *least = distribution_count(values);
}

void sampling_cut(struct sampling *sampling, struct slice key, struct distribution *values)
{
    distribution_sample(values, sampling->count > 0 ? sampling->count : *least_of(sampling, key));
}
