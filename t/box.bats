#!/usr/bin/env bats
# tracefilters, the file that holds every program.

load helpers

@test "without a program it lists them all" {
    passes tracefilters
    diff <(sed -n 's/^  \([^ ]*\) .*/\1/p' out | sort) <(for program in $ALL_PROGRAMS; do echo "$program"; done | sort)
    tracefilters --help | diff - out
}

@test "its first argument chooses the program" {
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
