#!/bin/sh
# One line sequence steps backwards without ending, as BOLT writes for code that it has moved. Right: each byte of low
# and high has the line of its row, but for the byte after the sequence's end, and the other functions have no line.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
gcc -nostdlib -static -Wl,-e,low "$src/moved.s" -o binary
