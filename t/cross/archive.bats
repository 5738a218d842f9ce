#!/usr/bin/env bats
# The archive that make dist has built for TARGET.

load ../helpers

unset MAKEFLAGS MAKELEVEL MFLAGS
NAME=tracefilters-$(sed -n 's/^VERSION = //p' "$ROOT/Makefile")-$TARGET

@test "the archive has every program with its page, the box and the README" {
    tar -xzf "$ROOT/build/$NAME.tar.gz"
    cmp "$NAME/README" "$ROOT/README"
    cmp "$NAME/share/man/man7/tracefilters.7" "$ROOT/bin/tracefilters.7"
    for program in $ALL_PROGRAMS; do cmp "$NAME/share/man/man1/$program.1" "$ROOT/bin/$program.1"; done
    for program in $ALL_PROGRAMS tracefilters; do cmp "$NAME/bin/$program" "$ROOT/build/$TARGET/bin/$program"; done
}

@test "the one file stays under 1 MiB on x86-64" {
    [[ $TARGET = x86_64-* ]] || skip 'the limit is that of x86-64'
    is_small "$ROOT/build/$TARGET/bin/tracefilters"
}

@test "make dist gives the same bytes anywhere, and leaves bin/ alone" {
    [[ $TARGET = x86_64-* ]] || skip 'one target is enough'
    umask 077
    (cd "$ROOT" && tar -cf - Makefile README t/targets.mk common bin/*/ bin/*.[ch17]) | tar -xf - --no-same-permissions
    TZ=Asia/Tokyo exits 0 make -s -j2 dist TARGET="$TARGET"
    cmp "build/$NAME.tar.gz" "$ROOT/build/$NAME.tar.gz"
    [ ! -e bin/ft2csv ]
}
