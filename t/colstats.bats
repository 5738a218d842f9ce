#!/usr/bin/env bats

load helpers

values() { lines x "$@" >table; }
stats() { colstats --csv --no-header "$@" x table; }

@test "the summary has the sample's deviation and interpolated percentiles" {
    values 4000 1000 2000
    passes colstats --csv x table
    prints count,min,mean,stddev,p50,p95,p99,p99.9,max 3,1000,2333.333,1527.525,2000,3800,3960,3996,4000
}

@test "the report lines its columns up, and escapes control bytes" {
    lines g,x 'long name,1' 'long name,2' '\x1b\\,100' | passes colstats --by g x
    prints 'g          count  min  mean    stddev  p50   p95   p99  p99.9  max' \
        '\x1b\          1  100   100            100   100   100    100  100' \
        'long name      2    1   1.5  0.707107  1.5  1.95  1.99  1.999    2'
}

@test "one value has no deviation, and equal values have none to speak of" {
    values 7
    passes stats
    prints 1,7,7,,7,7,7,7,7
    { echo x && yes 7 | head -n 1000; } >table
    passes stats
    prints 1000,7,7,0,7,7,7,7,7
}

@test "sorted, reversed and shuffled values give one result" {
    for order in 'seq 0 200000' 'seq 200000 -1 0' 'shuf -i 0-200000'; do
        { echo x && $order; } >table
        passes stats
        prints 200001,0,100000,57735.46,100000,190000,198000,199800,200000
    done
}

@test "whole numbers are exact to 64 bits" {
    values 9223372036854775807 9223372036854775805 9223372036854775804
    passes stats
    columns 2-5 9223372036854775804,9223372036854775805.333,1.52753,9223372036854775805
    values -9223372036854775807 9223372036854775807
    passes stats --scale 10
    columns 2-4 -92233720368547758070,0,130438178253327800000
}

@test "integers, decimals and negatives mix" {
    values 3 -1.5 0 +.25 0.050000000000000003 2.5e-3 1.25E2 -0.0
    passes stats
    columns 1-3,5,9 8,-1.5,15.8503,0.02625,125
}

@test "numbers have three decimals or six digits, rounded half up, and no exponent" {
    for pair in 1000.0005=1000.001 -1000.0005=-1000.001 0.1234565=0.123457 1.5e-20=0.000000000000000000015 \
        999999.9999=1000000 0.99999999999999999999=1 12.500=12.5; do
        values "${pair%=*}"
        passes stats
        columns 2 "${pair#*=}"
    done
}

@test "digits that are lost beside a decimal are a warning" {
    values 1519300491471379322 0.5
    warns 'table:3: .*17 digits' stats
    values 18446744073709551615
    warns '17 digits' stats
}

@test "--scale multiplies exactly" {
    values 1000 2000 4000
    passes stats --scale 1e-6
    prints 3,0.001,0.00233333,0.00152753,0.002,0.0038,0.00396,0.003996,0.004
    for bad in 0 -1 abc 1e-41 1e20 1e 1e99999 0.1234567890123456789012345; do misused 'scale takes' colstats --scale $bad x; done
}

@test "empty cells are left out, and so is a group with no value, which a message names" {
    lines g,x a,1 a, 'b, ' c, | warns '2: "b", "c"' colstats --strict --csv --no-header --by g x
    columns 1,2 a,1
}

@test "other text is a warning with its line, and the good rows are kept" {
    for bad in abc 1e20 1e-41 . 1.2.3 0x10 99999999999999999999 1e-2x; do
        values 1 $bad 3
        warns 'table:3: ' stats
        grep -qF "\"$bad\"" err
        columns 1 2
    done
}

@test "groups of several columns are sorted bytewise, column by column" {
    lines a,b,x ab,a,1 a,z,2 B,z,3 a,z,4 a,bz,5 | passes colstats --csv --by a,b x
    columns 1-3 a,b,count B,z,1 a,bz,1 a,z,2 ab,a,1
}

@test "a column may be a number, and a header then names the groups" {
    lines name,x a,5 | passes colstats --csv --by 1 2
    columns 1-3 name,count,min a,1,5
}

@test "a number in the first row means that there is no header" {
    ft2csv -q CXS "$GSN_EDF" >table
    passes colstats --csv --no-header 3 table
    columns 1 "$(wc -l <table)"
    lines a,1, b,2,7 | exits 0 colstats --csv --by 1 3
    columns 1-3 1,count,min b,1,7
}

@test "a missing column is status 1" {
    values 1
    fails 'no column "y".*begins "x"' colstats y table
    prints
    fails 'no column "y" in "x"' colstats --by y x table
    fails 'no column "2"' colstats 2 table
    fails 'no column "2"' colstats --by 2 1 table
}

@test "several files add up, each by its own header, and a bad one spoils no other" {
    values 1
    lines 'y;X' '9;3' >other
    fails 'absent: No such' colstats --csv --no-header x table absent other
    columns 1-3 2,1,2
}

@test "empty input is a warning, and gives the header" {
    warns empty colstats --csv x /dev/null
    columns 1 count
}

@test "--hist has bins of 1, 2 and 5 in each decade, from the lowest value to the highest" {
    values 20 49 50 700
    passes colstats --hist --csv x table
    prints low,high,count 20,50,2 50,100,1 100,200,0 200,500,0 500,1000,1
}

@test "--hist takes zero, negatives and a scale" {
    values -2 0 1 3
    passes stats --hist --scale 0.1
    prints -0.2,-0.1,1 -0.1,0,0 0,0.1,1 0.1,0.2,1 0.2,0.5,1
    values 0
    passes stats --hist
    prints 0,1,1
}

@test "--hist draws bars, and a single outlier shows" {
    { echo x && yes 1 | head -n 999 && echo 5; } | passes colstats --hist x
    prints 'low  high  count' "  1     2    999  $(repeated 50 '#')" '  2     5      0' '  5    10      1  #'
}

@test "--cdf is CSV that ends at the maximum, for each group" {
    lines g,x a,3 a,1 a,1 b,2.5 | passes colstats --cdf --by g x
    prints g,value,fraction a,1,0.666667 a,3,1 b,2.5,1
}

@test "options that do not fit are usage errors" {
    misused 'name a COLUMN' colstats
    misused 'do not go together' colstats --hist --cdf x
    misused 'a number from 1' colstats 0
    misused 'from 1 to 16' colstats --by a,,b x
    misused 'from 1 to 16' colstats --by "$(seq -s, 17)" x
}

@test "--stats chooses the figures and their order, with any percentile" {
    values 1 2 3 10
    passes colstats --csv --stats sum,P25,p99.99,p0,p100,Count,p33.3333333333 x table
    prints sum,P25,p99.99,p0,p100,count,p33.3333333333 16,1.75,9.9979,1,10,4,2
    for bad in p101 p-1 p median '' sum,,max; do misused 'stats takes' colstats --stats "$bad" x; done
}

@test "percentiles may be asked for in any order" {
    { echo x && shuf -i 0-1000; } >table
    passes stats --stats p90,p10,p50.05,p10
    prints 900,100,500.5,100
}

@test "numbers with an exponent, as awk writes them, are taken at face value" {
    values 1.27084e+06 3E2 9e18
    passes stats --stats sum
    prints 9000000000001271140
}

@test "the sums of millions of the largest values stay exact" {
    { echo x && yes 9223372036854775807 | head -n 3000000; } >table
    passes stats --stats sum,stddev
    prints 27670116110564327421000000,0
}

@test "--by file groups by the input's name, unless the table has such a column" {
    lines 5 >one
    lines 7 9 >two
    passes colstats --csv --by file --stats sum 1 one - <two
    prints file,sum "'-,16" one,5
    lines file,x a,1 | passes colstats --csv --no-header --by file --stats sum x
    prints a,1
}

@test "a column with no values gets a message that is no warning" {
    values ''
    warns 'table: column "x" has no values' stats --strict
}

@test "--weight counts a row that often, at no cost" {
    lines x,n 1,999999999999 2,0 1000000000001,1 >table
    passes stats --weight n --stats count,min,mean,p50,p99.9999999999,max
    prints 1000000000000,1,2,1,2,1000000000001
    passes stats --weight n --cdf
    prints 1,1 1000000000001,1
}

@test "a weight that is no whole number is a warning, and too great a sum an error" {
    for bad in -1 1.5 x ''; do
        lines x,n 1,2 "5,$bad" >table
        warns 'table:3: ' stats --weight n --stats count
        prints 2
    done
    lines x,n 1,9e17 5,9e17 >table
    fails 'table:3: .*limit of 1e18' stats --weight n --stats max
    prints 1
}

# seeded SEED FORMAT: rows of a group, a value of either sign over many decades, and a weight.
seeded() {
    awk -v seed="$1" -v format="$2" 'function next_below(n) { return (seed = seed * 16807 % 2147483647) % n }
        BEGIN { print "g,x,n"; for (i = 0; i < 600; i++)
            printf "%d," format ",%d\n", next_below(1 + i / 8), (next_below(9999) - 999) * 10 ^ next_below(5) / 7, next_below(4) }'
}

@test "weights give what repeated rows give, in every view" {
    for format in %d %.3f %.2e; do
        seeded 5 $format >table
        awk -F, 'NR == 1 { print } NR > 1 { for (i = 0; i < $3; i++) print }' table >repeated
        for view in --stats=count,min,max,sum,mean,stddev,p1,p50,p99.9 --cdf --hist; do
            exits 0 stats --strict --by g --scale 0.3 --weight n $view
            [ "$(wc -l <out)" -gt 40 ]
            colstats --csv --no-header --by g --scale 0.3 $view x repeated | diff - out
        done
    done
}

@test "--digits rounds percentiles up, never past the maximum, and leaves the rest exact" {
    values 101 -199 1234 1234 1299
    passes stats --digits 2 --stats min,max,sum,p0,p25,p50,p100
    prints -199,1299,3669,-190,110,1299,1299
    passes stats --digits 1 --cdf
    prints -100,0.2 200,0.4 1299,1
    values 0.995 0.00123 7
    passes stats --digits 2 --cdf
    columns 1 0.0013 1 7
    for bad in 0 7 x 11; do misused 'from 1 to 6' colstats --digits $bad x; done
}

@test "--digits keeps within its bound" {
    for digits in 1 3; do
        for format in %d %.4f; do
            seeded 9 $format | tr -d - >table
            passes stats --by g --stats sum,stddev,min,max,p10,p50,p99 --digits $digits
            stats --by g --stats sum,stddev,min,max,p10,p50,p99 | paste -d, - out | awk -F, -v share=1e$((1 - digits)) '
                $2 != $10 || $3 != $11 || $4 != $12 || $5 != $13 { exit 1 }
                { for (i = 6; i <= 8; i++) { rounded += $i != $(i + 8); if ($(i + 8) < $i || $(i + 8) > $i * (1 + share) + 0.001 || $(i + 8) > $5) exit 1 } }
                END { if (rounded < 20) exit 1 }'
        done
    done
}

@test "--digits and --hist keep their memory fixed" {
    needs_limits
    seq 3000000 | passes confined colstats --digits 3 --csv --no-header --stats count,p50 1
    prints 3000000,1505000
    seq 3000000 | passes confined colstats --hist --csv 1
    [ "$(tail -n 1 out)" = 2000000,5000000,1000001 ]
}

@test "--bin gives even bins at multiples of the width, in the scaled unit" {
    values -1 0 4 5 17
    passes stats --hist --bin 0.5 --scale 0.1
    prints -0.5,0,1 0,0.5,2 0.5,1,1 1,1.5,0 1.5,2,1
    values 1519300491471379322 -0
    fails 'table:3: .*a million bins' stats --hist --bin 1e9
    prints 1519300491000000000,1519300492000000000,1
    misused 'goes with --hist' colstats --bin 5 x
}

@test "a bin is exact where the scaled value passes 64 bits" {
    values 9999999999999999999 -3333333333333333334
    passes stats --hist --scale 0.3
    [ "$(head -n 1 out) $(tail -n 1 out)" = '-2000000000000000000,-1000000000000000000,1 2000000000000000000,5000000000000000000,1' ]
    passes stats --hist --scale 0.3 --bin 1e18
    columns 1,3 -2000000000000000000,1 -1000000000000000000,0 0,0 1000000000000000000,0 2000000000000000000,1
}

@test "--cdf makes one row of values that are shown alike" {
    values 1000.0001 1000.0002 1000.002
    passes stats --cdf
    prints 1000,0.666667 1000.002,1
}

@test "a NUL in a group's text sorts and survives like any byte" {
    lines a,b,x 'a\x00,a,1' 'a,\x00z,2' | passes colstats --csv --no-header --by a,b --stats sum x
    prints 'a,\x00z,2' 'a\x00,a,1'
}

@test "more rows passed over than read are status 1, but NA and - never are" {
    lines x 1 '2 ms' 3,3 | fails 'stdin: more rows were passed over' colstats --csv --no-header x
    columns 1 1
    lines x 1 2 '2 ms' 3,3 | warns 'passed over' colstats x
    lines x 1 NA - na | warns 'stdin:3: .*no value' colstats x
}

@test "a histogram without --weight gets a message, which is no warning" {
    lines '# Histogram' '1 5' | warns --weight colstats --strict 1
    lines '# RTLA osnoise histogram' 'Index CPU-000' '1 5' | warns --weight colstats --strict Index
    lines '1 5' '# Histogram' '2 5' | passes colstats 1
}

@test "--weight warns of the values that a histogram left out" {
    for footer in '# Histogram Overflows: 00000 0000' 'over: 0 '; do
        lines '# Histogram' '1 5 5' "${footer}0" | passes colstats --weight 2 1
        lines '# Histogram' '1 5 5' "${footer}3" | fails 'stdin:3: .*overflow' colstats --strict --weight 2 1
    done
}

@test "an overflow is seen anywhere in a long table of commas" {
    { echo us,n && seq -f %g,1 200 && lines Over:,3 201,1; } >table
    warns 'table:202: .*overflow' colstats --weight n n table
}

@test "the limit of a million bins is for all groups together" {
    lines a,0 a,599999 b,0 b,399999 b,400000 | fails 'stdin:5: .*million bins' colstats --csv --no-header --hist --bin 1 --by 1 2
    [ "$(wc -l <out)" = 1000000 ]
}

@test "--digits gives the same whether a group is small, varied or long" {
    for count in 20 300 40000; do
        awk -v count=$count 'BEGIN { print "x,n"; for (i = 1; i <= count; i++) print i * 7919 % 100003 (i == 30000 ? ".5" : "") ",1" }' >table
        for digits in 1 2 6; do
            passes stats --digits $digits
            colstats --csv --no-header --digits $digits --weight n x table | diff - out
        done
    done
}

@test "--digits counts the last values of a long group, also if a fraction comes among them" {
    for last in 7 7.5; do
        { echo x && yes 3 | head -n 1000 && lines -2 "$last" 9000; } >table
        colstats --csv --no-header --stats count,min,sum,stddev,max x table >exact
        passes stats --digits 3 --stats count,min,sum,stddev,max
        diff exact out
    done
}

@test "--digits on many small groups takes no more memory than exact figures" {
    needs_limits
    awk 'BEGIN { for (i = 0; i < 400000; i++) print i % 40000 "," i * 7919 % 1000003 }' >table
    (ulimit -v 40000 && passes colstats --csv --no-header --digits 3 --stats p50 --by 1 2 table)
    [ "$(wc -l <out)" = 40000 ]
}

@test "20,000 groups in no order get their own values, however their names are written" {
    for name in 'g%d' '"g,%d"'; do
        awk -v name="$name" 'BEGIN {
            for (i = 0; i < 50000; i++) { group = i * 7919 % 20000; printf name ",%d\r\n", group, i; sum[group] += i }
            for (group in sum) printf name ",%d\n", group, sum[group] >"sums" }' >table
        passes colstats --csv --no-header --stats sum --by 1 2 table
        diff <(sort sums) <(sort out)
    done
}

@test "weights of any size give exact sums" {
    lines x,n 9000000000000000001,32768 3,32769 -7,131072 2.5e1,1 9000000000000000001,32768 9000000000000000001,32768 >table
    passes stats --weight n --stats count,sum
    prints 262146,884735999999999999279132
}

@test "--sample keeps that many values, each at most once, and the same in every run" {
    { echo x && seq 1000; } >table
    passes colstats --no-header --sample 500 --cdf x table
    [ "$(wc -l <out)" = 500 ]
    passes stats --sample 3 --stats min,p50,max
    prints 50,710,793
    passes stats --sample 1001 --stats count,sum
    prints 1000,500500
}

@test "--sample draws from all of a group alike" {
    { echo x && seq 100000; } >table
    passes stats --sample 5000 --stats p10,p50,p90
    # Four standard errors of the median.
    awk -F, '{ for (i = 1; i <= 3; i++) if (($i - (i * 40000 - 30000)) ^ 2 > 2830 ^ 2) exit 1 }' out
}

@test "--sample COLUMN keeps the least count among the groups that share its value" {
    { echo n,e,x && seq -f 1,a,%g 5 && seq -f 2,a,%g 50 && seq -f 1,b,%g 30 && seq -f 2,b,%g 20; } >table
    passes stats --by n,e --sample E --stats count
    prints 1,a,5 1,b,20 2,a,5 2,b,20
}

@test "--sample takes a count or a column of --by, and no weights, digits or histogram" {
    for bad in 0 x -1; do misused 'sample takes' colstats --by g --sample $bad x; done
    for option in --weight=n --digits=2 --hist; do misused 'does not go' colstats --sample 5 $option x; done
}

@test "a sample is the same in whatever order the rows come" {
    seq 1000 | passes colstats --sample 10 --cdf 1
    seq 1000 | sort | colstats --sample 10 --cdf 1 | cmp - out
}

@test "a nearly empty group that cuts the others to under a tenth is named" {
    { seq 11 | sed 's/^/e,many,/' && echo e,few,1; } >table
    warns '"e,few" has so few values \(1\)' colstats --by event,n --sample event v <(echo event,n,v && cat table)
    passes colstats --by event,n --sample event v <(echo event,n,v && sed 1d table)
}
