#!/bin/bash
# Usage: profile.sh DEMO OUTPUT [copy]
# Writes three samples of the demo as perf writes them to a pipe, and needs no perf. "copy" adds one with a copy of its stack.
set -eu

# number SIZE VALUE...: each in so many bytes, the lowest first.
number() {
    local size=$1 value i byte
    shift
    for value in "$@"; do
        for ((i = 0; i < size; i++)); do
            printf -v byte '\\x%02x' $((value >> 8 * i & 255))
            printf '%b' "$byte"
        done
    done
}

# header TYPE FLAGS SIZE_OF_BODY
header() {
    number 4 "$1"
    number 2 "$2" $(($3 + 8))
}

# sample WORD...: what follows the address, process, time and period.
sample() {
    header 9 2 $((8 * (4 + $#)))
    number 8 "$restart" $process 2 250000 "$@"
}

address_of() {
    echo $((base + 0x$(nm "$1" | sed -n "s/ T $2\$//p")))
}

base=0x560000000000
restart=$(address_of "$1" restart)
main=$(address_of "$1" main)
user=-512
process=$((7 << 32 | 7))
{
    printf PERFILE2
    number 8 16
    # cpu-clock, with an address, a process, a time, a chain, a period, a stack and x86-64's stack and instruction pointers.
    header 64 0 96
    number 4 1 96
    number 8 0 250000 0x3127 0 $((1 << 18)) 0 0 0 0 0x180 0

    header 10 $((2 | 1 << 14)) $((64 + $(printf %s "$1" | wc -c) + 1 + 16))
    number 8 $process $base 0x100000 0
    number 4 20
    for byte in $(readelf -n "$1" | sed -n 's/.*Build ID: //p' | sed 's/../0x& /g'); do
        number 1 "$byte"
    done
    number 4 5 2
    printf '%s\0' "$1"
    number 8 $process 1

    sample 3 $user "$restart" $((main + 5)) 0 0
    sample 3 $user "$restart" $((main + 5)) 0 0
    sample 2 $user "$main" 0 0
    if [ "${3:-}" = copy ]; then
        sample 0 2 0x7000 "$restart" 16 $((main + 5)) 0 16
    fi
} >"$2"
