/* What the generators of perf.data and trace.dat share: the kernel's formats, and raw events. */
#ifndef GEN_RECORDING_H
#define GEN_RECORDING_H

#include "t/gen/schedule.h"

static void put_string(struct bytes *bytes, const char *text)
{
    add(bytes, text, strlen(text) + 1);
}

static void put_file(struct bytes *bytes, const char *text)
{
    put(bytes, strlen(text), 8);
    add(bytes, text, strlen(text));
}

/* A block of zstd that holds the bytes as they are. */
static void put_raw_block(struct bytes *bytes, const unsigned char *from, size_t len, bool is_last)
{
    const size_t header = len << 3 | is_last;
    add(bytes, (unsigned char[]){header & 0xff, header >> 8 & 0xff, header >> 16 & 0xff}, 3);
    add(bytes, from, len);
}

/* The magic, no flags, and a window of 128 KiB. */
#define ZSTD_FRAME "\x28\xb5\x2f\xfd\x00\x38"

/* The fields of each event. A size of 16 is a name, and one of 0 a long. */
static const struct field {
    const char *name;
    size_t size;
} fields_of[EVENTS][8] = {
    [SWITCH] = {{"prev_comm", 16},
                {"prev_pid", 4},
                {"prev_prio", 4},
                {"prev_state", 0},
                {"next_comm", 16},
                {"next_pid", 4},
                {"next_prio", 4}},
    [WAKING] = {{"comm", 16}, {"pid", 4}, {"prio", 4}, {"target_cpu", 4}},
    [WAKEUP] = {{"comm", 16}, {"pid", 4}, {"prio", 4}, {"target_cpu", 4}},
    [WAKEUP_NEW] = {{"comm", 16}, {"pid", 4}, {"prio", 4}, {"target_cpu", 4}},
    [STAT_RUNTIME] = {{"comm", 16}, {"pid", 4}, {"runtime", 8}},
    [OTHER] = {{"comm", 16}, {"pid", 4}, {"runtime", 8}},
    [MOVE] = {{"comm", 16}, {"pid", 4}, {"prio", 4}, {"orig_cpu", 4}, {"dest_cpu", 4}},
    [SET_PRIO] = {{"comm", 16}, {"pid", 4}, {"oldprio", 4}, {"newprio", 4}},
    [HARD_ENTRY] = {{"irq", 4}, {"name", 16}},
    [HARD_EXIT] = {{"irq", 4}, {"ret", 4}},
    [SOFT_ENTRY] = {{"vec", 4}},
    [SOFT_EXIT] = {{"vec", 4}},
    [TIMER_START] = {{"hrtimer", 0}, {"expires", 8}, {"softexpires", 8}},
    [TIMER_ENTRY] = {{"hrtimer", 0}, {"now", 8}},
    [TIMER_EXIT] = {{"hrtimer", 0}},
    [TICK_ENTRY] = {{"vector", 4}},
    [TICK_EXIT] = {{"vector", 4}},
};

static bool is_located(const struct field *field)
{
    return field->size == 16 && (kernel.located || strcmp(field->name, "name") == 0);
}

static size_t size_of(const struct field *field)
{
    if (field->size == 0)
        return kernel.narrow ? 4 : 8;
    return is_located(field) ? 4 : field->size;
}

static void put_format(struct bytes *bytes, enum event event)
{
    char *text = NULL;
    size_t len = 0, offset = 8;
    FILE *format = open_memstream(&text, &len);
    fprintf(format,
            "name: %s%s\nID: %d\nformat:\n"
            "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
            "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
            event < HARD_ENTRY ? "sched_" : "", event_names[event], FIRST_TRACEPOINT + (int)event);
    for (const struct field *field = fields_of[event]; field->name; field++) {
        const bool is_name = field->size == 16;
        const char *type = !is_name ? "int" : is_located(field) ? "__data_loc char[]" : "char";
        fprintf(format, "\tfield:%s %s%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n", type, field->name,
                is_name && !is_located(field) ? "[16]" : "", offset, size_of(field), !is_name);
        offset += size_of(field);
    }
    fputs(event == MARK ? "\tfield:char buf[];\toffset:8;\tsize:0;\tsigned:0;\n" : "", format);
    fputs("\nprint fmt: \"", format);
    for (const struct field *field = fields_of[event]; field->name; field++)
        fprintf(format, "%s%s=%s", field == fields_of[event] ? "" : " ", field->name,
                field->size == 16  ? "%s"
                : field->size == 8 ? "%llu [ns]"
                                   : "%d");
    fputc('"', format);
    for (const struct field *field = fields_of[event]; field->name; field++)
        fprintf(format, is_located(field) ? ", __get_str(%s)" : ", REC->%s", field->name);
    fputs(event == SWITCH && has("old-states") ? ", { 64, \"x\" }\n" : "\n", format);
    fclose(format);
    put_file(bytes, text);
    free(text);
}

static void put_tracing_start(struct bytes *bytes, const char *version, size_t page_size)
{
    add(bytes, "\x17\x08\x44tracing", 10);
    put_string(bytes, version);
    put(bytes, kernel.big, 1);
    put(bytes, kernel.narrow ? 4 : 8, 1);
    put(bytes, page_size, 4);
}

static void put_headers(struct bytes *bytes)
{
    char text[256];
    snprintf(text, sizeof text,
             "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
             "\tfield: local_t commit;\toffset:8;\tsize:%d;\tsigned:1;\n"
             "\tfield: char data;\toffset:%d;\tsize:%d;\tsigned:0;\n",
             kernel.narrow ? 4 : 8, kernel.narrow ? 12 : 16, kernel.narrow ? 4084 : 4080);
    put_string(bytes, "header_page");
    put_file(bytes, text);
    put_string(bytes, "header_event");
    put_file(bytes, "#\n");
}

static void put_ftrace_events(struct bytes *bytes)
{
    put(bytes, 1, 4);
    put_format(bytes, MARK);
}

static void put_systems(struct bytes *bytes)
{
    put(bytes, 5, 4);
    /* The same name in another system is another event. */
    put_string(bytes, "schedule");
    put(bytes, 1, 4);
    put_file(bytes,
             "name: sched_switch\nID: 9\nformat:\n"
             "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
             "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n\nprint fmt: \"\"\n");
    put_string(bytes, "sched");
    put(bytes, HARD_ENTRY, 4);
    for (enum event event = SWITCH; event < MARK; event++) {
        if (event == HARD_ENTRY) {
            put_string(bytes, "irq");
            put(bytes, TIMER_START - HARD_ENTRY, 4);
        } else if (event == TIMER_START) {
            put_string(bytes, "timer");
            put(bytes, TICK_ENTRY - TIMER_START, 4);
        } else if (event == TICK_ENTRY) {
            put_string(bytes, "irq_vectors");
            put(bytes, MARK - TICK_ENTRY, 4);
        }
        put_format(bytes, event);
    }
}

/* All of the block with which a trace.dat of version 6 starts. */
static void put_tracing_data(struct bytes *bytes, const char *version, size_t page_size)
{
    put_tracing_start(bytes, version, page_size);
    put_headers(bytes);
    put_ftrace_events(bytes);
    put_systems(bytes);
    add(bytes, NULL, 4 + 4 + 8); /* no symbols, printk formats or command lines */
}

/* The event's raw data, from the rest of its line. */
static void put_raw(struct bytes *bytes, const struct line *line)
{
    const size_t start = put(bytes, FIRST_TRACEPOINT + line->event, 2);
    const struct field *texts[2] = {NULL, NULL};
    const char *names[2] = {NULL, NULL};
    size_t locations[2] = {0, 0}, count = 0;
    char *rest = NULL;
    put(bytes, line->flags, 1);
    add(bytes, NULL, 5);
    if (line->event == MARK)
        put_string(bytes, next_mark());
    for (const struct field *field = fields_of[line->event]; field->name; field++) {
        const size_t place = add(bytes, NULL, size_of(field));
        uint64_t value = line->cpu;
        if (field->size == 16) {
            texts[count] = field;
            names[count] = next_word();
            locations[count++] = place;
            continue;
        }
        if (strstr(field->name, "prio") && strcmp(field->name, "newprio") != 0) {
            value = rest && *rest == '/' ? strtoull(rest + 1, NULL, 10) : 120;
        } else if (field->size == 0) {
            value = state_of(next_word());
        } else if (strstr("irq ret", field->name)) {
            value = *field->name == 'i' ? 9 : 1;
        } else if (strcmp(field->name, "orig_cpu") != 0) {
            const char *word = next_word();
            value = *word ? strtoull(word, &rest, 10) : value;
        }
        set(bytes, place, value, size_of(field));
    }
    for (size_t i = 0; i < count; i++) {
        const size_t len = strlen(names[i]) + 1;
        if (is_located(texts[i]))
            set(bytes, locations[i], len << 16 | (add(bytes, names[i], len) - start), 4);
        else
            memcpy(bytes->at + locations[i], names[i], len);
    }
}

#endif
