#!/usr/bin/env bats
# What sched-record does without a kernel. guest/ has the rest.

load helpers

stream() {
    pages "$1" >stream.data || { [ $? = 77 ] && skip 'the pages are little-endian'; }
}

@test "real pages become a stream with the timeline of the kernel's own text" {
    stream "$DATA/pages"
    warns lost sched-timeline --no-header "$DATA/pages/trace.txt"
    mv out text
    warns lost sched-timeline --no-header stream.data
    [ "$(wc -l <out)" -gt 300 ]
    diff <(cut -f3- text) <(cut -f3- out)
    # The text is rounded to microseconds.
    paste text out | awk -F'\t' '($1 - $8) ^ 2 > 1e6 || ($2 - $9) ^ 2 > 1e6 { exit 1 }'
}

@test "a flagged page becomes a loss on its CPU, with the count and the time of its first event" {
    stream "$DATA/pages"
    first=$(grep -A 1 'CPU 0 buffer started' "$DATA/pages/trace.txt" | grep -oE '[0-9]+\.[0-9]{3}')
    warns "lost, 767 in all.*once: \"$first" sched-summary stream.data
}

@test "each sample has the pid and the tid of the task that logged it" {
    stream "$DATA/pages"
    # In words of four bytes: the type, the size, the id, the pid, the tid, and six words on the event's own pid.
    od -An -v -tu4 -w4 stream.data | awk '{ word[NR] = $1 } END {
        for (i = 5; i < NR; i += int(word[i + 1] / 65536) / 4 + (word[i] == 66 ? word[i + 2] / 4 : 0))
            if (word[i] == 9) print word[i + 4], word[i + 5], word[i + 12] }' | sort -u >out
    [ "$(wc -l <out)" -gt 3 ]
    awk '$1 != $3 || $2 != $3 { exit 1 }' out
}

@test "each event's id follows its attr three times, where perf 6.1 and 6.3 look for it" {
    stream "$DATA/pages"
    [ "$(od -An -tu8 -j $((16 + 8 + 128)) -N 24 stream.data | xargs)" = '1 1 1' ]
}

@test "a page that cannot be decoded is marked as lost" {
    cp -r "$DATA/pages" .
    patch_bytes pages/cpu0 $((4096 + 9)) '\377'
    stream pages
    warns 'lost, over 767 in all.*2 times' sched-summary stream.data
}

@test "a stream that is cut within its first round gives no delay" {
    stream "$DATA/pages"
    head -c -8 stream.data | fails 'cut short within a round' sched-timeline
    prints
}

@test "options that do not fit are usage errors" {
    misused 'takes a time' sched-record -t 10
    misused 'takes a time' sched-record -t 0s
    for bad in 0 big; do misused 'from 4 to' sched-record --buffer $bad; done
    misused 'whole number' sched-record --buffer big
}

@test "a terminal as output is a usage error" {
    to_terminal() { "$@" >/dev/ptmx; }
    misused 'the recording is binary' to_terminal sched-record -t 1s
}
