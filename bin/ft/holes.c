/* Telling lost records from late ones, and from the seams of joined files. */
#include "bin/ft/records.h"

#include <inttypes.h>

enum { STRIDE = 8, STRIDE_BYTES = STRIDE * FT_RECORD_SIZE };

/* What is still missing in the holes before that record is lost. */
static void close_holes(struct ft_holes *holes, uint64_t before)
{
    size_t kept = 0;
    for (size_t i = 0; i < holes->open_count; i++) {
        const struct ft_hole hole = holes->open[i];
        if (hole.index >= before) {
            holes->open[kept++] = hole;
        } else if (hole.missing > 0) {
            holes->first_index = holes->count++ > 0 ? holes->first_index : hole.index;
            holes->lost += hole.missing;
        }
    }
    holes->open_count = kept;
}

static bool fills_hole(struct ft_holes *holes, uint32_t sequence)
{
    for (struct ft_hole *hole = holes->open; hole < holes->open + holes->open_count; hole++) {
        if (sequence - hole->first < hole->len && hole->missing > 0) {
            hole->missing--;
            holes->first_late_index = holes->late++ > 0 ? holes->first_late_index : hole->index;
            return true;
        }
    }
    return false;
}

/* Each CPU's file counts for itself, so a seam may also jump ahead. */
static void read_odd_record(struct ft_holes *holes, uint32_t sequence, uint8_t cpu)
{
    const uint32_t jump = sequence - holes->due;
    close_holes(holes, holes->index > FT_LATENESS ? holes->index - FT_LATENESS : 0);
    if (fills_hole(holes, sequence))
        return;
    if (holes->index == 0 || jump > INT32_MAX ||
        (jump > 0 && cpu != holes->cpu && !holes->has_other_cpu)) {
        close_holes(holes, UINT64_MAX);
        /* In a stretch of zero bytes every record is a seam, and none has a stamp to clear. */
        if (holes->has_stamps)
            memset(holes->stamps, 0, sizeof holes->stamps);
        holes->cpu = cpu;
        holes->has_other_cpu = holes->has_stamps = false;
    } else if (jump > 0) {
        holes->open[holes->open_count++] = (struct ft_hole){holes->index, holes->due, jump, jump};
    }
    holes->has_other_cpu |= cpu != holes->cpu;
    holes->due = sequence + 1;
}

/* Whether the record's own CPU stamped it. Some events are stamped elsewhere, as in user space. */
static inline bool has_own_stamp(const char *bytes)
{
    enum { SEND_RESCHED = 190, FIRST_OTHER = 200 };
    const uint8_t event = ft_event_of(bytes);
    return event >= FT_SCHED && event < FIRST_OTHER && event != SEND_RESCHED;
}

static inline void read_stamp(struct ft_holes *holes, const char *bytes, enum byte_order order)
{
    const struct ft_record record = ft_decode(bytes, FT_CURRENT, order);
    if (!has_own_stamp(bytes))
        return;
    if (record.time < holes->stamps[record.cpu])
        APPEND(holes->backwards) = bytes;
    holes->stamps[record.cpu] = record.time;
    holes->has_stamps = true;
}

/*
 * Passes over little-endian records, STRIDE at a time, while each is simply the next of the one CPU
 * and no stamp falls. One branch for all of them gains a fifth.
 */
static inline const char *pass_strides(struct ft_holes *holes, const char *bytes, const char *end)
{
    /* The sequence number and the CPU are the low five bytes of a word. */
    const uint64_t five_bytes = UINT64_MAX >> 24, cpu = (uint64_t)holes->cpu << 32;
    const char *const first = bytes;
    uint64_t stamp = holes->stamps[holes->cpu];
    uint32_t due = holes->due;
    for (; end - bytes >= STRIDE_BYTES && due <= UINT32_MAX - STRIDE;
         bytes += STRIDE_BYTES, due += STRIDE) {
        uint64_t odd = 0, steps = 0, last = stamp;
#pragma GCC unroll 8
        for (size_t i = 0; i < STRIDE; i++) {
            const char *record = bytes + i * FT_RECORD_SIZE;
            const uint64_t time = ft_decode(record, FT_CURRENT, LITTLE).time;
            odd |= load64(record + 8, LITTLE) ^ (cpu + due + i);
            steps |= time - last;
            last = time;
        }
        if (odd & five_bytes || steps > INT64_MAX ||
            !has_own_stamp(bytes + STRIDE_BYTES - FT_RECORD_SIZE))
            break;
        stamp = last;
    }
    holes->stamps[holes->cpu] = stamp;
    holes->has_stamps |= bytes > first;
    holes->due = due;
    return bytes;
}

/* Returns the first record that is not simply the next. */
ALWAYS_INLINE const char *pass_plain_records(struct ft_holes *holes, const char *bytes,
                                             const char *end, enum byte_order order)
{
    const bool is_one_cpu = !holes->has_other_cpu;
    for (size_t count = 1; bytes < end && ft_sequence(bytes, order) == holes->due &&
                           (!is_one_cpu || ft_cpu_of(bytes) == holes->cpu);
         count++) {
        read_stamp(holes, bytes, order);
        holes->due++;
        bytes += FT_RECORD_SIZE;
        if (count % STRIDE == 0 && order == LITTLE && is_one_cpu)
            bytes = pass_strides(holes, bytes, end);
    }
    return bytes;
}

void ft_holes_read(struct ft_holes *holes, struct slice records, enum byte_order order)
{
    holes->backwards.len = 0;
    for (const char *bytes = records.at, *end = slice_end(records); bytes < end;) {
        const char *first = bytes;
        read_odd_record(holes, ft_sequence(bytes, order), ft_cpu_of(bytes));
        read_stamp(holes, bytes, order);
        bytes = order == LITTLE ? pass_plain_records(holes, bytes + FT_RECORD_SIZE, end, LITTLE)
                                : pass_plain_records(holes, bytes + FT_RECORD_SIZE, end, BIG);
        holes->index += (size_t)(bytes - first) / FT_RECORD_SIZE;
    }
}

void ft_holes_report(struct ft_holes *holes, const char *file)
{
    close_holes(holes, UINT64_MAX);
    if (holes->count > 0)
        report_warning((struct place){file, 0},
                       "byte %" PRIu64 ": records were lost (%" PRIu64 " in all; holes: %" PRIu64
                       "), and perhaps the longest samples with them; record fewer events, or with "
                       "a larger buffer",
                       holes->first_index * FT_RECORD_SIZE, holes->lost, holes->count);
    if (holes->late > 0)
        report_warning((struct place){file, 0},
                       "byte %" PRIu64 ": records are out of order (%" PRIu64
                       " in all), which drops the samples around them; run ftsort on the file",
                       holes->first_late_index * FT_RECORD_SIZE, holes->late);
}
