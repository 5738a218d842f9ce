/* Finding a trace's writer of switches, and its ragged start and end. */
#include "bin/trace/perfetto/bundle.h"
#include "bin/trace/perfetto/perfetto.h"
#include "bin/trace/seekable.h"

/* The recorder visits the CPUs in rising order, a round at a time. A time of 0 is none. */
struct rounds {
    uint64_t cpu, cpus_end; /* of the last bundle, and that CPU's last event in this round */
    uint64_t end;           /* the earliest of the other CPUs' last events in it */
    uint64_t end_before;    /* the same for all CPUs of the round before */
    size_t first_bundle;    /* of this round */
};

struct surveyor {
    struct survey *survey;
    bool has_writer;
    /* Of the packet at hand. */
    struct bundle bundle;
    bool has_switch, is_compact;
    uint64_t first_time, last_time;

    uint64_t clock, started, foreign;
    bool has_packet, has_started, keeps_older, has_overwritten, lacks_start;
    bool ends_in_service; /* as a whole file of Perfetto's own recorder does */
    /* The latest of the times after which a CPU says that it is whole, and of the others' first. */
    uint64_t whole_after, latest_first;
    struct rounds rounds;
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

static void note_round(struct rounds *rounds, uint64_t cpu, uint64_t last_time, size_t bundles)
{
    if (cpu != rounds->cpu && rounds->cpus_end > 0 &&
        (rounds->end == 0 || rounds->cpus_end < rounds->end))
        rounds->end = rounds->cpus_end;
    if (cpu < rounds->cpu)
        *rounds = (struct rounds){rounds->cpu,
                                  .end_before = rounds->end > 0 ? rounds->end : rounds->end_before,
                                  .first_bundle = bundles};
    rounds->cpus_end = last_time > 0 || cpu != rounds->cpu ? last_time : rounds->cpus_end;
    rounds->cpu = cpu;
}

static void note_start(struct surveyor *surveyor, const struct survey_cpu *cpu)
{
    const struct bundle *bundle = &surveyor->bundle;
    if (!cpu->has_bundle && bundle->previous_end > surveyor->whole_after)
        surveyor->whole_after = bundle->previous_end;
    if (cpu->last_time == 0 && !bundle->has_previous_end && surveyor->last_time > 0 &&
        surveyor->first_time > surveyor->latest_first)
        surveyor->latest_first = surveyor->first_time;
}

static void note_bundle(struct surveyor *surveyor, const struct packet *packet)
{
    const struct bundle *bundle = &surveyor->bundle;
    struct survey *survey = surveyor->survey;
    const bool has_events = surveyor->first_time < UINT64_MAX;
    if (survey->cpus.len == 0)
        surveyor->lacks_start = !packet->is_first;
    struct survey_cpu *cpu = ITEM(survey->cpus, (size_t)bundle->cpu);
    note_start(surveyor, cpu);
    note_round(&surveyor->rounds, bundle->cpu, surveyor->last_time, survey->bundles.len);
    cpu->after.follows_drop |= survey->drops > cpu->drops;
    cpu->after.is_sure |=
        bundle->has_loss || (bundle->has_parse_error && !has_events) ||
        (bundle->has_previous_end && cpu->last_time > 0 && bundle->previous_end != cpu->last_time);
    cpu->drops = survey->drops;
    cpu->has_bundle = true;
    if (has_events) {
        merge_add(&survey->starts,
                  (struct merge_entry){surveyor->first_time,
                                       bundle->cpu << RUN_CPU_SHIFT | survey->bundles.len});
        APPEND(survey->bundles) =
            (struct bundle_place){packet->bundle_offset, (uint32_t)packet->bundle_len, cpu->after};
        cpu->after = (struct loss_signs){0};
        cpu->last_time = surveyor->last_time;
    }
    surveyor->ends_in_service = false;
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
    survey->was_full |= packet->has_discarded;
    surveyor->ends_in_service |= packet->is_service;
    surveyor->has_started |= packet->starts_tracing;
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

/* Why nothing of a trace with this packet can be read, or NULL. */
static const char *refusal(const struct surveyor *surveyor, const struct packet *packet)
{
    if (packet->is_compressed)
        return "its packets are compressed; unpack it with traceconv decompress_packets";
    if (!packet->is_foreign && packet->bundle_len > 0 && surveyor->bundle.clock == UNKNOWN_CLOCK)
        return "its clock is not known to be a time; record with the boot clock";
    return !packet->is_foreign && packet->starts_tracing && surveyor->has_started
               ? "a second trace begins here, so files were joined; give each by its name"
               : NULL;
}

/* Goes up to the first switch while the writer is not known, and else to the end. */
static bool walk(struct surveyor *surveyor, struct input *input)
{
    struct survey *survey = surveyor->survey;
    struct packets packets = {input, look_at_bundle, .context = surveyor};
    struct packet packet = {0};
    const bool had_writer = surveyor->has_writer;
    for (input_seek(input, 0);
         !survey->fault && had_writer == surveyor->has_writer && packets_next(&packets, &packet);) {
        const bool has_bundle = packet.bundle_len > 0 && !packet.is_foreign;
        if ((survey->fault = refusal(surveyor, &packet)) != NULL) {
            survey->is_refused = true;
        } else if (has_bundle && surveyor->bundle.fault) {
            survey->fault = surveyor->bundle.fault;
        } else if (surveyor->has_writer) {
            note_packet(surveyor, &packet);
        } else if (has_bundle && surveyor->has_switch) {
            survey->writer = packet.writer;
            surveyor->has_writer = true;
        }
    }
    free(packets.large.at);
    survey->end = packet.offset;
    survey->fault = survey->fault ? survey->fault : packets.fault;
    return surveyor->has_writer && !survey->is_refused && !input_is_over(input);
}

static void find_ends(const struct surveyor *surveyor, struct survey *survey)
{
    uint64_t after = surveyor->whole_after;
    if (!survey->fault && surveyor->has_started && !surveyor->ends_in_service)
        survey->fault = PERFETTO_CUT;
    if ((surveyor->has_overwritten || survey->fault) && surveyor->lacks_start &&
        surveyor->latest_first > after)
        after = surveyor->latest_first;
    /* What comes before tracing started was left by another session. */
    if (surveyor->clock == BOOT_CLOCK && !surveyor->keeps_older && surveyor->started > after)
        after = surveyor->started;
    survey->first_time = after > 0 && after < UINT64_MAX ? after + 1 : after;
    survey->last_time = UINT64_MAX;
    /* Some CPUs' last bundles are missing, and no switch would show that. */
    if (survey->fault || survey->was_full) {
        survey->last_time = surveyor->rounds.end_before;
        survey->bundles.len = surveyor->rounds.first_bundle;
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
