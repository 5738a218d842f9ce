/* Decoding the deltas of threads' stacks. */
#include "bin/pika/log.h"
#include "common/number.h"

/* With head and tail together a stack can double in every sample. */
enum { STACK_LIMIT = 4 << 20 };

static size_t count_frames(const struct thread_stack *stack)
{
    return stack->frames.len > 0 ? stack->frames.len - 1 : 0;
}

/* The thread's head or tail, clamped to the frames that there are. */
static size_t read_count(struct xml *xml, const char *attribute, size_t most)
{
    const struct slice value = xml_attribute(xml, attribute);
    if (!value.at)
        return 0;
    const struct slice digits = slice_trim(value);
    const char *at = digits.at;
    uint64_t count = 0;
    if (!slice_is_digits(digits))
        xml_fail(xml, "a thread's %s is no number: \"%.*s\"", attribute, SHOWN(value));
    return take_number(&at, &count) && count < most ? (size_t)count : most;
}

static void copy_frames(struct thread_stack *to, const struct thread_stack *from, size_t first,
                        size_t count)
{
    if (count == 0)
        return;
    const size_t *starts = from->frames.at + first;
    size_t *copies = RESERVE(to->frames, to->frames.len + count) + to->frames.len;
    for (size_t i = 0; i < count; i++)
        copies[i] = starts[i] - starts[0] + to->element.len;
    to->frames.len += count;
    buffer_add(&to->element,
               (struct slice){from->element.at + starts[0], starts[count] - starts[0]});
}

static void write_start_tag(struct buffer *to, const struct xml *xml)
{
    buffer_set(to, (struct slice){xml->tag.start.at, 1 + xml->tag.name.len});
    for (size_t i = 0; i < xml->tag.attribute_count; i++) {
        const struct xml_attribute *attribute = &xml->tag.attributes[i];
        /* In the normalized tag, the value stands in ` name="value"`. */
        if (!slice_equal(attribute->name, SLICE("head")) &&
            !slice_equal(attribute->name, SLICE("tail")))
            buffer_add(to, slice_between(attribute->value.at - attribute->name.len - 3,
                                         slice_end(attribute->value) + 1));
    }
    buffer_add(to, SLICE(">\n"));
}

/* Reads the element into `stack`, and tells whether the thread lives on. */
static bool read_stack(struct thread_stack *stack, const struct thread_stack *previous,
                       struct xml *xml)
{
    const size_t known = count_frames(previous);
    const size_t head = read_count(xml, "head", known), tail = read_count(xml, "tail", known);
    write_start_tag(&stack->element, xml);
    stack->frames.len = 0;
    copy_frames(stack, previous, 0, head);
    bool has_frame = xml_next(xml);
    const bool has_text = xml->tag.text.len > 0;
    while (has_frame) {
        APPEND(stack->frames) = stack->element.len;
        element_copy(xml, &stack->element);
        has_frame = xml_next(xml);
        buffer_add(&stack->element, xml->tag.text);
    }
    copy_frames(stack, previous, known - tail, tail);
    APPEND(stack->frames) = stack->element.len;
    element_close(&(struct element){&stack->element, true}, xml->tag.name);
    buffer_add_byte(&stack->element, '\n');
    if (stack->element.len > STACK_LIMIT)
        xml_fail(xml, "a thread's stack is longer than the limit of 4 MiB");
    return has_text || count_frames(stack) > 0;
}

void threads_update(struct threads *threads, struct xml *xml)
{
    const struct slice id = xml_attribute(xml, "id");
    const size_t count = threads->by_id.count;
    struct thread *thread = map_get_named(&threads->by_id, id.at ? id : SLICE(""), sizeof *thread);
    if (threads->by_id.count > count) {
        thread->position = threads->live.len;
        APPEND(threads->live) = thread;
    }
    const struct thread_stack previous = thread->stack;
    if (read_stack(&threads->spare, &previous, xml)) {
        thread->stack = threads->spare;
        threads->spare = previous;
        return;
    }
    free(previous.element.at);
    free(previous.frames.at);
    threads->live.at[thread->position] = NULL;
    map_remove(&threads->by_id, 0, &thread->id);
}

void threads_write(struct threads *threads, struct element *backtrace)
{
    size_t count = 0;
    for (size_t i = 0; i < threads->live.len; i++) {
        struct thread *thread = threads->live.at[i];
        if (!thread)
            continue;
        element_add(backtrace, buffer_slice(&thread->stack.element));
        thread->position = count;
        threads->live.at[count++] = thread;
    }
    threads->live.len = count;
}
