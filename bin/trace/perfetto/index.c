/* Scanning the packets' heads, and keeping a short queue of places for each CPU. */
#include "bin/trace/perfetto/index.h"

#include "bin/trace/input-file.h"
#include "bin/trace/perfetto/protobuf.h"
#include "common/memory.h"

enum { QUEUED = 128 };

struct index_cpu {
    struct bundle_place places[QUEUED];
    uint64_t added, taken;
    uint64_t last_added; /* the offset of that packet */
    /* All of its bundles before this offset were added; and the last drop before it. */
    uint64_t scanned_to, last_drop;
    bool is_served; /* by the scan at hand */
};

void index_start(struct bundle_index *index, struct input *input, const struct survey *survey)
{
    *index = (struct bundle_index){.input = input, .survey = survey};
    for (size_t i = 0; i < survey->cpus.len; i++)
        *ITEM(index->cpus, survey->cpus.at[i]) = allocate(1, sizeof(struct index_cpu));
}

static void find_cpu(void *context, struct slice bundle)
{
    enum { CPU = 1 };
    ((struct bundle_index *)context)->cpu = pb_find(bundle, CPU).value;
}

static void stop_serving(struct index_cpu *cpu, uint64_t offset, uint64_t last_drop)
{
    if (cpu->is_served && offset > cpu->scanned_to) {
        cpu->scanned_to = offset;
        cpu->last_drop = last_drop;
    }
    cpu->is_served = false;
}

/* Goes on until the CPU's queue is full, or the file ends. */
static void scan_for(struct bundle_index *index, const struct index_cpu *asking)
{
    const struct survey *survey = index->survey;
    struct packets packets = {index->input, find_cpu, index, NULL};
    struct packet packet;
    uint64_t offset = asking->scanned_to, last_drop = asking->last_drop;
    for (size_t i = 0; i < survey->cpus.len; i++)
        index->cpus.at[survey->cpus.at[i]]->is_served =
            index->cpus.at[survey->cpus.at[i]]->scanned_to >= offset;
    for (input_seek(index->input, offset); asking->is_served &&
                                           (offset = input_offset(index->input)) < survey->end &&
                                           packets_next(&packets, &packet);) {
        if (!survey_reads(survey, &packet))
            continue;
        last_drop = survey_sees_drop(survey, &packet) ? offset : last_drop;
        struct index_cpu *cpu = packet.bundle_len > 0 && index->cpu < index->cpus.len
                                    ? index->cpus.at[index->cpu]
                                    : NULL;
        if (!cpu || !cpu->is_served || offset < cpu->scanned_to)
            continue;
        if (cpu->added - cpu->taken == QUEUED) {
            stop_serving(cpu, offset, last_drop);
            continue;
        }
        cpu->places[cpu->added++ % QUEUED] = (struct bundle_place){
            packet.bundle_offset, (uint32_t)packet.bundle_len, last_drop > cpu->last_added};
        cpu->last_added = offset;
        cpu->scanned_to = input_offset(index->input);
        cpu->last_drop = last_drop;
    }
    for (size_t i = 0; i < survey->cpus.len; i++)
        stop_serving(index->cpus.at[survey->cpus.at[i]], offset, last_drop);
}

bool index_next(struct bundle_index *index, uint32_t number, struct bundle_place *place)
{
    const struct survey *survey = index->survey;
    struct index_cpu *cpu = index->cpus.at[number];
    if (cpu->taken == cpu->added && cpu->scanned_to < survey->end)
        scan_for(index, cpu);
    if (cpu->taken == cpu->added) {
        place->follows_drop = survey->last_drop > cpu->last_added;
        return false;
    }
    *place = cpu->places[cpu->taken++ % QUEUED];
    return true;
}

void index_free(struct bundle_index *index)
{
    for (size_t i = 0; i < index->cpus.len; i++)
        free(index->cpus.at[i]);
    free(index->cpus.at);
}
