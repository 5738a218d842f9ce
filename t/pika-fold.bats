#!/usr/bin/env bats

load helpers

# sample COUNT RUNNING ADDRESS ...: that many samples of one thread, innermost frame first.
sample() {
    yes "<sample><vars/><backtrace><thread id=\"7\"${NAME:-} running=\"$2\">$(printf '<frame address="0x%s"/>' "${@:3}")</thread></backtrace></sample>" |
        head -n "$1"
}
# address VALUE [SYMBOL [BASE [OBJECT [SOURCE]]]]
address() {
    echo "<address value=\"0x$1\"><object>${4:-}</object><symbol>${2:-}</symbol><base>${3:+0x$3}</base><source>${5:-}</source></address>"
}
log() { echo "<l><samples>$1</samples><address-map>${2-$(address 0)}</address-map></l>" >log; }

@test "stacks go outermost first, are counted, and are sorted bytewise" {
    log "$(sample 2 1 2 1 && sample 1 1 1 && sample 1 1 3 && sample 1 1 4 1)" "$(address 1 main && address 2 f && address 3 Z && address 4 f)"
    passes pika-fold log
    prints 'Z 1' 'main 1' 'main;f 3'
}

@test "a real log's stacks are all counted, each for its thread" {
    pika-expand "$DATA/performance.log" >log
    passes pika-fold --all-states --by-thread log
    awk '/<thread/ { name = $0; sub(/.*name="/, "", name); sub(/".*/, "", name); gsub(/ /, "_", name) }
        /<frame/ && name != "" { stacks[name]++; name = "" } END { for (n in stacks) print n, stacks[n] }' log | sort >wanted
    [ "$(wc -l <wanted)" -gt 2 ]
    sed 's/;.* / /' out | awk '{ stacks[$1] += $2 } END { for (n in stacks) print n, stacks[n] }' | sort | diff wanted -
}

@test "only running threads count, unless --all-states is given" {
    log "$(sample 1 1 a && sample 2 0 b)<sample><vars/><backtrace><thread running=\"1\"/></backtrace></sample>"
    passes pika-fold log
    prints '0xa 1'
    passes pika-fold --all-states log
    prints '0xa 1' '0xb 2'
}

@test "an innermost address seen 10 times, in one state for 75%, always has that state" {
    log "$(sample 9 1 a && sample 3 0 a 1 && sample 3 1 b && sample 9 0 b && sample 8 1 c && sample 1 0 c && sample 7 1 d && sample 3 0 d)"
    passes pika-fold log
    prints '0x1;0xa 3' '0xa 9' '0xc 8' '0xd 7'
}

@test "--by-thread puts the thread's name, or else its id, at the root" {
    log "$(sample 1 1 a && NAME=' name="swap writer"' sample 1 1 a)"
    passes pika-fold --by-thread log
    prints '7;0xa 1' 'swap_writer;0xa 1'
}

@test "consecutive frames with one base are one" {
    log "$(sample 1 1 12 21 11 12)" "$(address 11 f 10 && address 12 f 10 && address 21 g 20)"
    passes pika-fold log
    prints 'f;g;f 1'
}

@test "entries with one symbol and source, but no base, are one function" {
    log "$(sample 1 1 4 3 1 2)" "$(address 2 f '' '' a.c && address 1 f '' '' a.c && address 3 f '' '' b.c && address 4 f)"
    passes pika-fold log
    prints 'f;f;f 1'
}

@test "a frame without a symbol is its library, and neighbours in one library are one" {
    log "$(sample 1 1 5 4 3 2 1)" "$(address 1 '' '' /lib/a.so && address 2 '' 20 /opt/a.so && address 3 '' '' 'C:\bin\b.dll' && address 4 '' F0)"
    passes pika-fold log
    prints '[a.so];[b.dll];0xf0;0x5 1'
    passes pika-fold --addresses log
    prints '0x1;0x20;0x3;0xf0;0x5 1'
}

@test "semicolons and white space in names become underscores" {
    log "$(sample 1 1 1)" "$(address 1 $'f&lt;a; b\tc&gt;')"
    passes pika-fold log
    prints 'f<a__b_c> 1'
}

@test "addresses have up to 64 bits, and anything else is an error" {
    log "$(sample 1 1 FEDCBA9876543210 123456789 abcdef01)"
    passes pika-fold log
    prints '0xabcdef01;0x123456789;0xfedcba9876543210 1'
    for bad in '' g 12345678G 10000000000000000 1/ 1: '1@' '1`'; do
        log "$(sample 1 1 "$bad")"
        fails 'not a number in hex' pika-fold log
    done
}

@test "a stack may be thousands deep" {
    log "$(sample 1 1 {1..5000})"
    passes pika-fold log
    [ "$(tr ';' '\n' <out | wc -l)" = 5000 ]
}

@test "a log with no backtraces, no address map or nothing running says what to do" {
    log '<sample><vars/></sample>'
    warns 'no backtraces; record' pika-fold log
    log "$(sample 1 1 a)" ''
    warns 'no address map.*progressive' pika-fold log
    prints '0xa 1'
    log "$(sample 1 0 a)"
    warns 'no thread was running; --all-states' pika-fold log
}

@test "a log that is still delta-encoded is refused" {
    fails 'pipe it through pika-expand' pika-fold "$DATA/performance.log"
}

timed() { sample 1 1 "$1" | sed "s/<sample>/<sample t=\"$2\">/"; }

@test "--from and --to keep the samples at or after the one, and before the other" {
    log "$(timed a 999 && echo '<marker id="1" t="1000"/>' && timed b 1000 && timed c 2000 && echo '<marker id="2" t="2500"/>' && timed d 3000)"
    passes pika-fold --from 1ms --to 0.003s log
    prints '0xb 1' '0xc 1'
    passes pika-fold --from '#1' --to '#2' log
    prints '0xb 1' '0xc 1'
    passes pika-fold --from '#2' log
    prints '0xd 1'
    warns 'no stack lies between' pika-fold --strict --to 0 log
}

@test "an unknown marker, or a sample without its time, is status 1" {
    log "$(timed a 5)"
    fails 'no marker #7' pika-fold --to '#7' log
    prints
    log "$(sample 1 1 a)"
    fails 'need times' pika-fold --from 1s log
    misused 'takes a time' pika-fold --from 5
}
