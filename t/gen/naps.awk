# Makes up a schedule (see dialect.awk) of one loop that naps in its work, overruns, skips periods and
# takes new phases: awk -v seed=1 -v periods=100 -v truth=FILE -f naps.awk
# The file gets each period's DUE RESPONSE PERIOD in nanoseconds, and 1 if its phase has had four beats in a row.

function random(n) { return int((seed = seed * 16807 % 2147483647) / 8) % int(n) }
function nsec(usec) { return sprintf("%.0f000", usec) }

# An odd count of nanoseconds keeps a nap's timer off any beat.
function sleep_until(time, mode, odd,    expiry) {
    expiry = odd ? sprintf("%.0f%03d", time - 1, 1 + 2 * random(499)) : nsec(time)
    print now, 0, "hrtimer_start 1", expiry, expiry, mode
    print ++now, 0, "switch loop 5/9 S idle 0"
    now = (time > now ? time : now) + 1 + random(20)
    print now, "0h hrtimer_expire_entry 1", nsec(now)
    print ++now, "0h waking loop 5/9"
    print now, "0h hrtimer_expire_exit 1"
    print ++now, 0, "switch idle 0 R loop 5/9"
}

function work(    naps, most) {
    most = random(12) ? period / 8 : 2 * period
    for (naps = random(3); naps > 0; naps--) {
        now += 1 + random(period / 16)
        sleep_until(now + 5 + random(most), has_absolute_naps && random(2) ? "ABS" : "REL", 1)
    }
    now += 1 + random(most)
}

BEGIN {
    seed = seed * 7919 + 1
    period = 1000 + random(19000)
    has_absolute_naps = random(2)
    takes_new_phases = random(2)
    print now = 1000000, 0, "switch idle 0 R loop 5/9"
    for (due = now + period; periods-- > 0;) {
        sleep_until(due, "ABS")
        is_steady = is_steady || ++in_a_row >= 4
        work()
        print nsec(due), nsec(now + 1 - due), nsec(period), is_steady >truth
        if ((due += period) > now + 1)
            continue
        in_a_row = 0
        if (takes_new_phases && random(2)) {
            due = now + period + 1 + random(period / 2)
            is_steady = 0
        }
        while (due <= now + 1)
            due += period
    }
    print now, 0, "hrtimer_start 1", nsec(due), nsec(due)
    print ++now, 0, "switch loop 5/9 S idle 0"
}
