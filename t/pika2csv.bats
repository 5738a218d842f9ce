#!/usr/bin/env bats

load helpers

# log VARIABLES SAMPLES
log() { printf '<l><var-defs>%s</var-defs><samples>%s</samples></l>' "$@" >log; }
A='<var name="a" type="size"/>'
sample() { echo "<sample id=\"$1\" t=\"${1}00\"><vars>$2</vars></sample>"; }

@test "columns follow var-defs, with the text as logged" {
    log "<var name=\"b\"/>$A<var name=\"never\"/><other/>" "$(sample 1 '<a>0.050000000000000003</a><b/>')$(sample 2 '<b>x,y</b><a>-5</a><a>-6</a>')"
    passes pika2csv log
    prints sample,time_usec,b,a,never,marker 1,100,,0.050000000000000003,, '2,200,"x,y",-6,,'
}

@test "a ratio makes two columns" {
    log '<var name="s" type="size-ratio"/><var name="i" type="int-ratio"/>' "$(sample 1 '<s>1/2</s><i>3:4</i>')$(sample 2 '<s/><i>7</i>')"
    warns 'ratio does not have two parts.*"7"' pika2csv --tsv log
    prints $'sample\ttime_usec\ts_num\ts_den\ti_num\ti_den\tmarker' $'1\t100\t1\t2\t3\t4\t' $'2\t200\t\t\t\t\t'
}

@test "a marker belongs to the next sample, or to the last" {
    log '' "<marker id=\"1\"> one </marker>$(sample 1)$(sample 2)<marker id=\"2\"/><x/>$(sample 3)<marker>three<b/></marker><marker>four</marker>"
    passes pika2csv --no-header log
    columns 3 one '' 'marker 2 | three | four'
}

@test "a marker is UTF-8 text on one line" {
    log '' "<marker>=&lt;&#233;&#8364;&#127912;"$'\n'"b</marker>$(sample 1)"
    passes pika2csv --no-header log
    columns 3 $'\'=<\xc3\xa9\xe2\x82\xac\xf0\x9f\x8e\xa8\\nb'
}

@test "a real log has a row for each sample" {
    pika-expand "$DATA/performance.log" | passes pika2csv
    [ "$(wc -l <out)" = $(($(grep -c '<sample ' "$DATA/performance.log") + 1)) ]
    [ "$(sed -n 2p out | cut -d, -f1-7)" = 0,5220,0,0,12636768256,0,0 ]
}

@test "a log with no sample gives the header" {
    log "$A" ''
    passes pika2csv log
    prints sample,time_usec,a,marker
}

@test "a value that var-defs lacks is a warning" {
    log "$A" "$(sample 1 '<a>1</a><z>2</z>')"
    warns 'no column.*"z"' pika2csv log
}

@test "a log that is still delta-encoded is refused, and the good rows are kept" {
    for delta in '<sample/>' "$(sample 2)" '<address-map/>' \
        '<sample><vars><a/></vars><backtrace><thread '{head,tail}'="1"/></backtrace></sample>'; do
        log "$A" "$(sample 1 '<a>7</a>')$delta"
        fails 'still delta-encoded.*pipe it through pika-expand' pika2csv --no-header log
        prints 1,100,7,
    done
}

@test "a cut log keeps its complete samples" {
    log "$A" "$(sample 1 '<a>7</a>')$(sample 2 '<a>1234</a>')"
    head -c -37 log | warns 'cut short' pika2csv --no-header
    prints 1,100,7,
}

@test "elements of a sample that are not known are passed over" {
    log "$A" '<sample id="1" t="5"><new><a>9</a></new><vars><a>1</a></vars><vars><a>2</a></vars></sample>'
    passes pika2csv --no-header log
    prints 1,5,1,
}
