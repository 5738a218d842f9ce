#!/usr/bin/env bats
# The text reader that sched-summary and sched-timeline share.

load helpers

IN='prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=a next_pid=5 next_prio=120'
OUT='prev_comm=a prev_pid=5 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120'
ROW=1000001000,2000,RUNNING,0,5,120,a

rows() { sched-timeline --csv --no-header "$@"; }
# at MICROSECOND TEXT
at() { printf '  task-1  [000] d..2.  1.00000%d: %s\n' "$1" "$2"; }
# Task 5 arrives, and then leaves with this body.
leaves() { at 1 "sched_switch: $IN" && at 3 "sched_switch: $1"; }

@test "the CPU and the time are read from every form of prefix" {
    while IFS= read -r prefix; do
        lines "${prefix/@/1} $IN" "${prefix/@/3} $OUT" | passes rows
        prints 1000001000,2000,RUNNING,12,5,120,a
    done <<'END'
            perf   243 [012]     1.00000@:       sched:sched_switch:
perf   243 [012]     1.00000@000: sched:sched_switch:
             :-1   201/-1  [012]  1.00000@:  1 sched:sched_switch/k=v/:
perf 1 [012] 1.00000@: sched:sched_switch:k:
[012] 1.00000@: sched:sched_switch:
 Web Content-481     [012]     1.00000@: sched_switch:
 Web Content-481     [012] d..2    1.00000@: sched_switch:
 Web Content-481     [012] d..2.    1.00000@: sched_switch:
 Web Content-481     [012] d...2..    1.00000@: sched_switch:
 Web Content-481     (    465) [012] d..2.    1.00000@: sched_switch:
      <idle>-0       (-------) [012] ....    1.00000@: sched_switch:
Web Cont-481      12d..2. 100000@us+: sched_switch:
Web Cont-481      12..... 100000@us : sched_switch:
Web Cont-481     12d..2.    1.00000@: sched_switch:
>  a-very-long-name-of-an-instance:          Web Content-481     (    465) [012] d..2.    1.00000@: sched_switch:
q-5 [002] 2.5: -7 [012] 1.00000@: sched_switch:
: sched_switch:-7 [012] 1.00000@: sched_switch:
Web Cont-481     12-0x9     1.00000@: sched_switch:
Web Content-481   [012]-0x9     1.00000@: sched_switch:
scheduler-test1:  sh-7 [012] 1.00000@: (+185)   sched_switch:
a-long-instance-1.5:  sh-7 [012] 1.00000@:          sched_switch:
sh-7		[012]	d..2.	1.00000@:	sched_switch:
#c 7 [012] 1.00000@: sched:sched_switch:
END
}

@test "comments, call stacks, other events and HTML are passed over" {
    {
        lines '<html>' '# cmdline : perf record -e sched:sched_switch/k=v/' cpus=4 ''
        at 1 "sched_switch: $IN"
        lines $'\tffffffff8111dfed perf_trace_sched_switch+0x1ad ([kernel.kallsyms])'
        at 2 'sched_wakeup_template: x' && at 2 'sched_stat_wait: comm=a pid=5 delay=0 [ns]'
        at 2 'PERF_RECORD_LOST_SAMPLES lost 3' && at 3 "sched_switch: $OUT"
        printf '</html>'
    } | passes rows
    prints $ROW
}

@test "an event that another one quotes is not an event" {
    { at 1 "sched_switch: $IN" && at 2 "print: $(at 2 "sched_switch: $OUT")" && at 3 "sched_switch: $OUT"; } | passes rows
    prints $ROW
}

@test "the lines of an old systrace are read, and so are trailing spaces" {
    leaves "$OUT" | sed 's/$/\\n\\/' | passes rows
    prints $ROW
    leaves "$OUT  " | passes rows
    prints $ROW
}

@test "one file can mix the spellings" {
    {
        at 0 'sched_wakeup:   a:5 [120] success=1 CPU:000'
        at 1 'sched_switch: prev_comm=i prev_pid=0 prev_prio=120 prev_state=0 next_comm=a next_pid=5 next_prio=120'
        at 2 'sched_stat_runtime: comm=a pid=5 runtime=7 [ns] vruntime=98 [ns]'
        at 3 'sched_switch:   a:5 [120] S ==> swapper/0:0 [120]'
        at 4 'sched_waking: comm=a pid=5 prio=120 success=1 target_cpu=0'
        at 5 'sched_wakeup: a:5 [120]<CANT FIND FIELD success> CPU:000'
        at 6 "sched_switch: $IN vendor=1 other=x"
    } | passes rows
    columns 2,3 1000,WOKEN 2000,RUNNING 1000,SLEEPING 2000,WOKEN
}

@test "a name may be empty, or hold any delimiter, in every spelling" {
    for name in '' 'Web~Content' 'a~==>~b' 'x~pid=1' 'pool~[7]' 'w~next_pid=1' 'p:3~[99]~R' 'x~pid=1~prio=2' \
        'a:1~[1]~S~==>~b' 'comm=x' 'prev_comm=x' $'\xff\xfe'; do
        for spelling in tracefs report; do
            lines '1 0 waking @ 5' '2 0 switch i 0 R @ 5' '3 0 switch @ 5 S next 0' | dialect $spelling |
                sed "s|@|${name//\~/ }|g" | passes rows
            columns 5,7 "5,${name//\~/ }" "5,${name//\~/ }"
        done
    done
}

@test "only the plugin's spelling loses a leaving task's leading spaces" {
    lines '2 0 switch i 0 R ~~x 5' '3 0 switch ~~x 5 S i 0' >events
    dialect tracefs <events | passes rows
    columns 7 '  x'
    dialect report <events | passes rows
    columns 7 x
}

@test "a name printed in hex is decoded up to its first 0" {
    leaves "${OUT/=a /=ARRAY[6e, 61, c3, af, 00, 78, 00, 00] }" | passes rows
    columns 7 $'na\xc3\xaf'
}

@test "a name that an editor has lengthened is kept, up to 48 bytes" {
    leaves "${OUT/=a /=$(repeated 48 n) }" | passes rows
    columns 7 "$(repeated 48 n)"
}

@test "a deadline task's priority is -1 in both spellings" {
    for prio in -1 4294967295; do
        leaves "${OUT/prev_prio=120/prev_prio=$prio}" | passes rows
        columns 6 -1
    done
}

@test "leaving states are read as text and as numbers" {
    for pair in {R,R+,0,256,1024,2048,4096,0x100}=PREEMPTED {D,'D|K',2,130,0x2}=SLEEPING_UNINTERRUPTIBLY \
        {S,I,T,t,P,W,'D|N',1,64,128,1026}=SLEEPING; do
        { leaves "${OUT/state=S/state=${pair%=*}}" && at 4 "sched_switch: $IN"; } | exits 0 rows
        columns 3 RUNNING "${pair#*=}"
    done
}

@test "a line that names an event but cannot be read is a warning with its line" {
    while IFS= read -r line; do
        { leaves "$OUT" && lines "$line"; } | warns '^sched-timeline: stdin:3: an event cannot be read' rows
        prints $ROW
    done <<END
$(at 5 'sched_switch: prev_comm=a prev_pid=5 prev_pr')
$(at 5 "sched_switch: ${IN}x")
$(at 5 "sched_switch: ${IN%0} $(at 6 "sched_switch: $OUT")")
$(at 5 "sched_switch: ${IN/pid=5/pid=2147483648}")
$(at 5 "sched_switch: ${IN/state=R/state=1x}")
$(at 5 "sched_switch: ${IN/=a /=$(repeated 49 n) }")
$(at 5 "sched_switch: ${IN/=a /=ARRAY[6e, 61, c3, zz] }")
$(at 5 "sched_switch: ${IN/=a /=ARRAY[6e, 61, c3, 00 }")
$(at 5 'sched_waking: comm=a pid=5 prio=120 target_cpu=65536')
$(at 5 'sched_stat_runtime: comm=a pid=5 runtime=18446744073709551616 [ns]')
$(at 5 'sched_switch')
$(at 5 'sched_switch: a:5 [120]   ')
a-1 [000] 123456789: sched_switch: $IN
a-1 [000] 1.0000000001: sched_switch: $IN
a-1 [000] 18446744074.0: sched_switch: $IN
a-1 [65536] 1.000005: sched_switch: $IN
a 1 1.000005: sched:sched_switch: $IN
sched_switch: $IN
END
}

@test "unreadable lines get one warning, with a count" {
    { leaves "$OUT" && at 4 'sched_wakeup: x' && at 5 'sched_waking: y'; } | warns '2 times, first' rows
    [ "$(wc -l <err)" = 1 ]
}

@test "a last line with no newline counts, unless its last number may be cut" {
    printf %s "$(leaves "$OUT")" | passes rows
    prints $ROW
    printf %s "$(leaves "${OUT%0}")" | warns 'cut short' rows
    prints
    printf %s "$(leaves "$OUT" && at 4 'sched_stat_runtime: comm=a pid=5 runtime=12')" | warns 'cut short' rows
    printf %s "$(leaves "$OUT" && at 4 'sched_waking: comm=a pid=5 prio=120 target_cpu=1')" | passes rows
}

@test "every form of loss is recognised" {
    for loss in 'CPU:1 [LOST 78 EVENTS]' 'CPU:1 [LOST EVENTS]' 'CPU:1 [78 EVENTS DROPPED]' \
        '##### CPU 1 buffer started ####' '  perf 477 [000] 1.000002: PERF_RECORD_LOST lost 36'; do
        { at 1 "sched_switch: $IN" && lines "$loss" && at 3 "sched_switch: $OUT"; } | warns ':2: events were lost' rows
        prints
    done
}

@test "no sched_switch at all is status 1, with what to record" {
    at 1 'sched_waking: comm=a pid=5 prio=120 target_cpu=000' | fails 'no sched_switch.*perf sched record' sched-timeline
    prints
}

@test "a field that is mangled or out of range makes its line unreadable" {
    many=$(printf '61, %.0s' {1..48})
    while IFS= read -r body; do
        { leaves "$OUT" && at 4 "$body"; } | warns 'stdin:3: ' rows
        prints $ROW
    done <<END
sched_switch: ${IN/prev_prio=120/prev_prio=4294967296}
sched_switch: ${IN/state=R/state=18446744073709551616}
sched_switch: ${IN/=a/=ARRAY[61, 6g, 00, 00, 00]}
sched_switch: ${IN/=a/=ARRAY[61, 62, 00, 00, 00]x}
sched_switch: ${IN/=a/=ARRAY[${many}61]}
sched_switch: swapper/0:0 [120] R ==> a:5 [120
sched_switch: swapper/0:0 [120] R ==> a:5 [x]
sched_switch: swapper/0:0 [120] R ==> a:x [120]
sched_wakeup: comm=a pid=5 prio=120 success=x target_cpu=000
sched_wakeup: comm=a pid=5 prio=120 target_cpu=
sched_wakeup: comm=a pid=5 prio=x target_cpu=000
sched_wakeup: comm=a pid=x prio=120 target_cpu=000
END
}

@test "a time past 64 bits of nanoseconds makes its line unreadable" {
    for time in 18446744073.709551616 18446744074.000000 18446744073709552us; do
        { leaves "$OUT" && echo "task-1 [000] $time: sched_switch: $IN"; } | warns 'stdin:3: ' rows
        prints $ROW
    done
}

@test "what follows a whole body is passed over, in both spellings" {
    for after in ' ffffffff81000000 __schedule+0x1 ([kernel.kallsyms])' ' Latency: 79.088 usecs'; do
        for spelling in perf report; do
            lines '1 0 wakeup p:3~[9]~CPU:1~ 5' '2 0 switch i 0 R p:3~[99]~R 5' '3 0 stat_runtime a 5 7' '4 0 switch a 5 S i 0' |
                dialect $spelling | sed "s/\$/$after/" | passes rows
            columns 2,3,5 1000,WOKEN,5 2000,RUNNING,5
        done
    done
}

@test "the numbers of tracefs's fields option are read" {
    { at 0 'sched_waking: comm=a pid=0x5 (5) prio=0xffffffff (-1) target_cpu=0x0 (0)' &&
        leaves 'prev_comm=a prev_pid=0x5 (5) prev_prio=0xffffffff (-1) prev_state=0x2 (2) next_comm=i next_pid=0x0 (0) next_prio=0x78 (120)' &&
        at 4 "sched_switch: $IN"; } | passes rows
    columns 3,6 WOKEN,120 RUNNING,-1 SLEEPING_UNINTERRUPTIBLY,120
}

@test "function_graph's comments are read, or refused with the option that they need" {
    graph() { printf '%s   0)   a-5   |               |  /* sched_switch: %s */\n' "$@"; }
    { graph '  1.000001 |' "$IN" && echo '  1.000002 |   0)  a-5 |  0.5 us | } /* schedule */' && graph '  1.000003 |' "$OUT"; } | passes rows
    prints $ROW
    graph '' "$IN" | fails 'stdin:1: sched_switch cannot be read.*funcgraph-abstime' rows
}

@test "switches that cannot be read are refused by their cause, never as absent" {
    echo "a-1 [000] d..2. 123456789: sched_switch: $IN" | fails 'clock is not a time; record with trace_clock mono' rows
    echo "a 1 1.000005: sched:sched_switch: $IN" | fails 'CPU, time or fields are missing.*default options' rows
    never_says 'no sched_switch'
}

@test "other tools' traces are refused by name, with the way round" {
    printf 'capturing trace... done\nTRACE:\nx\234abc' | fails 'compressed atrace; record without -z' rows
    lines '{ "traceEvents": [], "systemTraceEvents": "# tracer: nop\n" }' | fails 'JSON.*jq -r .systemTraceEvents' rows
    { echo TRACE: && leaves "$OUT"; } | passes rows
}

@test "the text of LTTng, perf trace and Linux 2.6.31, and coloured text, are refused by name" {
    while IFS='|' read -r cause line; do
        printf '%b\n' '# a title' "$line" >trace
        fails "trace:2: sched_switch cannot be read: .*$cause" sched-summary trace
    done <<'END'
LTTng|[09:00:00.5] (+0.1) host sched_switch: { cpu_id = 1 }, { prev_comm = "a", prev_tid = 5, prev_prio = 20, prev_state = 0, next_comm = "b", next_tid = 6, next_prio = 20 }
perf trace|  1.500 [001] a/5 sched:sched_switch(prev_comm: "a", prev_pid: 5 (a), prev_prio: 120, next_comm: "b", next_pid: 6 (b), next_prio: 120)
2.6.31|  a-5  [001] 1.500000: sched_switch: task a:5 [120] (R) ==> b:6 [120]
colour codes|  a-5  [001] \033[32m1.500000\033[0m: \033[1msched_switch\033[0m: a:5 [120] R ==> b:6 [120]
END
}

@test "a tar archive is refused by name" {
    tar -C "$DATA" -cf - pages | fails 'a tar archive' sched-summary
}

@test "a line that passes the limit of a CPU's number or of a name says so" {
    while IFS='|' read -r limit event; do
        trace "$event"
        exits 1 sched-summary trace
        says "$limit"
        trace '1 0 switch i 0 R a 5' "$event"
        warns "trace:2: .*$limit" sched-summary trace
    done <<END
limit of 65,535|2 65536 switch a 5 S b 6
limit of 65,535|2 0 waking a 5 65536
limit of 48 bytes|2 0 switch $(repeated 49 n) 5 S b 6
END
}
