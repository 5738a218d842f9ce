/*
 * perfetto [word ...]: writes a Perfetto trace from a schedule (see dialect.awk) on standard input.
 * Each `round` writes a bundle for every CPU that has had events. Timers and charges become an
 * event that is not read.
 *
 *   plain       no compact lists             old         no time of the bundle before
 *   omit=N      the Nth bundle is dropped    wrap=N      the first N are overwritten
 *   errors      each has a parse error       old-states  the kernel is Linux 4.9
 *   started     the service's notices stand first and last
 *   full        chunks were discarded
 *   foreign     another machine and another writer have every bundle too, for the next CPU
 */
#include "t/gen/schedule.h"

enum { CPUS = 512, NAMES = 1024, ARRAYS = 13, WRITER = 2 };

static struct bundle {
    struct bytes events, names, arrays[ARRAYS];
    char (*known)[16];
    size_t name_count;
    uint64_t last[ARRAYS]; /* of the arrays of times */
    uint64_t previous_end, end;
    bool has_events, has_loss;
} bundles[CPUS];

static void put_varint(struct bytes *bytes, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        put(bytes, value | 0x80, 1);
    put(bytes, value, 1);
}

static void put_number(struct bytes *bytes, uint64_t field, uint64_t value)
{
    put_varint(bytes, field << 3);
    put_varint(bytes, value);
}

static void put_text(struct bytes *bytes, uint64_t field, const void *text, size_t len)
{
    put_varint(bytes, field << 3 | 2);
    put_varint(bytes, len);
    add(bytes, text, len);
}

/* Makes the bytes one field of a new message, in their place. */
static void wrap(struct bytes *bytes, uint64_t field)
{
    struct bytes outer = {0};
    put_text(&outer, field, bytes->at, bytes->len);
    free(bytes->at);
    *bytes = outer;
}

static void write_packet(struct bytes *packet)
{
    wrap(packet, 1);
    fwrite(packet->at, 1, packet->len, stdout);
    packet->len = 0;
}

static void write_notice(uint64_t field)
{
    static struct bytes packet;
    put_number(&packet, field, 1);
    wrap(&packet, 69);
    write_packet(&packet);
}

static uint64_t number_of(const char *prefix)
{
    for (char **given = words; *given; given++)
        if (strncmp(*given, prefix, strlen(prefix)) == 0)
            return strtoull(*given + strlen(prefix), NULL, 10);
    return 0;
}

static void put_bundle(struct bytes *packet, const struct bundle *bundle, size_t cpu)
{
    struct bytes compact = {0};
    put_number(packet, 1, cpu);
    add(packet, bundle->events.at, bundle->events.len);
    add(&compact, bundle->names.at, bundle->names.len);
    for (size_t i = 0; i < ARRAYS; i++)
        if (bundle->arrays[i].len > 0)
            put_text(&compact, i, bundle->arrays[i].at, bundle->arrays[i].len);
    if (compact.len > 0)
        put_text(packet, 4, compact.at, compact.len);
    if (bundle->has_loss)
        put_number(packet, 3, 1);
    if (has("errors"))
        put_text(packet, 8, "", 0);
    if (!has("old"))
        put_number(packet, 10, bundle->previous_end);
    wrap(packet, 1);
    free(compact.at);
}

static void write_bundle(const struct bundle *bundle, size_t cpu)
{
    static struct bytes packet;
    static uint64_t count;
    const uint64_t omitted = number_of("omit="), wrapped = number_of("wrap=");
    if (++count == omitted || count <= wrapped)
        return;
    put_bundle(&packet, bundle, cpu);
    put_number(&packet, 10, WRITER);
    put_number(&packet, 87, count == 1);
    put_number(&packet, 42, count == omitted + 1 || count == wrapped + 1);
    write_packet(&packet);
    for (uint64_t copy = 0; has("foreign") && copy < 2; copy++) {
        put_bundle(&packet, bundle, cpu + 1);
        put_number(&packet, 10, WRITER + copy);
        put_number(&packet, 98, !copy);
        write_packet(&packet);
    }
}

static void end_round(void)
{
    for (size_t cpu = 0; cpu < CPUS; cpu++) {
        struct bundle *bundle = &bundles[cpu];
        if (!bundle->has_events)
            continue;
        write_bundle(bundle, cpu);
        bundle->events.len = bundle->names.len = bundle->name_count = 0;
        for (size_t i = 0; i < ARRAYS; i++)
            bundle->arrays[i].len = bundle->last[i] = 0;
        bundle->previous_end = bundle->end;
        bundle->has_events = bundle->has_loss = false;
    }
}

/* A task as the schedule gives it. */
struct task {
    const char *name;
    uint64_t tid, prio;
};

static struct task next_task(void)
{
    char *rest = NULL;
    struct task task = {.name = next_word()};
    task.tid = strtoull(next_word(), &rest, 10);
    task.prio = *rest == '/' ? strtoull(rest + 1, NULL, 10) : 120;
    return task;
}

static uint64_t next_number(uint64_t absent)
{
    const char *word = next_word();
    return *word ? strtoull(word, NULL, 10) : absent;
}

static uint64_t index_of(struct bundle *bundle, const char *name)
{
    size_t index = 0;
    if (!bundle->known && (bundle->known = calloc(NAMES, sizeof *bundle->known)) == NULL)
        abort();
    while (index < bundle->name_count && strcmp(bundle->known[index], name) != 0)
        index++;
    if (index == bundle->name_count && index < NAMES) {
        snprintf(bundle->known[bundle->name_count++], sizeof *bundle->known, "%s", name);
        put_text(&bundle->names, 5, name, strlen(name));
    }
    return index;
}

static void put_compact(struct bundle *bundle, const struct line *line)
{
    const size_t times = line->event == SWITCH ? 1 : 7;
    struct task task = next_task();
    put_varint(&bundle->arrays[times], line->time - bundle->last[times]);
    bundle->last[times] = line->time;
    if (line->event == SWITCH) {
        put_varint(&bundle->arrays[2], state_of(next_word()));
        task = next_task();
    } else {
        put_varint(&bundle->arrays[9], next_number(line->cpu));
        put_varint(&bundle->arrays[12], line->flags);
    }
    put_varint(&bundle->arrays[line->event == SWITCH ? 3 : 8], task.tid);
    put_varint(&bundle->arrays[line->event == SWITCH ? 4 : 10], task.prio);
    put_varint(&bundle->arrays[line->event == SWITCH ? 6 : 11], index_of(bundle, task.name));
}

static void put_task(struct bytes *message, uint64_t name, uint64_t tid, uint64_t prio)
{
    const struct task task = next_task();
    put_text(message, name, task.name, strlen(task.name));
    put_number(message, tid, task.tid);
    put_number(message, prio, task.prio);
}

/* Returns the number of the message. */
static uint64_t put_message(struct bytes *message, const struct line *line)
{
    static const uint64_t numbers[EVENTS] = {
        [SWITCH] = 4,      [WAKING] = 20,    [WAKEUP] = 17,      [WAKEUP_NEW] = 114,
        [MOVE] = 491,      [SET_PRIO] = 353, [HARD_ENTRY] = 36,  [HARD_EXIT] = 37,
        [SOFT_ENTRY] = 24, [SOFT_EXIT] = 25, [TICK_ENTRY] = 559, [TICK_EXIT] = 560,
        [MARK] = 3};
    const enum event event = line->event;
    if (event <= WAKEUP_NEW || event == MOVE || event == SET_PRIO)
        put_task(message, 1, event == SET_PRIO ? 4 : 2, 3);
    if (event == SWITCH) {
        put_number(message, 4, state_of(next_word()));
        put_task(message, 5, 6, 7);
    } else if (event <= WAKEUP_NEW || event == MOVE || event == SET_PRIO) {
        put_number(message, event == SET_PRIO ? 9 : 4, line->cpu); /* the old CPU, or success */
        put_number(message, event == SET_PRIO ? 2 : 5, next_number(line->cpu));
    } else if (event == HARD_ENTRY || event == MARK) {
        const char *name = event == MARK ? next_mark() : next_word();
        put_text(message, 2, name, strlen(name));
        put_number(message, 1, 9);
    } else {
        put_number(message, 1, event == HARD_EXIT ? 9 : next_number(0));
        put_number(message, 2, 1);
    }
    return numbers[event] > 0 ? numbers[event] : 11;
}

static void put_plain(struct bundle *bundle, const struct line *line)
{
    struct bytes event = {0};
    const uint64_t number = put_message(&event, line);
    wrap(&event, number);
    put_number(&event, 1, line->time);
    put_text(&bundle->events, 2, event.at, event.len);
    free(event.at);
}

int main(int argc, char **argv)
{
    struct bytes packet = {0};
    (void)argc;
    choose_kernel(argv);
    put_text(&packet, 3, has("old-states") ? "4.9.0" : "6.1.0", 5);
    wrap(&packet, 1);
    wrap(&packet, 45);
    write_packet(&packet);
    if (has("started"))
        write_notice(2);
    const bool is_plain = has("plain");
    for (struct line line; read_line(&line);) {
        struct bundle *bundle = &bundles[line.event == ROUND ? 0 : line.cpu % CPUS];
        if (line.event == ROUND) {
            end_round();
        } else if (line.event == LOST) {
            bundle->has_loss = true;
        } else {
            (line.event <= WAKING && !is_plain ? put_compact : put_plain)(bundle, &line);
            bundle->has_events = true;
            bundle->end = line.time;
        }
    }
    end_round();
    if (has("started"))
        write_notice(5);
    put_number(&packet, 3, number_of("wrap="));
    put_number(&packet, 18, has("full"));
    wrap(&packet, 1);
    wrap(&packet, 35);
    write_packet(&packet);
    free(packet.at);
    return fflush(stdout) != 0;
}
