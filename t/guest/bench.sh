#!/bin/sh
# Runs in the guest. Prints, for each recorder in turn: its name, the load's time, its CPU time, and its losses.
T=/sys/kernel/tracing
EVENTS='sched_switch sched_waking sched_wakeup_new sched_migrate_task'

# The load is no child of the recorder's, so that its time is not counted.
under() {
    name=$1
    rm -f /tmp/begun /tmp/over
    shift
    { until [ -e /tmp/begun ]; do sleep 0.2; done && sleep 1 && workload switch "$ROUNDS" >/tmp/elapsed && echo >/tmp/over.fifo; } &
    workload time "$@" sh -c 'touch /tmp/begun; read -r _ </tmp/over.fifo' >/tmp/recording 2>/tmp/messages
    wait
    echo "$name $ROUNDS $(cat /tmp/elapsed) $(sed -n 's/^cpu //p' /tmp/messages) $(sched-summary --csv --proc ping "$FILE" 2>/dev/null | sed -n '2s/^ping,[^,]*,[^,]*,\([^,]*\).*/\1/p')"
}

mkfifo /tmp/over.fifo
cat >/bin/read-trace-pipe <<END
#!/bin/sh
mkdir $T/instances/text; cd $T/instances/text
echo 2048 >buffer_size_kb; echo $EVENTS >set_event
dd bs=4k if=trace_pipe 2>/dev/null &
"\$@"
echo 0 >tracing_on; sleep 2; kill \$!; wait
cd /; rmdir $T/instances/text
END
chmod +x /bin/read-trace-pipe

# With no rounds, what is left is the cost of starting and stopping.
for ROUNDS in 1 40000 1 40000 1 40000; do
    FILE=/tmp/recording
    under none env
    under sched-record sched-record
    under trace_pipe read-trace-pipe
    FILE=/tmp/file
    under perf perf sched record -o $FILE
    # shellcheck disable=SC2046
    under trace-cmd trace-cmd record -B cmd -b 2048 --compression none -o $FILE $(for event in $EVENTS; do echo "-e $event"; done)
    rm -f $FILE*
done
