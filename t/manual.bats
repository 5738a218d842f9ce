#!/usr/bin/env bats
# The examples of the programs' pages and of the README, run as printed.

load helpers

@test "the examples of each program's page work on the samples" {
    for program in $PROGRAMS; do
        mkdir "$SCRATCH/$program" && cd "$SCRATCH/$program"
        cp -r "$DATA"/. .
        sed -n '/^\.Sh EXAMPLES/,/^\.Sh/p' "$ROOT/bin/$program.1" | displays >example.sh
        grep -q "$program" example.sh
        exits 0 sh -e example.sh
        [ -s out ] || { [ "$program" = pika-expand ] && [ -s expanded.log ]; }
        # ft2csv's counters aside, only the log that is meant to be cut short draws a message, and the
        # outliers of a real kstats log.
        sed -i '/^pika-expand: crashed.log:[0-9]*: the file is cut short/d; /^kstats-sort: .* ms of outliers/d' err
        never_says '^[a-z0-9-]+: '
    done
}

@test "the README's examples print what it shows" {
    cp -r "$DATA"/. .
    sed -n 's/^    //; T; /^\$ /,/^\.\.\.$/p' "$ROOT/README" |
        awk '/^\$ / { n++; file = "example" n; sub(/^\$ /, "") }
            $0 != "..." { print >file } file !~ /shown/ && !/(\||&&)$/ { file = "shown" n }'
    for program in $ALL_PROGRAMS; do grep -qw -- "$program" "$ROOT/README"; done
    for example in example*; do
        shown=shown${example#example}
        passes sh "$example"
        head -n "$(wc -l <"$shown")" out | diff -u "$shown" -
    done
}
