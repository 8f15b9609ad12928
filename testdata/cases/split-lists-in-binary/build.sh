#!/bin/sh
# Split DWARF 5 as gcc wrote it up to version 10: the split unit's range lists stay in the binary, at the skeleton's
# DW_AT_rnglists_base. Right: the second and fourth bytes of work are leaf (split.c:2) inlined in work (split.c:7).
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
gcc -c "$src/split.s"
objcopy --extract-dwo split.o split.dwo
objcopy --strip-dwo split.o
gcc -nostdlib -static -Wl,-e,work split.o -o binary
