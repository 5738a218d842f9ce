/* Telling a Feather-Trace file's byte order and layout from its first records. */
#include "bin/ft/records.h"
#include "common/sniff.h"

enum { WINDOW = 1024, CONVINCING = 16 };

static size_t count_records(const struct input *input)
{
    const size_t count = input_len(input) / FT_RECORD_SIZE;
    return count < WINDOW ? count : WINDOW;
}

static size_t count_rises(const char *bytes, size_t count, enum byte_order order)
{
    size_t rises = 0;
    for (size_t i = 1; i < count; i++, bytes += FT_RECORD_SIZE)
        rises += ft_sequence(bytes + FT_RECORD_SIZE, order) - ft_sequence(bytes, order) == 1;
    return rises;
}

/* Bytes 6 and 7 are a pid, which varies, or the top of a classic time stamp, which does not. */
static bool looks_current(const char *bytes, size_t count, enum byte_order order)
{
    const char *first = NULL;
    for (size_t i = 0; i < count; i++, bytes += FT_RECORD_SIZE) {
        if ((uint8_t)bytes[14] > 2)
            return true;
        if (order == BIG || ft_is_single(FT_CLASSIC, ft_event_of(bytes)))
            continue;
        if (!first)
            first = bytes;
        if (load16(bytes + 6, order) != load16(first + 6, order))
            return true;
    }
    return false;
}

/* Judges the records at hand, and returns how many rise by one. */
static size_t judge(const struct input *input, struct ft_format *format)
{
    const size_t count = count_records(input);
    if (!format->order_given)
        format->order = count_rises(input->at, count, BIG) > count_rises(input->at, count, LITTLE)
                            ? BIG
                            : LITTLE;
    if (!format->layout_given)
        format->layout = looks_current(input->at, count, format->order) ? FT_CURRENT : FT_CLASSIC;
    return count_rises(input->at, count, format->order);
}

/* A live trace should not have to fill the window once its first records leave no doubt. */
static bool is_settled(const struct input *input, const struct ft_format *format, size_t rises)
{
    const size_t count = count_records(input);
    return count == WINDOW || (input_is_live(input) && count >= CONVINCING && rises == count - 1 &&
                               (format->layout_given || format->layout == FT_CURRENT));
}

bool ft_detect(struct input *input, struct ft_format *format)
{
    const struct place file = {input->name, 0};
    size_t rises = 0;
    while (!is_settled(input, format, rises) && input_more(input))
        rises = judge(input, format);
    const size_t count = count_records(input);
    const bool orderly = 2 * rises + 1 >= count;
    /* A valid trace can start with any bytes, so signatures count only now. */
    if (input->state == INPUT_FAILED || ((rises == 0 || !orderly) && !sniff_signature(input)))
        return false;
    if (!orderly && !format->order_given)
        return sniff_refuse(input, 0, "not a Feather-Trace overhead trace",
                            "give a file from ftcat, and a schedule trace (st-*.bin) to st2csv");
    if (!orderly)
        report_warning(file, "most sequence numbers do not rise by one; check --byte-order");
    else if (count == 1 && !format->order_given)
        report_warning(file, "one record does not tell the byte order; give --byte-order");
    else if (count > 0 && count < WINDOW && !format->layout_given && format->layout == FT_CLASSIC &&
             load64(input->at, format->order) >> 48 != 0)
        report_warning(file, "read as classic, but too short to be sure; give --layout");
    return true;
}
