# Makes up a schedule (see dialect.awk) of one control loop on each CPU, to be sorted by time:
# awk -v seed=1 -v periods=100 -v cpus=3 -v truth=FILE -f loops.awk
# The file gets the rows that sched-cycles should write. The timers' clock is 7 seconds ahead.
# With -v marks=1 each loop marks its periods as slices named cycle.

function random(n) { return int((seed = seed * 16807 % 2147483647) / 8) % n }
function event(text, flag) { print now, cpu flag, text }
function nsec(usec) { return usec > 0 ? sprintf("%.0f000", usec) : 0 }
function pass(most,    usec) { now += usec = 1 + random(most); return usec }
function arrive() { event("switch hog " hog " R+ " loop) }
function leave(state) { event("switch " loop " " state " hog " hog) }
function sleep() {
    event("hrtimer_start " cpu + 1 " " nsec(due + 7e6) " " nsec(due + 7e6))
    leave("S")
}

function period(    start, late, latency, waited, ran, blocked, turns) {
    now = start = due
    pass(300)
    event("hrtimer_expire_entry " cpu + 1 " " nsec(now + 7e6), "h")
    pass(3)
    late = now - start
    event("waking " loop, "h")
    event("hrtimer_expire_exit " cpu + 1, "h")
    latency = late + (waited = pass(500))
    arrive()
    if (marks)
        event("print B|1|cycle~" i)
    for (turns = random(3); turns > 0; turns--) {
        ran += pass(900)
        if (random(2)) {
            leave("R+")
        } else {
            leave("D")
            blocked += pass(2000)
            event("waking " loop)
        }
        waited += pass(700)
        arrive()
    }
    ran += pass(900)
    if (marks)
        event("print E|1")
    due += 10000
    sleep()
    if (truth)
        print nsec(start) "," nsec(now - start) "," nsec(latency) "," nsec(late) "," nsec(waited) "," \
            nsec(ran) "," nsec(blocked) "," cpu "," 10 + cpu ",9,loop" >truth
}

BEGIN {
    seed = seed * 7919 + 1
    for (cpu = 0; cpu < cpus; cpu++) {
        loop = "loop " 10 + cpu "/9"
        hog = 100 + cpu
        now = 1000000 + cpu
        due = now + 1000 + random(9000)
        arrive()
        sleep()
        for (i = 0; i < periods; i++)
            period()
    }
}
