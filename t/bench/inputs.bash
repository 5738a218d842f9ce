# The benchmark's inputs. Each function writes one, whose size is proportional to its argument.

# copies COUNT: standard input that many times.
copies() {
    cat >piece
    yes piece | head -n "$1" | xargs cat
}

overheads() { cat "$DATA"/overheads/* | copies $((400 * $1)); }

# A job has about five records, so that is a million.
schedule_trace() { jobs_of seed=1 jobs=$((25000 * $1)) tasks=8 longest=6000 | st-records; }

sched_text() { schedule seed=1 steps=$((40000 * $1)) tasks=400 exits=0 | dialect perf; }

perf_data() { schedule seed=1 steps=$((40000 * $1)) tasks=400 exits=0 | in_rounds 100000 | perf-data; }

trace_dat() { schedule seed=1 steps=$((40000 * $1)) tasks=400 exits=0 | grep -v ' other ' | trace-dat "${2:-7}"; }

# The same switches and wakes as a trace.dat and as Perfetto's two forms, a round every 20,000.
switches_and_wakes() { schedule seed=1 steps=$((80000 * $1)) tasks=400 exits=0 | grep -v -e ' other ' -e ' stat_runtime '; }
in_perfetto() { switches_and_wakes "$1" | awk '1; NR % 20000 == 0 { print "round" }' | perfetto "${@:2}"; }
like_perfetto() { switches_and_wakes "$1" | trace-dat 7; }
compact() { in_perfetto "$1"; }
not_compact() { in_perfetto "$1" plain; }

# From version 6, as trace-cmd cannot convert the unknown option that the generator writes in version 7.
zstd_dat() {
    trace_dat "$1" 6 >uncompressed
    trace-cmd convert --file-version 7 --compression zstd -i uncompressed -o converted >/dev/null 2>&1
    cat converted
}

many_cpus() { schedule seed=1 steps=$((40000 * $1)) tasks=1000 cpus=256 exits=0 | grep -v ' other ' | trace-dat 7; }

# CPU 9 switches once, so that every result waits as long as it can.
silent_cpu() { { echo '1 9 switch x 9 S i 0' && schedule seed=1 steps=$((40000 * $1)) tasks=400 exits=0; } | dialect perf; }

# Hundreds of tasks wait while two others take turns.
many_waiters() {
    awk -v rounds=$((2 * $1)) 'BEGIN {
        while (rounds--) {
            for (i = 0; i < 500; i++) print ++t, 0, "wakeup waiter", 100 + i
            for (i = 0; i < 50000; i++) print ++t, 0, "switch", i % 2 ? "b 6 S a 5" : "a 5 S b 6"
            for (i = 0; i < 500; i++) print ++t, 0, "switch a 5 S waiter", 100 + i "\n" ++t, 0, "switch waiter", 100 + i, "S a 5"
        } }' | trace-dat
}

million_groups() { seq $((300000 * $1)) | awk -v n=$((100000 * $1)) 'BEGIN { print "g,v" } { print $1 % n "," $1 * 7919 % 1000003 }'; }

# DTrace's table. awk's numbers cannot hold 19 digits, so the first five are text.
slices() {
    awk -v rows=$((300000 * $1)) 'BEGIN {
        print "wall_nsec,op,nbytes,cpu_nsec,pid,execname"
        for (random = 1; rows-- > 0;) {
            random = random * 16807 % 2147483647
            cpu = random % 3000000
            printf "15193%014.0f,SCHED,,%d,%d,python2.7\n", now += cpu + 5000, cpu, 49647 + random % 7
        }
    }'
}

debug_log() {
    grep -v -e totc -e 'ms out' -e KSTATS "$DATA/kstats/debug-thread.log" | copies 100 >block
    copies $((160 * $1)) <block
    cat "$DATA/kstats/before.log"
}

pika_log() {
    sed '/^<samples>/q' "$DATA/performance.log"
    sed '1,/^<samples>/d; /^<\/samples>/,$d' "$DATA/performance.log" | copies $((60 * $1))
    sed -n '/^<\/samples>/,$p' "$DATA/performance.log"
}

expanded_log() { pika_log "$1" | pika-expand; }

# The hard shapes.

many_tasks() { schedule seed=1 steps=$((40000 * $1)) tasks=$((10000 * $1)) exits=0 | dialect perf; }

colliding_tids() {
    schedule seed=1 steps=$((40000 * $1)) tasks=$((10000 * $1)) exits=0 stride=16384 | dialect perf
}

short_lives() { schedule seed=1 steps=$((40000 * $1)) exits=100 | dialect perf; }

pids_that_never_recur() {
    { echo '1 31' && seq 65535 | sed 's/.*/& 30 pid=&/'; } | ft-records | copies $((8 * $1))
}

start_that_never_ends() {
    { lines '1 105' '2 104 cpu=1' && yes $'10 104\n25 105' | head -n $((400000 * $1)); } | ft-records
}

many_groups() {
    seq $((300000 * $1)) | awk -v groups=$((10000 * $1)) '
        BEGIN { print "wall_nsec,op,cpu_nsec,pid" } { print $1 ",SCHED," $1 % 977 "," $1 % groups }'
}

scattered_groups() {
    seq $((300000 * $1)) | awk -v groups=$((10000 * $1)) '
        BEGIN { print "wall_nsec,op,cpu_nsec,pid" } { print $1 ",SCHED," $1 % 977 "," int(rand() * groups) }'
}

# Hundreds of tasks sleep through all of their waker's intervals.
many_sleepers() {
    awk -v tasks=$((500 * $1)) 'BEGIN {
        for (t = 100; t < 100 + tasks; t++) print ++now, 0, "switch s", t, "S s", t + 1
        print ++now, 0, "switch s", t, "S b 6"
        for (i = 0; i < 20 * tasks; i++) { print ++now, 0, "switch b 6 R+ c 7"; print ++now, 0, "switch c 7 R+ b 6" }
        for (t = 100; t < 100 + tasks; t++) print ++now, 0, "waking s", t
    }' | dialect tracefs
}

# The same, but each is woken by a task of its own, which the busy one wakes.
many_chains() {
    awk -v tasks=$((1000 * $1)) 'BEGIN {
        for (t = 100; t < 100 + tasks; t++) print ++now, 0, "switch s", t, "S s", t + 1
        print ++now, 0, "switch s", t, "S b 6"
        for (i = 0; i < 10 * tasks; i++) { print ++now, 0, "switch b 6 R+ c 7"; print ++now, 0, "switch c 7 R+ b 6" }
        for (t = 100; t < 100 + tasks; t += 2) {
            print ++now, 0, "waking s", t, 1 "\n" ++now, 1, "switch i 0 R s", t
            print ++now, 1, "waking s", t + 1 "\n" ++now, 1, "switch s", t, "S i 0"
        }
    }' | dialect tracefs
}

timers() { loops seed=1 periods=$((2500 * $1)) cpus=4 | dialect tracefs; }
marks() { loops seed=1 periods=$((2500 * $1)) cpus=4 marks=1 | dialect tracefs; }
open_slices() { { echo '1 0 switch i 0 R a 5' && seq 2 $((100000 * $1)) | sed 's/$/ 0 print B|1|cycle/'; } | dialect tracefs; }

timeline() { trace_dat $((2 * $1)) | sched-timeline; }

sorted_values() { seq $((500000 * $1)); }

equal_values() { yes 7 | head -n $((500000 * $1)); }

# Each sample changes the innermost of 5,000 frames.
deep_stacks() {
    echo '<gimp-performance-log><params><backtrace>1</backtrace></params><samples>'
    echo '<sample><backtrace><thread id="1" running="1">'
    seq 5000 | sed 's/.*/<frame address="0x&" \/>/'
    echo '</thread></backtrace></sample>'
    seq $((100 * $1)) | awk '{ print "<sample><backtrace><thread id=\"1\" running=\"1\" tail=\"4999\">" \
        "<frame address=\"0x" $1 % 10 "\" /></thread></backtrace></sample>" }'
    echo '</samples></gimp-performance-log>'
}

deep_stacks_expanded() { deep_stacks "$1" | pika-expand; }
