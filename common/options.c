/* The command line. */
#include "common/options.h"

#include "common/program.h"

#include <inttypes.h>

static _Noreturn void print_help(const struct command *command)
{
    output_text(slice_of(command->help));
    if (command->table)
        output_text(SLICE("  --csv, --tsv      write a table with commas, or with tabs\n"
                          "  --no-header       leave the header out\n"));
    output_format("  --strict          make any warning status 1\n"
                  "  -h, --help        print this help\n"
                  "  --version         print the version\n"
                  "\nexample: %s\n",
                  command->example);
    program_finish();
}

int command_option(const struct command *command)
{
    for (opterr = 0;;) {
        optopt = 0;
        const int option =
            getopt_long(command->argc, command->argv, command->letters, command->options, NULL);
        switch (option) {
        case 'h':
            print_help(command);
        case OPTION_VERSION:
            output_format("%s (tracefilters) %s\n", program.name, VERSION);
            program_finish();
        case OPTION_STRICT:
            program.strict = true;
            break;
        case OPTION_CSV:
        case OPTION_TSV:
            command->table->style = option == OPTION_CSV ? STYLE_CSV : STYLE_TSV;
            break;
        case OPTION_NO_HEADER:
            command->table->no_header = true;
            break;
        case ':':
            report_usage("the last option needs a value");
        case '?':
            if (optopt > 0 && optopt < OPTION_VERSION)
                report_usage("unknown option -%c", optopt);
            report_usage("unknown option %s", command->argv[optind - 1]);
        default:
            return option;
        }
    }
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
