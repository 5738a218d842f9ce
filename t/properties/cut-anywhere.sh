#!/bin/bash
# cut-anywhere.sh FILE ENDS command ...: cuts FILE at every byte. ENDS lists the offsets at which
# its records end. The command must refuse the piece with a message, or give what it gives for the
# complete records alone. Only a record that lacks nothing but its last bytes may count as well:
# SLACK says how many those can be.
set -u
file=$1
mapfile -t ends <"$2"
shift 2

result_at() {
    local size=$1
    shift
    head -c "$size" "$file" | "$@" 2>messages
    echo "status ${PIPESTATUS[1]}"
}

from=0 accepted=0
before=$(result_at 0 "$@")
for to in "${ends[@]}"; do
    after=$(result_at "$to" "$@")
    for ((size = from + 1; size < to; size++)); do
        result=$(result_at $size "$@")
        if [ "${result##*status }" = 1 ] && [ -s messages ]; then
            continue
        elif [ "$result" = "$before" ] || { ((to - size <= ${SLACK:-0})) && [ "$result" = "$after" ]; }; then
            [ "${result##*status }" = 0 ] && accepted=$((accepted + 1)) && continue
        fi
        printf 'cut at byte %d:\n%s\n' $size "$result"
        exit 1
    done
    from=$to before=$after
done
echo $accepted
