/* Opening a window, writing it from the backlog, and keeping or removing its file. */
#include "bin/catch/windows.h"

#include "bin/catch/draft.h"
#include "bin/trace/text/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

struct window {
    struct window *older, *newer;
    uint64_t from, until;
    /* An incident may be known only some time after it ended, and so may the next ones. */
    uint64_t closes_at;

    uint64_t last_moment; /* of its last event; UINT64_MAX while it is open */
    struct draft draft;   /* none if it was withdrawn, or could not be written */
    struct bookmark bookmark;
    struct text_writer writer;
    /* Of its incidents: the first and the last moment, and the least risk. */
    uint64_t first_incident, last_incident;
    enum risk risk;
    bool stands;
    uint64_t start; /* of the first that stands */
    uint64_t longest, longest_standing;
};

/* A pending record: an incident in that window or, with no window, the end of the oldest. */
struct record {
    struct window *window;
    uint64_t start, duration;
};

static void stop(struct windows *windows)
{
    windows->has_stopped = true;
    if (windows->pass->input->state == INPUT_READING)
        windows->pass->input->state = INPUT_STOPPED;
}

static void discard(struct windows *windows, struct window *window)
{
    windows->drafts -= window->draft.path != NULL;
    draft_discard(&window->draft);
}

static void report_failure(struct windows *windows)
{
    if (!windows->has_stopped)
        report_error(NOWHERE, "%s*.txt cannot be written: %s; make room, or give another --prefix",
                     windows->prefix, strerror(errno));
    stop(windows);
}

static void fail(struct windows *windows, struct window *window)
{
    report_failure(windows);
    discard(windows, window);
}

static void flush_text(struct windows *windows, struct window *window)
{
    if (windows->text.len > 0 && window->draft.path &&
        !draft_add(&window->draft, buffer_slice(&windows->text)))
        fail(windows, window);
    windows->text.len = 0;
}

static void write_event(struct windows *windows, struct window *window, const struct event *event)
{
    struct buffer *text = &windows->text;
    char *to = RESERVE(*text, OUTPUT_SIZE + TEXT_LINE_ROOM) + text->len;
    text->len = (size_t)(text_put_event(&window->writer, to, event) - text->at);
    if (text->len >= OUTPUT_SIZE)
        flush_text(windows, window);
}

static void catch_up(struct windows *windows, struct window *window)
{
    for (struct event event;
         window->draft.path && window->bookmark.number <= windows->backlog.count;) {
        backlog_read(&window->bookmark, &event);
        /* The gap of a later loss may reach back into the window. A stray time stays too. */
        if (kind_is(event.kind, CLASS_DAMAGE) || event.time <= window->until ||
            event.time > window->closes_at)
            write_event(windows, window, &event);
    }
    flush_text(windows, window);
}

static void add_record(struct windows *windows, struct stamp stamp, struct record record)
{
    *(struct record *)pending_add(&windows->pass->pending, stamp, sizeof record) = record;
}

static void close_first(struct windows *windows)
{
    struct window *window = windows->first_open;
    catch_up(windows, window);
    text_writer_free(&window->writer);
    window->last_moment = timeline_moment(&windows->pass->timeline);
    windows->first_open = window->newer;
    add_record(windows, (struct stamp){window->last_moment, RISK_NONE}, (struct record){0});
}

static void close_all(struct windows *windows)
{
    while (windows->first_open)
        close_first(windows);
}

/* If the clock has been set back, the window must not stay open until it has caught up. */
static inline bool is_over(const struct window *window, uint64_t now)
{
    return now > window->closes_at || !window->draft.path ||
           (window->from > now && window->from - now > LEAP);
}

static void on_event(void *context, const struct event *event)
{
    struct windows *windows = context;
    windows->event = event;
    if (!kind_is(event->kind, CLASS_DAMAGE))
        windows->now = event->time;
    else if (event_joins_traces(event))
        close_all(windows);
    while (windows->first_open && is_over(windows->first_open, windows->now))
        close_first(windows);
    if (!backlog_add(&windows->backlog, event))
        return;
    for (struct window *window = windows->first_open; window; window = window->newer)
        catch_up(windows, window);
    uint64_t until = 0;
    if (backlog_may_forget(&windows->backlog, &until))
        windows->on_forgetting(windows->context, until);
}

/* Moves to the window's first event. What comes before it tells who runs where. */
static void find_start(struct windows *windows, struct window *window)
{
    const struct backlog *backlog = &windows->backlog;
    struct event event;
    window->bookmark = backlog_seek(backlog, window->from);
    for (struct bookmark next = window->bookmark; next.number <= backlog->count;
         window->bookmark = next) {
        backlog_read(&next, &event);
        if (window->bookmark.number > backlog->joined_at && !kind_is(event.kind, CLASS_DAMAGE) &&
            event.time >= window->from)
            return;
        text_pass_over(&window->writer, &event);
    }
}

static uint64_t after(uint64_t time, uint64_t nsec)
{
    return nsec < UINT64_MAX - time ? time + nsec : UINT64_MAX;
}

uint64_t windows_start_for(const struct windows *windows, const struct incident *incident)
{
    const uint64_t from = incident->lead > windows->around ? incident->lead - windows->around : 0;
    return incident->basis < from ? incident->basis : from;
}

static void begin_text(struct windows *windows, const struct incident *incident)
{
    char label[LABEL_ROOM], length[NUMBER_ROOM], start[NUMBER_ROOM];
    const struct slice name = identity_label(incident->id, label);
    const char *const words[] = {" ",         incident->verb,
                                 " ",         time_text(length, incident->span.duration, 3),
                                 " ms from ", time_text(start, incident->span.start, 6),
                                 " s\n"};
    buffer_set(&windows->text, SLICE(TEXT_HEADING "# incident: "));
    for (size_t i = 0; i < name.len; i++)
        buffer_add_byte(&windows->text, text_printable(name.at[i]));
    for (size_t i = 0; i < COUNT(words); i++)
        buffer_add(&windows->text, slice_of(words[i]));
}

static struct window *open_window(struct windows *windows, const struct incident *incident)
{
    const struct backlog *backlog = &windows->backlog;
    char start[NUMBER_ROOM];
    struct window *window = allocate(1, sizeof *window);
    *window = (struct window){.older = windows->newest,
                              .from = windows_start_for(windows, incident),
                              .until = after(incident->ended_at, windows->around),
                              .closes_at = after(windows->now, windows->around),
                              .last_moment = UINT64_MAX,
                              .first_incident = incident->span.stamp.moment,
                              .risk = incident->span.stamp.risk};
    *(windows->newest ? &windows->newest->newer : &windows->oldest) = window;
    windows->newest = window;
    windows->first_open = windows->first_open ? windows->first_open : window;
    if (backlog->has_forgotten && backlog->forgotten_until >= window->from)
        tally_add(backlog->forgotten_until >= incident->basis ? &windows->cut_incidents
                                                              : &windows->late_starts,
                  0, slice_of(time_text(start, incident->span.start, 6)));
    if (draft_create(&window->draft, windows->prefix))
        windows->drafts++;
    else
        report_failure(windows);
    find_start(windows, window);
    begin_text(windows, incident);
    catch_up(windows, window);
    return window;
}

/* A wrong threshold must neither fill a board's flash, nor lose the worst incident of all. */
static bool has_room_for(struct windows *windows, uint64_t duration)
{
    const uint64_t count = windows->files + windows->drafts;
    uint64_t longest = windows->longest;
    if (windows->has_most)
        return windows->most == 0 || count < windows->most;
    if (count < USUAL_FILES)
        return true;
    for (const struct window *window = windows->newest; window && duration > longest;
         window = window->older)
        longest = window->draft.path && window->longest > longest ? window->longest : longest;
    const bool is_worse = duration > longest && duration - longest >= longest / 10;
    windows->passed_over += !is_worse;
    return is_worse;
}

void windows_add(struct windows *windows, const struct incident *incident)
{
    const struct interval *span = &incident->span;
    struct window *window = windows->first_open ? windows->newest : NULL;
    if (!window || !window->draft.path || incident->basis < window->from ||
        incident->ended_at > window->until) {
        if (windows->has_stopped || !has_room_for(windows, span->duration))
            return;
        window = open_window(windows, incident);
    }
    window->last_incident = span->stamp.moment;
    window->risk = span->stamp.risk < window->risk ? span->stamp.risk : window->risk;
    window->longest = span->duration > window->longest ? span->duration : window->longest;
    add_record(windows, span->stamp, (struct record){window, span->start, span->duration});
}

/* A closed window that a loss reaches gets that at its end, so that the file tells no lie. */
static void on_gap(void *context, const struct gap *gap)
{
    struct windows *windows = context;
    for (struct window *window = windows->newest; window && window->last_moment >= gap->first;
         window = window->older) {
        if (!window->stands &&
            gap_withdraws(gap, (struct stamp){window->first_incident, window->risk}) &&
            gap_withdraws(gap, (struct stamp){window->last_incident, window->risk})) {
            discard(windows, window);
        } else if (gap->risk == RISK_LOSS && window->last_moment < UINT64_MAX) {
            write_event(windows, window, windows->event);
            flush_text(windows, window);
            text_writer_free(&window->writer);
        }
    }
}

/* Ends the program if that fails, as any other output would. */
static void print_name(struct windows *windows, struct buffer *name)
{
    buffer_add_byte(name, '\n');
    if (write_fully(STDOUT_FILENO, buffer_slice(name)))
        return;
    const int error = errno;
    for (struct window *window = windows->oldest; window; window = window->newer)
        discard(windows, window);
    signal(SIGPIPE, SIG_DFL);
    if (error == EPIPE)
        raise(SIGPIPE);
    output.on_failure(error);
}

static void count_file(struct windows *windows)
{
    windows->files++;
    if (windows->has_most && windows->files == windows->most) {
        report_note(pass_file(windows->pass),
                    "that is file %" PRIu64 ", after which -m ends the program", windows->files);
        stop(windows);
    } else if (!windows->has_most && windows->files == USUAL_FILES) {
        report_note(
            pass_file(windows->pass),
            "that is file %d, so from now on an incident is kept only if it is a tenth longer "
            "than all that were; raise --over, or give -m 0 to keep every one",
            USUAL_FILES);
    }
}

/* On live input the board may be about to fail, so the file must outlast a power cut. */
static void publish(struct windows *windows, struct window *window)
{
    char start[NUMBER_ROOM];
    struct buffer name = {0};
    buffer_add(&name, slice_of(windows->prefix));
    buffer_add(&name, slice_of(time_text(start, window->start, 6)));
    if ((!input_is_live(windows->pass->input) || draft_sync(&window->draft)) &&
        draft_publish(&window->draft, &name)) {
        windows->drafts--;
        print_name(windows, &name);
        windows->longest = window->longest_standing > windows->longest ? window->longest_standing
                                                                       : windows->longest;
        count_file(windows);
    } else {
        report_failure(windows);
    }
    free(name.at);
}

static void release(void *context, const void *bytes)
{
    struct windows *windows = context;
    const struct record *record = bytes;
    struct window *window = record->window;
    if (window) {
        window->start = window->stands ? window->start : record->start;
        window->stands = true;
        if (record->duration > window->longest_standing)
            window->longest_standing = record->duration;
        return;
    }
    window = windows->oldest;
    if (window->stands && window->draft.path)
        publish(windows, window);
    discard(windows, window);
    windows->oldest = window->newer;
    *(window->newer ? &window->newer->older : &windows->newest) = NULL;
    free(window);
}

static void on_report(void *context)
{
    struct windows *windows = context;
    close_all(windows);
    pending_finish(&windows->pass->pending);
    report_tally(windows->pass->input->name, &windows->late_starts,
                 "the start of a window was no longer in memory, so its file begins later, though "
                 "the incident itself is whole; give a shorter --around");
    report_tally(windows->pass->input->name, &windows->cut_incidents,
                 "the start of an incident was no longer in memory, so its file does not show all "
                 "of it; keep the recording, and take the stretch from it with sched-cut");
    if (windows->passed_over > 0)
        report_note(pass_file(windows->pass),
                    "incidents after the first %d files were not kept (%" PRIu64
                    "), as none of them was a tenth longer than the longest that was",
                    USUAL_FILES, windows->passed_over);
}

static void on_free(void *context)
{
    struct windows *windows = context;
    signal(SIGPIPE, SIG_DFL);
    backlog_free(&windows->backlog);
    free(windows->text.at);
}

struct stage windows_stage(struct windows *windows, struct pass *pass)
{
    struct draft trial = {0};
    windows->pass = pass;
    pass->pending = (struct pending){.context = windows, .release = release};
    /* These would end the program with its hidden files left behind. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    if (!draft_create(&trial, windows->prefix))
        report_failure(windows);
    draft_discard(&trial);
    return (struct stage){
        windows,           ALL_CLASSES, on_event, .on_gap = on_gap, .on_report = on_report,
        .on_free = on_free};
}
