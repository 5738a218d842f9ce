/* two-inputs ONE OTHER: prints a line of each file in turn, while both are open. */
#include "common/input.h"
#include "common/output.h"

static void print_line(struct input *input)
{
    struct slice line;
    if (input_line(input, &line))
        output_format("%.*s\n", SHOWN(line));
}

static void read_other(void *context, struct input *other)
{
    for (int i = 0; i < 2; i++) {
        print_line(context);
        print_line(other);
    }
}

static void read_one(void *context, struct input *one)
{
    input_each(context, read_other, one);
}

int main(int argc, char **argv)
{
    program_start("two-inputs");
    if (argc == 3)
        input_each((const char *[]){argv[1], NULL}, read_one, argv + 2);
    program_finish();
}
