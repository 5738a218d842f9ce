/* Opening a window, writing it from the backlog, and keeping or removing its file. */
#include "bin/catch/windows.h"

#include "bin/catch/draft.h"
#include "bin/trace/text/writer.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

struct window {
    struct window *older, *newer;
    uint64_t from, until;
    uint64_t last_moment; /* of its last event; UINT64_MAX while it is open */
    struct draft draft;   /* none if it was withdrawn, or could not be written */
    struct bookmark bookmark;
    struct text_writer writer;
    /* Of its incidents: the first and the last moment, and the least risk. */
    uint64_t first_incident, last_incident;
    enum risk risk;
    bool stands;
    uint64_t start; /* of the first that stands */
};

/* A pending record: an incident in that window or, with no window, the end of the oldest. */
struct record {
    struct window *window;
    uint64_t start;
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
    return now > window->until || !window->draft.path ||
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
    if (backlog_add(&windows->backlog, event))
        for (struct window *window = windows->first_open; window; window = window->newer)
            catch_up(windows, window);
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

static struct window *open_window(struct windows *windows, const struct interval *incident,
                                  uint64_t from)
{
    char start[NUMBER_ROOM];
    struct window *window = allocate(1, sizeof *window);
    *window = (struct window){.older = windows->newest,
                              .from = from,
                              .last_moment = UINT64_MAX,
                              .first_incident = incident->stamp.moment,
                              .risk = incident->stamp.risk};
    if (__builtin_add_overflow(windows->now, windows->around, &window->until))
        window->until = UINT64_MAX;
    *(windows->newest ? &windows->newest->newer : &windows->oldest) = window;
    windows->newest = window;
    windows->first_open = windows->first_open ? windows->first_open : window;
    if (windows->backlog.has_forgotten && windows->backlog.forgotten_until >= from)
        tally_add(&windows->cut_short, 0, slice_of(time_text(start, incident->start, 6)));
    if (draft_create(&window->draft, windows->prefix))
        windows->drafts++;
    else
        report_failure(windows);
    find_start(windows, window);
    buffer_set(&windows->text, SLICE(TEXT_HEADING));
    catch_up(windows, window);
    return window;
}

void windows_add_incident(struct windows *windows, const struct interval *incident, uint64_t basis,
                          uint64_t from)
{
    struct window *window = windows->first_open ? windows->newest : NULL;
    if (!window || !window->draft.path || basis < window->from) {
        if (windows->has_stopped ||
            (windows->most > 0 && windows->files + windows->drafts >= windows->most))
            return;
        window = open_window(windows, incident, from);
    }
    window->last_incident = incident->stamp.moment;
    window->risk = incident->stamp.risk < window->risk ? incident->stamp.risk : window->risk;
    add_record(windows, incident->stamp, (struct record){window, incident->start});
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
        if (++windows->files == windows->most)
            stop(windows);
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
    report_tally(windows->pass->input->name, &windows->cut_short,
                 "the start of a window was no longer in memory, so its file begins later and may "
                 "not show the incident; give a shorter --around");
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
