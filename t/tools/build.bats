#!/usr/bin/env bats
# Building, installing and packing, each in a copy of the source. These need git, gcc and zig.

load ../helpers

unset MAKEFLAGS MAKELEVEL MFLAGS
VERSION=$(sed -n 's/^VERSION = //p' "$ROOT/Makefile")

# copy FOLDER: the sources, with nothing built and no .git.
copy() {
    mkdir "$1"
    (cd "$ROOT" && tar -cf - .gitignore Makefile README t common bin/*/ bin/*.[ch17]) | tar -xf - -C "$1"
}

# works FOLDER: the programs there answer a real question.
works() {
    "$1/sched-timeline" --state delayed "$DATA/ftrace.txt" |
        passes "$1/colstats" --csv --no-header duration_nsec
    columns 1,9 454,329845000
    passes "$1/ft2csv" --version
    prints "ft2csv (tracefilters) $VERSION"
}

# A PATH of only what make needs, less the compilers.
bare_path() {
    mkdir bare
    for tool in make sh cat mkdir as ld "$@"; do ln -s "$(command -v "$tool")" bare; done
    echo "$PWD/bare"
}

@test "make leaves small, static, stripped programs, and nothing for git to see" {
    copy source
    git -C source init -q
    git -C source add .
    passes make -s -j4 -C source all box
    [ -z "$(git -C source ls-files --others --modified --exclude-standard)" ]
    for program in $ALL_PROGRAMS tracefilters; do
        readelf -lS "source/bin/$program" >out
        grep -q LOAD out
        if grep -E 'INTERP|DYNAMIC|symtab' out; then false; fi
    done
    [ "$(uname -m)" != x86_64 ] || is_small source/bin/tracefilters
}

@test "make install fills DESTDIR and PREFIX from a git archive, and uninstall empties them" {
    copy clone
    git -C clone init -q
    git -C clone add .
    git -C clone archive --prefix=source/ "$(git -C clone write-tree)" | tar -xf -
    passes make -s -j4 -C source install DESTDIR="$PWD/a root" PREFIX=/opt/tf
    mv source elsewhere
    works 'a root/opt/tf/bin'
    for program in $ALL_PROGRAMS; do cmp "a root/opt/tf/share/man/man1/$program.1" "$ROOT/bin/$program.1"; done
    for page in tracefilters.7 sched-trace.7; do cmp "a root/opt/tf/share/man/man7/$page" "$ROOT/bin/$page"; done
    passes make -s -C elsewhere uninstall DESTDIR="$PWD/a root" PREFIX=/opt/tf
    [ -z "$(find 'a root' -type f)" ]
}

@test "without musl, make uses cc and says so" {
    copy source
    PATH=$(bare_path cc) passes make -s -j4 -C source
    grep -q 'musl-gcc was not found' out
    works source/bin
}

@test "CC, CROSS_COMPILE and the flags are honoured, as arguments or from the environment" {
    copy source
    make -n V=1 -C source CROSS_COMPILE=arm-linux- CPPFLAGS=-DX CFLAGS=-Os LDFLAGS=-Lx >out
    grep -q '^arm-linux-gcc -std=c11 .* -DX -Os .* -c ' out
    grep -q '^arm-linux-gcc -Os -static .* -Lx -o bin/ft2csv ' out
    CC='my-cc --sysroot=/x' CFLAGS=-O1 make -n V=1 -C source CROSS_COMPILE=arm-linux- >out
    grep -q '^my-cc --sysroot=/x -O1 .* -o bin/ft2csv ' out
}

@test "a changed header or flag rebuilds, and nothing else does" {
    copy source
    builds() { make -C source bin/kstats-sort "$@" | sed -n 's/^CC  *//p' | sort; }
    builds CFLAGS=-O0 >all
    [ -s all ]
    [ -z "$(builds CFLAGS=-O0)" ]
    touch source/bin/kstats/kstats.h
    diff <(builds CFLAGS=-O0) <(cd source && grep -l '"bin/kstats/kstats.h"' bin/*.c bin/*/*.c | sort)
    builds CFLAGS=-O1 | diff all -
}

@test "make prints a short line for each file, and V=1 the commands" {
    copy source
    passes make --no-print-directory -C source bin/kstats-sort CFLAGS=-O0
    grep -x 'LINK bin/kstats-sort' out
    [ "$(wc -L <out)" -lt 40 ]
    touch source/bin/kstats-sort.c
    make -C source bin/kstats-sort CFLAGS=-O0 V=1 | grep -e '-std=c11.* bin/kstats-sort.c'
}

@test "without zig or a TARGET, make dist says what to do" {
    copy source
    PATH=$(bare_path) exits 2 make -s -C source dist TARGET=x86_64-linux-musl
    says 'zig was not found; install it'
    exits 2 make -s -C source dist
    says 'TARGET=TRIPLE, one of x86_64-linux-musl'
}

@test "make demo opens with a missed deadline that is found, and then explained" {
    passes make -s -C "$ROOT" demo
    [ "$(sed -n 's/^\$ \([^ ]*\).*/\1/p' out | head -n 2 | xargs)" = 'sched-cycles sched-chain' ]
    [ "$(grep -c $'\tcontrol$' out)" = 1 ]
    grep -A 1 '^control.* took ' out | grep 'hog.*inversion'
}

@test "common/ is under a tenth of the source" {
    [ "$(cat "$ROOT"/common/* | wc -l)" -lt $(($(find "$ROOT"/{bin,common} -name '*.[ch]' -exec cat {} + | wc -l) / 10)) ]
}

# Each line of ./uses is a file and one that it includes or calls, without their suffixes.
list_uses() {
    copy source
    make -s -j4 -C source CFLAGS=-O0
    (cd source && grep -H '^#include "' common/* bin/*.c bin/*/*.[ch] bin/*/*/*.[ch]) | sed 's/\.[ch]:#include "/ /; s/\.h"//' >uses
    (cd source/build/native/obj && nm -A -g common/*.o bin/*.o bin/*/*.o bin/*/*/*.o) | sed 's/\.o:[0-9a-f]*//' |
        awk '$2 == "U" { users[++count] = $1; wanted[count] = $3; next } { home[$3] = $1 }
            END { for (i = 1; i <= count; i++) if (wanted[i] in home) print users[i], home[wanted[i]] }' >calls
    grep -qx 'bin/sched/pass bin/sched/timeline' calls
    cat calls >>uses
}

@test "includes and calls run one way, with no circle, and only between the families that may" {
    list_uses
    tsort uses >/dev/null
    lines record:trace sched:trace blame:sched blame:trace cycle:blame cycle:sched catch:sched catch:trace stats:table series:table plot:table >allowed
    grep '^[a-z]*/[a-z]*/\|^common' uses | sed 's,bin/,,g; s,/[^ ]*,,g' | awk '$1 != $2 && $2 != "common" { print $1 ":" $2 }' | sort -u >out
    sort allowed | diff - out
}

@test "a tracepoint's class does not follow from its place in the enum" {
    copy source
    # The first kind goes last, and the last tracepoint first.
    sed -i '/^    EVENT_SWITCH,/d; /^    EVENT_SOFT_EXIT,/d; s/^    EVENT_KINDS,/    EVENT_SWITCH,\n&/; s/^    EVENT_CHARGE,/    EVENT_SOFT_EXIT,\n&/' source/bin/trace/event.h
    exits 1 cmp -s source/bin/trace/event.h "$ROOT/bin/trace/event.h"
    make -s -j4 -C source CFLAGS=-O0 bin/sched-blame build/native/unit/pages
    schedule seed=2 steps=300 causes=1 >events
    dialect perf <events >text
    perf-data <events >perf.data
    source/build/native/unit/pages "$DATA/pages" >pages.data
    for file in text perf.data pages.data "$DATA/arm.dat"; do
        exits 0 source/bin/sched-blame --over 0 --tsv "$file"
        [ "$(wc -l <out)" -gt 50 ]
        sched-blame --over 0 --tsv "$file" 2>/dev/null | cmp - out
    done
}

@test "a new row survives the queue, though its tid and its priority follow no name" {
    copy source
    sed -i 's/^    EVENT_KINDS,/    EVENT_NEW,\n&/' source/bin/trace/event.h
    sed -i 's/^    \[EVENT_LOSS\] =/[EVENT_NEW] = TRACEPOINT("sched", "sched_new", 0, SCHEDULING, FIELD("pid", 0, TID, switched.prev.tid),\
        FIELD("prio", 0, PRIO, switched.next.prio), TASK_FIELDS("child_", 0, 0, switched.next), FIELD("comm", 0, COMM, switched.prev.name)),\n&/' \
        source/bin/trace/tracepoints.h
    make -s -j4 -C source CFLAGS=-O0 build/native/unit/rows
    passes source/build/native/unit/rows queued
    grep 'sched_new: pid=210 prio=211 child_comm=efgh child_pid=213 comm=ghij$' out
}

@test "only the pass looks inside the timeline" {
    (cd "$ROOT" && grep -rlE 'timeline(\.|->)(cpus|roster|listener)' bin --include='*.[ch]') | sed 's/\.[ch]$//' | sort -u >out
    prints bin/sched/pass bin/sched/timeline
}
