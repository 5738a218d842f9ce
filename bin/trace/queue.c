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

static inline bool has_own_word(const struct field *field)
{
    return field->type != FIELD_NONE && field->type != FIELD_TID && field->type != FIELD_PRIO;
}

ALWAYS_INLINE uint32_t *pack(const struct tracepoint *row, struct queue *queue,
                             const struct event *event, uint32_t *to)
{
    FOR_EACH_FIELD (i) {
        const struct field *field = &row->fields[i];
        const void *value = (const char *)event + field->member;
        if (field->type == FIELD_COMM)
            *to++ = pack_subject(queue, value, i + 2 < MOST_FIELDS && field[2].type == FIELD_PRIO,
                                 event->cpu);
        else if (field->type == FIELD_TEXT)
            *to++ = pack_text(queue, value);
        else if (field_is_long(field))
            to = put_long(to, *(const uint64_t *)value);
        else if (has_own_word(field))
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

ALWAYS_INLINE const uint32_t *unpack(const struct tracepoint *row, const struct queue *queue,
                                     const uint32_t *at, struct event *event)
{
    FOR_EACH_FIELD (i) {
        const struct field *field = &row->fields[i];
        if (field->type == FIELD_COMM)
            *(struct subject *)field_in(event, field) = subject_at(queue, *at++);
        else if (field->type == FIELD_TEXT)
            *(struct slice *)field_in(event, field) = subject_at(queue, *at++).name;
        else if (has_own_word(field))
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
