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
    columns 2-4 -92233720368547758070,0,130438178253327822109.354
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

@test "empty cells are left out, and so is a group with no value" {
    lines g,x a,1 a, 'b, ' | passes colstats --csv --no-header --by g x
    columns 1,2 a,1
}

@test "other text is a warning with its line, and the good rows are kept" {
    for bad in abc 1.5193E+18 1e-41 . 1.2.3 0x10 99999999999999999999 1e-2x; do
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
    lines a,1, b,2,7 | passes colstats --csv --by 1 3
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
