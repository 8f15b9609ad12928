#!/bin/sh
# The line program has rows for code that the unit's ranges leave out: past their end, in a section of its own,
# and inside the range of another unit.
# Right: the lines of the .loc directives, natively as in pure Java, and none for the code between.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
gcc -nostdlib -static -Wl,-e,inside "$src/stray.s" -o binary
