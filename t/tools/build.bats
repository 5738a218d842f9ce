#!/usr/bin/env bats
# Building, installing and packing, each in a copy of the source. These need git, gcc and zig.

load ../helpers

unset MAKEFLAGS MAKELEVEL MFLAGS
VERSION=$(sed -n 's/^VERSION = //p' "$ROOT/Makefile")

# copy FOLDER: the sources, with nothing built and no .git.
copy() {
    mkdir "$1"
    (cd "$ROOT" && tar -cf - .gitignore Makefile README t common bin/*/ bin/*.[c17]) | tar -xf - -C "$1"
}

# works FOLDER: the programs there answer a real question.
works() {
    "$1/sched-timeline" --state delayed "$DATA/ftrace.txt" |
        passes "$1/colstats" --csv --no-header duration_nsec
    columns 1,9 454,329845000
    passes "$1/ft2csv" --version
    prints "ft2csv (tracefilters) $VERSION"
}

# A PATH of only what make needs, less the compilers.
bare_path() {
    mkdir bare
    for tool in make sh cat mkdir as ld "$@"; do ln -s "$(command -v "$tool")" bare; done
    echo "$PWD/bare"
}

@test "make leaves small, static, stripped programs, and nothing for git to see" {
    copy source
    git -C source init -q
    git -C source add .
    passes make -s -j4 -C source
    [ -z "$(git -C source ls-files --others --modified --exclude-standard)" ]
    for program in $PROGRAMS; do
        readelf -lS "source/bin/$program" >out
        grep -q LOAD out
        if grep -E 'INTERP|DYNAMIC|symtab' out; then false; fi
        [ "$(uname -m)" != x86_64 ] || [ "$(wc -c <"source/bin/$program")" -le $((96 * 1024)) ]
    done
}

@test "make install fills DESTDIR and PREFIX from a git archive, and uninstall empties them" {
    copy clone
    git -C clone init -q
    git -C clone add .
    git -C clone archive --prefix=source/ "$(git -C clone write-tree)" | tar -xf -
    passes make -s -j4 -C source install DESTDIR="$PWD/a root" PREFIX=/opt/tf
    mv source elsewhere
    works 'a root/opt/tf/bin'
    for program in $PROGRAMS; do cmp "a root/opt/tf/share/man/man1/$program.1" "$ROOT/bin/$program.1"; done
    cmp 'a root/opt/tf/share/man/man7/tracefilters.7' "$ROOT/bin/tracefilters.7"
    passes make -s -C elsewhere uninstall DESTDIR="$PWD/a root" PREFIX=/opt/tf
    [ -z "$(find 'a root' -type f)" ]
}

@test "without musl, make uses cc and says so" {
    copy source
    PATH=$(bare_path cc) passes make -s -j4 -C source
    grep -q 'musl-gcc was not found' out
    works source/bin
}

@test "CC, CROSS_COMPILE and the flags are honoured, as arguments or from the environment" {
    copy source
    make -n -C source CROSS_COMPILE=arm-linux- CPPFLAGS=-DX CFLAGS=-Os LDFLAGS=-Lx >out
    grep -q '^arm-linux-gcc -std=c11 .* -DX -Os .* -c ' out
    grep -q '^arm-linux-gcc -Os -static .* -Lx -o bin/ft2csv ' out
    CC='my-cc --sysroot=/x' CFLAGS=-O1 make -n -C source CROSS_COMPILE=arm-linux- >out
    grep -q '^my-cc --sysroot=/x -O1 .* -o bin/ft2csv ' out
}

@test "a changed header or flag rebuilds, and nothing else does" {
    copy source
    builds() { make -C source bin/kstats-sort "$@" | grep -c -- ' -c -o '; }
    all=$(builds CFLAGS=-O0)
    [ "$(builds CFLAGS=-O0)" = 0 ]
    touch source/bin/kstats/log.h
    [ "$(builds CFLAGS=-O0)" = 2 ]
    [ "$(builds CFLAGS=-O1)" = "$all" ]
}

@test "without zig or a TARGET, make dist says what to do" {
    copy source
    PATH=$(bare_path) exits 2 make -s -C source dist TARGET=x86_64-linux-musl
    says 'zig was not found; install it'
    exits 2 make -s -C source dist
    says 'TARGET=TRIPLE, one of x86_64-linux-musl'
}

@test "make dist gives the same bytes anywhere, works unpacked, and leaves bin/ alone" {
    name=tracefilters-$VERSION-x86_64-linux-musl
    copy one
    (umask 077 && copy another)
    exits 0 make -s -j4 -C one dist TARGET=x86_64-linux-musl
    (umask 077 && TZ=Asia/Tokyo exits 0 make -s -C another dist TARGET=x86_64-linux-musl)
    cmp "one/build/$name.tar.gz" "another/build/$name.tar.gz"
    [ ! -e one/bin/ft2csv ]
    tar -xzf "one/build/$name.tar.gz"
    cmp "$name/README" "$ROOT/README"
    [ "$(find "$name/share/man" -type f | wc -l)" = 10 ]
    works "$name/bin"
}

@test "no program passes 96 KiB on x86-64, or half as much again on another target" {
    copy source
    for machine in x86_64-linux-musl:96 aarch64-linux-musl:144 arm-linux-musleabihf:144 \
        riscv64-linux-musl:144 powerpc-linux-musleabihf:144; do
        exits 0 make -s -j4 -C source dist "TARGET=${machine%:*}"
        for program in $PROGRAMS; do
            [ "$(wc -c <"source/build/${machine%:*}/bin/$program")" -le $((${machine#*:} * 1024)) ]
        done
    done
}

@test "make demo shows five programs and a pipeline" {
    passes make -s -C "$ROOT" demo
    [ "$(sed -n 's/^\$ \([^ ]*\).*/\1/p' out | xargs)" = \
        'ft2csv sched-summary cpuseries kstats-sort pika-expand sched-timeline' ]
    grep -q '^  hog-a:481 .* 74.463 ms' out
}
