#!/usr/bin/env bats

load helpers

N=$'\n'
HEAD='<l><params><backtrace>1</backtrace></params><samples>'
ABC='<thread id="1"><frame address="a"/><frame address="b"/><frame address="c"/></thread>'

expand() { printf %s "$1" | pika-expand; }
# respells INPUT OUTPUT, both within a root.
respells() { passes expand "<l>$1<samples/></l>" && prints_bytes "<l>$2<samples /></l>"; }
refuses() { fails "$1" expand "$2"; }
# Expands samples with these threads, and leaves the last sample's threads, on one line.
threads() {
    passes expand "$HEAD$(printf '<sample><backtrace>%s</backtrace></sample>' "$@")</samples></l>" || return
    tr -d '\n' <out | sed 's/.*<sample><backtrace>\?//; s/\(<\/backtrace>\| \/>\)<vars.*//; s/<frame address="\(.\)" \/>/\1/g' >last
    mv last out
}

@test "a real log is expanded as upstream's script expands it" {
    passes pika-expand "$DATA/performance.log"
    [ "$(cksum <out)" = '819301508 294162' ]
}

@test "every sample gets all values so far, in order of first appearance" {
    passes expand '<l><samples><sample><vars k="v">x<b u="1">1<c/>t</b>y<a>2</a></vars></sample><sample><vars><z>9</z><b/></vars></sample></samples></l>'
    prints_bytes "<l><samples><sample><vars k=\"v\">x<b>1</b>$N<a>2</a>$N</vars></sample><sample><vars><b />$N<a>2</a>$N<z>9</z>$N</vars></sample></samples></l>"
}

@test "a missing vars, then a missing backtrace, is added at the sample's end" {
    passes expand "$HEAD<sample id=\"0\"/><sample>t<x/>u</sample></samples></l>"
    prints_bytes "$HEAD<sample id=\"0\"><vars /><backtrace /></sample><sample>t<x />u<vars /><backtrace /></sample></samples></l>"
}

@test "an empty vars is filled in place, and a second passes through" {
    passes expand '<l><samples><sample><vars><a>1</a></vars></sample><sample><vars/><vars><b/></vars></sample></samples></l>'
    prints_bytes "<l><samples><sample><vars><a>1</a>$N</vars></sample><sample><vars><a>1</a>$N</vars><vars><b /></vars></sample></samples></l>"
}

@test "every address gets all values so far" {
    respells '<address-map>t<address value="1"><object>o</object></address>u<address value="2"/><x/></address-map>' \
        "<address-map>t<address value=\"1\"><object>o</object>$N</address>u<address value=\"2\"><object>o</object>$N</address><x /></address-map>"
}

@test "backtraces are expanded only if the parameter is a non-zero integer" {
    for pair in 0=0 true=0 1.5=0 =0 ' 2 =1' -1=1; do
        passes expand "<l><params><backtrace>${pair%=*}</backtrace></params><samples><sample/></samples></l>"
        [ "$(grep -c '<vars /><backtrace />' out)" = "${pair#*=}" ]
    done
}

@test "a thread is written with newlines, and a frame keeps the text that followed it" {
    passes expand "$HEAD<sample><backtrace>t<thread id=\"1\">u<frame><k>v</k></frame>X</thread>w</backtrace></sample><sample/></samples></l>"
    thread="<thread id=\"1\">$N<frame><k>v</k></frame>X</thread>$N"
    prints_bytes "$HEAD<sample><backtrace>t$thread</backtrace><vars /></sample><sample><vars /><backtrace>$thread</backtrace></sample></samples></l>"
}

@test "a stack is the head, the listed frames and the tail" {
    threads "$ABC" '<thread id="1" head="1" tail="1"><frame address="x"/></thread>'
    prints_bytes '<thread id="1">axc</thread>'
}

@test "counts that are too large are clamped, and 0 copies nothing" {
    threads "$ABC" '<thread id="1" head="99999999999999999999999" tail="2"/>'
    prints_bytes '<thread id="1">abcbc</thread>'
    threads "$ABC" '<thread id="1" head="0" tail="0"><frame address="x"/></thread>'
    prints_bytes '<thread id="1">x</thread>'
}

@test "a thread has its latest attributes" {
    threads '<thread id="1" name="n" running="1"><frame address="a"/></thread>' "<thread head='1' running = '0' id='1'/>"
    prints_bytes '<thread running="0" id="1">a</thread>'
}

@test "a thread with no frames and no text has ended; with a newline it is alive" {
    threads "$ABC" '<thread id="1"></thread><thread/>'
    prints_bytes ''
    threads "$ABC" "<thread id=\"1\">$N</thread>"
    prints_bytes '<thread id="1"></thread>'
}

@test "a thread that ends and returns goes last, with no memory of its stack" {
    threads "$ABC"'<thread id="2"><frame address="d"/></thread>' '<thread id="1"/>' '<thread id="1" tail="2"><frame address="e"/></thread>'
    prints_bytes '<thread id="2">d</thread><thread id="1">e</thread>'
}

@test "a head or tail that is no number is status 1, with the line" {
    for count in 'head="0x1"' 'tail="-1"' 'head=""'; do
        refuses 'stdin:2: .*is no number' "$HEAD<sample><backtrace>$N<thread id=\"1\" $count/></backtrace></sample></samples></l>"
    done
}

@test "declarations, comments and instructions go, and CDATA becomes text" {
    passes expand "<?xml version=\"1.0\" encoding='us-ascii'?>$N<!--c--><l>a<!--<b>-->b<?p i?><![CDATA[<&>]]><samples/></l>$N<!--z--><?p?>$N"
    prints_bytes '<l>ab&lt;&amp;&gt;<samples /></l>'
}

@test "tags are respelled" {
    respells "<a></a ><b/><c$N x = '1'  y:z=\"2\" /><d> </d><e><!--c--></e>" '<a /><b /><c x="1" y:z="2" /><d> </d><e />'
}

@test "line ends become LF" {
    respells $'a\r\nb\rc&#13;\td' $'a\nb\nc\r\td'
}

@test "text is escaped, and what is not ASCII becomes a decimal reference" {
    respells $'&quot;&apos;&lt;>&amp; \xc3\xa9\xe2\x82\xac\xf0\x9f\x8e\xa8 &#x41;\x7f' $'"\'&lt;&gt;&amp; &#233;&#8364;&#127912; A\x7f'
}

@test "attributes also escape quotes, tabs and line ends" {
    respells $'<a z=\'">\xc3\xa9\' a="&#9;&#10;&#13;" m="1\t2\r\n3"/>' '<a z="&quot;&gt;&#233;" a="&#09;&#10;&#13;" m="1 2 3" />'
}

@test "each byte that XML forbids becomes U+FFFD, with a warning" {
    for pair in '\e=1' '\0=1' '\xff=1' '\xc3=1' '\xc3\xc3=2' '\xc0\x80=2' '\xed\xa0\x80=3' '\xef\xbf\xbe=3' '\xf4\x90\x80\x80=4' \
        '&#27;=1' '&#x110000;=1'; do
        printf '<l><samples/>\n<a>%b</a></l>' "${pair%=*}" | warns 'stdin:2: .*forbids' pika-expand
        [ "$(grep -o '&#65533;' out | wc -l)" = "${pair#*=}" ]
    done
}

@test "the maps of a progressive log become one, the root's last child" {
    passes expand '<l><samples>1<address-map>2<address><s>x</s></address>3</address-map>4<marker/>5<address-map><address/>6</address-map>7</samples>8<z/>9</l>'
    prints_bytes "<l><samples>1<marker />5</samples>8<z />9<address-map><address><s>x</s>$N</address>3<address><s>x</s>$N</address>6</address-map></l>"
}

@test "a cut log keeps what is complete, and is closed" {
    for rest in '' '<sam' '<sample><vars><a>1' '<marker>te' '<sample t="1' '<address-map><address><s>' '<!-- c' '<![CD' '&am' '</samples'; do
        warns 'stdin:2: the file is cut short' expand "<l><samples>$N<marker/>$rest"
        prints_bytes "<l><samples>$N<marker /></samples></l>"
    done
}

@test "a real log that a crash cut keeps its samples and its addresses" {
    warns 'cut short' pika-expand "$DATA/crashed.log"
    [ "$(grep -c '</sample>' out)" -ge "$(grep -c '</sample>' "$DATA/crashed.log")" ]
    [ "$(grep -c '<address ' out)" = "$(grep -c '<address ' "$DATA/crashed.log")" ]
    [ "$(tail -n 1 out)" = '</address-map></gimp-performance-log>' ]
}

@test "a log cut before its samples needs the name of its root" {
    warns 'cut short' expand '<pika-performance-log><params><sample-frequency>2'
    prints_bytes '<pika-performance-log><params><sample-frequency /></params></pika-performance-log>'
    refuses 'no <samples>' '<html/>'
}

@test "XML that is not a log's is status 1, with the line" {
    refuses 'stdin:2: a DOCTYPE' "$N<!DOCTYPE l><l/>"
    refuses 'stdin:1: the encoding is not UTF-8' '<?xml version="1.0" encoding="ISO-8859-1"?><l/>'
    for text in '&nbsp;' 'a & b' '&#;' '&#1x;' '<a b="&c;"/>'; do refuses 'stdin:2: an undefined entity' "<l>$N$text</l>"; done
    refuses 'stdin:3: mismatched tags: </b> closes <a>' "<l>$N<a>$N</b></l>"
    refuses 'stdin:1: an attribute is repeated' '<l a="1" a="2"/>'
    for tag in '<1/>' '<a b/>' '<a b=1/>' '<a b="<"/>' '<a b="1"c="2"/>' '<a/ >' '</l x>' $'<\xc3\xa9/>'; do
        refuses 'stdin:2: a tag is malformed' "<l>$N$tag</l>"
    done
    refuses 'no XML element' '</l>'
}

@test "after an error, what was read is kept and the document closed" {
    refuses mismatched '<l><samples><marker/><sample></oops>'
    prints_bytes '<l><samples><marker /></samples></l>'
}

@test "a second log in the file is an error" {
    for rest in '<l/>' x '<!-- c'; do refuses 'more after the end' "<l><samples/></l>$rest"; done
}

@test "nesting, attributes, text and stacks have limits, which are named" {
    passes expand "<l><samples/>$(yes '<a>' | head -n 255)$(yes '</a>' | head -n 255)</l>"
    yes '<a>' | fails 'stdin:257: .*nested deeper than the limit of 256' pika-expand
    refuses 'limit of 64' "<l$(printf ' a%d=""' {0..64})/>"
    { echo '<l>' && yes; } | fails 'limit of 1 MiB' pika-expand
    { echo '<l>' && repeated 1048576 x && echo '</l>'; } | fails 'limit of 1 MiB' pika-expand
    { echo "$HEAD<sample><backtrace>$ABC" && yes '<thread id="1" head="9999999" tail="9999999"/>'; } |
        fails 'limit of 4 MiB' pika-expand
}

@test "threads that have ended are forgotten" {
    needs_limits
    { echo "$HEAD" && seq 100000 | sed 's|.*|<sample><backtrace><thread id="&"><frame/></thread><thread id="&"/></backtrace></sample>|' &&
        echo '</samples></l>'; } | passes confined pika-expand
    [ "$(grep -c '<backtrace />' out)" = 100000 ]
}

@test "a declaration of UTF-8 or ASCII passes in any spelling, and so does none" {
    for encoding in '' 'encoding="utf8"' "encoding = 'ASCII'" 'encoding="us-ascii"'; do
        passes expand "<?xml version=\"1.0\" $encoding?><l><samples/></l>"
        prints_bytes '<l><samples /></l>'
    done
}

@test "a tab or a CR may part attributes, and a name may start with an underscore" {
    respells $'<_a\tb="1"\rc="2"/>' '<_a b="1" c="2" />'
}

@test "text just over the limit is refused too" {
    refuses 'limit of 1 MiB' "<l>$(repeated 1048577 x)<samples/></l>"
}
