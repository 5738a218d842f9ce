# The parts of each sleep, the slow and obvious way: awk -f chains.awk SCHEDULE TIMELINE
# Prints START TID CAUSE VIA NSEC, with the tids alone in VIA. Throttling counts as waiting.

function later(a, b) { return a > b ? a : b }
function add(cause, via, nsec) { if (nsec > 0) sums[explained " " cause " " via] += nsec }

# The task slept from `from` until it was woken at `to`.
function asleep(task, from, to, via, depth,    wake, since) {
    wake = task " " sprintf("%.0f", to)
    if (!waker[wake] || depth == 16)
        return add("slept", via, to - from)
    since = later(from, wakers_turn[wake])
    add("ran", via ">" waker[wake], to - since)
    parts(waker[wake], from, since, via ">" waker[wake], depth + 1)
}

function parts(task, from, to, via, depth,    i, start, left) {
    left = to - from
    for (i = 0; i < count[task]; i++) {
        start = later(from, starts[task, i])
        if (ends[task, i] > to || ends[task, i] <= start)
            continue
        left -= ends[task, i] - start
        if (states[task, i] ~ /SLEEP/)
            asleep(task, start, ends[task, i], via, depth)
        else
            add(states[task, i] == "RUNNING" ? "ran" : "waited", via, ends[task, i] - start)
    }
    add("unknown", via, left)
}

function interval(task, start, end, state,    i) {
    i = count[task]++
    starts[task, i] = start
    ends[task, i] = end
    states[task, i] = state
}

NR == FNR {
    if ($3 == "switch") {
        running[$2] = $8 + 0
        turn[$2] = $1 * 1000
    } else if ($3 == "lost") {
        split("", running)
    } else if ($3 ~ /^wak/ && !((wake = $5 + 0 " " $1 "000") in waker)) {
        waker[wake] = running[$2]
        wakers_turn[wake] = turn[$2]
        if ($3 == "wakeup_new")
            interval($5 + 0, 0, $1 * 1000, "SLEEP before its birth")
    }
    next
}

{ interval($5, $1, $1 + $2, $3) }

$3 ~ /SLEEP/ { sleeps[$1 " " $5] = $1 + $2 }

END {
    for (explained in sleeps) {
        split(explained, key, " ")
        asleep(key[2], key[1], sleeps[explained], "", 0)
    }
    for (part in sums)
        printf "%s %.0f\n", part, sums[part]
}
