# What `sched-blame --over 0 --tsv --no-header` must print for a schedule (see dialect.awk), worked out
# slowly: the whole history is kept, and each delay is added up from it one microsecond at a time.
# It knows no starvation, and no time that runs backwards.

function name(word) { gsub(/~/, " ", word); gsub(/\\/, "&&", word); return word }
function tid(word) { sub(/\/.*/, "", word); return word + 0 }
function prio(word) { return sub(/.*\//, "", word) ? word : 120 }
function holder(n, t) { return tid(t) ? tid(t) "\t" prio(t) "\t" name(n) : "0\t\tidle" }

# Notes what has been on top of the CPU since its last change: an interrupt, or its task.
function paint(c,    t) {
    for (t = c in painted ? painted[c] : known_since; t < now; t++)
        top[c, t] = hard[c] != "" ? "\t\t" hard[c] : soft[c] != "" ? "\t\t" soft[c] : "#" c " " turn[c] + 0
    painted[c] = now
}

function holder_at(c, t) {
    paint(c)
    return top[c, t] ~ /^#/ ? (top[c, t] in tenant ? tenant[top[c, t]] : "\t\t") : top[c, t]
}

function waker(    on, parts) {
    on = ("#" cpu " " turn[cpu] + 0) in tenant ? tenant["#" cpu " " turn[cpu] + 0] : "\t\t"
    if (hard[cpu] != "") return "\t" hard[cpu]
    if ($2 ~ /h/) return "\tinterrupt"
    if (soft[cpu] != "") return "\t" soft[cpu]
    if ($2 ~ /s/ || on ~ /^0\t/) return "\tinterrupt"
    split(on, parts, "\t")
    return parts[1] "\t" parts[3]
}

function explain(task, kind,    t, i, c, who, key, parts, count, keys, held, shown, best, urgent) {
    for (t = since[task]; t < now; t++) {
        c = guess[task] ? cpu : home[task]
        for (i = 1; i <= moves[task]; i++)
            c = move_time[task, i] <= t ? move_cpu[task, i] : c
        split(who = holder_at(c, t), parts, "\t")
        key = c " " (parts[1] != "" ? parts[1] : "i" parts[3])
        if (!(key in held))
            keys[++count] = key
        urgent[key] = held[key]++ && urgent[key] < parts[2] + 0 ? urgent[key] : parts[2] + 0
        shown[key] = c "\t" parts[1] "\t" (parts[2] == "" ? "" : urgent[key]) "\t" parts[3]
    }
    for (rows[++delays] = ""; count; held[best] = 0) {
        best = ""
        for (i = 1; i <= count; i++)
            best = held[keys[i]] > held[best] + 0 ? keys[i] : best
        if (best == "")
            break
        spared[delays] = followed[task]
        rows[delays] = rows[delays] sprintf("%d000\t%d000\t%s\t%s\t%d000\t%s\t%s\n", since[task], now - since[task],
            kind, holder($7, $8), held[best], shown[best], kind == "WOKEN" ? woken_by[task] : "\t")
    }
}

# The task of that CPU's turn is at least so urgent.
function raise(c, priority,    key, parts) {
    if (split(tenant[key = "#" c " " turn[c] + 0], parts, "\t") && parts[2] != "" && priority + 0 < parts[2] + 0)
        tenant[key] = parts[1] "\t" priority "\t" parts[3]
}

# A gap that nothing marks has ended on that CPU.
function unmarked(c,    i, t) {
    for (i = last_switch[c] + 1; i <= delays; i++)
        rows[i] = spared[i] ? rows[i] : ""
    for (t in state)
        state[t] = state[t] == "RUNNING" || followed[t] ? state[t] : ""
}

function begin(task, kind, c) { state[task] = kind; since[task] = now; home[task] = c; guess[task] = moves[task] = 0 }

BEGIN { split("HI TIMER NET_TX NET_RX BLOCK IRQ_POLL TASKLET SCHED HRTIMER RCU", vectors, " ") }

{
    now = $1
    cpu = $2 + 0
    task = tid($5)
    known_since = NR == 1 ? now : known_since
}

$3 == "lost" {
    for (i = last_switch[cpu] + 1; i <= delays; i++)
        rows[i] = ""
    for (c in turn)
        turn[c]++
    split("", state); split("", hard); split("", soft); split("", on_cpu); split("", painted); split("", carried)
    known_since = now
    silent[cpu] = 0
}

$3 == "pi_setprio" {
    for (c in on_cpu)
        if (on_cpu[c] == task)
            raise(c, $6)
}

$3 ~ /irq/ {
    paint(cpu)
    has_exit[substr($3, 1, 3)] += $3 ~ /exit/
    hard[cpu] = $3 == "irq_handler_entry" && has_exit["irq"] ? "hardirq:" name($4) : ""
    if ($3 ~ /^soft/)
        soft[cpu] = $3 ~ /entry/ && has_exit["sof"] ? "softirq:" vectors[$4 + 1] : ""
    turn[cpu] += 0
}

$3 == "migrate_task" && (state[task] == "PREEMPTED" || state[task] == "WOKEN" || (state[task] == "asleep" && waking[task])) {
    if (just_woke[cpu] == task && state[task] == "WOKEN" && logged_on[task] == cpu && now - since[task] <= 100) {
        home[task] = $6
        moves[task] = 0
    } else {
        move_time[task, ++moves[task]] = now
        move_cpu[task, moves[task]] = $6
    }
    guess[task] = 0
}

$3 ~ /^(switch|wak|migrate)/ { just_woke[cpu] = 0 }

$3 == "wakeup_new" { state[task] = ""; followed[task] = 0 }

$3 ~ /^wak/ && !(state[task] == "PREEMPTED" && !($3 == "waking" && plain[task])) {
    target = NF > 5 ? $6 : cpu
    if (state[task] == "WOKEN" && waking[task] && $3 != "waking") {
        home[task] = guess[task] ? target : home[task]
        logged_on[task] = -1
        guess[task] = 0
        named[task] = target
    } else if (state[task] == "asleep" && waking[task] && $3 != "waking") {
        home[task] = moves[task] ? home[task] : target
        next
    } else {
        if (state[task] == "WOKEN") {
            silent[$3 == "waking" ? target : named[task]] = 1
            followed[task] = 0
        }
        named[task] = target
        woken_by[task] = waker()
        if (state[task] != "RUNNING") {
            begin(task, "WOKEN", target)
            guess[task] = $3 == "waking"
            logged_on[task] = guess[task] ? cpu : -1
            just_woke[cpu] = guess[task] ? task : 0
        }
    }
    waking[task] = $3 == "waking"
}

$3 == "switch" {
    paint(cpu)
    broken = cpu in on_cpu && on_cpu[cpu] != task
    if (broken && state[on_cpu[cpu]] == "RUNNING" && home[on_cpu[cpu]] == cpu)
        state[on_cpu[cpu]] = ""
    if (broken)
        followed[on_cpu[cpu]] = 0
    if (broken || silent[cpu])
        unmarked(cpu)
    if (broken)
        followed[left[cpu]] = 1
    silent[cpu] = 0
    left[cpu] = task
    split(cpu in on_cpu ? tenant["#" cpu " " turn[cpu] + 0] : "", arrived, "\t")
    tenant["#" cpu " " turn[cpu] + 0] = broken ? "\t\t" : holder($4, $5)
    if (arrived[2] != "")
        raise(cpu, arrived[2])
    tenant["#" cpu " " ++turn[cpu]] = holder($7, $8)
    if (task && !broken && soft[cpu] != "")
        carried[task] = soft[cpu]
    soft[cpu] = carried[tid($8)]
    hard[cpu] = carried[tid($8)] = ""
    waking[task] = waking[task] && state[task] == "RUNNING" && home[task] == cpu && $6 !~ /R/
    begin(task, $6 ~ /R/ ? "PREEMPTED" : $6 == "Z" ? "" : "asleep", cpu)
    plain[task] = $6 == "R"
    on_cpu[cpu] = next_task = tid($8)
    kind = state[next_task] == "asleep" && waking[next_task] ? "WOKEN" : state[next_task]
    if (next_task && kind ~ /WOKEN|PREEMPTED/)
        explain(next_task, kind)
    begin(next_task, "RUNNING", cpu)
    waking[next_task] = 0
    last_switch[cpu] = delays
}

END {
    for (c in silent)
        if (silent[c])
            unmarked(c)
    for (i = 1; i <= delays; i++)
        printf "%s", rows[i]
}
