#!/bin/sh
# Runs in the guest. Prints, for each recorder, load and length, the nanoseconds that the CPU was not idle.
EVENTS='sched:sched_switch sched:sched_waking sched:sched_wakeup sched:sched_wakeup_new sched:sched_migrate_task
    sched:sched_pi_setprio timer:hrtimer_start timer:hrtimer_expire_entry timer:hrtimer_expire_exit'
OPTIONS=$(for event in $EVENTS; do echo "-e $event"; done)

busy() { awk '/^now at/ { now = $3 } /idle_sleeptime/ { printf "%.0f", now - $3 }' /proc/timer_list; }

# Each runs its arguments as a command.
none() { "$@"; }
record() { sched-record --timers "$@" >/tmp/recording; }
catch() { sched-record --timers "$@" | sched-catch --cycles --name control --over 10ms; }
# shellcheck disable=SC2086
tracecmd() { trace-cmd record -B cmd -b 2048 -C mono --compression none -o /tmp/file $OPTIONS "$@"; }
# shellcheck disable=SC2086
perfrecord() { perf record -a -m 512 -o /tmp/file $OPTIONS -- "$@"; }

# The first use of each prepares the kernel.
for recorder in record tracecmd perfrecord; do $recorder true >/dev/null 2>&1; done

for run in 'switch short 2000' 'switch long 42000' 'tick short 2000' 'tick long 22000'; do
    # shellcheck disable=SC2086
    set -- $run
    for recorder in none record catch tracecmd perfrecord; do
        rm -f /tmp/file*
        before=$(busy)
        $recorder workload "$1" "$3" >>messages 2>&1
        echo "$recorder $1 $2 $(($(busy) - before))"
    done
    echo "events $1 $2 $(sched-cut /tmp/recording | wc -l)"
done
