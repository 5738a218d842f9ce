/* The command line. */
#include "common/options.h"

#include <inttypes.h>

static const char table_help[] = "  --csv, --tsv      write a table with commas, or with tabs\n"
                                 "  --no-header       leave the header out\n";
static const char shared_help[] = "  --strict          make any warning status 1\n"
                                  "  -h, --help        print this help\n"
                                  "  --version         print the version\n";

/* What getopt_long returns for the first of the names, if that is a long one. */
enum { FIRST_LONG = 256 };

/* Declares the option that is spelled there, and returns the end of its name and its value. */
static const char *declare(struct command *command, const char *at)
{
    const size_t len = strcspn(at, " ,\n");
    const bool has_value = at[len] == ' ' && at[len + 1] != ' ';
    const char *name = memcpy(command->names[command->count], at, len);
    if (name[1] == '-')
        command->long_options[command->long_count++] =
            (struct option){name + 2, has_value, NULL, FIRST_LONG + (int)command->count};
    else
        put_bytes(strchr(command->letters, '\0'), (const char[]){name[1], ':'}, 1U + has_value);
    command->count++;
    return has_value ? at + len + 1 + strcspn(at + len + 1, " ,\n") : at + len;
}

static void declare_all(struct command *command, const char *help)
{
    for (const char *at = help; *at; at = strchr(at, '\n') + 1)
        if (strncmp(at, "  -", 3) == 0)
            do
                at = declare(command, at + 2);
            while (*at == ',');
}

void command_start(struct command *command, int argc, char **argv, const char *help,
                   struct table_writer *table)
{
    *command = (struct command){argc, argv, help, table, .letters = "+:"};
    declare_all(command, help);
    declare_all(command, table ? table_help : "");
    declare_all(command, shared_help);
}

static _Noreturn void print_help(const struct command *command)
{
    const char *example = strstr(command->help, "\nexample: ");
    output_text(slice_between(command->help, example));
    output_format("%s%s%s", command->table ? table_help : "", shared_help, example);
    program_finish();
}

static const char *next_name(const struct command *command)
{
    opterr = optopt = 0;
    const int option =
        getopt_long(command->argc, command->argv, command->letters + !command->ends_at_operand,
                    command->long_options, NULL);
    if (option == ':')
        report_usage("the last option needs a value");
    if (option == '?' && optopt > 0 && optopt < FIRST_LONG)
        report_usage("unknown option -%c", optopt);
    if (option == '?')
        report_usage("unknown option %s", command->argv[optind - 1]);
    for (size_t i = 0; i < command->count; i++)
        if (option == FIRST_LONG + (int)i || option == command->names[i][1])
            return command->names[i];
    return NULL;
}

const char *command_option(const struct command *command)
{
    for (const char *option; (option = next_name(command)) != NULL;) {
        if (option_is(option, "-h") || option_is(option, "--help")) {
            print_help(command);
        } else if (option_is(option, "--version")) {
            output_format("%s (tracefilters) %s\n", program.name, VERSION);
            program_finish();
        } else if (option_is(option, "--strict")) {
            program.strict = true;
        } else if (option_is(option, "--csv") || option_is(option, "--tsv")) {
            command->table->style = option_is(option, "--csv") ? STYLE_CSV : STYLE_TSV;
        } else if (option_is(option, "--no-header")) {
            command->table->no_header = true;
        } else {
            return option;
        }
    }
    return NULL;
}

const char *const *command_files(const struct command *command, bool many)
{
    static const char *const standard_input[] = {"-", NULL};
    if (!many && optind + 1 < command->argc)
        report_usage("one file at a time, and \"%s\" is a second", command->argv[optind + 1]);
    return optind < command->argc ? (const char *const *)command->argv + optind : standard_input;
}

char *option_next_item(char **rest)
{
    char *item = *rest;
    if ((*rest = strchr(item, ',')) != NULL)
        *(*rest)++ = '\0';
    return item;
}

uint64_t option_whole(const char *option, const char *text, uint64_t least, uint64_t most)
{
    struct decimal value;
    uint64_t whole = 0;
    if (!parse_decimal(slice_of(text), &value) || value.negative ||
        !decimal_to_whole(value, 0, &whole) || whole < least || whole > most)
        report_usage("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option,
                     least, most, text);
    return whole;
}

struct decimal option_positive(const char *option, const char *text)
{
    struct decimal value;
    if (!parse_decimal(slice_of(text), &value) || value.negative || value.digits == 0 ||
        value.rounded)
        report_usage("%s takes a number above 0, not \"%s\"", option, text);
    return value;
}

bool parse_time(const char *text, uint64_t *nsec)
{
    static const char *const units[] = {"ns", "us", "ms", "s", "m", "h", "d"};
    static const uint32_t seconds[] = {1, 1, 1, 1, 60, 3600, 86400};
    const struct slice time = slice_of(strcmp(text, "0") == 0 ? "0s" : text);
    struct decimal count;
    for (int i = 0; i < (int)COUNT(units); i++)
        if (slice_ends(time, slice_of(units[i])) &&
            parse_decimal((struct slice){time.at, time.len - strlen(units[i])}, &count))
            return !count.negative && decimal_to_whole(count, i < 3 ? 3 * i : 9, nsec) &&
                   !__builtin_mul_overflow(*nsec, seconds[i], nsec);
    return false;
}

uint64_t option_time(const char *option, const char *text, uint64_t least)
{
    uint64_t nsec = 0;
    if (!parse_time(text, &nsec) || nsec < least || nsec > power_of_ten[18])
        report_usage("%s takes a time from %" PRIu64 "ns to 1e9s, such as 250ms, not \"%s\"",
                     option, least, text);
    return nsec;
}

static uint64_t read_seconds(const char *option, const char *text)
{
    struct decimal seconds;
    uint64_t nsec = 0;
    if (!parse_time(text, &nsec) && (!parse_decimal(slice_of(text), &seconds) || seconds.negative ||
                                     !decimal_to_whole(seconds, 9, &nsec)))
        report_usage("%s takes seconds of the trace's clock, such as 116.25, not \"%s\"", option,
                     text);
    return nsec;
}

void span_set_from(struct span *span, const char *text)
{
    span->from = read_seconds("--from", text);
}

void span_set_to(struct span *span, const char *text)
{
    span->to = read_seconds("--to", text);
    span->has_to = true;
}

void span_check(const struct span *span)
{
    if (span->has_to && span->from >= span->to)
        report_usage("--from must be earlier than --to");
}
