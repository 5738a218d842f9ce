# Makes up the records (see st-records.c) of periodic tasks, one on each CPU, that are preempted and overrun:
# awk -v seed=1 -v jobs=100 -v tasks=3 -v longest=6000 -v truth=FILE -f jobs.awk
# A job works for up to `longest` microseconds. The file gets the rows that st2csv should write.

function random(n) { return int((seed = seed * 16807 % 2147483647) / 8) % int(n) }
function nsec(usec) { return usec != 0 ? sprintf("%.0f000", usec) : 0 }
function record(type, time, more) { print type, cpu, pid, job, nsec(time), more }

function run_job(    ran, preemptions) {
    # A job that is already due has no release, and goes on where the one before ended.
    if (release > now) {
        if (job > 2)
            record(6, now)
        record(3, release, nsec(release + period))
        record(5, now = release + 1 + random(50))
    }
    for (preemptions = 0; random(3) == 0; preemptions++) {
        now += work = 1 + random(longest / 8)
        ran += work
        record(6, now)
        record(5, now += 1 + random(500))
    }
    now += work = 1 + random(longest)
    record(7, now, nsec(2 * (ran += work)))
    if (truth)
        print nsec(release) "," nsec(release + period) "," nsec(now - release) "," nsec(now - release - period) "," nsec(ran) "," \
            preemptions ",0," (now <= release + period ? "met" : "missed") ",0," job "," nsec(period) "," pid ",rtspin" >truth
}

BEGIN {
    seed = seed * 7919 + 1
    for (cpu = 0; cpu < tasks; cpu++) {
        period = 10000 + 2500 * cpu
        print 1, cpu, pid = 101 + cpu, 0, "rtspin"
        print 2, cpu, pid, 0, nsec(period)
        now = 0
        release = 1000000
        for (job = 2; job < jobs + 2; job++) {
            run_job()
            release += period
        }
    }
}
