/*
 * perf-data [word ...]: writes a perf.data from a schedule (see dialect.awk) on standard input.
 *
 *   pipe        pipe mode                    big, 32     the kernel's byte order and word size
 *   located     names as __data_loc          callchain   samples have a call chain
 *   read, group samples have counter values  id          ID and more words, in place of IDENTIFIER
 *   no-cpu      samples lack the CPU         far         the data starts beyond 4 GiB
 *   no-id       records lack IDENTIFIER      single      only sched_switch is recorded
 *   no-trailer  only samples have a time
 *
 * Records are written in the schedule's order. Its line "round" ends a round.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum event { SWITCH, WAKING, WAKEUP, WAKEUP_NEW, STAT_RUNTIME, OTHER, EVENTS };
enum { ATTR_SIZE = 128, FIRST_TRACEPOINT = 300, FIRST_ID = 50 };

static const char *const event_names[EVENTS] = {"switch",     "waking",       "wakeup",
                                                "wakeup_new", "stat_runtime", "other"};

struct variant {
    bool pipe, big, narrow, located, callchain, read, group, id, no_cpu, far, no_id, single,
        no_trailer;
};

struct bytes {
    const struct variant *variant;
    unsigned char *at;
    size_t len, capacity;
};

static void set(struct bytes *bytes, size_t place, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes->at[place + i] =
            (unsigned char)(value >> 8 * (bytes->variant->big ? size - 1 - i : i));
}

/* Adds `len` bytes, zeros if `from` is NULL, and returns their place. */
static size_t add(struct bytes *bytes, const void *from, size_t len)
{
    if (bytes->len + len >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->len + len) + 1;
        unsigned char *larger = realloc(bytes->at, bytes->capacity);
        if (!larger)
            abort();
        bytes->at = larger;
    }
    if (from)
        memcpy(bytes->at + bytes->len, from, len);
    else
        memset(bytes->at + bytes->len, 0, len);
    bytes->len += len;
    return bytes->len - len;
}

static size_t put(struct bytes *bytes, uint64_t value, size_t size)
{
    const size_t place = add(bytes, NULL, size);
    set(bytes, place, value, size);
    return place;
}

static void put_string(struct bytes *bytes, const char *text)
{
    add(bytes, text, strlen(text) + 1);
}

static void put_file(struct bytes *bytes, const char *text)
{
    put(bytes, strlen(text), 8);
    add(bytes, text, strlen(text));
}

/* The fields of each event. A size of 16 is a name, and one of 0 a long. */
static const struct field {
    const char *name;
    size_t size;
} switch_fields[] = {{"prev_comm", 16}, {"prev_pid", 4}, {"prev_prio", 4}, {"prev_state", 0},
                     {"next_comm", 16}, {"next_pid", 4}, {"next_prio", 4}, {NULL, 0}},
  wake_fields[] = {{"comm", 16}, {"pid", 4}, {"prio", 4}, {"target_cpu", 4}, {NULL, 0}},
  charge_fields[] = {{"comm", 16}, {"pid", 4}, {"runtime", 8}, {NULL, 0}};

static const struct field *fields_of(enum event event)
{
    return event == SWITCH ? switch_fields : event >= STAT_RUNTIME ? charge_fields : wake_fields;
}

static enum event events_in(const struct variant *variant)
{
    return variant->single ? SWITCH + 1 : EVENTS;
}

static size_t identifier_size(const struct variant *variant)
{
    return variant->id || variant->no_id ? 0 : 8;
}

static size_t size_of(const struct variant *variant, const struct field *field)
{
    if (field->size == 0)
        return variant->narrow ? 4 : 8;
    return field->size == 16 && variant->located ? 4 : field->size;
}

static void put_format(struct bytes *bytes, enum event event)
{
    const struct variant *variant = bytes->variant;
    char *text = NULL;
    size_t len = 0, offset = 8;
    FILE *format = open_memstream(&text, &len);
    fprintf(format,
            "name: sched_%s\nID: %d\nformat:\n"
            "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
            "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
            event_names[event], FIRST_TRACEPOINT + (int)event);
    for (const struct field *field = fields_of(event); field->name; field++) {
        const bool is_name = field->size == 16;
        const char *type = !is_name ? "int" : variant->located ? "__data_loc char[]" : "char";
        fprintf(format, "\tfield:%s %s%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n", type, field->name,
                is_name && !variant->located ? "[16]" : "", offset, size_of(variant, field),
                !is_name);
        offset += size_of(variant, field);
    }
    fputs("\nprint fmt: \"", format);
    for (const struct field *field = fields_of(event); field->name; field++)
        fprintf(format, "%s%s=%s", field == fields_of(event) ? "" : " ", field->name,
                field->size == 16  ? "%s"
                : field->size == 8 ? "%llu [ns]"
                                   : "%d");
    fputc('"', format);
    for (const struct field *field = fields_of(event); field->name; field++)
        fprintf(format, field->size == 16 && variant->located ? ", __get_str(%s)" : ", REC->%s",
                field->name);
    fputc('\n', format);
    fclose(format);
    put_file(bytes, text);
    free(text);
}

static void put_tracing_data(struct bytes *bytes)
{
    const size_t start = bytes->len;
    put_string(bytes, "\x17\x08\x44tracing0.6");
    put(bytes, bytes->variant->big, 1);
    put(bytes, bytes->variant->narrow ? 4 : 8, 1);
    put(bytes, 4096, 4);
    put_string(bytes, "header_page");
    put_file(bytes, "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                    "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                    "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n");
    put_string(bytes, "header_event");
    put_file(bytes, "#\n");
    put(bytes, 0, 4);
    put(bytes, 2, 4);
    /* The same name in another system is another event. */
    put_string(bytes, "schedule");
    put(bytes, 1, 4);
    put_file(bytes,
             "name: sched_switch\nID: 9\nformat:\n"
             "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
             "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n\nprint fmt: \"\"\n");
    put_string(bytes, "sched");
    put(bytes, EVENTS, 4);
    for (enum event event = SWITCH; event < EVENTS; event++)
        put_format(bytes, event);
    add(bytes, NULL, 4 + 4 + 8); /* no symbols, printk formats or command lines */
    add(bytes, NULL, (8 - (bytes->len - start) % 8) % 8);
}

static void put_attr(struct bytes *bytes, enum event event)
{
    const struct variant *variant = bytes->variant;
    const size_t at = add(bytes, NULL, ATTR_SIZE);
    /* IP, TID, TIME, PERIOD and RAW; then ADDR, ID and STREAM_ID, or IDENTIFIER. */
    uint64_t type = 0x507 | (variant->id ? 0x248 : 0U) | (identifier_size(variant) ? 0x10000 : 0U);
    type |= (variant->no_cpu ? 0U : 0x80) | (variant->callchain ? 0x20 : 0U);
    type |= variant->read || variant->group ? 0x10 : 0;
    set(bytes, at, 2, 4);
    set(bytes, at + 4, ATTR_SIZE, 4);
    set(bytes, at + 8, FIRST_TRACEPOINT + event, 8);
    set(bytes, at + 16, 1, 8);
    set(bytes, at + 24, type, 8);
    set(bytes, at + 32, variant->group ? 0xd : 0x5, 8); /* the time enabled, and the id */
    if (!variant->no_trailer)
        bytes->at[at + 42] = variant->big ? 0x20 : 0x04; /* sample_id_all */
}

static size_t begin_record(struct bytes *bytes, uint32_t type)
{
    const size_t start = put(bytes, type, 4);
    put(bytes, 1, 2);
    put(bytes, 0, 2);
    return start;
}

static void end_record(struct bytes *bytes, size_t start)
{
    set(bytes, start + 6, bytes->len - start, 2);
}

/* What the samples and the other records of an event have in common, after the thread. */
static void put_when_and_where(struct bytes *bytes, uint64_t time, uint64_t cpu, uint64_t id,
                               bool is_sample)
{
    put(bytes, 0, 8);
    put(bytes, time, 8);
    if (bytes->variant->id) {
        put(bytes, 0, is_sample ? 8 : 0);
        put(bytes, id, 8);
        put(bytes, id, 8);
    }
    if (!bytes->variant->no_cpu) {
        put(bytes, cpu, 4);
        put(bytes, 0, 4);
    }
}

static uint64_t state_of(const char *word)
{
    static const char letters[] = "SDTtXZPI";
    if (*word == 'R')
        return word[1] == '+' ? 256 : 0;
    return strchr(letters, *word) ? 1U << (strchr(letters, *word) - letters)
                                  : strtoull(word, NULL, 10);
}

/* Takes a word of the schedule's line, in which ~ stands for a space. */
static char *next_word(void)
{
    static char none[] = "";
    char *word = strtok(NULL, " \n");
    for (char *at = word; at && *at; at++)
        *at = (char)(*at == '~' ? ' ' : *at);
    return word ? word : none;
}

static void put_raw(struct bytes *bytes, enum event event, uint64_t cpu)
{
    const size_t size = put(bytes, 0, 4), start = put(bytes, FIRST_TRACEPOINT + event, 2);
    const char *names[2] = {NULL, NULL};
    size_t locations[2] = {0, 0}, count = 0;
    char *rest = NULL;
    add(bytes, NULL, 6);
    for (const struct field *field = fields_of(event); field->name; field++) {
        const size_t place = add(bytes, NULL, size_of(bytes->variant, field));
        uint64_t value = 0;
        if (field->size == 16) {
            names[count] = next_word();
            locations[count++] = place;
            continue;
        }
        if (strstr(field->name, "prio")) {
            value = rest && *rest == '/' ? strtoull(rest + 1, NULL, 10) : 120;
        } else if (field->size == 0) {
            value = state_of(next_word());
        } else {
            const char *word = next_word();
            value = *word ? strtoull(word, &rest, 10) : cpu;
        }
        set(bytes, place, value, size_of(bytes->variant, field));
    }
    for (size_t i = 0; i < count; i++) {
        const size_t len = strlen(names[i]) + 1;
        if (bytes->variant->located)
            set(bytes, locations[i], len << 16 | (add(bytes, names[i], len) - start), 4);
        else
            memcpy(bytes->at + locations[i], names[i], len);
    }
    add(bytes, NULL, (8 - (bytes->len - size) % 8) % 8);
    set(bytes, size, bytes->len - start, 4);
}

static void put_sample(struct bytes *bytes, enum event event, uint64_t time, uint64_t cpu)
{
    const struct variant *variant = bytes->variant;
    const size_t start = begin_record(bytes, 9);
    const uint64_t id = FIRST_ID + event;
    put(bytes, id, identifier_size(variant));
    put(bytes, 0x1000, 8);
    put_when_and_where(bytes, time, cpu, id, true);
    put(bytes, 1, 8);
    if (variant->read || variant->group) {
        put(bytes, variant->group ? 1 : start, 8);
        put(bytes, time, 8);
        put(bytes, start, variant->group ? 8 : 0);
        put(bytes, id, 8);
    }
    if (variant->callchain) {
        put(bytes, time % 3, 8);
        add(bytes, NULL, time % 3 * 8);
    }
    put_raw(bytes, event, cpu);
    end_record(bytes, start);
}

static void put_loss(struct bytes *bytes, uint64_t time, uint64_t cpu)
{
    const size_t start = begin_record(bytes, 2);
    put(bytes, FIRST_ID, 8);
    put(bytes, 7, 8);
    if (!bytes->variant->no_trailer) {
        put_when_and_where(bytes, time, cpu, FIRST_ID, false);
        put(bytes, FIRST_ID, identifier_size(bytes->variant));
    }
    end_record(bytes, start);
}

static void put_records(struct bytes *bytes)
{
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        if (strncmp(line, "round", 5) == 0) {
            end_record(bytes, begin_record(bytes, 68));
            continue;
        }
        const uint64_t time = 1000 * strtoull(strtok(line, " "), NULL, 10);
        const uint64_t cpu = strtoull(next_word(), NULL, 10);
        const char *name = next_word();
        for (enum event event = SWITCH; event < events_in(bytes->variant); event++)
            if (strcmp(name, event_names[event]) == 0)
                put_sample(bytes, event, time, cpu);
        if (strcmp(name, "lost") == 0)
            put_loss(bytes, time, cpu);
    }
    end_record(bytes, begin_record(bytes, 68));
}

static void put_pipe(struct bytes *bytes)
{
    put(bytes, 16, 8);
    for (enum event event = SWITCH; event < events_in(bytes->variant); event++) {
        const size_t start = begin_record(bytes, 64);
        put_attr(bytes, event);
        put(bytes, FIRST_ID + event, 8);
        end_record(bytes, start);
    }
    const size_t start = begin_record(bytes, 66), size = put(bytes, 0, 8);
    end_record(bytes, start);
    put_tracing_data(bytes);
    set(bytes, size, bytes->len - size - 8, 4);
    put_records(bytes);
}

/* Returns where the data starts. The `gap` is left before it as the file is written. */
static size_t put_whole_file(struct bytes *bytes, uint64_t gap)
{
    enum { TRACING_DATA = 1 << 1, HOSTNAME = 1 << 3 };
    put(bytes, 104, 8);
    put(bytes, ATTR_SIZE + 16, 8);
    const size_t sections = add(bytes, NULL, 48);
    set(bytes, add(bytes, NULL, 32), TRACING_DATA | HOSTNAME, bytes->variant->narrow ? 4 : 8);
    const size_t ids = bytes->len;
    for (enum event event = SWITCH; event < events_in(bytes->variant); event++)
        put(bytes, FIRST_ID + event, 8);
    const size_t attrs = bytes->len;
    for (enum event event = SWITCH; event < events_in(bytes->variant); event++) {
        put_attr(bytes, event);
        put(bytes, ids + 8 * (size_t)event, 8);
        put(bytes, 8, 8);
    }
    const size_t data = bytes->len;
    put_records(bytes);
    const size_t features = add(bytes, NULL, 32), formats = bytes->len;
    put_tracing_data(bytes);
    const size_t hostname = put(bytes, 8, 4);
    add(bytes, "board\0\0", 8);
    const uint64_t header[] = {attrs, data - attrs, data + gap, features - data};
    const uint64_t table[] = {formats + gap, hostname - formats, hostname + gap, 12};
    for (size_t i = 0; i < 4; i++) {
        set(bytes, sections + 8 * i, header[i], 8);
        set(bytes, features + 8 * i, table[i], 8);
    }
    return data;
}

static bool has(char **words, const char *word)
{
    for (; *words; words++)
        if (strcmp(*words, word) == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    const struct variant variant = {
        .pipe = has(argv, "pipe"),
        .big = has(argv, "big"),
        .narrow = has(argv, "32"),
        .located = has(argv, "located"),
        .callchain = has(argv, "callchain"),
        .read = has(argv, "read"),
        .group = has(argv, "group"),
        .id = has(argv, "id"),
        .no_cpu = has(argv, "no-cpu"),
        .far = has(argv, "far"),
        .no_id = has(argv, "no-id"),
        .single = has(argv, "single"),
        .no_trailer = has(argv, "no-trailer"),
    };
    const uint64_t gap = variant.far ? UINT64_C(5) << 30 : 0;
    struct bytes bytes = {.variant = &variant};
    size_t head = 0;
    (void)argc;
    put(&bytes, 0x32454c4946524550, 8);
    if (variant.pipe)
        put_pipe(&bytes);
    else
        head = put_whole_file(&bytes, gap);
    fwrite(bytes.at, 1, head, stdout);
    if (variant.far)
        fseeko(stdout, (off_t)gap, SEEK_CUR);
    fwrite(bytes.at + head, 1, bytes.len - head, stdout);
    free(bytes.at);
    return fflush(stdout) != 0;
}
