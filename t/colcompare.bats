#!/usr/bin/env bats

load helpers

# runs 'OLD VALUES' 'NEW VALUES': a value may be COUNTxVALUE.
runs() {
    expand() { echo x && xargs -n 1 <<<"$1" | awk -Fx '{ for (i = NF > 1 ? $1 : 1; i > 0; i--) print $NF }'; }
    expand "$1" >old
    expand "$2" >new
}
compare() { colcompare --csv --no-header "$@" x old new; }
verdict() { compare "$@" 2>/dev/null | cut -d, -f6; }

@test "the table has both counts, both figures, the change and the verdict" {
    runs '10 30' 50
    exits 3 colcompare --csv --stat sum x old new
    prints old_count,new_count,old,new,change_percent,verdict 2,1,40,50,25,worse
}

@test "the report puts the worse first, and a table is sorted" {
    lines g,x a,10 b,10 c,10 d,10 >old
    lines g,x a,10 b,5 c,20 e,1 >new
    exits 3 colcompare --by g --stat max x old new
    prints 'g  old_count  new_count  old  new  change_percent  verdict' \
        'c          1          1   10   20             100  worse' \
        'a          1          1   10   10               0  same' \
        'b          1          1   10    5             -50  better' \
        'd          1          0   10                       gone' \
        'e          0          1         1                  new'
    says 'gone.*"d"'
    exits 3 compare --by g --stat max
    columns 1 a b c d e
}

@test "the limit is 10% by default, and must be passed, exactly" {
    runs 100 110
    [ "$(verdict --stat max)" = same ]
    runs 100 110.001
    [ "$(verdict --stat max)" = worse ]
    runs '10x3 20x3.5' '10x3 20x4'
    [ "$(verdict)" = same ]
}

@test "a tolerance is a share or an amount in the scaled unit, and of both the larger" {
    runs 100 120
    [ "$(verdict --stat max --tolerance 20%)" = same ]
    [ "$(verdict --stat max --tolerance 19)" = worse ]
    [ "$(verdict --stat max --tolerance 19 --tolerance 25%)" = same ]
    [ "$(verdict --stat max --tolerance 5% --tolerance 2 --scale 0.1)" = same ]
    runs 100 105
    [ "$(verdict --stat max --tolerance 4)" = worse ]
}

@test "a negative figure has a tolerance of its size, and from 0 there is no percentage" {
    runs -100 -95
    passes compare --stat max
    prints 1,1,-100,-95,5,same
    runs 0 1
    exits 3 compare --stat min
    prints 1,1,0,1,,worse
}

@test "a rise in the mean must reach three standard errors" {
    # Each side has a variance of 100/9 in ten values, so three errors are 4.47.
    runs '2x5 6x10 2x15' '2x9.5 6x14.5 2x19.5'
    [ "$(verdict)" = worse ]
    runs '2x5 6x10 2x15' '2x9.4 6x14.4 2x19.4'
    warns 'unsure of a rise.*"x", by 4.4' compare
    columns 6 unsure
}

@test "the variance of each run counts in the standard error" {
    # One side has a variance of 100/9 in ten values, so three errors are 3.16.
    runs '2x5 6x10 2x15' 40x13.1
    [ "$(verdict)" = unsure ]
    runs '2x5 6x10 2x15' 40x13.2
    [ "$(verdict)" = worse ]
    runs 40x10 '2x8.1 6x13.1 2x18.1'
    [ "$(verdict)" = unsure ]
}

@test "the count of each run counts in the test of a percentile" {
    # With none of 20 above, 63 of 200 give 2.97 standard errors, and 64 give 3.004.
    runs 20x10 '137x10 63x20'
    [ "$(verdict --stat p90)" = unsure ]
    runs 20x10 '136x10 64x20'
    [ "$(verdict --stat p90)" = worse ]
}

@test "values that rose within the tolerance do not make a percentile's rise clear" {
    runs 50x10 '20x10 24x10.5 6x20'
    [ "$(verdict --stat p90)" = unsure ]
}

@test "a rise in a percentile must put clearly more values above the limit" {
    # With none of 50 above, 8 of 50 give 2.95 standard errors, and 9 give 3.14.
    runs 50x10 '42x10 8x20'
    [ "$(verdict --stat p90)" = unsure ]
    runs 50x10 '41x10 9x20'
    [ "$(verdict --stat p90)" = worse ]
}

@test "fewer than ten values on a side cannot be judged, and the warning says what can" {
    runs 9x1 10x100
    warns '10 values.*--stat sum or max' compare
    columns 6 unsure
    runs 10x1 9x100
    [ "$(verdict)" = unsure ]
    runs 10x1 10x100
    exits 3 compare
    runs 1 '1 1'
    exits 3 compare --stat count
}

@test "the warning names the largest unsure rise, and an unsure fall is none" {
    { lines g,x a,1 b,1 && seq 10 | sed 's/^/z,/'; } >old
    sed 's/a,1/a,5/; s/b,1/b,9/' old >new
    warns 'groups: 2; the largest: "b", by 8' compare --by g
    passes colcompare --by g x new old
}

@test "worse is status 3 under --strict too, and any other warning is then status 1" {
    lines g,x a,1 b,1 >old
    lines g,x a,5 >new
    exits 3 compare --strict --by g --stat max
    lines g,x a,1 >new
    fails gone compare --strict --by g --stat max
}

@test "runs with no group in common, or with no values, are status 1" {
    lines g,x a,1 >old
    lines g,x b,1 >new
    fails 'no group in common' compare --by g
    lines g,x >new
    fails 'no values' compare
}

@test "a run that cannot be read whole gives no verdict" {
    runs 1 5
    fails 'absent: No such' colcompare x old absent
    prints
    to_full() { "$@" >/dev/full; }
    fails 'No space' to_full compare --stat max
}

@test "either file may be standard input" {
    runs 1 5
    exits 3 colcompare --stat max x old - <new
    passes colcompare --stat max x - old <new
}

@test "options that do not fit are usage errors" {
    misused 'two files' colcompare x old
    misused 'two files' colcompare x - -
    misused 'stat takes' colcompare --stat stddev x old new
    misused 'stat takes' colcompare --stat mean,max x old new
    for bad in -1 abc 5%%; do misused 'tolerance takes' colcompare --tolerance $bad x old new; done
}

@test "swapping the runs mirrors every verdict" {
    for run in 1 2; do
        awk -v seed=$run 'BEGIN { print "g,x"; for (g = 0; g < 60; g++) for (i = g % 7 == seed ? 0 : 4 + g; i > 0; i--)
            print g "," int((seed2 = (seed2 + seed) * 16807 % 2147483647) % 100 + (g % 3 == seed ? g : 0)) }' >run$run
    done
    for stat in mean p50 p90 max sum; do
        colcompare --csv --no-header --by g --stat $stat x run1 run2 2>/dev/null | cut -d, -f1-5,7 >one
        colcompare --csv --no-header --by g --stat $stat x run2 run1 2>/dev/null | awk -F, -v OFS=, '
            BEGIN { split("worse better better worse gone new new gone same same unsure unsure", pairs, " ")
                for (i = 1; i < 12; i += 2) mirror[pairs[i]] = pairs[i + 1] }
            { print $1, $3, $2, $5, $4, mirror[$7] }' | diff one -
        for word in worse better same gone; do grep -q ",$word$" one; done
    done
}
