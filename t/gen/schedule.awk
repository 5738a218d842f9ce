# Makes up a sound schedule (see dialect.awk): awk -v seed=1 -v steps=100 -f schedule.awk
# It also takes tasks, cpus, stride (between tids), and exits: how many in 100 leave for good.
# With causes=1 there are moves, nested interrupts, inherited priorities and early wakes too.

# The same numbers in every awk, as rand() would not give.
function random(below) {
    seed = seed * 16807 % 2147483647
    return int(seed / 16) % below
}

function born(i) {
    names[i] = odd[random(odd_count) + 1]
    tids[i] = sprintf("%d/%d", 100 + births++ * stride, random(4) ? 120 : random(100))
    states[i] = "new"
}

function who(i, cpu) { return i ? names[i] " " tids[i] : "swapper/" cpu " 0" }

function event(cpu, text) { printf "%.0f %s %s\n", now += 1 + random(300), cpu, text }

function wake(i, cpu) {
    event(cpu, (states[i] == "new" ? "wakeup_new " : "waking ") who(i))
    if (states[i] != "new" && random(2))
        event(cpu, "wakeup " who(i))
    states[i] = "ready"
}

function wake_from_afar(i, cpu,    by) {
    by = cpu substr("hs", random(4) + 1, 1)
    event(by, "waking " who(i) " " random(cpus))
    if (random(2))
        event(by, "migrate_task " who(i) " " random(cpus))
    if (random(2))
        event(random(cpus), "wakeup " who(i) " " random(cpus))
    states[i] = "ready"
}

function disturb(i, cpu,    choice) {
    choice = random(12)
    if (choice == 0)
        event(cpu, "irq_handler_entry " (random(2) ? "timer" : "PCIe~PME"))
    else if (choice <= 2)
        event(cpu, "irq_handler_exit")
    else if (choice <= 4)
        event(cpu, (choice == 3 ? "softirq_entry " : "softirq_exit ") random(10))
    else if (choice <= 6 && states[i] == "ready")
        event(cpu, "migrate_task " who(i) " " random(cpus))
    else if (choice <= 9 && states[i] == "asleep")
        wake_from_afar(i, cpu)
    else if (choice == 10 && states[i] == "running") {
        event(cpu, "waking " who(i))
        early[i] = 1
    } else if (choice == 11 && states[i] != "new")
        event(cpu, "pi_setprio " who(i) " " random(140))
}

function hand_over(cpu, to,    from, leaving) {
    from = running[cpu]
    leaving = !from ? "R" : random(100) < exits ? "Z" : leavings[random(5) + 1]
    if (from)
        event(cpu, "stat_runtime " who(from) " " random(4000000))
    if (to)
        event(cpu, "other " who(to) " " random(4000000))
    event(cpu, "switch " who(from, cpu) " " leaving " " who(to, cpu))
    states[from] = leaving ~ /R/ || early[from] ? "ready" : "asleep"
    early[from] = 0
    if (leaving == "Z")
        born(from)
    states[running[cpu] = to] = "running"
}

BEGIN {
    seed = seed * 7919 + 1
    tasks = tasks ? tasks : 12
    cpus = cpus ? cpus : 4
    stride = stride ? stride : 1
    exits = exits == "" ? 2 : exits
    now = 1000000
    odd_count = split("worker kworker/0:1 Web~Content a~==>~b x~pid=1 pool~[7] =1+1 a,\"b\" " \
        "q-5~[2]~2.5: p:3~[99]~R sched_switch:~ a\\b #c rt-audio make cc1", odd, " ")
    split("R R+ S S D", leavings, " ")
    for (i = 1; i <= tasks; i++)
        born(i)
    for (step = 0; step < steps; step++) {
        i = random(tasks) + 1
        cpu = random(cpus)
        if (causes)
            disturb(random(tasks) + 1, random(cpus))
        if (states[i] == "new" || states[i] == "asleep")
            wake(i, cpu)
        if (states[i] == "ready" && random(4))
            hand_over(cpu, i)
        else if (running[cpu] && random(2))
            hand_over(cpu, 0)
    }
}
