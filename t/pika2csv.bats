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

STACKS='<l><samples><sample id="1" t="50"><vars/><backtrace>
    <thread id="7" name="=a,b" running="1"><frame address="0x1f"/><frame address="0x20"/></thread>
    <thread id="8" running="0"> </thread><thread id="9"><frame address="0x21"/></thread>
    </backtrace></sample></samples>'
MAP='<address-map><address value="0x1f"><object>lib</object><symbol>f&lt;a,b&gt;</symbol><source>f.c</source><line>12</line></address>
    <address value="0x21"><object>lib</object><symbol/><source/><line/></address></address-map>'

@test "--stacks writes a row for each frame, with what the map knows of it" {
    echo "$STACKS$MAP</l>" | passes pika2csv --stacks
    prints sample,time_usec,tid,thread,running,depth,address,symbol,object,source,line \
        "1,50,7,\"'=a,b\",1,0,0x1f,\"f<a,b>\",lib,f.c,12" "1,50,7,\"'=a,b\",1,1,0x20,,,," 1,50,9,,,0,0x21,,lib,,
}

@test "--stacks warns of a log with no backtraces or no map, and keeps what came before a fault" {
    echo "$STACKS</l>" | warns 'no address map' pika2csv --stacks
    log '' "$(sample 1)"
    warns 'no backtraces' pika2csv --stacks log
    echo "$STACKS</x>" | exits 1 pika2csv --stacks --no-header --tsv
    [ "$(wc -l <out)" = 3 ]
}

@test "--stacks has every frame of a real log" {
    pika-expand "$DATA/performance.log" >log
    passes pika2csv --stacks --no-header --tsv log
    grep -o '<frame address="[^"]*' log | cut -d'"' -f2 | diff - <(cut -f7 out)
}

# recipe TITLE: runs the commands under that heading of the manual, on the sample log.
recipe() {
    cp "$DATA/performance.log" .
    pika-expand performance.log | pika2csv --stacks --tsv >stacks.tsv
    sed -n "/^\.Ss $1/,/^\.Ed/p" "$ROOT/bin/pika2csv.1" | displays >recipe.sh
    passes sh -e recipe.sh
}

@test "the recipe for a freeze shows the main thread's stack at that time" {
    recipe 'Where the main'
    time=$(cut -f2 stacks.tsv | awk '$1 + 0 >= 2500000 { print; exit }')
    [ "$(wc -l <out)" = "$(grep -c "^[0-9]*.$time.16043" stacks.tsv)" ]
    tail -n 3 out | grep -q __libc_start_main
}

@test "the recipe for hot lines counts each running stack that has a line once" {
    recipe 'Which line'
    [ "$(head -n 1 out | awk '{ print $1 }')" -gt 0 ]
    [ "$(awk '{ sum += $1 } END { print sum }' out)" = "$(awk -F'\t' '$5 == 1 && $11 != "" { print $1, $3 }' stacks.tsv | sort -u | wc -l)" ]
}

@test "the recipe for shares gives all of the self time, and no total above 100%" {
    recipe 'Each function'
    awk '{ self += $1; bad += $2 > 100 || $2 < $1 } END { exit bad || self < 99 || self > 101 }' out
    pika-expand performance.log | pika-fold | tr -s '; ' '\n' | grep -v '^[0-9]*$' | sort -u | diff - <(awk '{ print $3 }' out | sort)
}
