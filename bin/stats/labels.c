/* Parting a group's key into its labels. */
#include "bin/stats/labels.h"

/* Adds the label that starts at *at in a key of several, and moves past it. */
static void take_label(const char **at, struct buffer *text)
{
    for (; (*at)[0] != '\0' || (*at)[1] != '\0'; *at += **at == '\0' ? 2 : 1)
        buffer_add_byte(text, **at);
    *at += 2;
}

void labels_write(struct slice key, size_t count, struct results *results)
{
    struct buffer label = {0};
    if (count == 1)
        results_text(results, key);
    for (size_t i = 0; count > 1 && i < count; i++) {
        label.len = 0;
        take_label(&key.at, &label);
        results_text(results, buffer_slice(&label));
    }
    free(label.at);
}

void labels_pick(struct slice key, size_t count, size_t index, struct buffer *text)
{
    buffer_set(text, key);
    for (size_t i = 0; count > 1 && i <= index; i++) {
        text->len = 0;
        take_label(&key.at, text);
    }
}

void labels_describe(struct slice key, size_t count, struct buffer *text)
{
    buffer_set(text, count == 1 ? key : SLICE(""));
    for (size_t i = 0; count > 1 && i < count; i++) {
        buffer_add(text, i > 0 ? SLICE(",") : SLICE(""));
        take_label(&key.at, text);
    }
}
