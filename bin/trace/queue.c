/*
 * An event is packed as the time since the one before, a word with its kind, flags and CPU, and
 * then its fields. A task's three fields, or a text, make one word: an offset into `subjects`.
 */
#include "bin/trace/queue.h"

#include "bin/trace/tracepoints.h"
#include "common/program.h"

enum { KIND_BITS = 6, FLAG_BITS = 9, MOST_WORDS = 4 + 3 * MOST_FIELDS };
_Static_assert(EVENT_KINDS <= 1 << KIND_BITS && FLAGS_UNKNOWN < 1 << FLAG_BITS &&
                   NO_CPU < 1 << (32 - KIND_BITS - FLAG_BITS),
               "they share a word");

/* A subject is stored as its tid, priority and name's length, 32 bits each, and then the name. */
static inline struct subject subject_at(const struct queue *queue, uint32_t offset)
{
    const char *at = queue->subjects.at + offset;
    return (struct subject){
        {at + 12, load32(at + 8, NATIVE)}, load32(at, NATIVE), (int32_t)load32(at + 4, NATIVE)};
}

static uint32_t add_subject(struct queue *queue, const struct subject *subject)
{
    const uint32_t numbers[] = {subject->tid, (uint32_t)subject->prio, (uint32_t)subject->name.len};
    const size_t offset = queue->subjects.len;
    if (offset > INT32_MAX)
        report_fatal(NOWHERE,
                     "one round's names pass the limit of 2 GiB; record with a smaller -m");
    buffer_add(&queue->subjects, (struct slice){(const char *)numbers, sizeof numbers});
    buffer_add(&queue->subjects, subject->name);
    return (uint32_t)offset;
}

/* Names are short and have slack, so two words and a mask compare them without a branch. */
static inline bool is_same_name(struct slice a, struct slice b)
{
    static const char masks[32] =
        "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    if (a.len != b.len || a.len > 16)
        return false;
    const char *mask = masks + 16 - a.len;
    return (((load64(a.at, NATIVE) ^ load64(b.at, NATIVE)) & load64(mask, NATIVE)) |
            ((load64(a.at + 8, NATIVE) ^ load64(b.at + 8, NATIVE)) & load64(mask + 8, NATIVE))) ==
           0;
}

ALWAYS_INLINE uint32_t pack_subject(struct queue *queue, const struct subject *subject,
                                    bool has_prio, uint32_t cpu)
{
    /* Each CPU has an idle task of its own name, all with tid 0. */
    uint32_t *recent =
        &queue->recent[(subject->tid > 0 ? subject->tid : ~cpu) % COUNT(queue->recent)];
    if (*recent > 0) {
        const struct subject known = subject_at(queue, *recent - 1);
        if (known.tid == subject->tid && (!has_prio || known.prio == subject->prio) &&
            is_same_name(known.name, subject->name))
            return *recent - 1;
    }
    *recent = add_subject(queue, subject) + 1;
    return *recent - 1;
}

/* A text is stored as a subject that is told from most others by its length. */
static uint32_t pack_text(struct queue *queue, const struct slice *text)
{
    return pack_subject(queue, &(struct subject){*text, ~(uint32_t)text->len, 0}, true, 0);
}

static inline uint32_t *put_long(uint32_t *to, uint64_t value)
{
    *to = value < QUEUE_ESCAPE ? (uint32_t)value : QUEUE_ESCAPE;
    if (value < QUEUE_ESCAPE)
        return to + 1;
    to[1] = (uint32_t)(value >> 32);
    to[2] = (uint32_t)value;
    return to + 3;
}

static inline uint64_t take_long(const uint32_t **at)
{
    const uint64_t value = queue_long_at(*at);
    *at += **at != QUEUE_ESCAPE ? 1 : 3;
    return value;
}

/* Whether the row has, at that place, a task's name and then the tid of the same struct subject. */
ALWAYS_INLINE bool has_subject_at(const struct tracepoint *row, size_t i)
{
    return i < MOST_FIELDS - 1 && row->fields[i].type == FIELD_COMM &&
           row->fields[i + 1].type == FIELD_TID &&
           row->fields[i + 1].member == row->fields[i].member + offsetof(struct subject, tid);
}

ALWAYS_INLINE bool has_prio_at(const struct tracepoint *row, size_t i)
{
    return i < MOST_FIELDS - 2 && has_subject_at(row, i) && row->fields[i + 2].type == FIELD_PRIO &&
           row->fields[i + 2].member == row->fields[i].member + offsetof(struct subject, prio);
}

/* Any other tid or priority is packed as a number. */
ALWAYS_INLINE bool has_own_word(const struct tracepoint *row, size_t i)
{
    return row->fields[i].type != FIELD_NONE && !has_subject_at(row, i - 1) &&
           !has_prio_at(row, i - 2);
}

ALWAYS_INLINE uint32_t *pack(const struct tracepoint *row, struct queue *queue,
                             const struct event *event, uint32_t *to)
{
    FOR_EACH_FIELD (i) {
        const struct field *field = &row->fields[i];
        const void *value = (const char *)event + field->member;
        if (has_subject_at(row, i))
            *to++ = pack_subject(queue, value, has_prio_at(row, i), event->cpu);
        else if (field_is_text(field))
            *to++ = pack_text(queue, value);
        else if (field_is_long(field))
            to = put_long(to, *(const uint64_t *)value);
        else if (has_own_word(row, i))
            *to++ = *(const uint32_t *)value;
    }
    return to;
}

void queue_add(struct queue *queue, const struct event *event)
{
    uint32_t *to = RESERVE(queue->words, queue->words.len + MOST_WORDS) + queue->words.len;
    to = put_long(to, event->time - queue->time);
    *to++ = (event->cpu << FLAG_BITS | event->flags) << KIND_BITS | event->kind;
    to = WITH_ROW(event->kind, pack, queue, event, to);
    queue->words.len = (size_t)(to - queue->words.at);
    queue->time = event->time;
}

/* A priority that is not the subject's stays, since it may have been unpacked already. */
static inline void unpack_subject(struct subject known, struct subject *to, bool has_prio)
{
    to->name = known.name;
    to->tid = known.tid;
    if (has_prio)
        to->prio = known.prio;
}

ALWAYS_INLINE const uint32_t *unpack(const struct tracepoint *row, const struct queue *queue,
                                     const uint32_t *at, struct event *event)
{
    FOR_EACH_FIELD (i) {
        const struct field *field = &row->fields[i];
        if (has_subject_at(row, i))
            unpack_subject(subject_at(queue, *at++), field_in(event, field), has_prio_at(row, i));
        else if (field_is_text(field))
            *(struct slice *)field_in(event, field) = subject_at(queue, *at++).name;
        else if (has_own_word(row, i))
            field_set(event, field, field_is_long(field) ? take_long(&at) : *at++);
    }
    return at;
}

void queue_read(const struct queue *queue, struct queue_position *position, struct event *event)
{
    const uint32_t *at = &queue->words.at[position->word];
    event->time = position->time += take_long(&at);
    event->kind = *at % (1U << KIND_BITS);
    event->flags = (*at >> KIND_BITS) % (1U << FLAG_BITS);
    event->cpu = *at++ >> (KIND_BITS + FLAG_BITS);
    event->line = 0;
    position->word = (size_t)(WITH_ROW(event->kind, unpack, queue, at, event) - queue->words.at);
}

void queue_reset(struct queue *queue)
{
    queue->words.len = queue->subjects.len = 0;
    memset(queue->recent, 0, sizeof queue->recent);
}

void queue_free(struct queue *queue)
{
    free(queue->words.at);
    free(queue->subjects.at);
}
