#!/usr/bin/env bats
# tracefilters, the file that holds every program.

load helpers

@test "without a program it lists them all" {
    passes tracefilters
    diff <(sed -n 's/^  \([a-z][^ ]*\) .*/\1/p' out | sort) <(for program in $ALL_PROGRAMS; do echo "$program"; done | sort)
    tracefilters --help | diff - out
}

@test "the box's first argument chooses the program" {
    for program in $ALL_PROGRAMS; do
        passes tracefilters "$program" --version
        "$program" --version | diff - out
    done
    lines x 4 | passes tracefilters colstats --csv --stats max x
    prints max 4
}

@test "the name that it is called by chooses the program" {
    [ "$(head -c 2 "$(command -v tracefilters)")" != '#!' ] || skip 'an emulator is called by its own name'
    ln -s "$(command -v tracefilters)" colstats
    lines x 4 | passes ./colstats --csv --stats max x
    prints max 4
}

@test "an unknown program is a usage error" {
    misused 'no program "nonsense"; see tracefilters --help' tracefilters nonsense
    passes tracefilters --version
    prints "tracefilters $(sed -n 's/^VERSION = //p' "$ROOT/Makefile")"
}

@test "--list prints the programs' names alone" {
    passes tracefilters --list
    [ "$(sort out | xargs)" = "$(xargs -n 1 <<<"$ALL_PROGRAMS" | sort | xargs)" ]
}

@test "--install makes a link for each program, and can be run again" {
    [ "$(head -c 2 "$(command -v tracefilters)")" != '#!' ] || skip 'an emulator is called by its own name'
    cp "$(command -v tracefilters)" box
    passes ./box --install links
    passes ./box --install links/
    for program in $ALL_PROGRAMS; do [ "links/$program" -ef box ]; done
    lines x 4 | passes links/colstats --csv --stats max x
    prints max 4
    passes tracefilters --install found
    [ found/colstats -ef "$(command -v tracefilters)" ]
}

@test "--install replaces no file, and needs a folder that it can make" {
    mkdir links
    echo mine >links/colstats
    fails 'links/colstats: File exists' tracefilters --install links
    [ "$(cat links/colstats)" = mine ]
    [ -L links/ft2csv ]
    fails 'absent/links: No such' tracefilters --install absent/links
    misused 'one folder' tracefilters --install
}
