#!/bin/sh
# Some kernels' modules give .text an address that is not 0. nm adds it, and decode_stacktrace.sh passes that
# sum to addr2line. Right: nm's address of first is in first (m.c:3). binutils and LLVM agree.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
gcc -g -O0 -c "$src/m.c"
ld -r -T "$src/m.lds" m.o -o binary
