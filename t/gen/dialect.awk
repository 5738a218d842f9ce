# Prints a schedule as a text trace: awk -v dialect=NAME -f dialect.awk
#
# A schedule has a line for each event. Times are microseconds, ~ in a name is a space, a tid may
# be followed by /PRIORITY, and a wake's target is its own CPU unless it is given.
#
#   TIME CPU switch NAME TID STATE NAME TID
#   TIME CPU waking|wakeup|wakeup_new NAME TID [TARGET]
#   TIME CPU stat_runtime|other NAME TID NANOSECONDS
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

function body() {
    if ($3 == "switch")
        return task("prev_", $4, $5) (plugin ? " " : " prev_state=") state($6) \
            (dialect == "report-R" ? " " : " ==> ") task("next_", $7, $8)
    if ($3 ~ /^wak/)
        return task("", $4, $5) sprintf(plugin ? " CPU:%03d" : " target_cpu=%03d", NF > 5 ? $6 : $2)
    return "comm=" name($4) " pid=" tid($5) " runtime=" $6 (dialect == "report-R" ? "" : " [ns]")
}

function prefix(who, seconds) {
    if (dialect ~ /^perf/)
        return sprintf("%16s %5d [%03d] %12s%s: ", who, 7, $2, seconds, dialect == "perf-ns" ? "000" : "")
    if (dialect == "latency")
        return sprintf("%8.8s-%-7d %3dd..2. %sus%s: ", who, 7, $2, $1, substr("+! ", NR % 3 + 1, 1))
    if (dialect == "report-l")
        return sprintf("%8.8s-%-5d %3dd..2. %12s: ", who, 7, $2, seconds)
    return sprintf("%16s-%-7d %s[%03d] %s%12s: ", who, 7, dialect == "tgid" ? "(      7) " : "", $2,
        dialect ~ /^(tracefs|tgid)$/ ? "d..2. " : "", seconds)
}

BEGIN { plugin = dialect ~ /^(perf-plugin|report|report-l)$/ }

$1 == "round" { next }

{
    lead = prefix(name($4), sprintf("%d.%06d", $1 / 1000000, $1 % 1000000))
    if ($3 == "lost")
        print dialect ~ /^perf/ ? lead "PERF_RECORD_LOST lost 7" : "CPU:" $2 " [LOST 7 EVENTS]"
    else if (dialect ~ /^perf/)
        printf "%s%25s %s\n", lead, "sched:sched_" $3 ":", body()
    else
        printf dialect ~ /^report/ ? "%s%-21s %s\n" : "%s%s %s\n", lead, "sched_" $3 ":", body()
}
