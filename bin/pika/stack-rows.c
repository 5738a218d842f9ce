/* The map of addresses comes last, so the frames are kept until it has been read. */
#include "bin/pika/expanded.h"

#include <inttypes.h>
#include <stdio.h>

/* A thread in one sample. Its cells and its frames start where those of the one before end. */
struct stack {
    size_t cells_end, frames_end;
};

struct address {
    uint64_t value;
    struct buffer cells; /* from the address to the line; empty until that is known */
};

struct rows {
    const struct table_writer *table;
    struct log *log;
    ARRAY(struct stack) stacks;
    struct buffer cells, text;
    ARRAY(uint32_t) frames; /* indexes of addresses */
    ARRAY(struct address) addresses;
    struct map numbers; /* by address, its index plus 1 */
};

static uint32_t index_of(struct rows *rows, uint64_t value)
{
    uint64_t *number = map_count(&rows->numbers, value);
    if (*number == 0) {
        APPEND(rows->addresses) = (struct address){.value = value};
        *number = rows->addresses.len;
    }
    return (uint32_t)(*number - 1);
}

static void add_cell(const struct rows *rows, struct slice text, struct buffer *cells)
{
    table_encode_value(rows->table, text, cells);
    buffer_add_byte(cells, table_separator(rows->table));
}

static void add_stack(struct rows *rows, const struct log_thread *thread)
{
    const struct log *log = rows->log;
    const struct slice cells[] = {buffer_slice(&log->id), buffer_slice(&log->time),
                                  log_label(log, thread->id), log_label(log, thread->name),
                                  log_label(log, thread->state)};
    if (thread->frame_count == 0)
        return;
    for (size_t i = 0; i < COUNT(cells); i++)
        add_cell(rows, cells[i], &rows->cells);
    for (size_t i = 0; i < thread->frame_count; i++)
        APPEND(rows->frames) = index_of(rows, log->frames.at[thread->first_frame + i]);
    APPEND(rows->stacks) = (struct stack){rows->cells.len, rows->frames.len};
}

static void name_address(struct rows *rows, struct address *address, const struct values *entry)
{
    static const char *const columns[] = {"symbol", "object", "source", "line"};
    char hex[NUMBER_ROOM];
    snprintf(hex, sizeof hex, "0x%" PRIx64, address->value);
    buffer_set(&address->cells, slice_of(hex));
    buffer_add_byte(&address->cells, table_separator(rows->table));
    for (size_t i = 0; i < COUNT(columns); i++) {
        buffer_set(&rows->text, SLICE(""));
        xml_decode(values_text(entry, slice_of(columns[i])), &rows->text);
        add_cell(rows, buffer_slice(&rows->text), &address->cells);
    }
}

static void print_rows(struct rows *rows)
{
    struct stack start = {0};
    table_header(rows->table,
                 "sample,time_usec,tid,thread,running,depth,address,symbol,object,source,line");
    for (size_t i = 0; i < rows->stacks.len; start = rows->stacks.at[i++]) {
        const struct stack end = rows->stacks.at[i];
        for (size_t frame = start.frames_end; frame < end.frames_end; frame++) {
            struct address *address = &rows->addresses.at[rows->frames.at[frame]];
            if (address->cells.len == 0)
                name_address(rows, address, &(struct values){0});
            output_text(
                slice_between(rows->cells.at + start.cells_end, rows->cells.at + end.cells_end));
            table_unsigned(rows->table, frame - start.frames_end);
            output_text(buffer_slice(&address->cells));
            table_end_row();
        }
    }
}

static void free_rows(struct rows *rows)
{
    for (size_t i = 0; i < rows->addresses.len; i++)
        free(rows->addresses.at[i].cells.at);
    free(rows->addresses.at);
    free(rows->numbers.slots);
    free(rows->stacks.at);
    free(rows->frames.at);
    free(rows->cells.at);
    free(rows->text.at);
}

void stack_rows_write(struct log *log, const struct table_writer *table)
{
    struct rows rows = {.table = table, .log = log};
    bool has_map = false;
    log->wants_stacks = true;
    for (enum log_item item; (item = log_next(log)) != LOG_END;) {
        for (size_t i = 0; item == LOG_SAMPLE && i < log->threads.len; i++)
            add_stack(&rows, &log->threads.at[i]);
        if (item == LOG_ADDRESS) {
            const uint32_t index = index_of(&rows, log->address);
            name_address(&rows, &rows.addresses.at[index], &log->symbol);
            has_map = true;
        }
    }
    const bool failed = log->xml.input->state == INPUT_FAILED;
    if (rows.frames.len > 0 || !failed)
        print_rows(&rows);
    if (!failed)
        log_check_stacks(log, rows.frames.len > 0, has_map);
    free_rows(&rows);
}
