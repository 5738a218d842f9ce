/* Keeping events in a list of packed queues, of which the oldest serves again as the newest. */
#include "bin/catch/backlog.h"

#include "bin/trace/tracepoints.h"

/*
 * The backlog takes USUAL_BYTES, which as a rule hold twice LEAST_EVENTS. Where events are larger,
 * it grows up to MOST_BYTES to keep LEAST_EVENTS.
 */
enum { BLOCK_BYTES = 1 << 18, USUAL_BYTES = 7 << 20, MOST_BYTES = 15 << 20, LEAST_EVENTS = 200000 };

struct backlog_block {
    struct queue queue;
    struct backlog_block *older, *newer;
    uint64_t first;       /* the number of its first event */
    uint64_t time_before; /* the queue's time at its start */
    uint64_t latest;      /* of the times in it, since the last seam of two traces */
};

static size_t size_of(const struct backlog_block *block)
{
    return block->queue.words.len * sizeof(uint32_t) + block->queue.subjects.len;
}

static bool is_full(const struct backlog *backlog)
{
    return backlog->bytes > USUAL_BYTES &&
           (backlog->bytes > MOST_BYTES ||
            backlog->count - backlog->oldest->newer->first >= LEAST_EVENTS);
}

static struct backlog_block *forget_oldest(struct backlog *backlog)
{
    struct backlog_block *block = backlog->oldest;
    backlog->oldest = block->newer;
    backlog->oldest->older = NULL;
    backlog->bytes -= size_of(block);
    backlog->has_forgotten = backlog->oldest->first > backlog->joined_at;
    backlog->forgotten_until = block->latest;
    /*
     * Marks fill a queue's subjects, and other events its words. A block that served for each in
     * turn would keep room for both, so its memory is given up.
     */
    if (block->queue.subjects.len + backlog->newest->queue.subjects.len > BLOCK_BYTES / 4) {
        queue_free(&block->queue);
        block->queue = (struct queue){0};
    }
    queue_reset(&block->queue);
    return block;
}

static COLD void add_block(struct backlog *backlog)
{
    backlog->bytes += backlog->newest ? size_of(backlog->newest) : 0;
    struct backlog_block *block =
        backlog->newest && is_full(backlog) ? forget_oldest(backlog) : allocate(1, sizeof *block);
    block->older = backlog->newest;
    block->newer = NULL;
    block->first = backlog->count;
    block->time_before = block->queue.time;
    block->latest = 0;
    *(backlog->newest ? &backlog->newest->newer : &backlog->oldest) = block;
    backlog->newest = block;
}

bool backlog_add(struct backlog *backlog, const struct event *event)
{
    const bool begins_block = !backlog->newest || size_of(backlog->newest) >= BLOCK_BYTES;
    backlog->count++;
    if (begins_block)
        add_block(backlog);
    struct backlog_block *block = backlog->newest;
    queue_add(&block->queue, event);
    if (!kind_is(event->kind, CLASS_DAMAGE)) {
        block->latest = event->time > block->latest ? event->time : block->latest;
    } else if (event_joins_traces(event)) {
        backlog->joined_at = backlog->count;
        backlog->has_forgotten = false;
        block->latest = 0;
    }
    return begins_block;
}

bool backlog_may_forget(const struct backlog *backlog, uint64_t *until)
{
    *until = backlog->oldest->latest;
    return backlog->bytes + 2 * (size_t)BLOCK_BYTES > USUAL_BYTES &&
           backlog->oldest->newer->first > backlog->joined_at;
}

struct bookmark backlog_seek(const struct backlog *backlog, uint64_t time)
{
    const struct backlog_block *block = backlog->newest;
    while (block->older && block->first > backlog->joined_at && block->older->latest >= time)
        block = block->older;
    return (struct bookmark){block, {0, block->time_before}, block->first};
}

void backlog_read(struct bookmark *bookmark, struct event *event)
{
    if (bookmark->position.word == bookmark->block->queue.words.len) {
        bookmark->block = bookmark->block->newer;
        bookmark->position = (struct queue_position){0, bookmark->block->time_before};
    }
    queue_read(&bookmark->block->queue, &bookmark->position, event);
    bookmark->number++;
}

void backlog_free(struct backlog *backlog)
{
    for (struct backlog_block *block; (block = backlog->oldest) != NULL; free(block)) {
        backlog->oldest = block->newer;
        queue_free(&block->queue);
    }
}
