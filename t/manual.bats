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

# prints_as_shown: standard input has commands after "$ ", each followed by the start of its output.
prints_as_shown() {
    rm -rf example* shown* incident-*
    awk '/^\$ / { n++; file = "example" n; sub(/^\$ /, "") }
        !/^(\\&)?\.\.\.$/ { print >file } file !~ /shown/ && !/(\||&&)$/ { file = "shown" n }'
    for example in example*; do
        sh "$example" >out 2>err || [ $? = 3 ]
        never_says .
        head -n "$(wc -l <"shown${example#example}")" out | diff -u "shown${example#example}" -
    done
}

# sessions PAGE: its displays that begin with "$ ".
sessions() { awk '/^\.Ed/ { on = 0 } last ~ /^\.Bd/ && /^\$ / { on = 1 } on; { last = $0 }' "$1" | sed 's/\\e/\\/g'; }

@test "the README's examples print what it shows" {
    cp -r "$DATA"/. .
    for program in $ALL_PROGRAMS; do grep -qw -- "$program" "$ROOT/README"; done
    sed -n 's/^    //; T; /^\$ /,/^\.\.\.$/p' "$ROOT/README" | prints_as_shown
}

@test "the README runs each of the five on a sample" {
    cd "$DATA"
    mapfile -t commands < <(sed -n '/^These five/,/^The others/s/^    \(.*[^ ]\)   .*/\1/p' "$ROOT/README")
    [ "${commands[*]%% *}" = 'ft2csv sched-summary cpuseries kstats-sort pika-expand' ]
    for command in "${commands[@]}"; do sh -c "$command" 2>/dev/null | grep -c . | grep -vx 0; done
}

@test "each program's page, and the guide, shows output that is real" {
    cp -r "$DATA"/. .
    for page in "$ROOT"/bin/*.1 "$ROOT/bin/deadlines.7"; do sessions "$page" | prints_as_shown; done
}

@test "every gate that the README or a page shows fails for a loop that hung" {
    { sed -n 's/^    //; T; /^\$ /,/^\.\.\.$/p' "$ROOT/README" && cat "$ROOT"/bin/*.[17] | displays; } | sed 's/^\$ //' |
        awk '{ text = text $0 "\n" } /(\||&&|\\)$/ || /^cycles(\(| loop.data >base)/ { next }
            text ~ /colcompare/ && text !~ /kstats|before|cyclictest/ { printf "%s", text >"gate" ++n } { text = "" }'
    [ "$(echo gate*)" = 'gate1 gate2 gate3' ]
    # It blocks in its work, or it sleeps on a timer that never fires.
    loops seed=1 periods=20 cpus=1 | sed s/loop/control/ >steady
    cp "$DATA/loop.data" .
    for change in 2d ''; do
        { tac steady | sed "$change" | tac && echo '9000000 0 waking other 7'; } | dialect tracefs >hung
        for gate in gate*; do
            exits 0 sh -e "$gate"
            sed '/baseline-monday/!s/loop\.data/hung/' "$gate" | fails 'still in a cycle|not woken' sh -e
        done
    done
}
