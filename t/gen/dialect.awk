# Prints a schedule as a text trace: awk -v dialect=NAME -f dialect.awk
#
# A schedule has a line for each event. Times are microseconds, ~ in a name is a space, a tid may
# be followed by /PRIORITY, and a wake's target is its own CPU unless it is given. An h or an s
# after the CPU sets the flag of a hard or a soft interrupt.
#
#   TIME CPU switch NAME TID STATE NAME TID
#   TIME CPU waking|wakeup|wakeup_new NAME TID [TARGET]
#   TIME CPU stat_runtime|other NAME TID NANOSECONDS
#   TIME CPU migrate_task NAME TID TARGET
#   TIME CPU pi_setprio NAME TID PRIORITY
#   TIME CPU irq_handler_entry NAME, irq_handler_exit, softirq_entry|softirq_exit VECTOR
#   TIME CPU hrtimer_start ID EXPIRES SOFTEXPIRES [MODE|-], hrtimer_expire_entry ID NOW   (in nanoseconds)
#   TIME CPU hrtimer_expire_exit|hrtimer_start_expired ID
#   TIME CPU local_timer_entry|local_timer_exit VECTOR, and so for the other interrupts of x86
#   TIME CPU print TEXT                      (a mark; in a binary trace, ^ is a newline)
#   TIME CPU lost
#   round                                    (for perf-data only)
#
# The dialects: perf perf-ns perf-plugin tracefs tgid no-flags latency report report-l report-R

function name(word) { gsub(/~/, " ", word); return word }
function tid(word) { sub(/\/.*/, "", word); return word }
function prio(word) { return sub(/.*\//, "", word) ? word : 120 }

function state(word) {
    if (dialect != "report-R" || word ~ /^[0-9]/)
        return word
    return word == "R" ? 0 : word == "R+" ? 256 : 2 ^ (index("SDTtXZPI", word) - 1)
}

function task(key, n, t) {
    if (plugin)
        return name(n) ":" tid(t) " [" prio(t) "]"
    return key "comm=" name(n) " " key "pid=" tid(t) " " key "prio=" prio(t)
}

function timer(    id, callback) {
    id = "hrtimer=" (dialect ~ /^(perf|report)/ ? "0xffff" : "0000") sprintf("%012x", $4)
    callback = " function=hrtimer_wakeup"
    if ($3 == "hrtimer_start")
        return id callback " expires=" $5 " softexpires=" $6 (plugin || $7 == "-" ? "" : " mode=" (NF > 6 ? $7 : "ABS"))
    return id ($3 !~ /entry/ ? "" : plugin ? " now=" $5 callback "/0x0" : callback " now=" $5)
}

function body() {
    if ($3 ~ /^hrtimer/)
        return timer()
    if (is_vector)
        return "vector=" $4
    if ($3 == "print")
        return (dialect ~ /^perf/ ? "ffffffff81234567: " : dialect ~ /^report/ ? "tracing_mark_write: " : "") name($4)
    if ($3 == "switch")
        return task("prev_", $4, $5) (plugin ? " " : " prev_state=") state($6) \
            (dialect == "report-R" ? " " : " ==> ") task("next_", $7, $8)
    if ($3 ~ /^wak/)
        return task("", $4, $5) sprintf(plugin ? " CPU:%03d" : " target_cpu=%03d", NF > 5 ? $6 : $2)
    if ($3 == "migrate_task")
        return "comm=" name($4) " pid=" tid($5) " prio=" prio($5) " orig_cpu=" $2 + 0 " dest_cpu=" $6
    if ($3 == "pi_setprio")
        return "comm=" name($4) " pid=" tid($5) " oldprio=" prio($5) " newprio=" $6
    if ($3 ~ /^irq/)
        return "irq=9 " ($3 ~ /entry/ ? "name=" name($4) : "ret=handled")
    if ($3 ~ /^softirq/)
        return "vec=" $4 (dialect == "report-R" ? "" : " [action=X]")
    return "comm=" name($4) " pid=" tid($5) " runtime=" $6 (dialect == "report-R" ? "" : " [ns]")
}

function prefix(who, seconds) {
    if (dialect ~ /^perf/)
        return sprintf("%16s %5d [%03d] %12s%s: ", who, 7, $2, seconds, dialect == "perf-ns" ? "000" : "")
    if (dialect == "latency")
        return sprintf("%8.8s-%-7d %3d%s %sus%s: ", who, 7, $2, flags, $1, substr("+! ", NR % 3 + 1, 1))
    if (dialect == "report-l")
        return sprintf("%8.8s-%-5d %3d%s %12s: ", who, 7, $2, flags, seconds)
    return sprintf("%16s-%-7d %s[%03d] %s%12s: ", who, 7, dialect == "tgid" ? "(      7) " : "", $2,
        dialect ~ /^(tracefs|tgid)$/ ? flags " " : "", seconds)
}

BEGIN { plugin = dialect ~ /^(perf-plugin|report|report-l)$/ }

$1 == "round" { next }

{
    flags = "d." ($2 ~ /[hs]$/ ? substr($2, length($2)) : ".") "2."
    is_vector = $3 ~ /_(entry|exit)$/ && $3 !~ /^(irq_handler|softirq|hrtimer)/
    group = is_vector ? "irq_vectors" : $3 ~ /irq/ ? "irq" : $3 ~ /timer/ ? "timer" : $3 == "print" ? "ftrace" : "sched"
    event = (group == "sched" ? "sched_" $3 : $3 == "print" && dialect !~ /^(perf|report)/ ? "tracing_mark_write" : $3) ":"
    lead = prefix($3 == "print" ? "writer" : name($4), sprintf("%d.%06d", $1 / 1000000, $1 % 1000000))
    if ($3 == "lost")
        print dialect ~ /^perf/ ? lead "PERF_RECORD_LOST lost 7" : "CPU:" $2 + 0 " [LOST 7 EVENTS]"
    else if (dialect ~ /^perf/)
        printf "%s%25s %s\n", lead, group ":" event, body()
    else
        printf dialect ~ /^report/ ? "%s%-21s %s\n" : "%s%s %s\n", lead, event, body()
}
