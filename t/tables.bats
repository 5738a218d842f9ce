#!/usr/bin/env bats
# The table writer and reader, which all programs share.

load helpers

# Writes a task of this name in this style.
written() { trace '1 0 switch i 0 R a 5' '2 0 switch @ 5 S i 0' && sed "s/=@ /=$2 /" trace | sched-timeline "$1" --no-header; }
groups() { colstats --tsv --no-header --by g x; }
# The table on standard input has the rows a,1 and b,2.
is_clean() { exits 0 colstats --csv --no-header --by g x && columns 1-3 a,1,1 b,1,2; }

@test "CSV quotes only cells with a comma or a quote" {
    passes written --csv 'a,"b"'
    prints '1000,1000,RUNNING,0,5,120,"a,""b"""'
    passes written --csv "a;b c'"
    columns 7 "a;b c'"
}

@test "TSV quotes nothing" {
    passes written --tsv '="a,b"'
    [ "$(cut -f7 out)" = '="a,b"' ]
}

@test "backslashes and control bytes are escaped" {
    passes written --csv 'a\\\t\x01\x7f\r'
    columns 7 'a\\\t\x01\x7f\x0d'
}

@test "text that a spreadsheet would take for a formula gets a quote mark" {
    for name in =1+1 +a -1 @a "'a"; do
        passes written --csv "$name"
        columns 7 "'$name"
    done
    passes written --csv '=a,b'
    columns 7- "\"'=a,b\""
}

@test "a group that is a number gets no quote mark" {
    lines g,x -1,1 -a,1 | passes colstats --csv --no-header --by g x
    columns 1 -1 "'-a"
}

@test "a cell of any length stays one cell" {
    lines 'Process KSTATS:' 'thread_measured: 1 totc, 1 self,' "0 ms, 0 ms out,$(repeated 99999 ,)" |
        passes kstats-sort --csv --no-header
    columns 13- "\"$(repeated 99999 ,)\""
}

@test "the reader undoes quotes, escapes and quote marks" {
    lines g,x '"a,""b""",1' "'=1,1" "'tis,1" 'n\n\t\x01\\,1' 'c:\dir\x,1' '5" disk,1' ',1' | passes groups
    [ "$(cut -f1 out)" = "$(lines '' "'tis" '5" disk' =1 'a,"b"' 'c:\\dir\\x' 'n\n\t\x01'"\\\\")" ]
}

@test "in TSV, quotes and quote marks are text" {
    lines $'g\tx' $'"a"\t1' $'\'=b\t1' | passes groups
    [ "$(cut -f1 out)" = "$(lines '"a"' "'=b")" ]
}

@test "spaces around text are kept, unless the table is padded throughout" {
    lines g,x ' a ,1' | passes groups
    [ "$(cut -f1 out)" = ' a ' ]
    lines 'x , g' '1 , a' '2 , b ' | is_clean
    lines x,g,y '1, a, 7' '2, b, 7' | is_clean
}

@test "the separator comes from the header" {
    lines 'g;x;time (s, avg)' 'a;1;0,5' 'b;2;0,5' | is_clean
    lines $'g\tx\ta,b;c' $'a\t1\t' $'b\t2\t' | is_clean
    lines 'g,x,y,z;w' a,1,, b,2,, | is_clean
}

@test "column names match in any case, and every cell may be quoted" {
    lines '" G ","X"' '"a","1"' '"b"," 2 "' | is_clean
    lines $'"g"\t"x"' $'"a"\t"1"' $'"b"\t"2"' | is_clean
}

@test "keywords match in any case, with spaces around them" {
    lines wall_nsec,op,cpu_nsec '0, sched ,7' | passes cpuseries --no-header
    prints 0.0,7.0
}

@test "empty rows and repeated headers are passed over silently" {
    lines '' , g,x '' a,1 , '  ' '"",""' g,x G,X $'\xef\xbb\xbfg,x\r' b,2 | is_clean
    never_says .
}

@test "separators at the end of a line do no harm" {
    lines g,x, a,1 b,2,, | is_clean
}

@test "titles above the header are passed over with a warning" {
    lines 'Results, "run 3' 'Tuesday;' g,x a,1 b,2 | is_clean
    says 'stdin:1: a line above the header.*2 times'
}

@test "titles are told from the header when columns go by number" {
    for column in 1 2; do
        lines 'Results' 'Run 3,,' '' y,x,z '' 5,5,5 | warns 'stdin:1: a line above' colstats --csv --no-header $column
        columns 1,2 1,5
    done
}

@test "the search for a header ends after 1,000 lines" {
    yes title | fails 'no column "x"' colstats x
}

@test "a row of another width is passed over with a warning that shows it" {
    for row in a 'a,1,5' '"a,1'; do
        lines g,x a,1 "$row" b,2 | is_clean
        says 'stdin:3: .*does not have the table.s columns'
        grep -qF "$row" err
    done
}

@test "a decimal comma is named, never guessed" {
    lines 'g;x' 'a;1' 'b;2' 'b;1,5' | is_clean
    says 'stdin:4: .*"1,5"'
    lines x 1,5 | fails '"1,5"' colstats 1
    lines 'a;1,5' 'a;2' | warns 'stdin:1: .*"1,5"' colstats 2
}

@test "a column that is there twice is refused" {
    lines x,X 1,2 | fails 'more than one column "x"' colstats x
}

@test "rows may be longer than one scan" {
    wide=$(seq -s, 100)
    lines "c${wide//,/,c},g,x" "$wide,a,1" "$wide,$wide" "$wide,b,2" '' | is_clean
}

@test "a last line with no newline counts, with a warning if its last cell is used" {
    printf 'g,x,y\na,1,7\nb,2,7' | is_clean
    never_says .
    printf 'g,x\na,1\nb,2' | is_clean
    says 'stdin:3: the last line has no newline.*"2"'
    printf 'x\n12' | warns 'no newline' colstats 1
}

@test "runs of blanks part the cells if the rows have no other separator" {
    lines ' g   x' 'a 1' $'  b\t2 ' | is_clean
    never_says .
    lines 'a 1' 'b 2' | passes colstats --csv --no-header --stats sum 2
    prints 3
    lines 'Results of run 3' 'g x' 'a 1' 'b 2' | is_clean
    says 'stdin:1: a line above'
    lines 'wall_nsec op cpu_nsec' '0 SCHED 7' | passes cpuseries --no-header
    prints 0.0,7.0
}

@test "a single column whose name has a space stays one" {
    lines 'delay ns' 5 | passes colstats --csv --no-header --stats sum 'delay ns'
    prints 5
    lines 'delay ns' 5 | passes colstats --csv --no-header --stats sum 1
    prints 5
}

@test "the rows of cyclictest -h are parted by a space and tabs" {
    lines '# Histogram' $'000001 000002\t000007' $'000002 000003\t000010' '# Total: 000000005 000000017' |
        passes colstats --csv --no-header --weight 3 --stats count,max 1
    prints 17,2
    lines $'1 2\t5' $'3 4\t7' | passes colstats --csv --no-header --stats sum 2
    prints 12
}

@test "a line that starts with # is a comment" {
    lines '# on 4 cores, 2026' '1 10' '#3 3000' '2 20' | passes colstats --csv --no-header --stats sum 2
    prints 30
    lines '# x, and more, and more' g,x '# note' a,1 '#b,x' b,2 | is_clean
    never_says .
}

@test "the last comment that names the columns and has the rows' width is the header" {
    lines '# x y' '#  g x' '# made today by x' 'a 1' 'b 2' | is_clean
    never_says .
    lines '#g,x' a,1 b,2 | is_clean
    lines $'#\tg\tx' $'1\ta\t1' $'2\tb\t2' | is_clean
    lines '#id,x' 7,1 | passes colstats --csv --by '#id' --stats sum x
    prints '#id,sum' 7,1
}

@test "a line that starts with # is a row if it has the table's width and a number" {
    for separator in ',' ';' $'\t'; do
        lines '#1 worker,7' '1 2,5' sh,1 '#,2' | tr , "$separator" | passes colstats --csv --no-header --stats sum 2
        prints 15
    done
    lines '#1,7' | passes colstats --csv --no-header --stats sum 2
    prints 7
}

@test "a row that starts with # is a warning if all the others start with a number" {
    { seq 300 | sed 's/$/,1/' && echo '#3,3000'; } >table
    warns 'table:301: .*may be a comment' colstats 2 table
    sed -i 200s/^/a/ table
    passes colstats 2 table
}

@test "the warning of a row that starts with # does not depend on where a read ends" {
    { seq 200 | sed 's/$/,1/' && lines '#3,3000' 1st,7 1,1; } >table
    warns 'may be a comment' colstats 2 <table
    warns 'may be a comment' dribble 1 1 colstats 2 <table
}

@test "a megabyte of comments is passed over" {
    { yes '# a comment, of some length' | head -n 50000 && lines g,x a,1 b,2; } | is_clean
    never_says .
}

@test "between semicolons, a point before three digits may mark thousands" {
    lines 'g;x' 'a;12.500' | warns 'stdin:2: .*thousands.*"12.500"' colstats --csv --no-header --stats sum x
    prints 12.5
    lines 'g;x' 'a;0.500' 'a;1234.500' 'a;12.50' | passes colstats x
}

figures() { colstats --csv --no-header --stats count,min,max "$@"; }

@test "the rows set the width, and a banner above them is titles" {
    lines 'Max CPUs = 8' '# set' 'Thread 0 Interval: 750' 'Thread 1 Interval: 750' 'Thread 2 Interval: 750' \
        '   0:   0:   11' '   0:   1:   9' | warns 'stdin:1: a line above.*4 times' figures 3
    prints 2,9,11
}

@test "of two widths that are equally common, the smaller is the table's" {
    lines '1 2' '3 4 5' '6 7 8' '9 10' | warns 'stdin:2: .*2 times' figures 2
    prints 2,2,10
}

@test "numbers that touch after a colon are parted, if that gives the width" {
    lines '  0:   0:    4210' '  0:   1:12500340' '  0:12345678:12500341' '  0:   3:  17' '  0:   4:  17' '1:2:3:4' |
        warns 'stdin:6: .*once: "1:2:3:4"' figures --by 1 3
    prints 0:,5,17,12500341
    lines '10:30 5' '10:31 7' | passes figures 2
    prints 2,5,7
}

@test "where only the last column is text, further words belong to it" {
    lines 'ms task' '10 Web  Content' '2 b' '9000 a b c' | passes figures --by task ms
    prints 'Web  Content,1,10,10' 'a b c,1,9000,9000' b,1,2,2
    lines '9000 1 Web Content' '8000 1 Web Content' '10 2 a' | passes figures 1
    prints 3,10,9000
    lines '# ms of each task' '# ms task' '5 a b' '6 c' | passes figures ms
    prints 2,5,6
}

@test "further words make a bad row where another column is text too" {
    lines 'a 1 x' 'b 2 y' 'c 3 z z' | warns 'stdin:3: ' figures 2
    prints 2,1,2
}

@test "a title with a wanted name is no header if the next line has fewer words" {
    lines 'the x of each g' 'g x' 'a 1' 'b 2' | is_clean
    says 'stdin:1: a line above'
}

@test "a word in double quotes is one cell" {
    lines '"g" "x"' '"a, ""b"" c" 3' '5" 4' '"d 5' | passes groups
    [ "$(cut -f1 out)" = "$(lines '"d' '5"' 'a, "b" c')" ]
}

@test "rows with blanks and commas between digits get a message, which is no warning" {
    lines 'a 1,5' 'b 2,5' | warns 'decimal commas' figures --strict 2
    lines 'a 1,5' 'b c,5' | passes figures 2
    lines 'run 1,2' 'a 1,5' | passes figures --by 'run 1' 2
}

@test "a quoted cell may hold line breaks" {
    for end in '' $'\r'; do
        lines x,g '1,"a' '' '500,""y"' 2,z bad | sed "s/\$/$end/" | warns 'stdin:6: .*once: "bad"' groups
        [ "$(cut -f1,2 out)" = "$(lines $'a\\n\\n500,"y\t1' $'z\t1')" ]
    done
    lines 'g,x,"two' 'lines"' a,1, b,2, | is_clean
    never_says .
}

@test "a quote that closes too late, or leaves another width, spoils only its own line" {
    lines g,x '"a,7' a,1 'b",2,3' b,2 | is_clean
    says 'stdin:2: .*2 times'
    { lines x,g '1,"a' && yes 2,b | head -n 17000 && lines '3,c"'; } | warns 'stdin:2: .*once' figures x
    prints 17001,2,3
}

@test "the same names in another order are the header from there on" {
    { lines g,x,y a,1,7 && yes a,,7 | head -n 200 && lines 'Y, x ,G' 7,,b x,g,y 2,b,7 x,g,y; } | is_clean
    never_says .
    lines wall_nsec,op,cpu_nsec 0,SCHED,7 cpu_nsec,wall_nsec,op 5,0,SCHED | passes cpuseries --no-header
    prints 0.0,12.0
}

@test "a backslash and x are an escape only for a control byte" {
    lines g,x 'build\x64,1' 'z\x7f,1' | passes groups
    [ "$(cut -f1 out)" = "$(lines 'build\\x64' 'z\x7f')" ]
}

@test "a histogram's rows end at its footer, until another begins" {
    rtla() { lines '# RTLA timerlat histogram' 'Index  IRQ-002  Thr-002' "$1  4  2 " "$2" 'min:  1  4' 'ALL:  IRQ  Thr' '7 7 7'; }
    { rtla 1 'over:  0  0' && rtla 5 'count:  4  2'; } | passes figures --weight Thr-002 Index
    prints 4,1,5
    lines 'count: 3' 'min: 4' | passes figures 2
    prints 2,3,4
}

@test "the message for a missing column lists the table's columns" {
    names=$(seq -s, -f 'column_%g' 40)
    lines 'A title' "$names" "$(seq -s, 40)" | fails "stdin:2: no column \"colum\" in \"$names\"" colstats colum
    lines "$names" "$(seq -s, 40)" | fails "no column \"g\" in \"$names\"" colstats --by g column_1
    lines '# g x' 'a 1' | fails 'no column "y" in "g x"' colstats y
}

@test "a short row with a time of day is not parted at its colons" {
    lines 'time sent lost rtt retries' '10:00:01 100 0 250 0' '10:00:02 100 0 260 0' '10:00:04 9000 0' >table
    warns 'table:4: .*passed over' colstats --csv --no-header --stats count,max rtt table
    prints 2,260
}

@test "a comma and a tab together are one separator" {
    printf 'time,\ttask,\tmax (ms),\t\n1.0,\ta,b,\t0.20,\t\n2.0,\ta,b,\t0.93,\n' >table
    for column in 'max (ms)' 3; do
        passes colstats --tsv --no-header --stats count,max --by 2 "$column" table
        prints $'a,b\t2\t0.93'
    done
}

@test "a first line that is a time is a bad row, not a header" {
    for time in 900us 1.5ms 2s 7ns; do
        lines $time 1 2 | fails "stdin:1: .*$time" colcompare --limit 100 1
    done
    lines times 1 2 | passes colcompare --limit 100 1
}

@test "between blanks, a comment that may be a row is a warning" {
    lines 'task v' 'a 1' '#b 900' | warns 'stdin:3: .*may be a row' colstats v
    lines 'task v' 'a 1' '# 900' '#b c 900' | passes colstats v
    lines 'time v' '5 1' '#b 900' | passes colstats v
}

@test "a header that comes again with or without the column of files names -H" {
    lines v,file 1,a 2,b v 3 | warns 'give -H' colstats v
    lines $'n\tv' $'1\t1' $'1\t2' $'n\tv\tfile' $'1\t3\ta' | warns 'give -H' colstats v
    lines v,file 1,a 2,b 3 | warns 'cut short' colstats v
}

# buckets TOOL MAXIMUM ROW ...: a histogram of rtla.
buckets() { lines "# RTLA $1 histogram" 'Index IRQ Thr' "${@:3}" 'over: 0 0' 'count: 9 9' "max: 71 $2" 'ALL: IRQ Thr' 'max: 999 999'; }

@test "the footer of a histogram with wide buckets gives its maximum" {
    buckets timerlat 148 '0 5 6' '50 4 1' '100 0 2' >table
    warns 'buckets are wide' colstats --strict --csv --no-header --stats count,sum,max --weight Thr Index table
    prints 9,298,148
    exits 3 colcompare --limit 120 --weight Thr Index table
    exits 0 colcompare --limit 150 --weight Thr Index table
    fails buckets colcompare --limit 150 --stat p50 --weight Thr Index table
    sed 's/^over: 0 0/over: 0 1/' table | warns overflow colstats --csv --no-header --stats max --weight Thr Index
    prints 100
    buckets timerlat 100 '0 5 6' '50 4 1' '100 0 2' | passes colstats --weight Thr Index
}

@test "osnoise's wide buckets make even the maximum too low" {
    buckets osnoise 40 '0 5 6' '20 4 1' '40 0 2' | fails buckets colcompare --limit 50 --weight Thr Index
    buckets osnoise 40 '0 5 6' '21 4 1' '40 0 2' | passes colcompare --limit 50 --weight Thr Index
}
