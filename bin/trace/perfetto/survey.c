/* Finding a trace's writer of switches, and its ragged start and end. */
#include "bin/trace/perfetto/bundle.h"
#include "bin/trace/perfetto/perfetto.h"
#include "bin/trace/seekable.h"

struct surveyor {
    struct survey *survey;
    bool has_writer;
    /* Of the packet at hand. */
    struct bundle bundle;
    bool has_switch, is_compact;
    uint64_t first_time, last_time;

    uint64_t clock, started, foreign;
    bool has_packet, keeps_older, has_overwritten, lacks_start;
    /* The latest of the times after which a CPU says that it is whole, and of the others' first. */
    uint64_t whole_after, latest_first;
    /* The recorder visits the CPUs in rising order. This is the latest time before each of the last
     * two such rounds, and up to now. */
    uint64_t round, last_cpu, latest[3];
};

static void look_at_bundle(void *context, struct slice bytes)
{
    struct surveyor *surveyor = context;
    struct bundle *bundle = &surveyor->bundle;
    surveyor->has_switch =
        bundle_open(bundle, bytes) && !surveyor->has_writer && bundle_has_switch(bundle);
    surveyor->is_compact = bundle->times[LIST_SWITCHES] < UINT64_MAX;
    surveyor->first_time = bundle_time(bundle);
    surveyor->last_time = bundle_last_time(bundle);
}

static void note_bundle(struct surveyor *surveyor, const struct packet *packet)
{
    const struct bundle *bundle = &surveyor->bundle;
    struct survey *survey = surveyor->survey;
    struct survey_cpu *cpu = ITEM(survey->cpus, (size_t)bundle->cpu);
    uint64_t *latest = surveyor->latest;
    if (surveyor->round == 0)
        surveyor->lacks_start = !packet->is_first;
    if (surveyor->round == 0 || bundle->cpu < surveyor->last_cpu) {
        surveyor->round++;
        latest[0] = latest[1];
        latest[1] = latest[2];
    }
    APPEND(cpu->bundles) = (struct bundle_place){
        packet->bundle_offset, (uint32_t)packet->bundle_len, survey->drops > cpu->drops};
    cpu->drops = survey->drops;
    if (cpu->round == 0 && bundle->previous_end > surveyor->whole_after)
        surveyor->whole_after = bundle->previous_end;
    if (cpu->last_time == 0 && !bundle->has_previous_end && surveyor->last_time > 0 &&
        surveyor->first_time > surveyor->latest_first)
        surveyor->latest_first = surveyor->first_time;
    cpu->round = surveyor->round;
    cpu->last_time = surveyor->last_time > 0 ? surveyor->last_time : cpu->last_time;
    latest[2] = surveyor->last_time > latest[2] ? surveyor->last_time : latest[2];
    surveyor->last_cpu = bundle->cpu;
    surveyor->clock = bundle->clock;
    survey->is_compact |= surveyor->is_compact;
    survey->has_previous_ends |= bundle->has_previous_end;
}

static void note_packet(struct surveyor *surveyor, const struct packet *packet)
{
    struct survey *survey = surveyor->survey;
    surveyor->foreign += packet->is_foreign;
    if (packet->is_foreign)
        return;
    surveyor->keeps_older |= packet->keeps_older;
    surveyor->has_overwritten |= packet->has_overwritten;
    survey->has_new_kernel |= packet->has_new_kernel;
    if (packet->starts_tracing)
        surveyor->started = packet->time;
    if (packet->writer != survey->writer)
        return;
    /* The first packet that is left after the buffer has wrapped always follows a drop. */
    survey->drops += packet->follows_drop && surveyor->has_packet;
    surveyor->has_packet = true;
    if (packet->bundle_len > 0)
        note_bundle(surveyor, packet);
}

/* Goes up to the first switch while the writer is not known, and else to the end. False for a
 * refusal. */
static bool walk(struct surveyor *surveyor, struct input *input)
{
    struct survey *survey = surveyor->survey;
    struct packets packets = {input, look_at_bundle, surveyor, NULL};
    struct packet packet = {0};
    bool is_refused = false;
    for (input_seek(input, 0); !survey->fault && packets_next(&packets, &packet);) {
        const bool has_bundle = packet.bundle_len > 0 && !packet.is_foreign;
        is_refused =
            packet.is_compressed || (has_bundle && surveyor->bundle.clock == UNKNOWN_CLOCK);
        if (is_refused) {
            survey->fault =
                packet.is_compressed
                    ? "its packets are compressed; unpack it with traceconv decompress_packets"
                    : "its clock is not known to be a time; record with the boot clock";
        } else if (has_bundle && surveyor->bundle.fault) {
            survey->fault = surveyor->bundle.fault;
        } else if (surveyor->has_writer) {
            note_packet(surveyor, &packet);
        } else if (has_bundle && surveyor->has_switch) {
            survey->writer = packet.writer;
            return surveyor->has_writer = true;
        }
    }
    survey->end = packet.offset;
    survey->fault = survey->fault ? survey->fault : packets.fault;
    return surveyor->has_writer && !is_refused && !input_is_over(input);
}

static void find_ends(const struct surveyor *surveyor, struct survey *survey)
{
    uint64_t after = surveyor->whole_after;
    if (surveyor->has_overwritten && surveyor->lacks_start && surveyor->latest_first > after)
        after = surveyor->latest_first;
    /* What comes before tracing started was left by another session. */
    if (surveyor->clock == BOOT_CLOCK && !surveyor->keeps_older && surveyor->started > after)
        after = surveyor->started;
    survey->first_time = after > 0 && after < UINT64_MAX ? after + 1 : after;
    survey->last_time = UINT64_MAX;
    for (size_t i = 0; i < survey->cpus.len; i++) {
        const struct survey_cpu *cpu = &survey->cpus.at[i];
        /* A CPU that is in neither of the last two rounds is idle. */
        const uint64_t last = cpu->round + 1 < surveyor->round ? *surveyor->latest : cpu->last_time;
        if (cpu->round > 0 && last > 0 && last < survey->last_time)
            survey->last_time = last;
    }
}

bool survey_trace(struct input *input, struct survey *survey)
{
    struct surveyor surveyor = {.survey = survey};
    const bool has_writer = walk(&surveyor, input);
    const bool is_read = has_writer && walk(&surveyor, input);
    find_ends(&surveyor, survey);
    if (surveyor.foreign > 0)
        report_warning(
            (struct place){input->name, 0},
            "the trace also has packets of other machines, and only the host's were read");
    bundle_free(&surveyor.bundle);
    return is_read;
}
