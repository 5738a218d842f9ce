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

@test "a rise in the mean must reach three errors by each run's variance and by the pooled one" {
    judged() { runs "$@" && verdict --tolerance 1; }
    # A rise of 3.04: by their own variances three errors are 4.5, and by the pooled one 2.1.
    [ "$(judged '1x0 8x11.2 1x20' '220x11.9 180x16.57')" = unsure ]
    # A rise of 2: by their own variances three errors are 0.6, and by the pooled one 5.7.
    [ "$(judged 10x10 '900x10 100x30')" = unsure ]
    [ "$(judged 100x10 '900x10 100x30')" = worse ]
}

@test "more values past the limit than chance allows are a clear rise" {
    # With none of 50 above, 7 of 50 have a chance of 0.0062, and 8 of 0.0029.
    runs 50x10 '43x10 7x20'
    [ "$(verdict --stat p90)" = unsure ]
    runs 50x10 '42x10 8x20'
    [ "$(verdict --stat p90)" = worse ]
    # One outlier swells the variance, but does not hide that all the others rose.
    runs 20x100 '20x1000 100000'
    [ "$(verdict)" = worse ]
}

@test "a chance of exactly 0.003 is rare enough" {
    runs 9970x10 '29x10 20'
    [ "$(verdict --stat p100)" = worse ]
    runs 9969x10 '29x10 20'
    [ "$(verdict --stat p100)" = unsure ]
}

@test "counts of any size are judged at once" {
    judged() {
        lines x,n 1,"$1" 2,"$1" >old
        lines x,n 1,$(($1 - $2)) 2,$(($1 + $2)) >new
        verdict --weight n --stat p50
    }
    # The new run needs 2.75 times the root of $1 more.
    [ "$(judged 100000000 27000)" = unsure ]
    [ "$(judged 100000000 28000)" = worse ]
    [ "$(judged 10000000000000000 274000000)" = unsure ]
    [ "$(judged 10000000000000000 276000000)" = worse ]
}

@test "a figure over ten times the old maximum is clear, unless the old run is small" {
    runs 20x10 '31x10 9x101'
    [ "$(verdict --stat p100)" = worse ]
    for pair in '20x10:31x10 9x100' '20x10:31x10 10x101' '20x0:31x0 9x101'; do
        runs "${pair%:*}" "${pair#*:}"
        [ "$(verdict --stat p100)" = unsure ]
    done
}

@test "ten times the old maximum is not clear if the old run may well have missed the tail" {
    # That the highest five values are all new has a chance of 0.030, and the highest six of 0.015.
    runs '1 120x10' '116x10 4x11 9000'
    [ "$(verdict --stat p100)" = unsure ]
    runs '1 120x10' '115x10 5x11 9000'
    [ "$(verdict --stat p100)" = worse ]
}

@test "a steady run needs as many values past its maximum as any" {
for pair in '5 120x10:118x10 3x11 9000' '5 120x10:118x10 2x11 9000'; do
        runs "${pair%:*}" "${pair#*:}"
        [ "$(verdict --stat p100)" = unsure ]
    done
}

@test "values that rose within the tolerance do not make a percentile's rise clear" {
    runs 50x10 '20x10 24x10.5 6x20'
    [ "$(verdict --stat p90)" = unsure ]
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
    misused 'stat takes' colcompare --stat mean,most x old new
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

@test "the report puts the largest change first among the worse" {
    lines g,x a,10 b,1000 c,0 d,10 e,10 >old
    lines g,x a,20 b,1500 c,1 d,10 e,90 >new
    exits 3 colcompare --no-header --by g --stat max x old new
    [ "$(cut -c1 out | xargs)" = 'c e a b d' ]
    exits 3 colcompare --no-header --by g --limit 15 x new
    [ "$(cut -c1 out | xargs)" = 'b e a c d' ]
}

@test "--limit holds the maximum to a deadline, exactly" {
    seq 12 >table
    exits 3 colcompare --csv --limit 11.999 1 table
    prints count,value,limit,verdict 12,12,11.999,worse
    passes colcompare --csv --no-header --limit 12 1 <table
    prints 12,12,12,within
}

@test "--limit is in the scaled unit, for each group and any figure" {
    lines g,x a,1000 a,3000 b,2500 |
        exits 3 colcompare --csv --by g --stat mean --scale 1e-3 --limit 2 x -
    prints g,count,value,limit,verdict a,2,2,2,within b,1,2.5,2,worse
}

@test "--limit does not pass a table with no values" {
    lines x | fails 'no value to hold' colcompare --limit 10 x -
    lines | fails 'no value to hold' colcompare --limit 10 x -
}

@test "--limit takes a number, and no tolerance" {
    misused 'limit takes' colcompare --limit 10ms x -
    misused 'do not go together' colcompare --limit 10 --tolerance 1 x -
}

@test "with --lower-is-worse the limit is the old figure less the tolerance" {
    runs 1000 900
    [ "$(verdict --lower-is-worse --stat max)" = same ]
    runs 1000 899
    exits 3 compare --lower-is-worse --stat max
    prints 1,1,1000,899,-10.1,worse
    runs 899 1000
    [ "$(verdict --lower-is-worse --stat max)" = better ]
    runs 5x1000 5x1
    warns 'unsure of a fall.*by 999' compare --lower-is-worse
}

@test "with --lower-is-worse, --limit is a floor under the minimum" {
    lines 99 200 | exits 3 colcompare --csv --no-header --lower-is-worse --limit 100 1
    prints 2,99,100,worse
    lines 100 200 | passes colcompare --lower-is-worse --limit 100 1
}

@test "--weight compares the values of two histograms" {
    lines '# Histogram' '000010 000090' '000033 000010' '000078 000000' >old
    lines '# Histogram' '000010 000090' '000033 000000' '000078 000001' >new
    exits 3 colcompare --csv --no-header --stat max --weight 2 1 old new
    prints 100,91,33,78,136.364,worse
}

@test "a histogram without --weight gets no verdict" {
    lines '# Histogram' '1 5' >old
    fails 'old: .*--weight' colcompare --stat max 1 old old
    prints
}

@test "values that the new histogram left out keep the gate from passing" {
    lines '# Histogram' '1 5' '# Histogram Overflows: 00000' >whole
    lines '# Histogram' '1 5' '# Histogram Overflows: 00002' >short
    fails 'short: not all of its values' colcompare --stat max --weight 2 1 whole short
    fails 'short: not all of its values' colcompare --limit 9 --weight 2 1 short
    warns 'short:3: .*overflow' colcompare --stat max --weight 2 1 short whole
}

@test "a row that was passed over in either run keeps the gate from passing" {
    for row in 9000ms nan -inf 1,2; do
        runs '1 2' "1 2 $row"
        fails 'new: not all of its values' compare --stat max
        fails 'new: not all of its values' colcompare --stat max x new old
    done
}

@test "a first row that was taken for a title keeps the gate from passing, and a real title does not" {
    lines 'a 9000 and more' 'b 1' 'c 2' | fails 'not all of its values' colcompare --limit 9 2
    lines nan 1 2 | fails 'not all of its values' colcompare --limit 9 1
    lines 'Run 9000 of today' 'g x' 'b 1' 'c 2' | warns 'a line above' colcompare --limit 9 2
}

@test "NA and - are warnings, and let the gate pass" {
    runs '1 2' '1 NA - NA 2'
    warns 'new:3: .*no value .3 times' compare --stat max
}

@test "worse is status 3 even if a row was passed over" {
    runs 1 '5 9000ms'
    exits 3 compare --stat max
    says 9000ms
}

@test "groups with no value in either run are named, in a warning if they are the most" {
    lines g,x a,1 a,1 a,1 a, b, | tee old >new
    warns 'no value in column "x".*1: "b"' compare --strict --by g --stat max
    echo c, >>old
    fails '2: "b", "c"' compare --strict --by g --stat max
}

@test "the verdicts are those of a slow computation, at unequal counts and variances" {
    for seed in 1 2; do
        awk -v seed=$seed 'function below(n) { return (seed = seed * 16807 % 2147483647) % n }
            BEGIN { for (g = 0; g < 300; g++) { base = 1000 + below(900); spread = 10 + below(base / 2) * below(3); odd = below(6)
                for (i = 8 + below(10 ^ (1 + below(2))); i > 0; i--)
                    printf "%d,%.3f\n", g, (base + below(spread * 997) / 997) * (below(12) ? 1 : odd == 0 ? 300 : odd == 1 ? 0.003 : 1) } }' |
            sort -t, -k2,2n >run$seed
    done
    for sign in 1 -1; do
        for stat in mean p50 p2 p98; do
            awk -v stat=$stat -v sign=$sign -f "$ROOT/t/gen/verdicts.awk" run1 run2 | sort >slow
            [ $sign = 1 ] || lower=--lower-is-worse
            exits 3 colcompare --csv --no-header --by 1 --stat $stat ${lower:+"$lower"} 2 run1 run2
            cut -d, -f1,7 out | sort | diff slow -
            for word in worse better same unsure; do grep -q ",$word$" slow; done
        done
    done
    [ "$(sort -u ways | xargs)" = 'errors fisher tenfold' ]
}

# bats test_tags=slow
@test "of two draws from the same real delays, at most 2% are called worse" {
    sched-timeline --no-header --state delayed "$DATA/arm.dat" | cut -f2 >delays
    draws() { awk -v groups=400 -v count="$1" -v seed="$2" -f "$ROOT/t/gen/draws.awk" delays; }
    for sizes in 10:10 10:20 10:300 300:10 30:60 100:100 100:200; do
        draws "${sizes%:*}" 1 >old
        draws "${sizes#*:}" 2 >new
        for stat in mean p50 p99; do
            compare --by g --stat $stat >out 2>err || [ $? = 3 ]
            [ "$(wc -l <out)" = 400 ]
            echo "$sizes $stat: $(grep -c worse out)"
            [ "$(grep -c worse out)" -le 8 ]
        done
    done
}

@test "--sample cuts the larger run of each group to the other's count" {
    { echo g,x && seq -f a,%g 3 && seq -f b,%g 90 && seq -f c,%g 7; } >old
    { echo g,x && seq -f a,%g 50 && seq -f b,%g 4; } >new
    exits 3 compare --by g --stat max --sample
    columns 1-3 a,3,3 b,4,4 c,7,0
    columns 5 "$(colstats --csv --no-header --by g --stats max --sample 3 x new | sed -n '1s/a,//p')" 4 ''
}

@test "a maximum that changed between unequal counts gets a message, which is no warning" {
    runs 5x9 '1 2'
    warns 'over twice.*--sample' compare --strict --stat max
    passes compare --stat sum
    runs 4x9 '1 2'
    passes compare --stat max
}

@test "--sample goes with no limit, weight or count" {
    for option in --limit=1 --weight=n --stat=count; do misused 'sample does not go' colcompare --sample $option x old new; done
}

@test "a message names a group of several columns by all its labels" {
    { echo g,h,v && seq 20 | sed 's/^/a,x,/'; } >after
    { cat after && seq 20 | sed 's/^/b,y,/'; } >before
    colcompare --by g,h v before after >out 2>err || true
    says '"b,y"'
}

# hundreds N ...: writes each file N, with 51 values from 100 N on.
hundreds() { for run; do { echo v && seq $((run * 100)) $((run * 100 + 50)); } >"$run"; done; }

@test "several figures give a row each, so that one cannot hide another" {
    { echo v && yes 10 | head -n 999 && echo 60000; } >old
    { echo v && yes 70 | head -n 1000; } >new
    exits 3 colcompare --csv --stat mean,p50 v old new
    columns 6,7 verdict,stat same,mean worse,p50
    exits 3 colcompare --csv --stat p50,max --limit 20 v old
    columns 4,5 verdict,stat within,p50 worse,max
}

@test "against several baselines a verdict needs them all, and the row shows the nearest" {
    hundreds 1 2 3 4
    for case in '3 325,worse 1 2 3 4' '0 225,better 2 3 4 1' '0 425,same 1 2 4 4' '0 225,unsure 1 2 4 3' '0 425,unsure 4 2 1 3'; do
        read -ra words <<<"$case"
        exits "${words[0]}" colcompare --csv --no-header v "${words[@]:2}"
        columns 3,6 "${words[1]}"
    done
    says 'unsure of a rise'
    exits 3 colcompare --sample --stat max v 1 2 3 4
}

@test "a group is gone only if every baseline has it" {
    lines g,v a,1 b,1 c,1 >first
    lines g,v a,1 b,1 d,5 >second
    lines g,v a,1 d,5 >new
    warns 'gone.*once: "b"' colcompare --csv --no-header --by g --stat max v first second new
    columns 1,7 a,same b,gone d,same
}

@test "under --limit several files are one table" {
    hundreds 1 2
    exits 3 colcompare --csv --no-header --limit 200 v 2 1
    prints 102,250,200,worse
}

@test "an amount may be a time, whatever the scale, if the column has a unit" {
    lines t_usec,t_nsec,t 10000,10000000,1 >table
    for column in t_usec T_NSEC; do
        passes colcompare --limit 10ms --scale 2 $column table
        exits 3 colcompare --limit 9999us --scale 1e-3 $column table
    done
    lines t_usec 12000 >new
    passes colcompare --stat max --tolerance 2ms t_usec table new
    exits 3 colcompare --stat max --tolerance 1.9ms t_usec table new
    misused '_nsec or _usec' colcompare --limit 10ms t table
}

@test "a column that is mostly empty is a warning" {
    lines a,v x,1 x, x, | fails 'most cells.*empty' colcompare --strict --limit 5 v
    lines a,v x,1 x, | passes colcompare --strict --limit 5 v
}
